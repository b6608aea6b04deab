from libc.stdint cimport int32_t

from pdfq._fast.layout.lines.cells cimport Cell


cdef int put_in_logical_order(Cell[::1] cells, int32_t[::1] tokens, bint right_to_left_page) except -1
