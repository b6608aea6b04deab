# cython: boundscheck=True, nonecheck=True
"""Finds the areas of tables that have level rules of one length above, within and below them, as in most papers."""

from bisect import bisect_left
from operator import attrgetter

from pdfq._fast.layout.parts cimport Line, is_caption, rows_of
from pdfq._fast.layout.ruling_lines cimport RulingLine, Rules
from pdfq._fast.layout.tables.columns cimport CELL_GAP, phrases_of

cdef object HEIGHT = attrgetter("baseline")
# In points.
cdef float SAME_END = 3
cdef float NARROWEST = 40
cdef float DOUBLE_RULE = 7
# In ems.
cdef float WIDEST_GAP = 2.2  # between rows, or a row and a rule
cdef float NEXT_ROW = 1.7  # from a rule to the middle of a row just outside it
cdef float TALLEST_LABEL = 3
cdef float WIDEST_SPACE = 1.8  # in justified prose
cdef float LONG_LINE = 10
cdef float MOST_OF = 0.75
cdef Py_ssize_t MOST_OPEN_STACKS = 40


cdef list band_of(list lines, double top, double bottom):
    """Those of `lines`, which are from the top down, whose baselines are between two heights."""
    return lines[bisect_left(lines, top, key=HEIGHT):bisect_left(lines, bottom, key=HEIGHT)]


cdef list lines_over(list lines, RulingLine rule, float top, float bottom):
    cdef Line line
    return [line for line in band_of(lines, top, bottom) if line.x0 < rule.end and rule.start < line.x1]


cdef list equal_rules(list level):
    """Lists of three or more rules that have the same ends."""
    cdef list stacks = [], stack
    cdef RulingLine rule, first
    cdef Py_ssize_t i
    for rule in level:
        if rule.end - rule.start < NARROWEST:
            continue
        for i in range(len(stacks) - 1, max(-1, len(stacks) - MOST_OPEN_STACKS), -1):
            first = stacks[i][0]
            if abs(first.start - rule.start) < SAME_END and abs(first.end - rule.end) < SAME_END:
                stacks[i].append(rule)
                break
        else:
            stacks.append([rule])
    return [stack for stack in stacks if len(stack) >= 3]


cdef bint is_in_grid(RulingLine upper, RulingLine lower, list grid_boxes, float share) except -1:
    """Whether one grid, nearly as wide as two rules, fills a `share` of the height between them."""
    cdef float x0, top, x1, bottom
    for x0, top, x1, bottom in grid_boxes:
        if min(bottom, lower.at) - max(top, upper.at) > max(0, share * (lower.at - upper.at - DOUBLE_RULE)):
            if min(x1, upper.end) - max(x0, upper.start) > MOST_OF * (upper.end - upper.start):
                return True
    return False


cdef bint sticks_out(Line line, RulingLine rule) noexcept:
    return line.x0 < rule.start - line.size or line.x1 > rule.end + line.size


cdef bint has_cells(list lines) except -1:
    return any([len(phrases_of(row, [], CELL_GAP)) > 1 for row in rows_of(lines)])


cdef bint may_be_rows(list lines, RulingLine upper, RulingLine lower) except -1:
    """Whether what lies between two rules could be part of a table: it fills the space, and is no prose or caption."""
    if not lines:
        return lower.at - upper.at < DOUBLE_RULE
    cdef Line line
    cdef float reached = upper.at
    cdef Py_ssize_t running = 0
    for line in lines:
        if line.block is not None or line.top - reached > WIDEST_GAP * line.size or is_caption(line):
            return False
        if sticks_out(line, upper):
            return False
        if line.x1 - line.x0 > max(MOST_OF * (upper.end - upper.start), LONG_LINE * line.size):
            if not has_cells([line]):
                return False
        reached = max(reached, line.bottom)
        running += line.x0 < upper.start + line.size and line.x1 - line.x0 > LONG_LINE * line.size and line.may_go_on()
    if len(lines) == 1 and lower.at - upper.at > TALLEST_LABEL * line.size:
        return False  # a heading between two tables
    return running < 3 and lower.at - reached <= WIDEST_GAP * line.size


cdef bint are_side_by_side(list lines, RulingLine rule) except -1:
    cdef Line line
    if any([is_caption(line) or sticks_out(line, rule) for line in lines]):
        return False
    cdef Line left, right
    for row in rows_of(lines):
        for left, right in zip(row, row[1:]):
            if right.is_numeric() or right.x0 - left.x1 > WIDEST_SPACE * right.size:
                return True
    return False


cdef bint is_closed(list lines, RulingLine upper, RulingLine lower, float size) except -1:
    """If a row stands just outside the rules, they are only part of a table's ruling, or the edges of its stripes."""
    cdef float reach = NEXT_ROW * size
    cdef list above = lines_over(lines, upper, upper.at - reach + 0.3 * size, upper.at)
    cdef list below = lines_over(lines, upper, lower.at, lower.at + reach + 0.3 * size)
    return not (are_side_by_side(above, upper) or are_side_by_side(below, upper))


cdef int add_area(list areas, list bands, list lines, list grid_boxes) except -1:
    """`bands` have an upper rule, a lower rule and lines. Any at the end that have no cells are notes."""
    while bands and not has_cells(bands[len(bands) - 1][2]):
        bands.pop()
    cdef list filled = [band for band in bands if band[2]]
    if len(filled) < 2:
        return 0
    cdef RulingLine upper = bands[0][0], lower = bands[len(bands) - 1][1]
    cdef list inside = [line for band in filled for line in band[2]]
    if not is_in_grid(upper, lower, grid_boxes, 1) and is_closed(lines, upper, lower, (<Line> inside[0]).size):
        areas.append(((upper.start, upper.at, upper.end, lower.at), inside))
    return 0


cdef list find_stacks(list lines, Rules rules, list grid_boxes, list framed_boxes):
    """The box and the lines of each such area, the widest first. `lines` are from the top down.

    An area may take in small grids, which are only shaded cells or short upright rules, but none that has a frame.
    """
    cdef list areas = [], stack, bands, between
    cdef RulingLine upper, lower
    for stack in equal_rules(rules.level):
        bands = []
        for upper, lower in zip(stack, stack[1:]):
            if not is_in_grid(upper, lower, framed_boxes, 0.5):
                between = lines_over(lines, upper, upper.at + 1, lower.at + 1)
                if may_be_rows(between, upper, lower):
                    bands.append((upper, lower, between))
                    continue
            add_area(areas, bands, lines, grid_boxes)
            bands = []
        add_area(areas, bands, lines, grid_boxes)
    return sorted(areas, key=lambda area: area[0][0] - area[0][2])
