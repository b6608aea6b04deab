from cpython.object cimport PyObject

from pdfq._fast.layout.memory cimport Memory
from pdfq._fast.layout.parts cimport Line, Lines, some_of


# What lines can be sorted by.
cdef enum Edge:
    LEFT
    TOP
    BASELINE
    ORDER

# Sets of lines that stand side by side, from the top down and each from the left.
cdef struct LineRows:
    Lines lines
    int* starts  # of each row in `lines`, and the end of the last
    Py_ssize_t count


cdef Lines room_for(Py_ssize_t count, Memory memory) except *
cdef int sort_lines(Lines lines, Edge edge) except -1
cdef Lines in_order(Lines lines, Edge edge, Memory memory) except *
cdef LineRows rows_of(Lines lines, Memory memory) except *
cdef Py_ssize_t count_above(Lines lines, double height) noexcept
cdef list list_of(Lines lines)


cdef inline void append(Lines* lines, Line line) noexcept:
    """There must be room."""
    lines.items[lines.count] = <PyObject*> line
    lines.count += 1


cdef inline Lines row_at(LineRows rows, Py_ssize_t index) noexcept:
    return some_of(rows.lines, rows.starts[index], rows.starts[index + 1])


cdef inline Lines band_of(Lines lines, double top, double bottom) noexcept:
    """Those of `lines`, which are from the top down, whose baselines are between two heights."""
    cdef Py_ssize_t start = count_above(lines, top)
    return some_of(lines, start, max(start, count_above(lines, bottom)))
