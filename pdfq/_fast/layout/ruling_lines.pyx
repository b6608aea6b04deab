# cython: boundscheck=True, nonecheck=True
"""Finds the level and upright rules on a page, whether drawn as lines, thin boxes, frames or the edges of shading."""

import numpy as np

cimport cython

from pdfq._fast.columns cimport OUTLINE, RECTANGLE, Shape
from pdfq._fast.layout.lines.cells cimport bounded
from pdfq._fast.layout.frames cimport Frame, Rectangle

# In points.
cdef float THICKEST = 3.5
cdef float SHORTEST = 5
cdef float SAME_LINE = 1.5
cdef float WIDEST_BREAK = 3
cdef float BAR_SLACK = 0.6
cdef float SMALLEST_DOT = 2
cdef float LARGEST_DOT = 9
cdef float JUST_OUTSIDE = 0.4
# More than these, and the page is a map or a chart. They bound the work on it.
cdef Py_ssize_t MOST_SHAPES = 100_000
cdef Py_ssize_t MOST_RULES = 2000
cdef Py_ssize_t MOST_DRAWINGS = 2000
cdef Py_ssize_t MOST_DOTS = 200
cdef Py_ssize_t NEARBY_FILLS = 20
cdef unsigned int NEARLY_WHITE = 0xFCFCFC


@cython.final
@cython.no_gc
cdef class RulingLine:
    """A straight line."""


@cython.final
cdef class Rules:
    """The rules of a page or of one grid."""

    cdef Py_ssize_t drawings_in(self, float x0, float top, float x1, float bottom) noexcept:
        cdef Py_ssize_t i, count = 0
        if self.drawings is not None:
            for i in range(self.drawings.shape[0]):
                count += top < self.drawings[i, 0] < bottom and x0 < self.drawings[i, 1] < x1
        return count


cdef RulingLine rule_of(float at, float start, float end):
    cdef RulingLine rule = RulingLine.__new__(RulingLine)
    rule.at, rule.start, rule.end = at, start, end
    return rule


cdef Rules rules_of(list level, list upright):
    cdef Rules rules = Rules.__new__(Rules)
    rules.level, rules.upright, rules.drawings, rules.dots = level, upright, None, []
    return rules


cdef Py_ssize_t first_from(list rules, float at) noexcept:
    cdef Py_ssize_t low = 0, high = len(rules), middle
    while low < high:
        middle = (low + high) // 2
        if (<RulingLine> rules[middle]).at < at:
            low = middle + 1
        else:
            high = middle
    return low


cdef list rules_between(list rules, float low, float high, float start, float end):
    """The rules from `low` to `high` that reach into the range from `start` to `end`."""
    cdef RulingLine rule
    return [
        rule for rule in rules[first_from(rules, low):first_from(rules, high)] if rule.start < end and start < rule.end
    ]


cdef bint is_ruled(list rules, float low, float high, float point) noexcept:
    """Whether a rule from `low` to `high` passes `point`."""
    cdef Py_ssize_t i
    cdef RulingLine rule
    for i in range(first_from(rules, low), len(rules)):
        rule = <RulingLine> rules[i]
        if rule.at > high:
            break
        if rule.start <= point <= rule.end:
            return True
    return False


@cython.final
cdef class Strokes:
    """Pieces of rules, all level or all upright."""

    cdef object array
    cdef double[:, ::1] pieces
    cdef Py_ssize_t count

    def __init__(self, Py_ssize_t room):
        self.pieces = self.array = np.empty((room, 3))

    cdef inline void add(self, float at, float start, float end) noexcept:
        self.pieces[self.count, 0], self.pieces[self.count, 1], self.pieces[self.count, 2] = at, start, end
        self.count += 1

    cdef list merged(self):
        if self.count == 0:
            return []
        cdef Py_ssize_t[::1] order = self.array[:self.count, 0].argsort(kind="stable")
        keys = np.empty(self.count)
        cdef double[::1] key = keys
        cdef Py_ssize_t i, index, rank = 0
        cdef double at = self.pieces[order[0], 0]
        for i in range(self.count):
            index = order[i]
            if self.pieces[index, 0] - at > SAME_LINE:
                at, rank = self.pieces[index, 0], rank + 1
            self.pieces[index, 0], key[index] = at, rank * 1e7 + self.pieces[index, 1]
        order = keys.argsort(kind="stable")
        cdef list rules = []
        cdef RulingLine rule = None
        for i in range(self.count):
            index = order[i]
            if rule is None or self.pieces[index, 0] != rule.at or self.pieces[index, 1] > rule.end + WIDEST_BREAK:
                rule = rule_of(self.pieces[index, 0], self.pieces[index, 1], self.pieces[index, 2])
                rules.append(rule)
            rule.end = max(rule.end, self.pieces[index, 2])
        return longest([rule for rule in rules if rule.end - rule.start >= SHORTEST])


cdef list longest(list rules):
    cdef RulingLine rule
    if len(rules) <= MOST_RULES:
        return rules
    cdef float shortest = sorted([rule.end - rule.start for rule in rules], reverse=True)[MOST_RULES]
    return [rule for rule in rules if rule.end - rule.start > shortest]


cdef inline bint is_shading(const Shape* shape) noexcept:
    return (
        shape.filled and shape.kind == RECTANGLE and shape.color & NEARLY_WHITE != NEARLY_WHITE
        and min(shape.x1 - shape.x0, shape.bottom - shape.top) > THICKEST
    )


cdef bint shading_goes_on(const Shape[:] shapes, Py_ssize_t index, Frame frame, float x, float y) noexcept:
    """Whether the same colour lies at a point outside a fill. Writers shade one cell with several boxes."""
    cdef Rectangle point = frame.to_page(Rectangle(x, y, x, y))
    cdef const Shape* other
    cdef Py_ssize_t i
    for i in range(max(0, index - NEARBY_FILLS), min(shapes.shape[0], index + NEARBY_FILLS + 1)):
        other = &shapes[i]
        if other.color == shapes[index].color and other.filled and other.kind == RECTANGLE:
            if other.x0 <= point.x0 <= other.x1 and other.top <= point.top <= other.bottom:
                return True
    return False


cdef bint is_bar(const Shape[:] shapes, Py_ssize_t index) noexcept:
    """Whether a fill stands on the same base as the last few, is as thick as they are, and has a length of its own."""
    cdef const Shape* bar = &shapes[index]
    cdef const Shape* other
    cdef Py_ssize_t i, siblings = 0
    cdef float wider, taller
    for i in range(max(0, index - NEARBY_FILLS), index):
        other = &shapes[i]
        if other.color != bar.color or not is_shading(other):
            continue
        wider, taller = abs(bar.x1 - bar.x0 - other.x1 + other.x0), abs(bar.bottom - bar.top - other.bottom + other.top)
        if wider < BAR_SLACK and taller < BAR_SLACK:
            return False
        siblings += wider < BAR_SLACK and abs(bar.bottom - other.bottom) < BAR_SLACK
        siblings += taller < BAR_SLACK and abs(bar.x0 - other.x0) < BAR_SLACK
    return siblings > 0


cdef inline bint is_drawing(const Shape[:] shapes, Py_ssize_t index, float width, float height) noexcept:
    if shapes[index].kind == OUTLINE:
        return shapes[index].curves > 0 or min(width, height) > THICKEST or max(width, height) < SHORTEST
    return is_shading(&shapes[index]) and is_bar(shapes, index)


cdef void add_edges(const Shape[:] shapes, Py_ssize_t i, Frame frame, Rectangle box, Strokes level, Strokes upright):
    cdef float x = (box.x0 + box.x1) / 2, y = (box.top + box.bottom) / 2
    cdef bint framed = shapes[i].stroked
    if framed or not shading_goes_on(shapes, i, frame, x, box.top - JUST_OUTSIDE):
        level.add(box.top, box.x0, box.x1)
    if framed or not shading_goes_on(shapes, i, frame, x, box.bottom + JUST_OUTSIDE):
        level.add(box.bottom, box.x0, box.x1)
    if framed or not shading_goes_on(shapes, i, frame, box.x0 - JUST_OUTSIDE, y):
        upright.add(box.x0, box.top, box.bottom)
    if framed or not shading_goes_on(shapes, i, frame, box.x1 + JUST_OUTSIDE, y):
        upright.add(box.x1, box.top, box.bottom)


def find_rules(page_shapes, Frame frame not None):
    """The page's rules, in `frame`."""
    cdef Py_ssize_t i, count = len(page_shapes), drawn = 0
    if count == 0 or count > MOST_SHAPES or frame.angle % 90:
        return rules_of([], [])
    cdef const Shape[:] shapes = page_shapes
    cdef Strokes level = Strokes(2 * count), upright = Strokes(2 * count)
    cdef float[:, ::1] drawings = np.empty((min(count, MOST_DRAWINGS), 2), np.float32)
    cdef const Shape* shape
    cdef Rectangle box
    cdef float width, height
    cdef list dots = []
    for i in range(count):
        shape = &shapes[i]
        box = Rectangle(bounded(shape.x0), bounded(shape.top), bounded(shape.x1), bounded(shape.bottom))
        box = frame.from_page(box)
        width, height = box.x1 - box.x0, box.bottom - box.top
        if SMALLEST_DOT <= width <= LARGEST_DOT and abs(width - height) < 0.1 * width and len(dots) < MOST_DOTS:
            if shape.curves or (shape.filled and shape.color & NEARLY_WHITE != NEARLY_WHITE):
                dots.append(((box.top + box.bottom) / 2, box.x1, width))
        if is_drawing(shapes, i, width, height):
            if drawn < MOST_DRAWINGS and max(width, height) > THICKEST:
                drawings[drawn, 0], drawings[drawn, 1] = (box.top + box.bottom) / 2, (box.x0 + box.x1) / 2
                drawn += 1
            if shape.kind == RECTANGLE and shape.stroked:
                add_edges(shapes, i, frame, box, level, upright)
        elif min(width, height) <= THICKEST:
            if width >= height:
                level.add((box.top + box.bottom) / 2, box.x0, box.x1)
            if height >= width:
                upright.add((box.x0 + box.x1) / 2, box.top, box.bottom)
        elif shape.stroked or is_shading(shape):
            add_edges(shapes, i, frame, box, level, upright)
    cdef Rules rules = rules_of(level.merged(), upright.merged())
    rules.drawings, rules.dots = drawings[:drawn], sorted(dots) if len(dots) < MOST_DOTS else []
    return rules
