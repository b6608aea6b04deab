cimport cython
from libc.stdint cimport uint8_t

from pdfq._fast.extract.graphics cimport GraphicsState, Marking
from pdfq._fast.growth cimport Vector
from pdfq._fast.extract.matrices cimport Matrix


@cython.final
cdef class GlyphWriter:
    cdef Vector glyphs
    cdef Vector text  # uint32
    cdef Matrix matrix, line_matrix
    cdef Py_ssize_t room
    cdef object limits

    cdef void move_line(self, double x, double y) noexcept
    cdef void adjust(self, GraphicsState *state, double thousandths) noexcept
    cdef int show(self, GraphicsState *state, Marking marking, const uint8_t *data, Py_ssize_t size) except -1
    cdef int substitute(self, Py_ssize_t first, str actual) except -1
