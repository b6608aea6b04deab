from libc.stdint cimport int32_t

from pdfq._fast.layout.lines.cells cimport Cell


cdef enum:
    END_OF_LINE = -1

cdef int32_t[::1] find_lines(const Cell[::1] cells, float line_overlap, float char_margin)
