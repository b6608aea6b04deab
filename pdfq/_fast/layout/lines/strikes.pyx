"""Finds level text that is struck through.

A strike starts and ends with the text that it crosses. A table's rule or a chart's grid line runs on past it.
"""

import numpy as np

from libc.math cimport INFINITY, fabs

from pdfq._fast.columns cimport INVISIBLE, OCR, Glyph, Shape
from pdfq._fast.layout.lines.cells cimport Cell

# In points.
cdef float THICKEST = 4
cdef float LARGEST_TEXT = 40  # anything larger is a watermark, which any rule may cross
# In ems.
cdef float THICKEST_FOR_TEXT = 0.16
cdef float LOWEST = 0.14
cdef float HIGHEST = 0.46
cdef float OVERSHOOT = 0.7  # the spaces at either end are often struck too
cdef float SAME_BASELINE = 0.1
cdef Py_ssize_t MOST_SHAPES = 100_000  # more, and the page is a map or a chart
cdef Py_ssize_t TESTS_FOR_EACH_CELL = 400  # only strokes that are piled on one another reach it
cdef float DARK = 0.55  # of the brightness of white


cdef inline Py_ssize_t first_below(const float[::1] heights, float height) noexcept:
    cdef Py_ssize_t low = 0, high = heights.shape[0], middle
    while low < high:
        middle = (low + high) // 2
        if heights[middle] < height:
            low = middle + 1
        else:
            high = middle
    return low


cdef inline bint is_crossed(const Cell* cell, const Shape* stroke) noexcept:
    return stroke.x0 < (cell.start + cell.end) / 2 < stroke.x1


cdef inline bint is_dark(unsigned int color) noexcept:
    return 0.3 * (color >> 16 & 255) + 0.59 * (color >> 8 & 255) + 0.11 * (color & 255) < DARK * 255


cdef inline bint is_in_ink(const Shape* stroke, const Glyph* glyph) noexcept:
    """A wide stroke in a colour that sets the text off is its background."""
    return stroke.color == glyph.color or (is_dark(stroke.color) and is_dark(glyph.color))


cdef void strike(Cell* cells, Py_ssize_t count, const Shape* stroke, const Glyph[::1] glyphs) noexcept:
    """Mark the cells of one baseline that a stroke crosses, if it fits them."""
    cdef float start = INFINITY, end = -INFINITY, size = 0
    cdef bint has_text = False
    cdef Py_ssize_t i
    for i in range(count):
        if is_crossed(&cells[i], stroke):
            start, end, size = min(start, cells[i].start), max(end, cells[i].end), max(size, cells[i].size)
            if cells[i].letter <= 0x10FFFF and (<Py_UCS4> cells[i].letter).isalnum():
                has_text |= is_in_ink(stroke, &glyphs[cells[i].glyph])
    if not has_text or size > LARGEST_TEXT or stroke.bottom - stroke.top > THICKEST_FOR_TEXT * size:
        return
    if max(start - stroke.x0, stroke.x1 - end) < OVERSHOOT * size:
        for i in range(count):
            cells[i].struck |= is_crossed(&cells[i], stroke)


cdef int mark_struck(Cell[::1] cells, const Glyph[::1] glyphs, page_shapes) except -1:
    if not 0 < len(page_shapes) <= MOST_SHAPES:
        return 0
    cdef const Shape[:] shapes = page_shapes
    cdef const Shape* shape
    middles = np.empty(shapes.shape[0], np.float32)
    cdef float[::1] heights = middles
    cdef Py_ssize_t i, count = 0
    cdef bint is_stroke
    for i in range(shapes.shape[0]):
        shape = &shapes[i]
        is_stroke = shape.bottom - shape.top < min(THICKEST, (shape.x1 - shape.x0) / 2)
        heights[i] = (shape.top + shape.bottom) / 2 if is_stroke else INFINITY
        count += is_stroke
    if not count:
        return 0
    ranks = middles.argsort()[:count]
    cdef const Py_ssize_t[::1] order = ranks
    heights = middles[ranks]

    cdef Py_ssize_t first = 0, stop, tests = TESTS_FOR_EACH_CELL * cells.shape[0]
    cdef const Cell* cell
    while first < cells.shape[0] and tests > 0:
        cell, stop = &cells[first], first + 1
        while stop < cells.shape[0] and fabs(cells[stop].baseline - cell.baseline) < SAME_BASELINE * cell.size:
            stop += 1
        if cell.angle == 0 and not cell.flags & (INVISIBLE | OCR):
            i = first_below(heights, cell.baseline - HIGHEST * cell.size)
            while i < count and heights[i] < cell.baseline - LOWEST * cell.size and tests > 0:
                strike(&cells[first], stop - first, &shapes[order[i]], glyphs)
                i, tests = i + 1, tests - (stop - first)
        first = stop
    return 0
