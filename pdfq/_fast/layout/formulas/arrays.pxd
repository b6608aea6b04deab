from pdfq._fast.layout.formulas.atoms cimport Atom


cdef list split_rows(list atoms)
cdef Atom array_of(list rows, list edges)
cdef list column_edges(list rows)
cdef list with_arrays(list atoms, list dividers)
cdef list dividers_among(list rules, list atoms)
