from pdfq._fast.layout.parts cimport Block
from pdfq._fast.layout.rules cimport Rules


cdef Block build_table(list lines, Rules rules, bint in_grid)
