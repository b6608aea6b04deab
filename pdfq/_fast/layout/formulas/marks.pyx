"""The rules, curves and pictures round what may be a formula."""

from operator import attrgetter

import numpy as np

cimport cython
cimport numpy as cnp

from pdfq._fast.arrays cimport rows_of
from pdfq._fast.columns cimport RECTANGLE, Image, Shape
from pdfq._fast.layout.boxes cimport bounded
from pdfq._fast.layout.formulas.atoms cimport RULE, SYMBOL, UPRIGHT, Atom

cnp.import_array()

cdef object AXIS = attrgetter("axis"), PLACE = attrgetter("x0", "top")
cdef Py_ssize_t MOST_RULES = 5000
cdef Py_ssize_t MOST_RULES_TRIED = 200
cdef int FRAME_SEGMENTS = 12  # a shape with no more than these, round a formula, is its background
# In points.
cdef float THICKEST_RULE = 2
cdef float SAME_PLACE = 0.3
# In ems.
cdef float FRAME_GAP = 0.7
cdef float OVERHANG = 0.3
cdef float SPECK = 0.4


cdef struct Extent:
    float x0, top, x1, bottom


cdef inline bint is_level_rule(Extent mark) noexcept:
    return mark.bottom - mark.top < min(THICKEST_RULE, (mark.x1 - mark.x0) / 2)


cdef inline bint is_upright_rule(Extent mark) noexcept:
    return mark.x1 - mark.x0 < min(THICKEST_RULE, (mark.bottom - mark.top) / 4)


cdef inline bint touches(Extent mark, Extent box, float reach) noexcept:
    return (
        mark.top < box.bottom + reach and mark.bottom > box.top - reach
        and mark.x0 < box.x1 + reach and mark.x1 > box.x0 - reach
    )


cdef inline bint is_inside(Extent mark, Extent box, float reach) noexcept:
    return (
        mark.top > box.top - reach and mark.bottom < box.bottom + reach
        and mark.x0 > box.x0 - reach and mark.x1 < box.x1 + reach
    )


cdef inline Extent extent_of(box) except *:
    return Extent(box[0], box[1], box[2], box[3])


cdef Atom rule_of(Extent mark, int kind):
    cdef Atom atom = Atom.__new__(Atom)
    atom.kind, atom.role, atom.size, atom.text, atom.latex, atom.style = kind, SYMBOL, 1, "", "", ""
    atom.x0, atom.top = bounded(mark.x0), bounded(mark.top)
    atom.x1, atom.bottom = bounded(mark.x1), bounded(mark.bottom)
    atom.axis = atom.baseline = (atom.top + atom.bottom) / 2
    atom.middle = (atom.x0 + atom.x1) / 2
    return atom


cdef list joined(list uprights):
    """TeX draws the rule between two columns a row at a time."""
    cdef Atom rule, last = None
    cdef list result = []
    for rule in sorted(uprights, key=PLACE):
        if last is not None and rule.x0 - last.x0 < SAME_PLACE and rule.top < last.bottom + THICKEST_RULE:
            last.top, last.bottom = min(last.top, rule.top), max(last.bottom, rule.bottom)
        else:
            result.append(last := rule)
    return result


@cython.final
cdef class PageMarks:
    """Those of one page. dvips draws its rules as images. `size` is always that of the page's text."""

    cdef readonly list rules  # the level ones, from the top down
    cdef tuple arrays  # that the pointers lead into
    cdef const Shape* shapes
    cdef const Image* images
    cdef Py_ssize_t shape_count, count
    cdef float width

    def __init__(self, content):
        self.arrays = shapes, images = np.ascontiguousarray(content.shapes), np.ascontiguousarray(content.images)
        self.shapes = <const Shape*> rows_of(shapes, sizeof(Shape))
        self.images = <const Image*> rows_of(images, sizeof(Image))
        self.shape_count, self.count, self.rules = len(shapes), len(shapes) + len(images), []
        self.width = content.width
        cdef Py_ssize_t i
        cdef Extent mark
        for i in range(self.count):
            mark = self.extent(i)
            # A rule may be filled and then stroked, or drawn twice.
            if is_level_rule(mark) and len(self.rules) < MOST_RULES and not (i and self.is_copy(mark, i - 1)):
                self.rules.append(rule_of(mark, RULE))
        self.rules.sort(key=AXIS)

    cdef inline Extent extent(self, Py_ssize_t i) noexcept:
        if i < self.shape_count:
            return Extent(self.shapes[i].x0, self.shapes[i].top, self.shapes[i].x1, self.shapes[i].bottom)
        i -= self.shape_count
        return Extent(self.images[i].x0, self.images[i].top, self.images[i].x1, self.images[i].bottom)

    cdef inline bint is_copy(self, Extent mark, Py_ssize_t i) noexcept:
        return is_inside(mark, self.extent(i), SAME_PLACE) and is_inside(self.extent(i), mark, SAME_PLACE)

    cdef bint may_be_background(self, Py_ssize_t i) noexcept:
        if i >= self.shape_count:  # a picture that is narrower than most of the page is rather a chart
            return self.extent(i).x1 - self.extent(i).x0 > 0.7 * self.width
        return self.shapes[i].kind == RECTANGLE or (
            self.shapes[i].segments <= FRAME_SEGMENTS and self.shapes[i].curves < self.shapes[i].segments
        )

    cdef bint is_framed(self, Extent box, float size) noexcept:
        """Whether an upright rule stands close on each side of a box, and no other drawing is near."""
        cdef Py_ssize_t i
        cdef Extent mark
        cdef int left = 0, right = 0
        cdef float gap = FRAME_GAP * size
        for i in range(self.count):
            mark = self.extent(i)
            if touches(mark, box, 2 * gap) and not is_level_rule(mark):
                if mark.bottom - mark.top > box.bottom - box.top + 2 * gap:
                    return False
                left, right = left + (0 < box.x0 - mark.x0 < gap), right + (0 < mark.x0 - box.x1 < gap)
                if not (0 < box.x0 - mark.x0 < gap or 0 < mark.x0 - box.x1 < gap):
                    return False
        return left == right == 1 and has_rule_within(self.rules, box.x0, box.top - gap, box.x1, box.top)

    def any_near(self, box, float ems, float size):
        """Whether a drawing comes this close to a box from outside it, other than its background or its frame."""
        cdef Extent mark, within = extent_of(box)
        cdef Py_ssize_t i
        for i in range(self.count):
            mark = self.extent(i)
            if not touches(mark, within, ems * size) or is_level_rule(mark) or is_inside(mark, within, OVERHANG * size):
                continue
            if not (is_inside(within, mark, 0) and self.may_be_background(i)):
                return not self.is_framed(within, size)
        return False

    def rules_of(self, box, float size):
        """The level and upright rules in a box, without its frame. None if it holds other drawings."""
        cdef Extent mark, within = extent_of(box)
        cdef bint is_framed = self.is_framed(within, size)
        cdef float margin = 0 if is_framed else 0.4 * size
        cdef list uprights = []
        cdef Py_ssize_t i
        cdef Atom rule
        for i in range(self.count):
            mark = self.extent(i)
            if is_level_rule(mark) or not is_inside(mark, within, OVERHANG * size):
                continue
            if max(mark.x1 - mark.x0, mark.bottom - mark.top) < SPECK * size:
                continue
            if is_upright_rule(mark) and not is_framed:
                uprights.append(rule_of(mark, UPRIGHT))
            elif touches(mark, within, 0):
                return None
        return [
            rule for rule in rules_between(self.rules, within.top - margin, within.bottom + margin)
            if within.x0 - size < rule.x0 and rule.x1 < within.x1 + size
        ] + (joined(uprights) if uprights else uprights)


cdef Py_ssize_t first_rule_from(list rules, float height) noexcept:
    cdef Py_ssize_t low = 0, high = len(rules), middle
    while low < high:
        middle = (low + high) // 2
        if (<Atom> rules[middle]).axis < height:
            low = middle + 1
        else:
            high = middle
    return low


cpdef list rules_between(list rules, float top, float bottom):
    cdef Py_ssize_t first = first_rule_from(rules, top)
    return rules[first:min(first_rule_from(rules, bottom), first + MOST_RULES_TRIED)]


cdef bint has_rule_within(list rules, float x0, float top, float x1, float bottom) noexcept:
    cdef Py_ssize_t i, first = first_rule_from(rules, top)
    for i in range(first, min(len(rules), first + MOST_RULES_TRIED)):
        if (<Atom> rules[i]).axis >= bottom:
            break
        if (<Atom> rules[i]).x0 < x1 and x0 < (<Atom> rules[i]).x1:
            return True
    return False
