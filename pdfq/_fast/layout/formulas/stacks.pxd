cdef list with_accents(list nodes)
cdef list with_stacks(list nodes)
