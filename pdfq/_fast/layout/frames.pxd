cimport cython


cdef struct Rectangle:
    float x0, top, x1, bottom


@cython.final
cdef class Frame:
    cdef readonly int angle
    cdef readonly bint mirrored
    cdef public list lines
    cdef readonly Py_ssize_t length, monospaced  # in characters
    cdef readonly dict sizes  # characters by size, to the nearest half point
    cdef float cos, sin

    cdef Rectangle from_page(self, Rectangle box) noexcept
    cdef Rectangle to_page(self, Rectangle box) noexcept
