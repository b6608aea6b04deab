from pdfq._fast.layout.parts cimport LineBlock, Lines
from pdfq._fast.layout.ruling_lines cimport Rules


cdef list take_aligned_tables(list lines, Rules rules)
cdef bint is_fragment(LineBlock table, Lines above, Lines below) except -1
