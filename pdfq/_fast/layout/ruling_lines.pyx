# cython: boundscheck=True, nonecheck=True
"""Finds the level and upright rules on a page, whether drawn as lines, thin boxes, frames or the edges of shading."""

cimport cython
from libc.string cimport memcpy

from pdfq._fast.columns cimport OUTLINE, RECTANGLE, Shape
from pdfq._fast.layout.lines.cells cimport bounded
from pdfq._fast.layout.frames cimport Frame, Rectangle
from pdfq._fast.layout.memory cimport new_memory
from pdfq._fast.layout.sorting cimport sort_ranked

# In points.
cdef float THICKEST = 3.5
cdef float SHORTEST = 5
cdef float SAME_LINE = 1.5
cdef float WIDEST_BREAK = 3
cdef float LONGEST_DASH = 12
cdef float WIDEST_DASH_GAP = 6.5
cdef float SAME_PITCH = 0.3
cdef float BAR_SLACK = 0.6
cdef float SMALLEST_DOT = 2
cdef float LARGEST_DOT = 9
cdef float JUST_OUTSIDE = 0.4
cdef Py_ssize_t FEWEST_DASHES = 6
# More than these, and the page is a map or a chart. They bound the work on it.
cdef Py_ssize_t MOST_SHAPES = 100_000
cdef Py_ssize_t MOST_RULES = 2000
cdef Py_ssize_t MOST_DRAWINGS = 2000
cdef Py_ssize_t MOST_DOTS = 200
cdef Py_ssize_t NEARBY_FILLS = 20
cdef unsigned int NEARLY_WHITE = 0xFCFCFC


@cython.final
cdef class Rules:
    """The rules of a page, and its other marks."""

    @property
    def may_mark_table(self):
        return self.level.count >= (1 if self.upright.count else 3)

    cdef Py_ssize_t drawings_in(self, float x0, float top, float x1, float bottom) noexcept:
        cdef Spot* middle
        cdef Py_ssize_t count = 0
        for middle in self.drawings[:self.drawing_count]:
            count += top < middle.y < bottom and x0 < middle.x < x1
        return count


cdef RuleList room_for_rules(Py_ssize_t count, Memory memory) except *:
    return RuleList(<RulingLine*> memory.take(count, sizeof(RulingLine)), 0)


cdef int sort_rules(RuleList rules, bint by_start, Memory memory) except -1:
    if rules.count < 2:
        return 0
    cdef Ranked* ranks = <Ranked*> memory.take(rules.count, sizeof(Ranked) + sizeof(RulingLine))
    cdef RulingLine* unsorted = <RulingLine*> memcpy(ranks + rules.count, rules.items, rules.count * sizeof(RulingLine))
    cdef Py_ssize_t i
    for i in range(rules.count):
        ranks[i] = Ranked(rules.items[i].start if by_start else rules.items[i].at, i)
    sort_ranked(ranks, rules.count)
    for i in range(rules.count):
        rules.items[i] = unsorted[ranks[i].index]
    return 0


cdef RuleList rules_over(RuleList rules, float start, float end, Memory memory) except *:
    """Those that reach into a range."""
    cdef RuleList some = room_for_rules(rules.count, memory)
    cdef RulingLine* rule
    for rule in rules.items[:rules.count]:
        if reaches_into(rule, start, end):
            add_rule(&some, rule[0])
    return some


cdef float widest_break(RuleList pieces) noexcept:
    """In the strokes along one line. It is wider where some of them are dashes, evenly spaced."""
    cdef Py_ssize_t i, dashes = 0
    cdef float pitch, gap, before = 0
    cdef bint is_dash
    for i in range(1, pieces.count):
        pitch, gap = pieces.items[i].start - pieces.items[i - 1].start, pieces.items[i].start - pieces.items[i - 1].end
        is_dash = WIDEST_BREAK < gap <= WIDEST_DASH_GAP and pitch - gap <= LONGEST_DASH
        dashes, before = 0 if not is_dash else dashes + 1 if dashes and abs(pitch - before) < SAME_PITCH else 2, pitch
        if dashes == FEWEST_DASHES:
            return gap + SAME_PITCH
    return WIDEST_BREAK


cdef RuleList merged(RuleList pieces) except *:
    """The rules that some strokes make, which are all level or all upright."""
    cdef Memory scratch = new_memory()
    cdef RuleList rules = RuleList(pieces.items, 0)
    cdef RulingLine rule
    cdef Py_ssize_t i, first = 0, stop
    cdef float at, widest, slack
    sort_rules(pieces, False, scratch)
    while first < pieces.count:
        at, stop = pieces.items[first].at, first + 1
        while stop < pieces.count and <double> pieces.items[stop].at - at <= SAME_LINE:
            stop += 1
        sort_rules(RuleList(pieces.items + first, stop - first), True, scratch)
        i, widest = first, widest_break(RuleList(pieces.items + first, stop - first))
        while i < stop:
            rule, i = RulingLine(at, pieces.items[i].start, pieces.items[i].end), i + 1
            while i < stop and pieces.items[i].start <= rule.end + widest:
                rule.end, i = max(rule.end, pieces.items[i].end), i + 1
            if rule.end - rule.start >= SHORTEST:
                slack = widest - WIDEST_BREAK  # dashes may stop short of a corner
                add_rule(&rules, RulingLine(at, rule.start - slack, rule.end + slack))
        first = stop
    return longest(rules)


cdef RuleList longest(RuleList rules) except *:
    if rules.count <= MOST_RULES:
        return rules
    cdef RulingLine* rule
    cdef list lengths = sorted([rule.end - rule.start for rule in rules.items[:rules.count]], reverse=True)
    cdef float shortest = lengths[MOST_RULES]
    cdef RuleList kept = RuleList(rules.items, 0)
    for rule in rules.items[:rules.count]:
        if rule.end - rule.start > shortest:
            add_rule(&kept, rule[0])
    return kept


cdef inline bint is_shading(const Shape* shape) noexcept:
    return (
        shape.filled and shape.kind == RECTANGLE and shape.color & NEARLY_WHITE != NEARLY_WHITE
        and min(shape.x1 - shape.x0, shape.bottom - shape.top) > THICKEST
    )


cdef bint shading_goes_on(
    const Shape* shapes, Py_ssize_t count, Py_ssize_t index, Frame frame, float x, float y
) noexcept:
    """Whether the same colour lies at a point outside a fill. Writers shade one cell with several boxes."""
    cdef Rectangle point = frame.to_page(Rectangle(x, y, x, y))
    cdef const Shape* other
    cdef Py_ssize_t i
    for i in range(max(0, index - NEARBY_FILLS), min(count, index + NEARBY_FILLS + 1)):
        other = &shapes[i]
        if other.color == shapes[index].color and other.filled and other.kind == RECTANGLE:
            if other.x0 <= point.x0 <= other.x1 and other.top <= point.top <= other.bottom:
                return True
    return False


cdef bint is_bar(const Shape* shapes, Py_ssize_t index) noexcept:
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


cdef inline bint is_drawing(const Shape* shapes, Py_ssize_t index, float width, float height) noexcept:
    if shapes[index].kind == OUTLINE:
        return shapes[index].curves > 0 or min(width, height) > THICKEST or max(width, height) < SHORTEST
    return is_shading(&shapes[index]) and is_bar(shapes, index)


cdef void add_edges(
    const Shape* shapes, Py_ssize_t count, Py_ssize_t i, Frame frame, Rectangle box, Rules rules
) noexcept:
    cdef float x = (box.x0 + box.x1) / 2, y = (box.top + box.bottom) / 2
    cdef bint framed = shapes[i].stroked
    if framed or not shading_goes_on(shapes, count, i, frame, x, box.top - JUST_OUTSIDE):
        add_rule(&rules.level, RulingLine(box.top, box.x0, box.x1))
    if framed or not shading_goes_on(shapes, count, i, frame, x, box.bottom + JUST_OUTSIDE):
        add_rule(&rules.level, RulingLine(box.bottom, box.x0, box.x1))
    if framed or not shading_goes_on(shapes, count, i, frame, box.x0 - JUST_OUTSIDE, y):
        add_rule(&rules.upright, RulingLine(box.x0, box.top, box.bottom))
    if framed or not shading_goes_on(shapes, count, i, frame, box.x1 + JUST_OUTSIDE, y):
        add_rule(&rules.upright, RulingLine(box.x1, box.top, box.bottom))


def find_rules(page_shapes, Frame frame not None):
    """The page's rules, in `frame`."""
    cdef Rules rules = Rules.__new__(Rules)
    cdef Py_ssize_t i, count = len(page_shapes)
    if count == 0 or count > MOST_SHAPES or frame.angle % 90:
        return rules
    cdef Memory memory = new_memory()
    cdef const Shape* shapes = <const Shape*> memory.view(page_shapes, sizeof(Shape))
    rules.memory = memory
    rules.level, rules.upright = room_for_rules(2 * count, memory), room_for_rules(2 * count, memory)
    rules.drawings = <Spot*> memory.take(min(count, MOST_DRAWINGS), sizeof(Spot))
    rules.dots = <Spot*> memory.take(min(count, MOST_DOTS), sizeof(Spot))
    rules.dot_heights = <Ranked*> memory.take(min(count, MOST_DOTS), sizeof(Ranked))
    cdef const Shape* shape
    cdef Rectangle box
    cdef float width, height, x, y
    for i in range(count):
        shape = &shapes[i]
        box = Rectangle(bounded(shape.x0), bounded(shape.top), bounded(shape.x1), bounded(shape.bottom))
        box = frame.from_page(box)
        width, height, x, y = box.x1 - box.x0, box.bottom - box.top, (box.x0 + box.x1) / 2, (box.top + box.bottom) / 2
        if SMALLEST_DOT <= width <= LARGEST_DOT and abs(width - height) < 0.1 * width and rules.dot_count < MOST_DOTS:
            if shape.curves or (shape.filled and shape.color & NEARLY_WHITE != NEARLY_WHITE):
                rules.dots[rules.dot_count] = Spot(box.x1, y, width)
                rules.dot_heights[rules.dot_count] = Ranked(y, rules.dot_count)
                rules.dot_count += 1
        if is_drawing(shapes, i, width, height):
            if rules.drawing_count < MOST_DRAWINGS and max(width, height) > THICKEST:
                rules.drawings[rules.drawing_count] = Spot(x, y, width)
                rules.drawing_count += 1
            if shape.kind == RECTANGLE and shape.stroked:
                add_edges(shapes, count, i, frame, box, rules)
        elif min(width, height) <= THICKEST:
            if width >= height:
                add_rule(&rules.level, RulingLine(y, box.x0, box.x1))
            if height >= width:
                add_rule(&rules.upright, RulingLine(x, box.top, box.bottom))
        elif shape.stroked or is_shading(shape):
            add_edges(shapes, count, i, frame, box, rules)
    rules.level, rules.upright = merged(rules.level), merged(rules.upright)
    rules.dot_count = rules.dot_count if rules.dot_count < MOST_DOTS else 0
    sort_ranked(rules.dot_heights, rules.dot_count)
    return rules
