from libc.stdint cimport int32_t

from pdfq._fast.layout.lines.cells cimport PageGlyphs
from pdfq._fast.layout.memory cimport Memory


cdef int32_t* find_originals(PageGlyphs drawn, Memory memory) except NULL nogil
