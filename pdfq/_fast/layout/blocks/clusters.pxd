from pdfq._fast.layout.frames cimport Rectangle
from pdfq._fast.layout.parts cimport Line


cdef bint is_prose(Line line) noexcept


cdef inline float gap_between(Rectangle a, Rectangle b) noexcept:
    """Less than 0 if they overlap."""
    return max(a.x0 - b.x1, b.x0 - a.x1, a.top - b.bottom, b.top - a.bottom)


cdef inline Rectangle around(Rectangle a, Rectangle b) noexcept:
    return Rectangle(min(a.x0, b.x0), min(a.top, b.top), max(a.x1, b.x1), max(a.bottom, b.bottom))
