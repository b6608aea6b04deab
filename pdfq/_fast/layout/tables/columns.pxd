from pdfq._fast.layout.memory cimport Memory
from pdfq._fast.layout.parts cimport Line, Lines
from pdfq._fast.layout.ruling_lines cimport RuleList


cdef struct Columns:
    float* edges  # the x between each column and the next
    bint* ruled  # for each edge, whether a rule runs along some of it
    Py_ssize_t count  # of edges


cdef int find_columns(
    const Lines* rows, Py_ssize_t count, RuleList upright, Memory memory, Columns* columns
) except -1 nogil


cdef inline Py_ssize_t column_at(Columns columns, float x) noexcept nogil:
    cdef Py_ssize_t low = 0, high = columns.count, middle
    while low < high:
        middle = (low + high) >> 1
        if columns.edges[middle] <= x:
            low = middle + 1
        else:
            high = middle
    return low


cdef inline Py_ssize_t first_column(Columns columns, Line phrase) noexcept nogil:
    return column_at(columns, phrase.x0 + min(0.5 * phrase.size, (phrase.x1 - phrase.x0) / 2))


cdef inline Py_ssize_t last_column(Columns columns, Line phrase, Py_ssize_t first) noexcept nogil:
    return max(first, column_at(columns, phrase.x1 - min(0.5 * phrase.size, (phrase.x1 - phrase.x0) / 2)))
