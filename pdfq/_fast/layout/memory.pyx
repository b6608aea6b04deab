"""C arrays that are freed together. Making a numpy array and a view of it costs more than most loops over one page."""

cimport cython
cimport numpy as cnp
from cpython.ref cimport Py_INCREF
from libc.stdlib cimport calloc, free, malloc
from libc.string cimport memcpy

from pdfq._fast.arrays cimport rows_of


cdef extern from "numpy/arrayobject.h":
    object PyArray_Empty(int dimensions, cnp.npy_intp* shape, cnp.dtype dtype, int fortran_order)


cnp.import_array()


@cython.final
@cython.no_gc
cdef class Memory:
    """All that it hands out lasts as long as it does."""

    def __dealloc__(self):
        cdef void** allocation
        while self.newest != NULL:
            allocation, self.newest = self.newest, <void**> self.newest[0]
            free(allocation)

    cdef void* take(self, Py_ssize_t count, size_t item_size) except NULL nogil:
        return adopt(self, malloc(sizeof(void*) + count * item_size))

    cdef void* zeros(self, Py_ssize_t count, size_t item_size) except NULL nogil:
        return adopt(self, calloc(sizeof(void*) + count * item_size, 1))

    cdef PyObject* keep(self, value) except NULL:
        """A reference that a C struct can hold."""
        if self.objects is None:
            self.objects = []
        self.objects.append(value)
        return <PyObject*> value

    cdef const void* view(self, array, size_t row_size) except? NULL:
        """The rows of a flat numpy array, side by side."""
        cdef cnp.ndarray rows = cnp.PyArray_GETCONTIGUOUS(<cnp.ndarray?> array)
        self.keep(rows)
        return rows_of(rows, row_size)


cdef void* adopt(Memory memory, void* allocation) except NULL nogil:
    if allocation == NULL:
        with gil:
            raise MemoryError()
    (<void**> allocation)[0], memory.newest = memory.newest, <void**> allocation
    return memory.newest + 1


cdef object array_of(const void* rows, Py_ssize_t count, dtype):
    """A copy, as a numpy array."""
    cdef cnp.npy_intp length = count
    Py_INCREF(dtype)  # numpy steals it
    cdef cnp.ndarray array = PyArray_Empty(1, &length, <cnp.dtype?> dtype, 0)
    memcpy(cnp.PyArray_DATA(array), rows, count * cnp.PyArray_ITEMSIZE(array))
    return array
