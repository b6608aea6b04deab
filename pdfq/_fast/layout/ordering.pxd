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


cdef int sort_lines(Lines lines, Edge edge, Memory memory) except -1 nogil
cdef Line* in_order(Lines lines, Edge edge, Memory memory) except NULL nogil
cdef LineRows* rows_of(Lines lines, Memory memory) except NULL nogil
cdef Py_ssize_t count_above(Lines lines, double height) noexcept nogil
cdef void mark_taken(Lines lines) noexcept nogil
cdef Lines without_taken(Lines lines) noexcept nogil


cdef inline Lines row_at(const LineRows* rows, Py_ssize_t index) noexcept nogil:
    return some_of(rows.lines, rows.starts[index], rows.starts[index + 1])


cdef inline Lines band_of(Lines lines, double top, double bottom) noexcept nogil:
    """Those of `lines`, which are from the top down, whose baselines are between two heights."""
    cdef Py_ssize_t start = count_above(lines, top)
    return some_of(lines, start, max(start, count_above(lines, bottom)))
