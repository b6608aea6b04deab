# Makes a numpy array of a vector's memory, with no copy. A module that uses it calls `cnp.import_array()`.

cimport numpy as cnp
from cpython.object cimport PyObject, PyTypeObject
from cpython.pycapsule cimport PyCapsule_GetPointer, PyCapsule_New
from cpython.ref cimport Py_INCREF
from libc.stdlib cimport free, realloc

from pdfq._fast.growth cimport Vector

cdef extern from "numpy/arrayobject.h":
    # It takes over a reference to the dtype.
    object PyArray_NewFromDescr(PyTypeObject *, cnp.dtype, int, cnp.npy_intp *, cnp.npy_intp *, void *, int, PyObject *)


cdef inline void free_items(object capsule) noexcept:
    free(PyCapsule_GetPointer(capsule, NULL))


cdef inline cnp.ndarray to_array(Vector *vector, cnp.dtype dtype):
    """Each item is one of `dtype`. The array takes the vector's memory, and leaves it empty."""
    cdef cnp.npy_intp count = vector.count
    cdef void *items = realloc(vector.items, max(count * dtype.itemsize, 1))
    if items == NULL:
        raise MemoryError
    vector[0] = Vector(NULL, 0, 0)
    owner = PyCapsule_New(items, NULL, free_items)
    Py_INCREF(dtype)
    cdef cnp.ndarray array = PyArray_NewFromDescr(
        <PyTypeObject *>cnp.ndarray, dtype, 1, &count, NULL, items, cnp.NPY_ARRAY_CARRAY, NULL
    )
    cnp.set_array_base(array, owner)
    return array
