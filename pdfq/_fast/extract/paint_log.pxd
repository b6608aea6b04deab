cimport cython
from libc.stdint cimport int32_t, uint8_t, uint32_t

from pdfq._fast.extract.graphics cimport GraphicsState, Node
from pdfq._fast.extract.matrices cimport Bounds, Point
from pdfq._fast.growth cimport Vector


# One fill, stroke, picture or shading.
cdef struct Painting:
    Bounds box  # within the clip's box
    int32_t glyphs_before
    int32_t first_node, node_count  # with no nodes, it is taken to fill its box
    uint32_t color  # as it shows, with its space
    float half_width  # of a stroke; 0 for a fill
    float pixel  # the longer side of a picture's pixel; 0 for anything else
    uint8_t exact  # its shape is known, and not just a box around it
    uint8_t opaque, even_odd

cdef enum Hit:
    OUTSIDE
    PERHAPS
    INSIDE


@cython.final
cdef class PaintLog:
    cdef Vector paintings, nodes
    cdef const Vector *glyphs
    cdef double area  # that a renderer paints, with an allowance for edges
    cdef Py_ssize_t masked  # how many were painted through a soft mask

    cdef Painting *add(self, const GraphicsState *state, Bounds box) except? NULL nogil
    cdef int add_path(
        self, const GraphicsState *state, const Node *nodes, Py_ssize_t count, Bounds box, bint is_box, bint stroke,
        bint even_odd,
    ) except -1 nogil
    cdef void add_clip(self, const GraphicsState *state, const Node *nodes, Py_ssize_t count) noexcept nogil
    cdef int add_picture(self, const GraphicsState *state, int width, int height, bint opaque) except -1 nogil
    cdef void forget_glyphs(self) noexcept nogil
    cdef Hit hit(self, const Painting *painting, Point p) noexcept nogil
