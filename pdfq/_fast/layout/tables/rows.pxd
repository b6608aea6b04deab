from pdfq._fast.layout.parts cimport LineBlock
from pdfq._fast.layout.ruling_lines cimport Rules


cdef LineBlock build_table(list lines, Rules rules, bint in_grid)
