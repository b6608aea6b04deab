from pdfq._fast.layout.rules cimport Rules


cdef list find_regions(list lines, Rules rules, bint prose_only)
