"""Makes an atom of each level glyph and each thin level rule of a page."""

from operator import attrgetter

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport int32_t, uint32_t, uint64_t

from pdfq._fast.columns cimport ANNOTATION, INVISIBLE, OCR, VERTICAL, Glyph, Image, Shape
from pdfq._fast.layout.characters cimport is_space
from pdfq._fast.layout.formulas.atoms cimport (
    ACCENT, BAR, BINARY, BRACE, CLOSER, GLYPH, OPENER, OPERATOR, PIECE, RADICAL, RELATION, RULE, SYMBOL, Atom, Sign,
    axis_height, centre, centre_on
)
from pdfq._fast.layout.lines.cells cimport bounded

cdef float THICKEST_RULE = 2  # points
cdef Py_ssize_t MOST_RULES = 5000
# In ems.
cdef float TALLEST_PLAIN_SIGN = 1.12
cdef float DEEPEST_PLAIN_SIGN = 0.42
cdef float TALLEST_BINARY = 0.85
cdef float FARTHEST_INK = 20


@cython.final
@cython.no_gc
cdef class Drawn:
    """A sign as one code of one font draws it, in ems from its origin."""

    cdef Sign sign
    cdef float middle, height, depth
    cdef bint measured


@cython.final
cdef class AtomMaker:
    """One for each document."""

    cdef object signs_of, outlines
    cdef dict known, fonts

    def __init__(self, signs_of, outlines):
        self.signs_of, self.outlines, self.known, self.fonts = signs_of, outlines, {}, {}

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

    def glyph_atoms(self, content, grouped):
        """In the order drawn, less the second copies of text that is drawn twice."""
        cdef const int32_t[::1] span_of_glyph = grouped.span_of_glyph, glyph_of = grouped.glyph_of
        cdef unsigned char[::1] is_spelt = bytearray(span_of_glyph.shape[0] + 1)
        cdef const Glyph[:] glyphs = content.glyphs
        cdef const uint32_t[:] text = content.text
        cdef const Glyph* glyph
        cdef list indices = [], drawn = []
        cdef dict unmeasured = {}
        cdef Drawn one
        cdef Py_ssize_t i, j
        for i in range(glyph_of.shape[0]):
            if 0 <= glyph_of[i] < span_of_glyph.shape[0]:
                is_spelt[glyph_of[i]] = True
        for i in range(min(glyphs.shape[0], span_of_glyph.shape[0])):
            glyph = &glyphs[i]
            if span_of_glyph[i] < 0 or glyph.angle or glyph.flags & (INVISIBLE | OCR | ANNOTATION | VERTICAL):
                continue
            if not glyph.text_length or glyph.font < 0 or (glyph.text_length == 1 and is_space(text[glyph.text_start])):
                continue
            key = <uint64_t> glyph.font << 32 | glyph.code
            if glyph.text_length == 1 and glyph.code < 2 ** 16 and text[glyph.text_start] < 2 ** 21:
                key = <uint64_t> glyph.font << 37 | <uint64_t> glyph.code << 21 | text[glyph.text_start]
            else:
                key = (key, spelt(glyph, text))
            one = self.known.get(key)
            if one is None:
                one = self.known[key] = Drawn.__new__(Drawn)
                one.sign = self.signs_of_font(glyph.font, content)(spelt(glyph, text), glyph.code)
                one.height, one.depth = one.sign.height, one.sign.depth
                if one.sign.stretches:
                    unmeasured.setdefault(glyph.font, []).append((glyph.code, one))
            # The page's text also lacks accents and parts of signs that it has joined, and one bracket of ⟦.
            if is_spelt[i] or one.sign.role in (ACCENT, BINARY, RELATION, PIECE, BRACE, OPENER, CLOSER):
                indices.append(i)
                drawn.append(one)
        for font, pairs in unmeasured.items():
            self.measure(font, [pair[0] for pair in pairs], [pair[1] for pair in pairs])
        for j in range(len(drawn)):
            i = indices[j]
            drawn[j] = atom_of(&glyphs[i], i, drawn[j])
        return drawn


cdef str spelt(const Glyph* glyph, const uint32_t[:] text):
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
