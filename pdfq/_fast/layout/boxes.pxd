from libc.math cimport fabsf


cdef struct Rectangle:
    float x0, top, x1, bottom

# From a page to a frame in which some of its text is level, and reads towards larger x.
cdef struct Turn:
    float cos, sin
    bint mirrored


cdef inline float bounded(float value) noexcept nogil:
    """Keeps positions finite and small enough to index a grid. NaN becomes 0."""
    return value if fabsf(value) <= <float> 1e6 else 1e6 if value > 0 else -1e6 if value < 0 else 0


cdef inline Rectangle bounded_box(float x0, float top, float x1, float bottom) noexcept nogil:
    return Rectangle(bounded(x0), bounded(top), bounded(x1), bounded(bottom))


cdef inline float gap_between(Rectangle a, Rectangle b) noexcept nogil:
    """Less than 0 if they overlap."""
    return max(a.x0 - b.x1, b.x0 - a.x1, a.top - b.bottom, b.top - a.bottom)


cdef inline bint holds(Rectangle outer, Rectangle box) noexcept nogil:
    return outer.x0 <= box.x0 and box.x1 <= outer.x1 and outer.top <= box.top and box.bottom <= outer.bottom


cdef inline Rectangle around(Rectangle a, Rectangle b) noexcept nogil:
    return Rectangle(min(a.x0, b.x0), min(a.top, b.top), max(a.x1, b.x1), max(a.bottom, b.bottom))


cdef inline Rectangle turned(Rectangle box, float cos, float sin) noexcept nogil:
    return Rectangle(
        min(box.x0 * cos, box.x1 * cos) - max(box.top * sin, box.bottom * sin),
        min(box.x0 * sin, box.x1 * sin) + min(box.top * cos, box.bottom * cos),
        max(box.x0 * cos, box.x1 * cos) - min(box.top * sin, box.bottom * sin),
        max(box.x0 * sin, box.x1 * sin) + max(box.top * cos, box.bottom * cos),
    )


cdef inline Rectangle from_page(Turn turn, Rectangle box) noexcept nogil:
    box = turned(box, turn.cos, turn.sin)
    return Rectangle(-box.x1, box.top, -box.x0, box.bottom) if turn.mirrored else box


cdef inline Rectangle to_page(Turn turn, Rectangle box) noexcept nogil:
    return turned(Rectangle(-box.x1, box.top, -box.x0, box.bottom) if turn.mirrored else box, turn.cos, -turn.sin)
