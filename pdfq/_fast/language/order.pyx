"""Puts the characters of each syllable in the order in which they are typed, from the order in which they are drawn.

Each character gets a role, from its class and from what else its glyph stands for. A syllable is then sorted by role.
"""

import numpy as np

cimport cython
cimport numpy as cnp
from cpython.mem cimport PyMem_Free, PyMem_Malloc
from cpython.unicode cimport PyUnicode_4BYTE_KIND, PyUnicode_FromKindAndData
from libc.math cimport fabs
from libc.stdint cimport int32_t, uint8_t, uint32_t

from pdfq._fast.arrays cimport rows_of
from pdfq._fast.columns cimport ACTUAL_TEXT, INVISIBLE, OCR, REPAIRED, Glyph
from pdfq._fast.language.grammar cimport (
    BINDU, CONSONANT, DEVANAGARI, GUJARATI, GURMUKHI, JOINER, KHMER, LAO, LEADING, LEFT_SIGN, MALAYALAM, NUKTA,
    OUTSIDE, SIGN, SINHALA, TAMIL, THAI, TONE, TRAILING, VIRAMA, VOWEL, ZWJ, Script, composed, may_be_syllabic,
    part_of, script_of,
)

cnp.import_array()

cdef enum:  # what is known of a character's glyph
    AS_DRAWN = 1  # its font's text follows the order of drawing
    PIECES = 2  # its font was repaired, and may build one letter from several glyphs
    NO_WIDTH = 4

cdef enum Role:  # in logical order
    REPH, CORE, EARLY_SUBJOINED, SUBJOINED, EARLY_SIGN, LATE_SIGN, TONE_MARK, RING, LAST, DROPPED

cdef enum:
    LONGEST = 32  # characters that are sorted as one syllable
    REPLACEMENT = 0xFFFD
    LETTER_I = 0x0907
    LETTER_II = 0x0908
    # Offsets into a script's block.
    RA = 0x30
    AA_SIGN = 0x3E
    SARA_AA = 0x32
    SARA_AM = 0x33
    NIKHAHIT = 0x4D

cdef float NO_WIDTH_EMS = 0.05

cdef struct Character:
    uint32_t code
    int32_t glyph  # -1 for white space that no glyph draws
    int32_t offset  # in the text as it came
    uint8_t traits, part, role
    bint is_early  # drawn before the consonant that it belongs to


cdef inline bint is_thai(uint32_t code) noexcept:
    return script_of(code) == THAI or script_of(code) == LAO


cdef inline bint is_ring(const Character* c) noexcept:
    """Whether it may be the first part of sara am. Lao is often typed in those parts, so its claims stay apart."""
    return c.code & 0x7F == NIKHAHIT and (script_of(c.code) == THAI or (script_of(c.code) == LAO and c.traits & PIECES))


cdef inline bint is_ra(uint32_t code) noexcept:
    cdef Script script = script_of(code)
    return code in (0x09F0, 0x0DBB, 0x179A) or (DEVANAGARI <= script <= MALAYALAM and code & 0x7F == RA)


@cython.final
cdef class Sorter:
    """Works in place. Three empty characters follow the last, so that looking ahead needs no test."""

    cdef Character* text
    cdef Py_ssize_t length

    def __cinit__(self, Py_ssize_t length):
        self.text, self.length = <Character*> PyMem_Malloc((length + 3) * sizeof(Character)), 0
        if self.text == NULL:
            raise MemoryError

    def __dealloc__(self):
        PyMem_Free(self.text)

    cdef inline void add(self, uint32_t code, int32_t glyph, uint8_t traits) noexcept:
        self.text[self.length] = Character(code, glyph, self.length, traits, part_of(code), CORE, False)
        self.length += 1

    cdef void remove_dropped(self) noexcept:
        cdef Py_ssize_t i, kept = 0
        for i in range(self.length):
            self.text[kept] = self.text[i]
            kept += self.text[i].role != DROPPED
        self.length = kept
        for i in range(kept, kept + 3):
            self.text[i] = Character(0, -1, 0, 0, OUTSIDE, CORE, False)

    cdef inline bint shares_glyph(self, Py_ssize_t at) noexcept:
        """Whether a character has the same glyph as the one before it."""
        return at > 0 and self.text[at].glyph >= 0 and self.text[at].glyph == self.text[at - 1].glyph

    cdef Py_ssize_t reph_length(self, Py_ssize_t at) noexcept:
        cdef const Character* c = self.text + at
        cdef Script script = script_of(c.code)
        if not is_ra(c.code) or c[1].part != VIRAMA or not self.shares_glyph(at + 1):
            return 0
        if script in (GURMUKHI, TAMIL, MALAYALAM, KHMER) or (self.shares_glyph(at) and (c - 1).part == VIRAMA):
            return 0
        cdef Py_ssize_t length = 2
        if script == SINHALA:
            if c[2].code != ZWJ or not self.shares_glyph(at + 2):
                return 0
            length = 3
        if self.shares_glyph(at + length):
            return length if c[length].part >= LEFT_SIGN else 0
        # Alone in a glyph with a width, it may be a half form or a ra with its virama showing.
        return length if c.traits & (PIECES | NO_WIDTH) or self.shares_glyph(at) else 0

    cdef Py_ssize_t subjoined_length(self, Py_ssize_t at) noexcept:
        """Of a consonant that is drawn under or beside another, in a glyph without it."""
        cdef const Character* c = self.text + at
        cdef Py_ssize_t length = 3 if c.code == ZWJ or c[1].code == ZWJ else 2
        if self.shares_glyph(at) and (c - 1).part < VIRAMA and (c - 1).role != SUBJOINED:
            return 0
        if c[c.code == ZWJ].part != VIRAMA or c[length - 1].part != CONSONANT:
            return 0
        return length if self.shares_glyph(at + 1) and self.shares_glyph(at + length - 1) else 0

    cdef void give_roles(self) noexcept:
        cdef Py_ssize_t at = 0, length, i
        cdef Character* c
        cdef uint8_t role
        cdef bint is_early = False, has_base = False
        while at < self.length:
            c, length = self.text + at, 1
            if not self.shares_glyph(at):
                is_early = has_base = False
            role = LAST if c.part == BINDU or c.part == TRAILING else TONE_MARK if c.part == TONE else CORE
            if c.part == SIGN or c.part == LEFT_SIGN:
                role = RING if is_ring(c) else LATE_SIGN
            if c.traits & AS_DRAWN and c.part != OUTSIDE:
                if c.part == LEFT_SIGN and not has_base:
                    role, is_early = EARLY_SUBJOINED if c.code == 0x103C else EARLY_SIGN, True
                elif self.reph_length(at):
                    role, length = REPH, self.reph_length(at)
                    is_early |= not has_base and c[length].part == LEFT_SIGN and self.shares_glyph(at + length)
                elif self.subjoined_length(at):
                    length = self.subjoined_length(at)
                    is_early = is_ra(c[length - 1].code) and (c.code == ZWJ or script_of(c.code) in (MALAYALAM, KHMER))
                    role = EARLY_SUBJOINED if is_early else SUBJOINED
                elif c.part == CONSONANT or c.part == VOWEL:
                    is_early, has_base = False, True
            for i in range(length):
                c[i].role, c[i].is_early = role, is_early
            if role == EARLY_SUBJOINED and c.code == ZWJ:
                c.role = DROPPED
            at += length

    cdef void drop_extras(self) noexcept:
        """Gaps inside a syllable, and pieces that are no characters, such as the stem that completes a half form."""
        cdef Py_ssize_t at
        cdef Character* c
        for at in range(1, self.length):
            c = self.text + at
            if c.code == c" " and c.glyph < 0 and (c - 1).part != OUTSIDE and c[1].part != OUTSIDE:
                if (c - 1).is_early or (c - 1).part == LEADING or (c[1].role != CORE and not c[1].is_early):
                    c.role = DROPPED
            elif c.traits & PIECES and c.code & 0x7F == AA_SIGN and script_of(c.code) in (DEVANAGARI, GUJARATI):
                if (c - 1).part == VIRAMA and (c - 1).role != REPH:
                    (c - 1).role = c.role = DROPPED
            elif c.traits & PIECES and c.role == REPH and (c - 1).code == LETTER_I:
                (c - 1).code = LETTER_II  # whose hook is the glyph of a reph
                c.role = c[1].role = DROPPED
            elif c.part >= SIGN and is_thai(c.code) and self.shares_glyph(at) and not self.shares_glyph(at + 1):
                self.drop_marks_told_twice(at)

    cdef void drop_marks_told_twice(self, Py_ssize_t last) noexcept:
        """InDesign gives a Thai consonant the text of its whole cluster, and then draws the marks with texts too."""
        cdef Py_ssize_t first = last, at = last + 1
        while self.shares_glyph(first) and self.text[first].part >= SIGN:
            if self.text[first].code == self.text[first - 1].code:
                self.text[first].role = DROPPED
            first -= 1
        if self.text[first].part != CONSONANT:
            return
        while at - last <= last - first and self.text[at].traits & NO_WIDTH and (
            self.text[at].part >= SIGN or self.text[at].code == REPLACEMENT
        ):
            self.text[at].role = DROPPED
            at += 1
        if self.text[last].code & 0x7F == SARA_AM and self.text[at].code == self.text[last].code - 1:
            self.text[at].role = DROPPED

    cdef bint joins_on(self, Py_ssize_t at) noexcept:
        """Whether the consonant at `at` makes one cluster with what comes before it."""
        cdef const Character* c = self.text + at
        if (c - 1).code == ZWJ:
            return at > 1 and (c - 2).part == VIRAMA
        return (c - 1).part == VIRAMA and (c - 1).role == CORE and script_of(c.code) != SINHALA

    cdef Py_ssize_t syllable_end(self, Py_ssize_t start) noexcept:
        """`start` itself if no syllable starts there."""
        cdef Py_ssize_t at = start
        cdef Character* c
        cdef bint has_marks = False
        while self.text[at].is_early and at - start < LONGEST // 2:
            at += 1
        c = self.text + at
        if c.is_early or c.role != CORE or (c.part != CONSONANT and c.part != VOWEL):
            return start
        for at in range(at + 1, min(start + LONGEST, self.length) + 1):
            c = self.text + at
            if c.is_early or c.part == OUTSIDE or c.part == VOWEL or c.part == LEADING:
                break
            if c.part == CONSONANT and c.role == CORE and (has_marks or not self.joins_on(at)):
                break
            if c.role == CORE and (c.part == VIRAMA or c.part == JOINER):
                has_marks |= self.text[at + 1 + (c[1].part == JOINER)].role == SUBJOINED and c.part == VIRAMA
                if has_marks or (c.part == VIRAMA and script_of(c.code) == SINHALA and c[1].code != ZWJ):
                    c.role = LATE_SIGN
            has_marks |= c.role != CORE
            if c.part == TRAILING and c.code & 0x7F != SARA_AM and not (c.traits & NO_WIDTH):
                return at + 1
        return at

    cdef void sort(self, Py_ssize_t start, Py_ssize_t end) noexcept:
        """The offsets stay where they are, so that they still rise."""
        cdef Py_ssize_t i, at
        cdef Character* c
        for i in range(start + 1, end):
            for at in range(i, start, -1):
                c = self.text + at
                if (c - 1).role <= c.role or (self.shares_glyph(at) and not c.traits & AS_DRAWN):
                    break
                (c - 1)[0], c[0] = c[0], (c - 1)[0]
                (c - 1).offset, c.offset = c.offset, (c - 1).offset

    cdef void compose(self, Py_ssize_t start, Py_ssize_t end) noexcept:
        cdef Character* last = self.text + start
        cdef Character* c
        cdef Py_ssize_t at
        cdef uint32_t whole
        cdef bint follows_ring
        for at in range(start + 1, end):
            c, whole = self.text + at, 0
            if is_thai(c.code):
                follows_ring = last.role == RING or (last.code & 0x7F == SARA_AM and last.traits & NO_WIDTH)
                if follows_ring and c.code & 0x7F in (SARA_AA, SARA_AM) and last.glyph != c.glyph:
                    whole, last.traits, last.role = c.code & ~0x7F | SARA_AM, 0, LAST
            elif c.traits & AS_DRAWN and c.part >= VIRAMA:
                whole = composed(last.code, c.code, c.traits & PIECES)
            if whole:
                last.code, c.role = whole, DROPPED
            else:
                last = c

    cdef void run(self) noexcept:
        cdef Py_ssize_t start = 0, end
        self.remove_dropped()
        self.give_roles()
        self.drop_extras()
        self.remove_dropped()
        while start < self.length:
            end = self.syllable_end(start)
            self.sort(start, end)
            self.compose(start, end)
            start = max(end, start + 1)
        self.remove_dropped()


cdef dict font_traits(const uint32_t[::1] text, const int32_t[::1] glyph_of, const Glyph* glyphs):
    """A left-hand sign that follows no consonant shows that a font's text is as drawn, and one before none that it is
    not, as in a hidden layer or where the writer did no shaping. With no such sign, it is as drawn if it shows."""
    cdef dict leads = {}, repaired = {}
    cdef Py_ssize_t i, count = text.shape[0]
    cdef const Glyph* glyph
    cdef int lead, page_lead = 0, last_font = -2
    for i in range(count):
        if glyph_of[i] < 0 or part_of(text[i]) == OUTSIDE or glyphs[glyph_of[i]].flags & ACTUAL_TEXT:
            continue
        glyph = &glyphs[glyph_of[i]]
        if glyph.font != last_font:
            last_font = glyph.font
            # An engine makes slips, so one stray sign does not outweigh its habit of writing as typed.
            leads.setdefault(last_font, -1.75 if glyph.flags & OCR else -0.25 if glyph.flags & INVISIBLE else 0.25)
        if glyph.flags & REPAIRED:
            repaired[glyph.font] = AS_DRAWN | PIECES
        elif part_of(text[i]) == LEFT_SIGN and glyph.text_length == 1:
            lead = i + 1 < count and part_of(text[i + 1]) == CONSONANT
            lead -= i > 0 and part_of(text[i - 1]) in (CONSONANT, NUKTA)
            leads[glyph.font] += lead
            page_lead += lead
    # The other fonts of the page speak for one that has no sign of its own.
    return {font: AS_DRAWN * (own + 0.5 * max(-1, min(page_lead, 1)) > 0) for font, own in leads.items()} | repaired


def has_syllables(cnp.ndarray text):
    cdef const uint32_t* codes = <const uint32_t*> rows_of(text, sizeof(uint32_t))
    cdef Py_ssize_t i
    cdef int found = 0
    for i in range(len(text)):
        found |= may_be_syllabic(codes[i])
    return found != 0


def order_page(const uint32_t[::1] text not None, const int32_t[::1] glyph_of not None, cnp.ndarray glyph_rows):
    cdef const Glyph* glyphs = <const Glyph*> rows_of(glyph_rows, sizeof(Glyph))
    cdef Py_ssize_t i, count = text.shape[0]
    if glyph_of.shape[0] != count or (count and np.max(glyph_of) >= len(glyph_rows)):
        raise ValueError("glyph_of does not match the text and the glyphs")
    cdef dict traits_of = font_traits(text, glyph_of, glyphs)
    cdef Sorter sorter = Sorter(count)
    cdef const Glyph* glyph
    cdef int font = -2, traits = 0
    for i in range(count):
        if glyph_of[i] < 0:
            sorter.add(text[i], -1, 0)
            continue
        glyph = &glyphs[glyph_of[i]]
        if glyph.font != font:
            font, traits = glyph.font, traits_of.get(glyph.font, 0)
        no_width = NO_WIDTH * (fabs(glyph.advance) < NO_WIDTH_EMS * glyph.size)
        sorter.add(text[i], glyph_of[i], no_width | (0 if glyph.flags & ACTUAL_TEXT else traits))
    sorter.run()
    ordered, owners = np.empty(sorter.length, np.uint32), np.empty(sorter.length, np.int32)
    kept = np.zeros(count + 1, np.int32)
    cdef uint32_t[::1] codes = ordered
    cdef int32_t[::1] owner = owners, is_kept = kept
    for i in range(sorter.length):
        codes[i], owner[i] = sorter.text[i].code, sorter.text[i].glyph
        is_kept[sorter.text[i].offset + 1] = 1
    return ordered, owners, kept.cumsum(dtype=np.int32)


def order_pieces(list pieces not None):
    cdef str piece
    cdef Sorter sorter = Sorter(sum([len(piece) for piece in pieces]))
    cdef Py_UCS4 character
    cdef Py_ssize_t i
    for i, piece in enumerate(pieces):
        for character in piece:
            sorter.add(character, i, AS_DRAWN | PIECES)
    sorter.run()
    cdef uint32_t* codes = <uint32_t*> sorter.text  # packed over the characters that have been read
    for i in range(sorter.length):
        codes[i] = sorter.text[i].code
    return PyUnicode_FromKindAndData(PyUnicode_4BYTE_KIND, codes, sorter.length)
