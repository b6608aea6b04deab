from pdfq._fast.layout.parts cimport Block
from pdfq._fast.layout.ruling_lines cimport Rules


cdef Block build_table(list lines, Rules rules, bint in_grid)
