cpdef list with_whole_signs(list atoms, sign_of)
cdef list with_words(list atoms)
