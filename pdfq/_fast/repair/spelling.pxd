cimport cython
from libc.stdint cimport uint32_t


@cython.final
cdef class SpeltWords:
    cdef uint32_t *codes
    cdef Py_ssize_t length, room

    cdef int write(self, words, texts) except -1
    cdef int put(self, str text) except -1
