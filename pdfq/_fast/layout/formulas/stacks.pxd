cdef list with_accents(list atoms)
cdef list with_stacks(list atoms)
