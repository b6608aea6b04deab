from libc.stdint cimport int32_t

from pdfq._fast.growth cimport Vector


# A segment of a small shape that has no curves, from left to right.
cdef struct Segment:
    float x0, y0, x1, y1
    int32_t shape


cdef list find_roots(const Vector *segments, const Vector *shapes)
