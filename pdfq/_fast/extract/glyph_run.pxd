cimport cython
from libc.stdint cimport int32_t, uint8_t, uint16_t, uint32_t

from pdfq._fast.extract.gil cimport Gil
from pdfq._fast.extract.glyph_table cimport GlyphTable
from pdfq._fast.extract.graphics cimport GraphicsState, Marking
from pdfq._fast.growth cimport Vector
from pdfq._fast.extract.matrices cimport Bounds, Matrix


# What the strings of one operator have in common.
cdef struct Pen:
    double a, b, c, d  # from the font's space to the page
    double rise_x, rise_y
    double step_x, step_y  # the way that one unit of text space takes along the line
    double along  # the length of a unit of the font's space, along the line
    float size
    int32_t mcid, angle
    uint32_t color
    uint16_t flags
    bint drawn

# What became of the last glyph on the line.
cdef enum Previous:
    NOT_ON_LINE
    KEPT
    CLIPPED


@cython.final
cdef class GlyphWriter:
    cdef Vector glyphs
    cdef Vector text  # uint32
    cdef Matrix matrix, line_matrix
    cdef Pen pen
    cdef Py_ssize_t room
    cdef Previous previous
    cdef object limits

    cdef int expect(self, Py_ssize_t count) except -1 nogil
    cdef void move_line(self, double x, double y) noexcept nogil
    cdef void adjust(self, GraphicsState *state, double thousandths) noexcept nogil
    cdef void take_pen(self, GlyphTable font, GraphicsState *state, const Marking *marking) noexcept nogil
    cdef int show(
        self, GlyphTable font, GraphicsState *state, const uint8_t *data, Py_ssize_t size, Gil *gil
    ) except -1 nogil
    cdef void note_cut(self, Bounds box, Bounds clip) noexcept nogil
    cdef int substitute(self, Py_ssize_t first, str actual) except -1
