cdef class Step:
    cdef int run(self) except -1 nogil
