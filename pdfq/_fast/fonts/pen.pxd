# Writes a glyph's lines and curves as straight edges, in ems. Each stroke returns 1 if there is no more room.

from libc.math cimport fabs, sqrt

cdef enum:
    MAX_CURVE_STEPS = 16

cdef struct FtVector:
    long x, y

cdef struct OutlinePen:
    float *edges
    Py_ssize_t count, capacity
    float x, y, scale, tolerance


cdef inline int draw_to(OutlinePen *pen, float x, float y) noexcept nogil:
    if pen.count == pen.capacity:
        return 1
    cdef float *edge = pen.edges + 4 * pen.count
    edge[0], edge[1], edge[2], edge[3] = pen.x, pen.y, x, y
    pen.x, pen.y = x, y
    pen.count += 1
    return 0


cdef inline int steps_for(OutlinePen *pen, float bend) noexcept nogil:
    """How many straight edges keep a curve with this second difference within the pen's tolerance."""
    return 1 + <int>min(sqrt(bend / (4 * pen.tolerance)), MAX_CURVE_STEPS)


cdef inline int move_to(const FtVector *to, OutlinePen *pen) noexcept nogil:
    pen.x, pen.y = to.x * pen.scale, to.y * pen.scale
    return 0


cdef inline int line_to(const FtVector *to, OutlinePen *pen) noexcept nogil:
    return draw_to(pen, to.x * pen.scale, to.y * pen.scale)


cdef inline int conic_to(const FtVector *control, const FtVector *to, OutlinePen *pen) noexcept nogil:
    cdef float x0 = pen.x, y0 = pen.y, x1 = control.x * pen.scale, y1 = control.y * pen.scale
    cdef float x2 = to.x * pen.scale, y2 = to.y * pen.scale, t, u
    cdef int step, steps = steps_for(pen, fabs(x0 - 2 * x1 + x2) + fabs(y0 - 2 * y1 + y2))
    for step in range(1, steps):
        t = <float>step / steps
        u = 1 - t
        draw_to(pen, u * u * x0 + 2 * u * t * x1 + t * t * x2, u * u * y0 + 2 * u * t * y1 + t * t * y2)
    return draw_to(pen, x2, y2)


cdef inline int cubic_to(
    const FtVector *first, const FtVector *second, const FtVector *to, OutlinePen *pen
) noexcept nogil:
    cdef float x0 = pen.x, y0 = pen.y, x1 = first.x * pen.scale, y1 = first.y * pen.scale
    cdef float x2 = second.x * pen.scale, y2 = second.y * pen.scale, x3 = to.x * pen.scale, y3 = to.y * pen.scale
    cdef float t, u, bend = max(
        fabs(x0 - 2 * x1 + x2) + fabs(y0 - 2 * y1 + y2), fabs(x1 - 2 * x2 + x3) + fabs(y1 - 2 * y2 + y3)
    )
    cdef int step, steps = steps_for(pen, 3 * bend)
    for step in range(1, steps):
        t = <float>step / steps
        u = 1 - t
        draw_to(
            pen,
            u * u * (u * x0 + 3 * t * x1) + t * t * (3 * u * x2 + t * x3),
            u * u * (u * y0 + 3 * t * y1) + t * t * (3 * u * y2 + t * y3),
        )
    return draw_to(pen, x3, y3)
