# PDF's matrices, and upright boxes.

from libc.math cimport fabs


cdef struct Matrix:
    double a, b, c, d, e, f

cdef struct Point:
    double x, y

cdef struct Bounds:
    double x0, top, x1, bottom


cdef inline Matrix multiply(Matrix m, Matrix n) noexcept nogil:
    """`m`, and then `n`."""
    return Matrix(
        m.a * n.a + m.b * n.c, m.a * n.b + m.b * n.d,
        m.c * n.a + m.d * n.c, m.c * n.b + m.d * n.d,
        m.e * n.a + m.f * n.c + n.e, m.e * n.b + m.f * n.d + n.f,
    )


cdef inline Point apply(Matrix *m, double x, double y) noexcept nogil:
    return Point(x * m.a + y * m.c + m.e, x * m.b + y * m.d + m.f)


cdef inline void stretch(Bounds *box, Point p) noexcept nogil:
    box.x0, box.x1 = min(box.x0, p.x), max(box.x1, p.x)
    box.top, box.bottom = min(box.top, p.y), max(box.bottom, p.y)


cdef inline Bounds transform(Matrix *m, double x0, double y0, double x1, double y1) noexcept nogil:
    """The box around a rectangle, once `m` is applied."""
    return Bounds(
        m.e + min(x0 * m.a, x1 * m.a) + min(y0 * m.c, y1 * m.c),
        m.f + min(x0 * m.b, x1 * m.b) + min(y0 * m.d, y1 * m.d),
        m.e + max(x0 * m.a, x1 * m.a) + max(y0 * m.c, y1 * m.c),
        m.f + max(x0 * m.b, x1 * m.b) + max(y0 * m.d, y1 * m.d),
    )


cdef inline Bounds intersect(Bounds a, Bounds b) noexcept nogil:
    return Bounds(max(a.x0, b.x0), max(a.top, b.top), min(a.x1, b.x1), min(a.bottom, b.bottom))


cdef inline Bounds unite(Bounds a, Bounds b) noexcept nogil:
    return Bounds(min(a.x0, b.x0), min(a.top, b.top), max(a.x1, b.x1), max(a.bottom, b.bottom))


cdef inline Bounds widen(Bounds box, double margin) noexcept nogil:
    return Bounds(box.x0 - margin, box.top - margin, box.x1 + margin, box.bottom + margin)


cdef inline bint overlap(Bounds a, Bounds b) noexcept nogil:
    return (a.top <= b.bottom) & (a.bottom >= b.top) & (a.x0 <= b.x1) & (a.x1 >= b.x0)


cdef inline bint contains(Bounds box, Point p) noexcept nogil:
    return box.x0 <= p.x <= box.x1 and box.top <= p.y <= box.bottom


cdef inline bint is_upright(const Matrix *m) noexcept nogil:
    """Whether it keeps the sides of a box level and upright."""
    cdef double straight = fabs(m.a) + fabs(m.d), turned = fabs(m.b) + fabs(m.c)
    return min(straight, turned) <= 1e-4 * max(straight, turned)


cdef inline bint shows_through(Bounds box, Bounds clip) noexcept nogil:
    """Whether a box touches the clip. Never true of a box that is not finite, or too large for a float."""
    return (
        overlap(box, clip) and clip.x0 <= clip.x1 and clip.top <= clip.bottom
        and box.x1 - box.x0 < 1e9 and box.bottom - box.top < 1e9
    )
