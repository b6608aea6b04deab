"""Finds the areas of tables that have level rules of one length above, within and below them, as in most papers."""

from pdfq._fast.layout.boxes cimport Rectangle
from pdfq._fast.layout.memory cimport Heaps, Memory
from pdfq._fast.layout.ordering cimport LineRows, band_of, row_at, rows_of
from pdfq._fast.layout.parts cimport Line, Lines, append, line_at, room_for, some_of
from pdfq._fast.layout.ruling_lines cimport RuleList, RulingLine, reaches_into
from pdfq._fast.layout.sorting cimport Ranked, sort_ranked
from pdfq._fast.layout.tables.meeting_rules cimport Grid, GridList
from pdfq._fast.layout.tables.phrases cimport CELL_GAP, phrases_of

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

# What lies between two rules of a stack.
cdef struct Shelf:
    RulingLine* upper
    RulingLine* lower
    Lines lines


cdef int find_lines_over(Lines band, const RulingLine* rule, Memory memory, Lines* over) except -1 nogil:
    over[0] = Lines(room_for(band.count, memory), 0)
    cdef Line line
    cdef Py_ssize_t i
    for i in range(band.count):
        line = line_at(band, i)
        if reaches_into(rule, line.x0, line.x1):
            append(over, line)
    return 0


cdef Py_ssize_t rank_by_stack(RuleList level, Ranked* ranks, Memory memory) except -1 nogil:
    """Sort the long rules by the first rule that has the same ends, and return how many there are."""
    cdef int* firsts = <int*> memory.take(level.count, sizeof(int))
    cdef Py_ssize_t i, j, stacks = 0, count = 0
    cdef RulingLine* rule
    cdef RulingLine* first
    for i in range(level.count):
        rule = &level.items[i]
        if rule.end - rule.start < NARROWEST:
            continue
        for j in range(stacks - 1, max(-1, stacks - MOST_OPEN_STACKS), -1):
            first = &level.items[firsts[j]]
            if abs(first.start - rule.start) < SAME_END and abs(first.end - rule.end) < SAME_END:
                break
        else:
            j, firsts[stacks], stacks = stacks, i, stacks + 1
        ranks[count], count = Ranked(j, i), count + 1
    sort_ranked(ranks, count)
    return count


cdef bint is_in_grid(
    const RulingLine* upper, const RulingLine* lower, GridList grids, bint framed_only, float share
) noexcept nogil:
    """Whether one grid, nearly as wide as two rules, fills a `share` of the height between them."""
    cdef Grid* grid
    cdef float needed = max(0, share * (lower.at - upper.at - DOUBLE_RULE))
    for grid in grids.items[:grids.count]:
        if framed_only and not (grid.is_framed and grid.has_inner_rule):
            continue
        if min(grid.box.bottom, lower.at) - max(grid.box.top, upper.at) > needed:
            if min(grid.box.x1, upper.end) - max(grid.box.x0, upper.start) > MOST_OF * (upper.end - upper.start):
                return True
    return False


cdef bint sticks_out(Line line, const RulingLine* rule) noexcept nogil:
    return line.x0 < rule.start - line.size or line.x1 > rule.end + line.size


cdef bint has_cells(Lines lines, Memory memory) except -1 nogil:
    cdef Heaps mark = memory.used
    cdef LineRows* rows = rows_of(lines, memory)
    cdef bint found = False
    cdef Py_ssize_t i
    for i in range(rows.count):
        found = found or phrases_of(row_at(rows, i), CELL_GAP, memory).count > 1
    memory.undo(mark)
    return found


cdef bint may_be_rows(Lines lines, const RulingLine* upper, const RulingLine* lower, Memory memory) except -1 nogil:
    """Whether what lies between two rules could be part of a table: it fills the space, and is no prose or caption."""
    if not lines.count:
        return lower.at - upper.at < DOUBLE_RULE
    cdef Line line
    cdef float reached = upper.at
    cdef Py_ssize_t i, running = 0
    for i in range(lines.count):
        line = line_at(lines, i)
        if line.block != NULL or line.top - reached > WIDEST_GAP * line.size or line.is_caption:
            return False
        if sticks_out(line, upper):
            return False
        if line.x1 - line.x0 > max(MOST_OF * (upper.end - upper.start), LONG_LINE * line.size):
            if not has_cells(some_of(lines, i, i + 1), memory):
                return False
        reached = max(reached, line.bottom)
        running += line.x0 < upper.start + line.size and line.x1 - line.x0 > LONG_LINE * line.size and line.may_go_on
    if lines.count == 1 and lower.at - upper.at > TALLEST_LABEL * line.size:
        return False  # a heading between two tables
    return running < 3 and lower.at - reached <= WIDEST_GAP * line.size


cdef bint are_side_by_side(Lines lines, const RulingLine* rule, Memory memory) except -1 nogil:
    cdef Py_ssize_t i, j
    for i in range(lines.count):
        if line_at(lines, i).is_caption or sticks_out(line_at(lines, i), rule):
            return False
    cdef LineRows* rows = rows_of(lines, memory)
    cdef Line left, right
    for i in range(rows.count):
        for j in range(rows.starts[i] + 1, rows.starts[i + 1]):
            left, right = line_at(rows.lines, j - 1), line_at(rows.lines, j)
            if right.is_numeric or right.x0 - left.x1 > WIDEST_SPACE * right.size:
                return True
    return False


cdef bint is_closed(
    Lines lines, const RulingLine* upper, const RulingLine* lower, float size, Memory memory
) except -1 nogil:
    """If a row stands just outside the rules, they are only part of a table's ruling, or the edges of its stripes."""
    cdef float reach = NEXT_ROW * size
    cdef Lines above, below
    find_lines_over(band_of(lines, <float> (upper.at - reach + 0.3 * size), upper.at), upper, memory, &above)
    find_lines_over(band_of(lines, lower.at, <float> (lower.at + reach + 0.3 * size)), upper, memory, &below)
    return not (are_side_by_side(above, upper, memory) or are_side_by_side(below, upper, memory))


cdef int add_area(
    AreaList* areas, Shelf* shelves, Py_ssize_t count, Lines lines, GridList grids, Memory memory
) except -1 nogil:
    """Any shelves at the end that have no cells are notes. The areas are kept in order, the widest first."""
    while count > 1 and not has_cells(shelves[count - 1].lines, memory):
        count -= 1
    cdef Shelf* shelf
    cdef Py_ssize_t i, filled = 0, total = 0
    for shelf in shelves[:count]:
        filled, total = filled + (shelf.lines.count > 0), total + shelf.lines.count
    if filled < 2:
        return 0
    cdef RulingLine* upper = shelves[0].upper
    cdef RulingLine* lower = shelves[count - 1].lower
    cdef Lines inside = Lines(room_for(total, memory), 0)
    for shelf in shelves[:count]:
        for i in range(shelf.lines.count):
            append(&inside, line_at(shelf.lines, i))
    if is_in_grid(upper, lower, grids, False, 1) or not is_closed(lines, upper, lower, line_at(inside, 0).size, memory):
        return 0
    i, areas.count = areas.count, areas.count + 1
    while i and <double> areas.items[i - 1].box.x1 - areas.items[i - 1].box.x0 < <double> upper.end - upper.start:
        areas.items[i], i = areas.items[i - 1], i - 1
    areas.items[i] = RuledArea(Rectangle(upper.start, upper.at, upper.end, lower.at), inside)
    return 0


cdef AreaList* find_stacks(Lines lines, RuleList level, GridList grids, Memory memory) except NULL nogil:
    """The areas of three or more rules that have the same ends. `lines` are from the top down.

    An area may take in small grids, which are only shaded cells or short upright rules, but none that has a frame.
    """
    cdef Lines band
    cdef AreaList* areas = <AreaList*> memory.take(1, sizeof(AreaList))
    areas[0] = AreaList(<RuledArea*> memory.take(level.count, sizeof(RuledArea)), 0)
    cdef Shelf* shelves = <Shelf*> memory.take(level.count, sizeof(Shelf))
    cdef Ranked* ranks = <Ranked*> memory.take(level.count, sizeof(Ranked))
    cdef Py_ssize_t i, held = 0, count = rank_by_stack(level, ranks, memory)
    cdef Shelf* shelf
    for i in range(1, count + 1):
        if i < count and ranks[i].key == ranks[i - 1].key:
            shelf = &shelves[held]
            shelf.upper, shelf.lower = &level.items[ranks[i - 1].index], &level.items[ranks[i].index]
            if not is_in_grid(shelf.upper, shelf.lower, grids, True, 0.5):
                band = band_of(lines, <float> (shelf.upper.at + 1), <float> (shelf.lower.at + 1))
                find_lines_over(band, shelf.upper, memory, &shelf.lines)
                if may_be_rows(shelf.lines, shelf.upper, shelf.lower, memory):
                    held += 1
                    continue
        add_area(areas, shelves, held, lines, grids, memory)
        held = 0
    return areas
