cimport cython

from pdfq._fast.extract.graphics cimport GraphicsState, Node, Step
from pdfq._fast.extract.paint_log cimport PaintLog
from pdfq._fast.growth cimport Vector
from pdfq._fast.extract.matrices cimport Bounds, Point


@cython.final
cdef class PathWriter:
    cdef Vector nodes  # the current path, which always starts with a MOVE
    cdef Vector shapes
    cdef Vector segments  # of the shapes that may be parts of a root sign
    cdef PaintLog log
    cdef Point start, current
    cdef bint clips
    cdef list outlines  # filled subpaths as lists of points, when a glyph is being traced
    cdef list strokes  # and those that are only stroked
    cdef bint even_odd  # whether any was filled by that rule

    cdef int add(self, Step step, Point at) except -1 nogil
    cdef int close(self) except -1 nogil
    cdef int paint(self, GraphicsState *state, bint fill, bint stroke, bint even_odd) except -1 nogil
    cdef int paint_subpath(
        self, GraphicsState *state, Node *nodes, Py_ssize_t count, bint fill, bint stroke
    ) except -1 nogil
    cdef int keep_segments(self, const Node *nodes, Py_ssize_t count) except -1 nogil
    cdef int trace(self, Node *nodes, Py_ssize_t count, bint fill) except -1 with gil
    cdef int record(
        self, GraphicsState *state, Bounds box, int kind, Py_ssize_t segments, Py_ssize_t curves, bint fill, bint stroke
    ) except -1 nogil
