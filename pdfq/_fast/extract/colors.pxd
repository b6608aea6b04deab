# What the colour operators and the graphics state's parameters make of a paint.

from libc.stdint cimport uint32_t

from pdfq._fast.extract.graphics cimport UNKNOWN_COLOR, WHITE, Paint, unknown
from pdfq._fast.extract.operands cimport take_numbers
from pdfq._fast.growth cimport Vector

cdef enum:
    MID_GREY = 0x808080


cdef inline uint32_t channel(double level) noexcept nogil:
    return <uint32_t>(255 * min(max(level, 0), 1) + 0.5)


cdef inline uint32_t color_of(const Vector *operands, const Paint *paint) noexcept nogil:
    """The number of components tells a process colour's space well enough to tell ink from paper."""
    cdef double[4] n
    cdef uint32_t rgb
    cdef double light
    if take_numbers(operands, 4, n):
        light = max(1 - n[3], 0)
        rgb = channel((1 - n[0]) * light) << 16 | channel((1 - n[1]) * light) << 8 | channel((1 - n[2]) * light)
    elif not paint.is_tint and take_numbers(operands, 3, n):
        rgb = channel(n[0]) << 16 | channel(n[1]) << 8 | channel(n[2])
    elif take_numbers(operands, 1, n):
        rgb = channel(1 - n[0] if paint.is_tint else n[0]) * 0x010101
    else:
        return unknown(MID_GREY)
    # None of a spot colour is the paper.
    return rgb if rgb == WHITE and paint.space < UNKNOWN_COLOR else paint.space << 24 | rgb


cdef inline int set_opacity(Paint *paint, alpha, overprints) except -1:
    """None leaves a parameter as it is."""
    cdef double least_alpha = 0.02  # fainter paint cannot be seen
    if alpha is not None:
        paint.transparent, paint.translucent = alpha < least_alpha, alpha < 1 - least_alpha
    if overprints is not None:
        paint.overprints = overprints
    return 0
