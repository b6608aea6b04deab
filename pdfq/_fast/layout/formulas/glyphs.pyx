"""Makes an atom of each level glyph and each thin level rule of a page."""

from operator import attrgetter

import numpy as np

cimport cython
from cpython.unicode cimport PyUnicode_4BYTE_KIND, PyUnicode_FromKindAndData
from libc.math cimport INFINITY
from libc.stdint cimport int32_t, uint32_t, uint64_t

from pdfq._fast.columns cimport ANNOTATION, INVISIBLE, OCR, VERTICAL, Glyph, Image, Shape
from pdfq._fast.layout.characters cimport is_space
from pdfq._fast.layout.formulas.atoms cimport (
    ACCENT, BAR, BINARY, BRACE, CLOSER, GLYPH, LETTER, OPENER, OPERATOR, PIECE, RADICAL, RELATION, RULE, SYMBOL, Atom,
    Sign, axis_height, centre, centre_on
)
from pdfq._fast.layout.lines.cells cimport bounded
from pdfq._fast.layout.lines.grouping cimport WordRecord

cdef enum:
    # In glyphs.
    LONG_WORD = 4
    SHORTEST_PROSE = 12

cdef float THICKEST_RULE = 2  # points
cdef Py_ssize_t MOST_RULES = 5000
# In ems.
cdef float TALLEST_PLAIN_SIGN = 1.12
cdef float DEEPEST_PLAIN_SIGN = 0.42
cdef float TALLEST_BINARY = 0.85
cdef float FARTHEST_INK = 20
cdef float WORD_GAP = 0.8


@cython.final
@cython.no_gc
cdef class Drawn:
    """A sign as one code of one font draws it, in ems from its origin."""

    cdef Sign sign
    cdef float middle, height, depth
    cdef bint measured


cdef Drawn PROSE = Drawn.__new__(Drawn)
PROSE.sign, PROSE.height, PROSE.depth = Sign("", "", LETTER, "mathrm", False, 1), 0.68, 0.2


@cython.final
cdef class AtomMaker:
    """One for each document."""

    cdef object signs_of, outlines
    cdef dict known, fonts, prose_fonts

    def __init__(self, signs_of, outlines):
        self.signs_of, self.outlines, self.known, self.fonts, self.prose_fonts = signs_of, outlines, {}, {}, {}

    cdef signs_of_font(self, int font, content):
        if font not in self.fonts:
            self.fonts[font] = self.signs_of(content.fonts[font])
        return self.fonts[font]

    cdef int measure(self, int font, list codes, list drawn) except -1:
        found = self.outlines(font, codes)
        if found is None:
            return 0
        cdef const float[:, :] edges = found.edges
        cdef list starts = found.starts.tolist()
        cdef Py_ssize_t i, edge, start, stop
        cdef float left, right, high, low
        cdef Drawn one
        for i in range(len(drawn)):
            left, right, high, low, start, stop = INFINITY, -INFINITY, -INFINITY, INFINITY, starts[i], starts[i + 1]
            for edge in range(start, stop):
                left, right = min(left, edges[edge, 0]), max(right, edges[edge, 0])
                low, high = min(low, edges[edge, 1]), max(high, edges[edge, 1])
            if left <= right and max(-left, right, high, -low) < FARTHEST_INK:
                one = drawn[i]
                one.middle, one.height, one.depth, one.measured = (left + right) / 2, high, -low, True
        return 0

    cdef bint is_prose_font(self, int font, content) except -1:
        """Whether its letters are plain and upright."""
        if font not in self.prose_fonts:
            self.prose_fonts[font] = (<Sign> self.signs_of_font(font, content)("a", 0)).style in ("mathrm", "mathsf")
        return self.prose_fonts[font]

    cdef Drawn drawn_by(self, const Glyph* glyph, const uint32_t[::1] text, content, dict unmeasured):
        """A sign that is new, and has to be measured, is added to `unmeasured`."""
        if glyph.text_length == 1 and glyph.code < 2 ** 16 and text[glyph.text_start] < 2 ** 21:
            key = <uint64_t> glyph.font << 37 | <uint64_t> glyph.code << 21 | text[glyph.text_start]
        else:
            key = (glyph.font, glyph.code, spelt(glyph, text))
        cdef Drawn drawn = self.known.get(key)
        if drawn is None:
            drawn = self.known[key] = Drawn.__new__(Drawn)
            drawn.sign = self.signs_of_font(glyph.font, content)(spelt(glyph, text), glyph.code)
            drawn.height, drawn.depth = drawn.sign.height, drawn.sign.depth
            if drawn.sign.stretches and unmeasured is not None:
                unmeasured.setdefault(glyph.font, []).append((glyph.code, drawn))
        return drawn

    def glyph_atoms(self, content, const unsigned char[::1] uses, Py_ssize_t first, Py_ssize_t stop, bint abridged):
        """For some glyphs, in the order drawn. If `abridged`, a run of prose is one atom, which is far quicker."""
        cdef const Glyph[::1] glyphs = np.ascontiguousarray(content.glyphs)
        cdef const uint32_t[::1] text = np.ascontiguousarray(content.text)
        cdef const Glyph* glyph
        cdef list atoms = [], waiting = []
        cdef dict unmeasured = {}
        cdef Drawn drawn
        cdef Py_ssize_t i, end = first
        for i in range(first, min(stop, glyphs.shape[0], uses.shape[0])):
            glyph = &glyphs[i]
            if i < end or uses[i] == UNUSED:
                continue
            if abridged and uses[i] == STARTS_WORD and (end := prose_end(glyphs, text, uses, i)):
                if self.is_prose_font(glyph.font, content):
                    atoms.append(prose_atom(glyphs, text, i, end))
                    continue
                end = i
            drawn = self.drawn_by(glyph, text, content, None if is_in_text(glyphs, text, i) else unmeasured)
            if uses[i] != JOINED or drawn.sign.role in (ACCENT, BINARY, RELATION, PIECE, BRACE, OPENER, CLOSER):
                if drawn.sign.stretches:
                    waiting.append((len(atoms), i, drawn))
                atoms.append(None if drawn.sign.stretches else atom_of(glyph, i, drawn))
        for font, pairs in unmeasured.items():
            self.measure(font, [pair[0] for pair in pairs], [pair[1] for pair in pairs])
        for at, i, drawn in waiting:
            atoms[at] = atom_of(&glyphs[i], i, drawn)
        return atoms


def uses_of_glyphs(content, grouped):
    """What the page's text makes of each glyph, and the glyph that starts each of its words."""
    cdef const Glyph[:] glyphs = content.glyphs
    cdef const uint32_t[:] text = content.text
    cdef const int32_t[::1] span_of_glyph = grouped.span_of_glyph, glyph_of = grouped.glyph_of
    cdef const WordRecord[::1] words = grouped.words
    all_uses, first_glyphs = np.zeros(glyphs.shape[0], np.uint8), np.empty(words.shape[0], np.int32)
    cdef unsigned char[::1] uses = all_uses
    cdef int32_t[::1] glyph_of_word = first_glyphs
    cdef const Glyph* glyph
    cdef Py_ssize_t i
    for i in range(min(glyphs.shape[0], span_of_glyph.shape[0])):
        glyph = &glyphs[i]
        if span_of_glyph[i] < 0 or glyph.angle or glyph.flags & (INVISIBLE | OCR | ANNOTATION | VERTICAL):
            continue
        if glyph.font >= 0 and glyph.text_length and not (glyph.text_length == 1 and is_space(text[glyph.text_start])):
            uses[i] = JOINED
    for i in range(glyph_of.shape[0]):
        if 0 <= glyph_of[i] < uses.shape[0] and uses[glyph_of[i]]:
            uses[glyph_of[i]] = SPELT
    for i in range(words.shape[0]):
        glyph_of_word[i] = glyph_of[words[i].first]
        if 0 <= glyph_of_word[i] < uses.shape[0] and uses[glyph_of_word[i]]:
            uses[glyph_of_word[i]] = STARTS_WORD
    return all_uses, first_glyphs


cdef inline bint is_letter(const Glyph* glyph, const uint32_t[::1] text) noexcept:
    cdef uint32_t c = text[glyph.text_start] if glyph.text_length else 0
    return <uint32_t> ((c | 0x20) - 0x61) < 26 or (0xC0 <= c < 0x10000 and (<Py_UCS4> c).isalpha())


cdef inline bint is_in_text(const Glyph[::1] glyphs, const uint32_t[::1] text, Py_ssize_t at) noexcept:
    """Whether a glyph stands beside a letter of its own font, as no tall bracket does."""
    cdef Py_ssize_t i
    if not 0x20 < text[glyphs[at].text_start] < 0x7F or text[glyphs[at].text_start] == ord("^"):
        return False
    for i in range(max(at - 1, 0), min(at + 2, glyphs.shape[0])):
        if glyphs[i].font == glyphs[at].font and glyphs[i].y == glyphs[at].y and is_letter(&glyphs[i], text):
            return glyphs[at].code == text[glyphs[at].text_start] and glyphs[i].code == text[glyphs[i].text_start]
    return False


cdef Py_ssize_t prose_end(
    const Glyph[::1] glyphs, const uint32_t[::1] text, const unsigned char[::1] uses, Py_ssize_t first
) noexcept:
    """Where the run of words in one font that starts with a long word at `first` has its last long word end, or 0."""
    cdef const Glyph* start = &glyphs[first]
    cdef const Glyph* glyph
    cdef Py_ssize_t i, letters = 0, end = 0
    cdef float pen = start.x
    cdef uint32_t c
    for i in range(first, uses.shape[0]):
        glyph = &glyphs[i]
        if uses[i] == UNUSED:
            continue
        if glyph.font != start.font or not abs(glyph.y - start.y) < 0.05 * start.size:
            break
        if not -0.3 * start.size < glyph.x - pen < WORD_GAP * start.size:
            break
        c, pen = text[glyph.text_start], glyph.x + glyph.advance
        letters = (0 if uses[i] == STARTS_WORD else letters) + 1 if is_letter(glyph, text) else 0
        if letters >= LONG_WORD:
            end = i + 1
        elif (not end and letters <= i - first) or ord("<") <= c <= ord(">") or 0x2190 <= c < 0x2E80:
            break
    return end if end - first >= SHORTEST_PROSE else 0


cdef Atom prose_atom(const Glyph[::1] glyphs, const uint32_t[::1] text, Py_ssize_t first, Py_ssize_t stop):
    """Its text is only the start of the run, which tells a caption."""
    cdef Atom atom = atom_of(&glyphs[first], first, PROSE)
    cdef Py_UCS4[SHORTEST_PROSE] start
    cdef Py_ssize_t i, length = 0
    for i in range(first, first + SHORTEST_PROSE):
        if glyphs[i].text_length and 0x20 < text[glyphs[i].text_start] <= 0x10FFFF:
            start[length] = text[glyphs[i].text_start]
            length += 1
    atom.text = PyUnicode_FromKindAndData(PyUnicode_4BYTE_KIND, &start[0], length)
    atom.last, atom.count = stop - 1, stop - first
    atom.x1 = max(atom.x1, bounded(glyphs[stop - 1].x + glyphs[stop - 1].advance))
    atom.middle = (atom.x0 + atom.x1) / 2
    return atom


cdef str spelt(const Glyph* glyph, const uint32_t[::1] text):
    return "".join([chr(min(text[glyph.text_start + i], 0x10FFFF)) for i in range(glyph.text_length)])


cdef Atom atom_of(const Glyph* glyph, int index, Drawn drawn):
    cdef Atom atom = Atom.__new__(Atom)
    cdef Sign sign = drawn.sign
    cdef float size = max(<float> 0.01, bounded(glyph.size))
    atom.kind, atom.role, atom.sign, atom.size = GLYPH, sign.role, sign, size
    atom.text, atom.latex, atom.style = sign.text, sign.latex, sign.style
    atom.first, atom.last, atom.count = index, index, 1
    atom.x0, atom.baseline = bounded(glyph.x), bounded(glyph.y)
    atom.x1, atom.axis = atom.x0 + abs(bounded(glyph.advance)), atom.baseline - axis_height() * size
    atom.top, atom.bottom = atom.baseline - drawn.height * size, atom.baseline + drawn.depth * size
    atom.middle = (atom.x0 + atom.x1) / 2
    if not drawn.measured:
        return atom
    if sign.role == ACCENT:
        atom.middle = atom.x0 + drawn.middle * size
        atom.x0, atom.x1 = atom.middle - (atom.x1 - atom.x0) / 2, atom.middle + (atom.x1 - atom.x0) / 2
    elif sign.role == BINARY and drawn.height + drawn.depth > TALLEST_BINARY and sign.text not in "\\∖":
        atom.role = OPERATOR
    if atom.role in (OPERATOR, RADICAL, PIECE) or (
        sign.role in (OPENER, CLOSER, BAR, SYMBOL, BINARY)
        and (drawn.height + drawn.depth > TALLEST_PLAIN_SIGN or drawn.depth > DEEPEST_PLAIN_SIGN)
    ):
        centre_on(atom, centre(atom))
    return atom


ctypedef fused Mark:
    Shape
    Image  # dvips draws its rules as images


cdef list take_rules(const Mark[:] marks, list rules):
    """Add an atom to `rules` for each mark that is one, and return the indices of the others."""
    cdef list others = []
    cdef const Mark* mark
    cdef Atom atom
    cdef Py_ssize_t i
    for i in range(marks.shape[0]):
        mark = &marks[i]
        if len(rules) >= MOST_RULES or not mark.bottom - mark.top < min(THICKEST_RULE, (mark.x1 - mark.x0) / 2):
            others.append(i)
            continue
        atom = Atom.__new__(Atom)
        atom.kind, atom.role, atom.size, atom.text, atom.latex, atom.style = RULE, SYMBOL, 1, "", "", ""
        atom.x0, atom.top = bounded(mark.x0), bounded(mark.top)
        atom.x1, atom.bottom = bounded(mark.x1), bounded(mark.bottom)
        atom.axis = atom.baseline = centre(atom)
        atom.middle = (atom.x0 + atom.x1) / 2
        rules.append(atom)
    return others


def rules_of_page(content):
    """Atoms for the thin level rules, from the top down, and the other shapes and images."""
    cdef list rules = []
    cdef const Shape[:] shapes = content.shapes
    cdef const Image[:] images = content.images
    other_shapes, other_images = take_rules(shapes, rules), take_rules(images, rules)
    rules.sort(key=attrgetter("axis"))
    return rules, content.shapes.take(other_shapes), content.images.take(other_images)
