"""Finds a page's grids: the sets of level and upright rules that meet."""

from libc.string cimport memcpy

from pdfq._fast.layout.boxes cimport Rectangle
from pdfq._fast.layout.memory cimport Memory
from pdfq._fast.layout.ordering cimport band_of
from pdfq._fast.layout.parts cimport Line, Lines, append, line_at, room_for
from pdfq._fast.layout.ruling_lines cimport (
    Ruled, RuleList, RulingLine, add_rule, reaches_into, room_for_rules, rules_between, sort_rules
)
from pdfq._fast.layout.sorting cimport Ranked, sort_ranked

# In points.
cdef float SLACK = 3  # by which rules may miss each other and still meet
cdef float SEAM = 7  # between two grids of one width that are one table
cdef float LEVEL = 1  # between baselines that are one
cdef Py_ssize_t FEWEST_BESIDE = 6  # lines
cdef Py_ssize_t MOST_GRIDS = 200


cdef inline int root_of(int* parents, int index) noexcept nogil:
    while parents[index] != index:
        parents[index] = parents[parents[index]]
        index = parents[index]
    return index


cdef GridList* room_for_grids(Py_ssize_t count, Memory memory) except NULL nogil:
    cdef GridList* grids = <GridList*> memory.zeros(1, sizeof(GridList) + count * sizeof(Grid))
    grids.items = <Grid*> (grids + 1)
    return grids


cdef inline void add_grid(GridList* grids, Grid grid) noexcept nogil:
    grids.items[grids.count] = grid
    grids.count += 1


cdef GridList* sorted_grids(GridList* grids, bint by_height, Memory memory) except NULL nogil:
    """From the top down, or the least tall first."""
    cdef Ranked* ranks = <Ranked*> memory.take(grids.count, sizeof(Ranked))
    cdef GridList* result = room_for_grids(grids.count, memory)
    cdef Rectangle box
    cdef Py_ssize_t i
    for i in range(grids.count):
        box = grids.items[i].box
        ranks[i] = Ranked(box.bottom - box.top if by_height else box.top, i)
    sort_ranked(ranks, grids.count)
    for i in range(grids.count):
        add_grid(result, grids.items[ranks[i].index])
    return result


cdef Rectangle extent_of(Ruled rules) noexcept nogil:
    cdef Rectangle box = Rectangle(1e30, rules.level.items[0].at, -1e30, rules.level.items[rules.level.count - 1].at)
    cdef RulingLine* rule
    for rule in rules.level.items[:rules.level.count]:
        box.x0, box.x1 = min(box.x0, rule.start), max(box.x1, rule.end)
    for rule in rules.upright.items[:rules.upright.count]:
        box.top, box.bottom = min(box.top, rule.start), max(box.bottom, rule.end)
    return box


cdef int* connect(Ruled rules, Memory memory) except NULL nogil:
    """For each upright rule and then each level one, the first of the rules that it is connected with."""
    cdef int i, a, b, count = rules.upright.count + rules.level.count
    cdef int* parents = <int*> memory.take(count, sizeof(int))
    cdef RuleList near
    cdef RulingLine* level
    cdef RulingLine* upright
    for i in range(count):
        parents[i] = i
    for i in range(rules.level.count):
        level = &rules.level.items[i]
        near = rules_between(rules.upright, level.start - SLACK, level.end + SLACK)
        for upright in near.items[:near.count]:
            if upright.start - SLACK <= level.at <= upright.end + SLACK:
                a, b = root_of(parents, upright - rules.upright.items), root_of(parents, rules.upright.count + i)
                parents[max(a, b)] = min(a, b)
    for i in range(count):
        parents[i] = root_of(parents, i)
    return parents


cdef GridList* connected_sets(Ruled rules, Memory memory) except NULL nogil:
    cdef Py_ssize_t i, uprights = rules.upright.count, count = uprights + rules.level.count
    cdef int* roots = connect(rules, memory)
    cdef int* sizes = <int*> memory.zeros(count, sizeof(int))
    cdef GridList* grids = room_for_grids(uprights, memory)
    cdef Ruled* own
    for i in range(count):
        sizes[roots[i]] += 1
    for i in range(count):
        if sizes[roots[i]] <= 2:
            continue
        own = &grids.items[roots[i]].rules
        if roots[i] == i:
            own.level.items, own.upright.items = room_for_rules(sizes[i], memory), room_for_rules(sizes[i], memory)
        if i < uprights:
            add_rule(&own.upright, rules.upright.items[i])
        else:
            add_rule(&own.level, rules.level.items[i - uprights])
    for i in range(uprights):
        if grids.items[i].rules.level.count:
            add_grid(grids, Grid(extent_of(grids.items[i].rules), grids.items[i].rules, False, False))
    return grids


cdef int add_all(RuleList* first, RuleList second, Memory memory) except -1 nogil:
    cdef RulingLine* rules = room_for_rules(first.count + second.count, memory)
    memcpy(rules, first.items, first.count * sizeof(RulingLine))
    memcpy(rules + first.count, second.items, second.count * sizeof(RulingLine))
    first[0] = RuleList(rules, first.count + second.count)
    return 0


cdef inline bint stands_on(Rectangle upper, Rectangle lower) noexcept nogil:
    return max(abs(upper.x0 - lower.x0), abs(upper.x1 - lower.x1)) < SEAM and -SLACK < lower.top - upper.bottom < SEAM


cdef GridList* stacked(GridList* grids, Memory memory) except NULL nogil:
    """Joined where one stands right on top of another, as a header may on its body, and less the plain boxes."""
    cdef GridList* stacks = room_for_grids(grids.count, memory)
    cdef Grid* grid
    cdef Grid* stack
    grids = sorted_grids(grids, False, memory)
    for grid in grids.items[:grids.count]:
        for stack in stacks.items[max(0, stacks.count - 4):stacks.count]:
            if stands_on(stack.box, grid.box):
                stack.box.bottom = grid.box.bottom
                add_all(&stack.rules.level, grid.rules.level, memory)
                add_all(&stack.rules.upright, grid.rules.upright, memory)
                break
        else:
            add_grid(stacks, grid[0])
    grids.count = 0
    for stack in stacks.items[:stacks.count]:
        if stack.rules.upright.count != 2 or stack.rules.level.count != 2:
            sort_rules(stack.rules.upright, False, memory)
            add_grid(grids, stack[0])
    return grids


cdef Lines centred_between(Lines lines, float x0, float x1, Line* room) noexcept nogil:
    cdef Lines some = Lines(room, 0)
    cdef Line line
    cdef Py_ssize_t i
    for i in range(lines.count):
        line = line_at(lines, i)
        if x0 < (line.x0 + line.x1) / 2 < x1:
            append(&some, line)
    return some


cdef bint are_out_of_step(Lines lines, float x, Memory memory) except -1 nogil:
    """Whether most lines on the emptier side of `x` are level with none on the other. They are from the top down."""
    cdef Lines left = Lines(room_for(lines.count, memory), 0), right = Lines(room_for(lines.count, memory), 0)
    cdef Line line
    cdef Py_ssize_t i, level = 0
    for i in range(lines.count):
        line = line_at(lines, i)
        if line.x1 < x + SLACK:
            append(&left, line)
        if line.x0 > x - SLACK:
            append(&right, line)
    if min(left.count, right.count) < FEWEST_BESIDE or left.count + right.count < 0.9 * lines.count:
        return False
    cdef Lines fewer = left if left.count < right.count else right, more = right if left.count < right.count else left
    for i in range(fewer.count):
        line = line_at(fewer, i)
        level += band_of(more, line.baseline - LEVEL, line.baseline + LEVEL).count > 0
    return 2 * level < fewer.count


cdef bint parts_rules(const Grid* grid, float x) noexcept nogil:
    """Whether each side of `x` has level rules of its own, and they share few."""
    cdef RulingLine* rule
    cdef Py_ssize_t left = 0, right = 0, across = 0
    for rule in grid.rules.level.items[:grid.rules.level.count]:
        if grid.box.top + SEAM < rule.at < grid.box.bottom - SEAM:
            left += abs(rule.end - x) < SEAM and rule.start < x - SEAM
            right += abs(rule.start - x) < SEAM and rule.end > x + SEAM
            across += rule.start < x - SEAM and rule.end > x + SEAM
    return min(left, right) > across


cdef int add_part(GridList* panels, const Grid* grid, float x0, float x1, Memory memory) except -1 nogil:
    cdef Ruled own
    own.level = RuleList(room_for_rules(grid.rules.level.count, memory), 0)
    own.upright = RuleList(room_for_rules(grid.rules.upright.count, memory), 0)
    cdef RulingLine* rule
    for rule in grid.rules.level.items[:grid.rules.level.count]:
        if reaches_into(rule, x0 + SEAM, x1 - SEAM):
            add_rule(&own.level, RulingLine(rule.at, max(rule.start, x0), min(rule.end, x1)))
    for rule in grid.rules.upright.items[:grid.rules.upright.count]:
        if x0 - SLACK <= rule.at <= x1 + SLACK:
            add_rule(&own.upright, rule[0])
    add_grid(panels, Grid(Rectangle(x0, grid.box.top, x1, grid.box.bottom), own, False, False))
    return 0


cdef inline bint is_full_height(const RulingLine* rule, Rectangle box) noexcept nogil:
    return rule.end - rule.start > 0.9 * (box.bottom - box.top)


cdef int add_panels(GridList* panels, const Grid* grid, Lines lines, Memory memory) except -1 nogil:
    """The grid, or two where it only frames things that stand side by side, as a table and its charts."""
    cdef Rectangle box = grid.box
    cdef RulingLine* rule
    for rule in grid.rules.upright.items[:grid.rules.upright.count]:
        if is_full_height(rule, box) and parts_rules(grid, rule.at):
            lines = centred_between(band_of(lines, box.top, box.bottom), box.x0, box.x1, room_for(lines.count, memory))
            if not are_out_of_step(lines, rule.at, memory):
                break
            add_part(panels, grid, box.x0, rule.at, memory)
            return add_part(panels, grid, rule.at, box.x1, memory)
    add_grid(panels, grid[0])
    return 0


cdef void note_frame(Grid* grid) noexcept nogil:
    cdef RuleList upright = grid.rules.upright, inner = rules_between(upright, grid.box.x0 + SEAM, grid.box.x1 - SEAM)
    cdef RulingLine* rule
    if upright.count:
        grid.is_framed = upright.items[0].at < grid.box.x0 + SEAM and is_full_height(upright.items, grid.box)
    for rule in inner.items[:inner.count]:
        grid.has_inner_rule |= reaches_into(rule, grid.box.top, grid.box.bottom)


cdef GridList* find_grids(Ruled rules, Lines lines, Memory memory) except NULL nogil:
    """The least tall first, so that a table is not swallowed by a frame around it. `lines` are from the top down."""
    if not rules.upright.count:
        return room_for_grids(0, memory)
    cdef GridList* grids = sorted_grids(stacked(connected_sets(rules, memory), memory), True, memory)
    cdef GridList* panels = room_for_grids(2 * grids.count, memory)
    cdef Grid* grid
    for grid in grids.items[max(0, grids.count - MOST_GRIDS):grids.count]:
        add_panels(panels, grid, lines, memory)
    for grid in panels.items[:panels.count]:
        note_frame(grid)
    return panels
