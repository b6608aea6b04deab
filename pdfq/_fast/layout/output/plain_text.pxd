cdef str marked(list pieces)
