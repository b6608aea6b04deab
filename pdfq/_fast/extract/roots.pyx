"""Finds the paths that are shaped like a root sign: a short tail down, a steep stroke up, and a level bar."""

from pdfq._fast.columns cimport OUTLINE, Shape

cdef enum:
    MOST_ROOTS = 1000
    # The parts of a sign are drawn one after another.
    NEAR_SEGMENTS = 16
    NEAR_SHAPES = 4

# In points.
cdef float LOWEST = 3, TALLEST = 200
cdef float THICKEST = 1.5
cdef float SHORTEST_BAR = 2
# In heights of the steep stroke.
cdef float WIDEST_STROKE = 0.5  # the like sign for the finish of a surface, in technical drawings, takes 0.58
cdef float TALLEST_TAIL = 0.7


cdef inline bint meets(float x, float y, float other_x, float other_y) noexcept:
    return abs(x - other_x) < THICKEST and abs(y - other_y) < THICKEST


cdef inline bint is_steep(const Segment *segment) noexcept:
    cdef float height = segment.y0 - segment.y1
    return LOWEST < height < TALLEST and segment.x1 - segment.x0 < WIDEST_STROKE * height


cdef inline bint is_tail_of(const Segment *tail, const Segment *stroke) noexcept:
    return (
        meets(tail.x1, tail.y1, stroke.x0, stroke.y0) and tail.x0 < stroke.x0 - THICKEST / 2
        and THICKEST < tail.y1 - tail.y0 < TALLEST_TAIL * (stroke.y0 - stroke.y1)
    )


cdef inline float bar_end(const Segment *stroke, float x0, float y0, float x1, float y1) noexcept:
    """Where a line ends if it runs level from the top of the stroke, or else where the stroke does."""
    return x1 if meets(x0, y0, stroke.x1, stroke.y1) and abs(y1 - y0) < min(THICKEST, (x1 - x0) / 3) else stroke.x1


cdef tuple root_of(const Vector *all_segments, Py_ssize_t at, const Vector *all_shapes):
    cdef const Segment *segments = <const Segment *>all_segments.items
    cdef const Segment *stroke = &segments[at]
    cdef const Shape *shape
    cdef Py_ssize_t i, first = max(stroke.shape - NEAR_SHAPES, 0)
    cdef Py_ssize_t stop = min(stroke.shape + NEAR_SHAPES + 1, all_shapes.count)
    cdef float right = stroke.x1, left = stroke.x0, height = stroke.y0 - stroke.y1
    cdef bint has_tail = False
    for i in range(max(at - NEAR_SEGMENTS, 0), min(at + NEAR_SEGMENTS + 1, all_segments.count)):
        has_tail |= is_tail_of(&segments[i], stroke)
        right = max(right, bar_end(stroke, segments[i].x0, segments[i].y0, segments[i].x1, segments[i].y1))
    if not has_tail:
        return None
    for i in range(first, stop):
        shape = <const Shape *>all_shapes.items + i
        right = max(right, bar_end(stroke, shape.x0, shape.top, shape.x1, shape.bottom))
    if right < stroke.x1 + SHORTEST_BAR:
        return None
    cdef list parts = []
    for i in range(first, stop):
        shape = <const Shape *>all_shapes.items + i
        if (
            stroke.x0 - height < shape.x0 < stroke.x1 + THICKEST and shape.x1 < right + THICKEST
            and stroke.y1 - THICKEST < shape.top and shape.bottom < stroke.y0 + THICKEST
            and (shape.kind == OUTLINE or shape.top < stroke.y1 + THICKEST)
        ):
            parts.append(i)
            left = min(left, shape.x0)
    # A stroke that is part of a larger drawing is no sign.
    return ((left, stroke.y1, stroke.x1, stroke.y0), right, parts) if stroke.shape in parts else None


cdef list find_roots(const Vector *segments, const Vector *shapes):
    cdef const Segment *segment
    cdef list roots = []
    cdef Py_ssize_t i, last_part = -1
    for i in range(segments.count):
        segment = <const Segment *>segments.items + i
        if segment.shape > last_part and is_steep(segment) and (root := root_of(segments, i, shapes)) is not None:
            roots.append(root)
            last_part = root[2][len(root[2]) - 1]
            if len(roots) == MOST_ROOTS:
                break
    return roots
