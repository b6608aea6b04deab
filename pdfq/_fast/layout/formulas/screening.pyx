"""Tells from a page's spans whether it may hold a formula, so that other pages cost nothing more."""

import numpy as np

cimport cython
cimport numpy as cnp
from libc.stdint cimport uint32_t

from pdfq._fast.arrays cimport rows_of
from pdfq._fast.columns cimport INVISIBLE, OCR, Shape, Span

cnp.import_array()

cdef enum:
    UPRIGHT
    ITALIC
    MATHS

# In characters.
cdef Py_ssize_t LONGEST_VARIABLE = 2
cdef Py_ssize_t LONGEST_FRAGMENT = 8
cdef Py_ssize_t SHORTEST_PROSE = 24
cdef Py_ssize_t MOST_SHAPES = 200  # that are searched for a line over a letter


cdef struct LineSummary:
    float x0, x1, top, bottom, size
    Py_ssize_t length, prose
    bint has_maths_font, has_variable, is_stacked
    Py_ssize_t start, end  # in the page's text


cdef inline bint is_maths_sign(uint32_t c) noexcept:
    """An equals sign, an arrow, an operator, a piece of a bracket, or a long arrow."""
    return (c == ord("=")) | (c - 0x2190u <= 0x16Fu) | (c - 0x239Bu <= 0x1Cu) | (c - 0x27E6u <= 0x19u)


cdef bint has_sign(const uint32_t* text, Py_ssize_t start, Py_ssize_t end) noexcept:
    cdef Py_ssize_t at
    cdef bint found = False
    for at in range(start, end):  # with no branch, it takes several characters at a time
        found |= is_maths_sign(text[at])
    return found


cdef inline void add_span(LineSummary* line, const Span* span, const Span* before, int kind, uint32_t first) noexcept:
    cdef Py_ssize_t length = span.end - span.start
    cdef bint is_maths = 0x1D400 <= first <= 0x1D7FF or (kind == MATHS and <Py_UCS4> first not in "•∗†‡§¶·◦⋆©{}")
    line.x0, line.x1 = min(line.x0, span.x0), max(line.x1, span.x1)
    line.top, line.bottom = min(line.top, span.top), max(line.bottom, span.bottom)
    line.size, line.length, line.end = max(line.size, span.size), line.length + length, span.end
    line.prose += length if kind != MATHS and length > 2 * LONGEST_VARIABLE else 0
    line.has_maths_font |= is_maths
    line.has_variable |= length <= LONGEST_VARIABLE and (kind == ITALIC or 0x391 <= first <= 0x3C9)
    line.is_stacked |= is_tall_sign(first) or (
        before != NULL and before.size < 0.87 * line.size
        and (span.size < 0.87 * before.size or span.x0 < before.x1 - 0.3 * span.size)
    )


cdef inline bint is_prose(const LineSummary* line) noexcept:
    return line.length >= SHORTEST_PROSE and 2 * line.prose > line.length


cdef inline bint follows(const LineSummary* line, const LineSummary* above, float indent) noexcept:
    """Whether two lines are neighbours in a paragraph."""
    return abs(line.x0 - above.x0) < indent * line.size and 0 < line.bottom - above.bottom < 2.2 * line.size


cdef bint stands_apart(const LineSummary* above, const LineSummary* line, const LineSummary* below) noexcept:
    if is_prose(above) and follows(line, above, 0.4) or (is_prose(line) and follows(line, above, 2.5)):
        return False
    if not is_prose(line):
        return True
    # A formula in words is centred.
    return not follows(below, line, 2.5) and line.x0 > min(above.x0, below.x0) + line.size


cdef inline bint is_fragment(const LineSummary* line, const LineSummary* other) noexcept:
    """Whether a line is a few small glyphs that stand within the height of another, as a denominator does."""
    return (
        0 < line.length <= LONGEST_FRAGMENT and line.size < 0.87 * other.size
        and line.top < other.bottom and other.top < line.bottom and other.x0 < line.x0 < other.x1 + other.size
    )


cdef bint has_bar_over(const LineSummary* line, const Shape* shapes, Py_ssize_t count) noexcept:
    cdef Py_ssize_t i
    for i in range(count if count <= MOST_SHAPES else 0):
        if line.top - 0.3 * line.size < shapes[i].top and shapes[i].bottom < line.bottom - 0.4 * line.size:
            if line.x0 - 1 < shapes[i].x0 and shapes[i].x1 < line.x1 + 1:
                return True
    return False


@cython.final
cdef class MathsScreen:
    """One for each document, since it looks at each font once."""

    cdef object is_maths_font
    cdef bytearray kinds
    cdef bint has_maths_font

    def __init__(self, is_maths_font):
        self.is_maths_font, self.kinds = is_maths_font, bytearray()

    def may_hold_formula(self, content, grouped):
        """It needs a maths font, or a variable and a sign, and some maths that is stacked or outside paragraphs."""
        cdef list fonts = content.fonts
        for font in fonts[len(self.kinds):] if len(fonts) > len(self.kinds) else ():
            is_maths = self.is_maths_font(font.name)
            self.kinds.append(MATHS if is_maths else ITALIC if font.italic else UPRIGHT)
            self.has_maths_font |= is_maths
        cdef cnp.ndarray characters = grouped.text, spans = grouped.spans
        cdef const uint32_t* text = <const uint32_t*> rows_of(characters, sizeof(uint32_t))
        if not (self.has_maths_font or has_sign(text, 0, len(characters))):
            return False
        cdef cnp.ndarray shapes = np.ascontiguousarray(content.shapes)
        return self.has_candidate(
            <const Span*> rows_of(spans, sizeof(Span)), len(spans), text,
            <const Shape*> rows_of(shapes, sizeof(Shape)), len(shapes)
        )

    cdef bint has_candidate(
        self, const Span* spans, Py_ssize_t count, const uint32_t* text, const Shape* shapes, Py_ssize_t shape_count
    ) noexcept:
        cdef LineSummary nothing = LineSummary(1e9, -1e9, 1e9, -1e9, 0, 0, 0, False, False, False, 0, 0)
        cdef LineSummary above = nothing, line = nothing, below
        cdef const char* kinds = self.kinds
        cdef const Span* span
        cdef const Span* before
        cdef Py_ssize_t i = 0, first, start, fonts = len(self.kinds)
        cdef bint any_font = False, any_variable = False, any_stacked = False, any_apart = False, any_sign = False
        cdef bint has_maths, is_stacked
        while i < count or line.length:
            below, first, before = nothing, i, NULL
            while i < count and spans[i].line == spans[first].line:
                span, i = &spans[i], i + 1
                if span.flags & (INVISIBLE | OCR) or not (0 <= span.font < fonts and span.start < span.end):
                    continue
                below.start = below.start if below.length else span.start
                add_span(&below, span, before, kinds[span.font], min(text[span.start], 0x10FFFF))
                before = span
            any_font, any_variable = any_font | line.has_maths_font, any_variable | line.has_variable
            has_maths = line.has_maths_font or line.has_variable
            if line.length:
                is_stacked = line.is_stacked or is_fragment(&line, &above)
                is_stacked = is_stacked or (has_maths and has_bar_over(&line, shapes, shape_count))
                any_stacked |= is_stacked
                if (has_maths or any_font) and stands_apart(&above, &line, &below):
                    any_apart |= line.has_maths_font or has_sign(text, line.start, line.end)
                if is_stacked and not any_sign:
                    start = above.start if above.length else line.start
                    any_sign = has_maths or has_sign(text, start, max(line.end, below.end))
            if (any_font and (any_stacked or any_apart)) or (any_variable and (any_sign or any_apart)):
                return True
            above, line = line, below
        return False
