from pdfq._fast.layout.formulas.nodes cimport Node


cdef list split_rows(list nodes)
cdef Node array_of(list rows, list edges)
cdef list column_edges(list rows)
cdef list with_arrays(list nodes)
