cimport cython
from libc.stdint cimport uint32_t, uint64_t


cdef struct OutlineKey:
    uint64_t first, second

cdef struct Remembered:
    uint64_t first, second
    uint32_t value


@cython.final
cdef class OutlineCache:
    cdef Remembered *places
    cdef Py_ssize_t size

    cdef bint recall(self, OutlineKey key, float *value) noexcept nogil
    cdef void remember(self, OutlineKey key, float value) noexcept nogil


cdef OutlineKey key_of(const float *edges, Py_ssize_t count, uint64_t claim) noexcept nogil
