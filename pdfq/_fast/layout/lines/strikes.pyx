"""Finds level text that is struck through.

A strike starts and ends with the text that it crosses. A table's rule or a chart's grid line runs on past it.
"""

from libc.math cimport INFINITY, fabs

from pdfq._fast.columns cimport INVISIBLE, OCR, Glyph, Shape
from pdfq._fast.layout.characters cimport is_alphanumeric
from pdfq._fast.layout.lines.cells cimport Cell, Cells
from pdfq._fast.layout.memory cimport Memory
from pdfq._fast.layout.sorting cimport Ranked, count_below, sort_ranked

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


cdef inline bint is_crossed(const Cell* cell, const Shape* stroke) noexcept nogil:
    return stroke.x0 < (cell.start + cell.end) / 2 < stroke.x1


cdef inline bint is_dark(unsigned int color) noexcept nogil:
    return 0.3 * (color >> 16 & 255) + 0.59 * (color >> 8 & 255) + 0.11 * (color & 255) < DARK * 255


cdef inline bint is_in_ink(const Shape* stroke, const Glyph* glyph) noexcept nogil:
    """A wide stroke in a colour that sets the text off is its background."""
    return stroke.color == glyph.color or (is_dark(stroke.color) and is_dark(glyph.color))


cdef void strike(Cell* cells, Py_ssize_t count, const Shape* stroke, const Glyph* glyphs) noexcept nogil:
    """Mark the cells of one baseline that a stroke crosses, if it fits them."""
    cdef float start = INFINITY, end = -INFINITY, size = 0
    cdef bint has_text = False
    cdef Py_ssize_t i
    for i in range(count):
        if is_crossed(&cells[i], stroke):
            start, end, size = min(start, cells[i].start), max(end, cells[i].end), max(size, cells[i].size)
            if is_alphanumeric(cells[i].letter):
                has_text |= is_in_ink(stroke, &glyphs[cells[i].glyph])
    if not has_text or size > LARGEST_TEXT or stroke.bottom - stroke.top > THICKEST_FOR_TEXT * size:
        return
    if max(start - stroke.x0, stroke.x1 - end) < OVERSHOOT * size:
        for i in range(count):
            cells[i].struck |= is_crossed(&cells[i], stroke)


cdef int mark_struck(
    Cells cells, const Glyph* glyphs, const Shape* shapes, Py_ssize_t shape_count, Memory memory
) except -1 nogil:
    if not 0 < shape_count <= MOST_SHAPES:
        return 0
    cdef Ranked* strokes = <Ranked*> memory.take(shape_count, sizeof(Ranked))
    cdef const Shape* shape
    cdef Py_ssize_t i, count = 0
    for i in range(shape_count):
        shape = &shapes[i]
        strokes[count] = Ranked((shape.top + shape.bottom) / 2, i)
        count += shape.bottom - shape.top < min(THICKEST, (shape.x1 - shape.x0) / 2)
    sort_ranked(strokes, count)

    cdef Py_ssize_t first = 0, stop, tests = TESTS_FOR_EACH_CELL * cells.count
    cdef Cell* cell
    while count and first < cells.count and tests > 0:
        cell, stop = &cells.items[first], first + 1
        while stop < cells.count and fabs(cells.items[stop].baseline - cell.baseline) < SAME_BASELINE * cell.size:
            stop += 1
        if cell.angle == 0 and not cell.flags & (INVISIBLE | OCR):
            i = count_below(strokes, count, cell.baseline - HIGHEST * cell.size)
            while i < count and strokes[i].key < cell.baseline - LOWEST * cell.size and tests > 0:
                strike(cell, stop - first, &shapes[strokes[i].index], glyphs)
                i, tests = i + 1, tests - (stop - first)
        first = stop
    return 0
