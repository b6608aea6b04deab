from pdfq._fast.layout.ruling_lines cimport Rules


cdef list find_regions(list lines, Rules rules, bint prose_only)
