"""The numbers that the close look keeps of a glyph, and their counts over its font."""

from functools import cache
from operator import itemgetter

cimport cython
cimport numpy as cnp
from libc.math cimport log

from pdfq._fast.arrays cimport rows_of
from pdfq._fast.repair.context cimport Chances

from pdfq.repair.audit import alphabet
from pdfq.repair.audit.alphabet import (
    CONFUSABLE, FOREIGN, IDEOGRAPH, INDEX, RARE_SIGN, SHAPES, SYMBOL, UNNAMED, is_junk, plain, readings
)
from pdfq.repair.audit.support import (
    CANDIDATES, CONTRADICTED, LEAST_CHANCE, NEGLIGIBLE, PLAIN, RIVAL_SHARE, SUPPORTED, SURE, support_for
)

CONFUSED_SHARE = 0.001  # in place of RIVAL_SHARE, within one of the groups that some typefaces draw alike
# The least share of each in a glyph that is just a stem. Gill Sans draws its 1 so.
cdef dict BARE_STEMS = {"l": 0.01, "I": 0.01, "1": 0.004}
# Persian fonts file their own digits under the ASCII ones.
cdef dict PERSIAN_DIGITS = dict(zip("0123456789", "۰۱۲۳۴۵۶۷۸۹"))
cdef dict CONFUSED_WITH = {
    shape: set.union(*[other for other in CONFUSABLE if shape in other]) for group in CONFUSABLE for shape in group
}
cdef object CHANCE = itemgetter(1)


@cython.final
cdef class GlyphEvidence:
    def __init__(
        self, str claim not None, str text="", support=None, *, str table="", passed=False, blank=False, missing=False
    ):
        self.claim, self.support, self.table, self.layout, self.origin = claim, support, table, "", "map"
        self.chances, self.exact, self.certainty = {text: 1.0} if text else {}, support or 0, bool(text)
        self.passed, self.blank, self.missing, self.width = passed, blank, missing, 0.5
        self.is_letter = text.isalnum()

    cpdef double fit(self, str text) except -1:
        if self.alone is None or (text not in INDEX and alphabet.is_ideograph(text)):
            return self.chances.get(text, 0)
        if text not in INDEX:
            return max(self.symbol + self.foreign, support_for(alphabet.base_of(text), self.alone) or 0)
        cdef const float *alone = <const float *>rows_of(self.alone, sizeof(float))
        cdef float own = alone[INDEX[text]]
        if text in PERSIAN_DIGITS and text == self.table:
            return own + alone[INDEX[PERSIAN_DIGITS[text]]]
        return max(own, <double>self.chances.get(text, 0)) if len(readings(text)) > 1 else own

    @property
    def is_stray(self):
        return self.support is None and self.sure and self.best.isalnum() and not alphabet.is_variant(self.claim)

    @property
    def best(self):
        for text in self.chances:
            return text
        return ""

    @property
    def sure(self):
        return self.certainty >= SURE

    @property
    def doubt(self):
        return 1 - log(max(1 - self.certainty, <double>NEGLIGIBLE)) / log(NEGLIGIBLE)

    @property
    def confirmed(self):
        return self.support is not None and self.support >= SUPPORTED

    @property
    def contradicted(self):
        if self.support is None or self.confirmed:
            return False
        # The outline and the font's own table agree on something other than the claim.
        is_overruled = self.table in self.chances and self.table != plain(self.claim)
        return is_overruled or (self.sure and self.support < CONTRADICTED)


def classified(str claim not None, Chances weighed not None, cnp.ndarray alone not None):
    if len(alone) != len(SHAPES):
        raise ValueError("each shape needs a chance")
    weighed.sort()
    cdef dict shapes = {}, chances = {}
    cdef str best = "", own = plain(claim)
    cdef double most = 0
    cdef int i
    for i in range(min(weighed.count, <int>CANDIDATES)):
        if (shape := SHAPES[weighed.shapes[i]]) not in UNNAMED:
            shapes[shape] = weighed.values[i]
            if not best:
                best, most = shape, weighed.values[i]
    if best in ("l", "I"):
        for stem, share in BARE_STEMS.items():
            shapes[stem] = max(shapes.get(stem, 0), most * share)
    for shape, chance in shapes.items():
        share = CONFUSED_SHARE if shape in CONFUSED_WITH.get(best, ()) else RIVAL_SHARE
        if chance >= LEAST_CHANCE and chance >= most * share:
            for text in readings(shape):
                chances[text] = chances.get(text, 0) + chance
    cdef GlyphEvidence glyph = GlyphEvidence(claim, "", support_for(own, alone))
    glyph.chances, glyph.alone, glyph.symbol = likeliest_first(chances), alone, weighed.of(SYMBOL)
    glyph.exact = max(weighed.of(own), <double>chances.get(own, 0)) if own in INDEX else 0
    glyph.foreign = weighed.of(FOREIGN) + weighed.of(IDEOGRAPH) + weighed.of(RARE_SIGN)
    cdef frozenset alike = _drawn_like(best)
    for i in range(weighed.count):
        glyph.certainty += weighed.values[i] * (weighed.shapes[i] in alike)
    return glyph


@cache
def _drawn_like(shape):
    confused = [INDEX[other] for other in CONFUSED_WITH.get(shape, ())]
    return frozenset([*alphabet.shapes_for(shape), *alphabet.shapes_for(shape.lower()), *confused])


cpdef dict likeliest_first(dict chances):
    return dict(sorted(chances.items(), key=CHANCE, reverse=True)) if len(chances) > 1 else chances


cdef int kind_of(str claim) except -1:
    """Faults often keep to one kind of character: the digits, say, or the letters beyond ASCII."""
    return 0 if claim.isdigit() else 1 + claim.isalpha() + 2 * <bint>claim.isascii()


cdef int count_in(GlyphCounts *counts, GlyphEvidence glyph, int times) except -1:
    if glyph.blank or glyph.missing:
        return 0
    counts.glyphs += times
    if glyph.passed:
        counts.confirmed += times
        counts.letters += times * glyph.is_letter
        return 0
    counts.confirmed += times * <bint>glyph.confirmed
    counts.letters += times * <bint>(glyph.sure and glyph.best.isalnum())
    cdef bint junk = is_junk(glyph.claim)
    counts.junk += times * junk
    counts.contradicted += times * <bint>(not junk and (glyph.contradicted or glyph.is_stray))
    counts.illegible += times * <bint>(glyph.certainty < PLAIN and (glyph.support or 0) < PLAIN)
    counts.foreign += times * (glyph.foreign > 0.5)
    counts.symbols += times * (glyph.symbol > 0.5)
    counts.doubt += times * <double>glyph.doubt
    return 0


@cython.final
cdef class FontTally:
    def __init__(self, dict glyphs not None):
        cdef GlyphEvidence glyph
        self.false_glyphs, self.unpassed = [], {}
        for number, glyph in glyphs.items():
            count_in(&self.total, <GlyphEvidence?>glyph, 1)
            count_in(&self.by_kind[kind_of(glyph.claim)], glyph, 1)
            if not glyph.passed:
                self.unpassed[number] = glyph
                self.blanks += glyph.blank and len(glyph.claim.strip()) > 0
                self.strays += <bint>glyph.is_stray
                self.false_glyphs += [glyph] * glyph.contradicted

    cdef int count_others(self, GlyphEvidence glyph, GlyphCounts *others, GlyphCounts *of_its_kind) except -1:
        """The font's other glyphs, and those of them that claim the same kind of character."""
        others[0], of_its_kind[0] = self.total, self.by_kind[kind_of(glyph.claim)]
        count_in(others, glyph, -1)
        return count_in(of_its_kind, glyph, -1)

    @property
    def glyphs(self):
        return self.total.glyphs

    @property
    def contradicted(self):
        return self.total.contradicted

    @property
    def junk(self):
        return self.total.junk

    @property
    def letters(self):
        return self.total.letters

    @property
    def foreign(self):
        return self.total.foreign

    @property
    def doubt(self):
        return self.total.doubt
