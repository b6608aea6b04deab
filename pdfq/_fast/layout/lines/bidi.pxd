from libc.stdint cimport int32_t, uint8_t

from pdfq._fast.layout.lines.cells cimport Cell


cdef struct Tokens:
    Cell* cells
    int32_t* items
    uint8_t* classes  # room for one for each
    Py_ssize_t count


cdef void put_in_logical_order(Tokens line, bint right_to_left_page) noexcept nogil
