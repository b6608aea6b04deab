cimport cython

from pdfq._fast.layout.memory cimport Memory
from pdfq._fast.layout.parts cimport Line


cdef struct Rectangle:
    float x0, top, x1, bottom


@cython.final
cdef class Frame:
    cdef readonly int angle
    cdef readonly bint mirrored
    cdef public list lines
    cdef readonly Py_ssize_t length, monospaced  # in characters
    cdef readonly dict sizes  # characters by size, to the nearest half point
    cdef readonly float usual_size, largest_size  # of those; 0 if it has no text
    cdef Memory memory  # its page's
    cdef float cos, sin

    cdef Rectangle from_page(self, Rectangle box) noexcept
    cdef Rectangle to_page(self, Rectangle box) noexcept
    cpdef Line adopt(self, Line line, Frame home)
