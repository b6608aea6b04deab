from libc.stdint cimport int32_t

from pdfq._fast.layout.lines.cells cimport Drawn
from pdfq._fast.layout.memory cimport Memory


cdef int32_t* find_originals(Drawn drawn, Memory memory) except NULL nogil
