from libc.stdint cimport int32_t

from pdfq._fast.layout.lines.cells cimport Cells
from pdfq._fast.layout.memory cimport Memory


cdef struct LineOrder:
    int32_t* cells  # along each line. Lines come in the order drawn
    int32_t* stops  # for each line, where it ends in `cells`
    Py_ssize_t count


cdef int find_lines(Cells cells, float line_overlap, float char_margin, Memory memory, LineOrder* lines) except -1 nogil
