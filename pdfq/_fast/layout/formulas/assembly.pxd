cpdef list with_whole_signs(list nodes, sign_of)
cdef list with_words(list nodes)
