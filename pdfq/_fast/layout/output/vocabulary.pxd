cimport cython
from libc.stdint cimport uint32_t, uint64_t

from pdfq._fast.layout.memory cimport Memory


@cython.final
cdef class Vocabulary:
    cdef Memory memory
    cdef uint64_t* slots
    cdef uint64_t mask

    cdef void read(self, const uint32_t* text, Py_ssize_t length) noexcept nogil
    cdef uint64_t* slot_of(self, uint64_t word) noexcept nogil
    cdef bint has(self, str text) noexcept
