# The part of PDF's graphics state that bears on what text a page shows.

from cpython.ref cimport PyObject
from libc.stdint cimport int32_t, uint16_t, uint32_t

from pdfq._fast.extract.matrices cimport Bounds, Matrix


cdef struct Paint:
    uint32_t color
    bint is_tint  # a component of 1 means full ink, not white
    bint transparent

cdef struct GraphicsState:
    Matrix ctm  # to the page as displayed
    Bounds clip  # the box around the clipping path
    Paint fill, stroke
    PyObject *font  # a GlyphTable that the document's resource manager keeps alive, or NULL
    double font_size, char_space, word_space, scaling, leading, rise
    int render_mode

# What the enclosing marked content says of everything drawn.
cdef struct Marking:
    int32_t mcid
    uint16_t flags
    bint hidden
