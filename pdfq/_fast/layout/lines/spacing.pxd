# A line is spelt as tokens: the index of a cell, INFERRED_SPACE, or DRAWN_SPACE less the index of a space glyph.

cimport cython
from libc.stdint cimport int32_t

from pdfq._fast.layout.lines.cells cimport Cell


cdef enum:
    INFERRED_SPACE = -1
    DRAWN_SPACE = -2


@cython.final
cdef class Spacer:
    cdef Cell[::1] cells
    cdef int32_t[::1] order, tokens
    cdef float[::1] gaps
    cdef float word_margin

    cdef Py_ssize_t spell(self, Py_ssize_t first, Py_ssize_t stop) except -1
    cdef int seat_marks(self, Py_ssize_t first, Py_ssize_t stop) except -1
    cdef Py_ssize_t host_of(self, Py_ssize_t at, Py_ssize_t first, Py_ssize_t stop) noexcept
    cdef float measure_gaps(self, Py_ssize_t first, Py_ssize_t stop) noexcept
    cdef list undrawn_gaps(self, Py_ssize_t first, Py_ssize_t stop)
    cdef int close_typed_spaces(self, Py_ssize_t first, Py_ssize_t stop) except -1
    cdef int remove_tracking(self, Py_ssize_t first, Py_ssize_t stop, bint after_word, bint before_word) except -1
