from pdfq._fast.layout.rules cimport Rules


cdef list take_aligned_tables(list lines, Rules rules)
