# The part of PDF's graphics state that bears on what text a page shows.

from cpython.ref cimport PyObject
from libc.stdint cimport int32_t, uint16_t, uint32_t

from pdfq._fast.extract.matrices cimport Bounds, Matrix, Point


# While a page is drawn, the byte above a colour's 0xRRGGBB says which colours it can be compared with.
# Those from 1 up are the spot colours. `extract/colors.py` has the same numbers.
cdef enum:
    PROCESS = 0  # grey, RGB or CMYK
    UNKNOWN_COLOR = 254  # one flat colour, but which is not known
    PATTERN = 255  # it may leave gaps, or paint nothing
    RGB = 0xFFFFFF
    WHITE = 0xFFFFFF

cdef struct Paint:
    uint32_t color
    uint32_t space
    bint is_tint  # a component of 1 means full ink, not white
    bint transparent, translucent, overprints

cdef struct GraphicsState:
    Matrix ctm  # to the page as displayed
    Bounds clip  # the box around the clipping path
    bint shaped_clip  # it may let less through than its box
    int clip_subpaths  # of the clipping paths that are no boxes
    Paint fill, stroke
    bint blended, masked  # by a blend mode; by a soft mask
    bint in_blended_form, in_translucent_form  # these hold whatever the form itself sets
    bint dashed
    double line_width
    PyObject *font  # a GlyphTable that the document's resource manager keeps alive, or NULL
    double font_size, char_space, word_space, scaling, leading, rise
    int render_mode

# What the enclosing marked content says of everything drawn.
cdef struct Marking:
    int32_t mcid
    uint16_t flags
    bint hidden

cdef enum Step:
    MOVE
    STRAIGHT
    CONTROL  # two of these, then a CURVE, make a Bézier segment
    CURVE

cdef struct Node:
    Point at
    Step step


cdef inline bint lets_through(const GraphicsState *state, const Paint *paint) noexcept nogil:
    """Whether what lies under the paint may still show."""
    return (
        paint.translucent or paint.overprints or state.blended or state.masked
        or state.in_blended_form or state.in_translucent_form
    )


cdef inline uint32_t unknown(uint32_t color) noexcept nogil:
    return color & RGB | <uint32_t>UNKNOWN_COLOR << 24


cdef inline Point on_curve(const Node *start, double t) noexcept nogil:
    cdef double a = (1 - t) * (1 - t) * (1 - t), b = 3 * t * (1 - t) * (1 - t), c = 3 * t * t * (1 - t), d = t * t * t
    return Point(
        a * start[0].at.x + b * start[1].at.x + c * start[2].at.x + d * start[3].at.x,
        a * start[0].at.y + b * start[1].at.y + c * start[2].at.y + d * start[3].at.y,
    )
