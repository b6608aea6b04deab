"""C arrays that are freed together. Making a numpy array and a view of it costs more than most loops over one page."""

cimport cython
cimport numpy as cnp
from cpython.ref cimport Py_INCREF
from libc.stdlib cimport free, malloc
from libc.string cimport memcpy, memset

from pdfq._fast.arrays cimport rows_of


cdef extern from "numpy/arrayobject.h":
    object PyArray_Empty(int dimensions, cnp.npy_intp* shape, cnp.dtype dtype, int fortran_order)


cdef extern from *:
    """
    #if defined(__has_feature)
    #if __has_feature(address_sanitizer)
    #define __SANITIZE_ADDRESS__ 1
    #endif
    #endif
    #ifdef __SANITIZE_ADDRESS__  /* which can only see the ends of an allocation */
    #define CHUNK 0
    #else
    #define CHUNK 16384
    #endif
    """
    const Py_ssize_t CHUNK


cnp.import_array()


@cython.final
@cython.no_gc
cdef class Memory:
    """All that it hands out lasts as long as it does, unless it goes back to a mark. One thread uses it at a time."""

    def __dealloc__(self):
        self.undo(Heaps(Heap(NULL, NULL, NULL), Heap(NULL, NULL, NULL)))

    cdef void* take(self, Py_ssize_t count, size_t item_size) except NULL nogil:
        return cut(&self.used.scratch, count * item_size)

    cdef void* zeros(self, Py_ssize_t count, size_t item_size) except NULL nogil:
        return memset(self.take(count, item_size), 0, count * item_size)

    cdef void* hold(self, Py_ssize_t count, size_t item_size) except NULL nogil:
        """Room for a result, which outlasts `rewind`."""
        return cut(&self.used.lasting, count * item_size)

    cdef void rewind(self, Heaps mark) noexcept nogil:
        """Free what `take` and `zeros` have given since a mark."""
        shrink(&self.used.scratch, mark.scratch)

    cdef void undo(self, Heaps mark) noexcept nogil:
        """Free all that it has given since a mark."""
        shrink(&self.used.scratch, mark.scratch)
        shrink(&self.used.lasting, mark.lasting)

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


cdef char* allocate(Heap* heap, Py_ssize_t size) except NULL nogil:
    cdef void** allocation = <void**> malloc(sizeof(void*) + size)
    if allocation == NULL:
        with gil:
            raise MemoryError()
    allocation[0], heap.newest = heap.newest, allocation
    return <char*> (allocation + 1)


cdef inline void* cut(Heap* heap, Py_ssize_t size) except NULL nogil:
    cdef Py_ssize_t aligned = size + 7 & ~7
    if aligned >= heap.end - heap.next:
        if size >= CHUNK // 4:
            return allocate(heap, size)
        heap.next = allocate(heap, CHUNK)
        heap.end = heap.next + CHUNK
    heap.next += aligned
    return heap.next - aligned


cdef inline void shrink(Heap* heap, Heap mark) noexcept nogil:
    cdef void** allocation
    while heap.newest != mark.newest:
        allocation, heap.newest = heap.newest, <void**> heap.newest[0]
        free(allocation)
    heap[0] = mark


cdef object array_of(const void* rows, Py_ssize_t count, dtype):
    """A copy, as a numpy array."""
    cdef cnp.npy_intp length = count
    Py_INCREF(dtype)  # numpy steals it
    cdef cnp.ndarray array = PyArray_Empty(1, &length, <cnp.dtype?> dtype, 0)
    memcpy(cnp.PyArray_DATA(array), rows, count * cnp.PyArray_ITEMSIZE(array))
    return array
