cimport cython

from pdfq._fast.extract.matrices cimport Bounds
from pdfq._fast.growth cimport Vector

cdef enum:
    MAX_LEVELS = 10


@cython.final
cdef class BoxIndex:
    cdef Vector boxes  # level by level, from the items' own upwards
    cdef Vector keys  # uint64: a place in the order, then the item's number; empty if the items keep their order
    cdef Py_ssize_t[MAX_LEVELS + 1] starts  # of each level in `boxes`
    cdef int levels
    cdef Py_ssize_t steps

    cdef int build(self, const char *items, Py_ssize_t count, Py_ssize_t item_size) except -1 nogil
    cdef Py_ssize_t find(self, Bounds box, Vector *found) except -1 nogil
    cdef int search(self, int level, Py_ssize_t first, const Bounds *box, Vector *found) except -1 nogil
