cimport cython
from cpython.object cimport PyObject


# Allocations, of which the small ones are cut from a chunk.
cdef struct Heap:
    void** newest  # each starts with the address of the one before
    char* next
    char* end

cdef struct Heaps:
    Heap scratch, lasting


@cython.final
@cython.no_gc
cdef class Memory:
    cdef Heaps used  # a copy is a mark to go back to
    cdef list objects

    cdef void* take(self, Py_ssize_t count, size_t item_size) except NULL nogil
    cdef void* zeros(self, Py_ssize_t count, size_t item_size) except NULL nogil
    cdef void* hold(self, Py_ssize_t count, size_t item_size) except NULL nogil
    cdef void rewind(self, Heaps mark) noexcept nogil
    cdef void undo(self, Heaps mark) noexcept nogil
    cdef PyObject* keep(self, value) except NULL
    cdef const void* view(self, array, size_t row_size) except? NULL


cdef object array_of(const void* rows, Py_ssize_t count, dtype)


cdef inline Memory new_memory():
    return Memory.__new__(Memory)
