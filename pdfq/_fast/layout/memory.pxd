cimport cython
from cpython.object cimport PyObject


@cython.final
@cython.no_gc
cdef class Memory:
    cdef void** newest  # each allocation starts with the address of the one before
    cdef list objects

    cdef void* take(self, Py_ssize_t count, size_t item_size) except NULL nogil
    cdef void* zeros(self, Py_ssize_t count, size_t item_size) except NULL nogil
    cdef PyObject* keep(self, value) except NULL
    cdef const void* view(self, array, size_t row_size) except? NULL


cdef object array_of(const void* rows, Py_ssize_t count, dtype)


cdef inline Memory new_memory():
    return Memory.__new__(Memory)
