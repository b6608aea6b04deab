from pdfq._fast.layout.memory cimport Memory
from pdfq._fast.layout.parts cimport LineBlock, Lines
from pdfq._fast.layout.ruling_lines cimport Rules


cdef int take_aligned_tables(Lines* lines, const Rules* rules, Memory memory) except -1 nogil
cdef bint is_fragment(LineBlock table, Lines above, Lines below, Memory memory) except -1 nogil
