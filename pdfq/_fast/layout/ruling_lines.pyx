"""Finds the level and upright rules on a page, whether drawn as lines, thin boxes, frames or the edges of shading."""

from libc.string cimport memcpy

from pdfq._fast.columns cimport OUTLINE, RECTANGLE, Shape
from pdfq._fast.layout.boxes cimport Rectangle, Turn, bounded_box, from_page, to_page
from pdfq._fast.layout.memory cimport Heaps, Memory
from pdfq._fast.layout.sorting cimport Ranked, sort_ranked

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


cdef Py_ssize_t drawings_in(const Rules* rules, Rectangle box) noexcept nogil:
    cdef Spot* middle
    cdef Py_ssize_t count = 0
    for middle in rules.drawings[:rules.drawing_count]:
        count += box.top < middle.y < box.bottom and box.x0 < middle.x < box.x1
    return count


cdef inline float place_of(const RulingLine* rule, bint by_start) noexcept nogil:
    return rule.start if by_start else rule.at


cdef int sort_rules(RuleList rules, bint by_start, Memory memory) except -1 nogil:
    cdef Py_ssize_t i
    for i in range(1, rules.count):
        if place_of(&rules.items[i], by_start) < place_of(&rules.items[i - 1], by_start):
            break
    else:
        return 0
    cdef Heaps mark = memory.used
    cdef Ranked* ranks = <Ranked*> memory.take(rules.count, sizeof(Ranked) + sizeof(RulingLine))
    cdef RulingLine* unsorted = <RulingLine*> memcpy(ranks + rules.count, rules.items, rules.count * sizeof(RulingLine))
    for i in range(rules.count):
        ranks[i] = Ranked(place_of(&rules.items[i], by_start), i)
    sort_ranked(ranks, rules.count)
    for i in range(rules.count):
        rules.items[i] = unsorted[ranks[i].index]
    memory.rewind(mark)
    return 0


cdef float widest_break(RuleList pieces) noexcept nogil:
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


cdef int merge(RuleList* strokes, Memory memory) except -1 nogil:
    """Replace some strokes, which are all level or all upright, by the rules that they make."""
    cdef RuleList pieces = strokes[0], rules = RuleList(pieces.items, 0)
    cdef RulingLine rule
    cdef Py_ssize_t i, first = 0, stop
    cdef float at, widest, slack
    sort_rules(pieces, False, memory)
    while first < pieces.count:
        at, stop = pieces.items[first].at, first + 1
        while stop < pieces.count and <double> pieces.items[stop].at - at <= SAME_LINE:
            stop += 1
        sort_rules(RuleList(pieces.items + first, stop - first), True, memory)
        i, widest = first, widest_break(RuleList(pieces.items + first, stop - first))
        while i < stop:
            rule, i = RulingLine(at, pieces.items[i].start, pieces.items[i].end), i + 1
            while i < stop and pieces.items[i].start <= rule.end + widest:
                rule.end, i = max(rule.end, pieces.items[i].end), i + 1
            if rule.end - rule.start >= SHORTEST:
                slack = widest - WIDEST_BREAK  # dashes may stop short of a corner
                add_rule(&rules, RulingLine(at, rule.start - slack, rule.end + slack))
        first = stop
    if rules.count > MOST_RULES:
        keep_longest(&rules, memory)
    strokes[0] = RuleList(<RulingLine*> memory.hold(rules.count, sizeof(RulingLine)), rules.count)
    memcpy(strokes.items, rules.items, rules.count * sizeof(RulingLine))
    return 0


cdef int keep_longest(RuleList* rules, Memory memory) except -1 nogil:
    cdef Ranked* lengths = <Ranked*> memory.take(rules.count, sizeof(Ranked))
    cdef Py_ssize_t i, count = rules.count
    for i in range(count):
        lengths[i].key = rules.items[i].end - rules.items[i].start
    sort_ranked(lengths, count)
    rules.count = 0
    for i in range(count):
        if rules.items[i].end - rules.items[i].start > lengths[count - 1 - MOST_RULES].key:
            add_rule(rules, rules.items[i])
    return 0


cdef inline bint is_shading(const Shape* shape) noexcept nogil:
    return (
        shape.filled and shape.kind == RECTANGLE and shape.color & NEARLY_WHITE != NEARLY_WHITE
        and min(shape.x1 - shape.x0, shape.bottom - shape.top) > THICKEST
    )


cdef bint shading_goes_on(
    const Shape* shapes, Py_ssize_t count, Py_ssize_t index, Turn turn, float x, float y
) noexcept nogil:
    """Whether the same colour lies at a point outside a fill. Writers shade one cell with several boxes."""
    cdef Rectangle point = to_page(turn, Rectangle(x, y, x, y))
    cdef const Shape* other
    cdef Py_ssize_t i
    for i in range(max(0, index - NEARBY_FILLS), min(count, index + NEARBY_FILLS + 1)):
        other = &shapes[i]
        if other.color == shapes[index].color and other.filled and other.kind == RECTANGLE:
            if other.x0 <= point.x0 <= other.x1 and other.top <= point.top <= other.bottom:
                return True
    return False


cdef bint is_bar(const Shape* shapes, Py_ssize_t index) noexcept nogil:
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


cdef inline bint is_drawing(const Shape* shapes, Py_ssize_t index, float width, float height) noexcept nogil:
    if shapes[index].kind == OUTLINE:
        return shapes[index].curves > 0 or min(width, height) > THICKEST or max(width, height) < SHORTEST
    return is_shading(&shapes[index]) and is_bar(shapes, index)


cdef void add_edges(
    const Shape* shapes, Py_ssize_t count, Py_ssize_t i, Turn turn, Rectangle box, Rules* rules
) noexcept nogil:
    cdef float x = (box.x0 + box.x1) / 2, y = (box.top + box.bottom) / 2
    cdef bint framed = shapes[i].stroked
    if framed or not shading_goes_on(shapes, count, i, turn, x, box.top - JUST_OUTSIDE):
        add_rule(&rules.level, RulingLine(box.top, box.x0, box.x1))
    if framed or not shading_goes_on(shapes, count, i, turn, x, box.bottom + JUST_OUTSIDE):
        add_rule(&rules.level, RulingLine(box.bottom, box.x0, box.x1))
    if framed or not shading_goes_on(shapes, count, i, turn, box.x0 - JUST_OUTSIDE, y):
        add_rule(&rules.upright, RulingLine(box.x0, box.top, box.bottom))
    if framed or not shading_goes_on(shapes, count, i, turn, box.x1 + JUST_OUTSIDE, y):
        add_rule(&rules.upright, RulingLine(box.x1, box.top, box.bottom))


cdef int find_rules(const Shape* shapes, Py_ssize_t count, Turn turn, Memory memory, Rules* rules) except -1 nogil:
    """The page's rules and its other marks, in a frame that is level or upright. `rules` start empty."""
    if count == 0 or count > MOST_SHAPES:
        return 0
    cdef Heaps mark = memory.used
    cdef Py_ssize_t i
    rules.level.items, rules.upright.items = room_for_rules(2 * count, memory), room_for_rules(2 * count, memory)
    rules.drawings = <Spot*> memory.hold(min(count, MOST_DRAWINGS), sizeof(Spot))
    rules.dots = <Spot*> memory.hold(min(count, MOST_DOTS), sizeof(Spot))
    rules.dot_heights = <Ranked*> memory.hold(min(count, MOST_DOTS), sizeof(Ranked))
    cdef const Shape* shape
    cdef Rectangle box
    cdef float width, height, x, y
    for i in range(count):
        shape = &shapes[i]
        box = from_page(turn, bounded_box(shape.x0, shape.top, shape.x1, shape.bottom))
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
                add_edges(shapes, count, i, turn, box, rules)
        elif min(width, height) <= THICKEST:
            if width >= height:
                add_rule(&rules.level, RulingLine(y, box.x0, box.x1))
            if height >= width:
                add_rule(&rules.upright, RulingLine(x, box.top, box.bottom))
        elif shape.stroked or is_shading(shape):
            add_edges(shapes, count, i, turn, box, rules)
    merge(&rules.level, memory)
    merge(&rules.upright, memory)
    memory.rewind(mark)
    rules.dot_count = rules.dot_count if rules.dot_count < MOST_DOTS else 0
    return sort_ranked(rules.dot_heights, rules.dot_count)
