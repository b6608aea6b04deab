from pdfq._fast.layout.ruling_lines cimport Rules


cdef list find_stacks(list lines, Rules rules, list grid_boxes, list framed_boxes)
cdef list band_of(list lines, double top, double bottom)
