from pdfq._fast.layout.ruling_lines cimport Rules


cdef list take_aligned_tables(list lines, Rules rules)
