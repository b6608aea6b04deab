# cython: boundscheck=True, nonecheck=True
"""Finds the tables that rules mark out: grids, whose rules meet, and stacks of level rules."""

from bisect import bisect_left
from operator import attrgetter

from pdfq._fast.layout.blocks.line_ends cimport names_part
from pdfq._fast.layout.parts cimport (
    BASELINE, STRONG, TURNED, Entry, Line, LineBlock, in_order, is_caption, rows_of, stand_in
)
from pdfq._fast.layout.ruling_lines cimport RulingLine, Rules, first_from, is_ruled, rule_of, rules_between, rules_of
from pdfq._fast.layout.tables.aligned cimport is_fragment
from pdfq._fast.layout.tables.checks cimport is_sound_alignment, is_sound_grid
from pdfq._fast.layout.tables.rows cimport GRID, LEVEL_RULES, build_table
from pdfq._fast.layout.tables.stacks cimport band_of, find_stacks

cdef object AT = attrgetter("at")
cdef float SLACK = 3  # points by which rules may miss each other and still meet
cdef float SEAM = 7  # points between two grids of one width that are one table
cdef float LONGEST_LABEL = 14  # ems
cdef float NEARBY = 7  # ems
cdef float LEVEL = 1  # points between baselines that are one
cdef Py_ssize_t FEWEST_BESIDE = 6  # lines
cdef Py_ssize_t MOST_GRIDS = 200


cdef Py_ssize_t root_of(list parents, Py_ssize_t index) noexcept:
    while <Py_ssize_t> parents[index] != index:
        parents[index] = parents[<Py_ssize_t> parents[index]]
        index = parents[index]
    return index


cdef list find_grids(Rules rules):
    """The sets of rules that meet."""
    cdef Py_ssize_t i, j, root, count = len(rules.level)
    cdef list parents = list(range(count + len(rules.upright)))
    cdef RulingLine level, upright
    for i, level in enumerate(rules.level):
        for j in range(first_from(rules.upright, level.start - SLACK), first_from(rules.upright, level.end + SLACK)):
            upright = <RulingLine> rules.upright[j]
            if upright.start - SLACK <= level.at <= upright.end + SLACK:
                root = root_of(parents, count + j)
                parents[root_of(parents, i)] = root
    cdef dict grids = {}
    for j, upright in enumerate(rules.upright):
        grids.setdefault(root_of(parents, count + j), ([], []))[1].append(upright)
    for i, level in enumerate(rules.level):
        if root_of(parents, i) in grids:
            grids[root_of(parents, i)][0].append(level)
    return [
        rules_of(levels, uprights) for levels, uprights in grids.values() if levels and len(levels) + len(uprights) > 2
    ]


cdef tuple extent(Rules grid):
    cdef RulingLine rule
    return (
        min([rule.start for rule in grid.level]), min([rule.start for rule in grid.upright] + [grid.level[0].at]),
        max([rule.end for rule in grid.level]),
        max([rule.end for rule in grid.upright] + [grid.level[len(grid.level) - 1].at]),
    )


cdef list stacked(list grids):
    """The grids with their extents, joined where one stands right on top of another, as a header may on its body."""
    cdef list stacks = [], stack
    cdef Rules grid
    for (x0, top, x1, bottom), _, grid in sorted([(extent(grid), i, grid) for i, grid in enumerate(grids)], key=top_of):
        for stack in stacks[max(0, len(stacks) - 4):]:
            if abs(stack[0] - x0) < SEAM and abs(stack[2] - x1) < SEAM and -SLACK < top - stack[3] < SEAM:
                stack[3] = bottom
                break
        else:
            stack = [x0, top, x1, bottom, [], []]
            stacks.append(stack)
        stack[4] += grid.level
        stack[5] += grid.upright
    return [(stack[:4], rules_of(stack[4], sorted(stack[5], key=AT))) for stack in stacks]


def top_of(found):
    return found[0][1]


cdef bint are_out_of_step(list lines, float x) except -1:
    """Whether most lines on the emptier side of `x` are level with none on the other. They are from the top down."""
    cdef Line line
    cdef list left = [line for line in lines if line.x1 < x + SLACK]
    cdef list right = [line for line in lines if line.x0 > x - SLACK]
    if min(len(left), len(right)) < FEWEST_BESIDE or len(left) + len(right) < 0.9 * len(lines):
        return False
    fewer, more = (left, right) if len(left) < len(right) else (right, left)
    cdef list baselines = [line.baseline for line in more]
    cdef Py_ssize_t level = 0
    for line in fewer:
        level += bisect_left(baselines, line.baseline - LEVEL) < bisect_left(baselines, line.baseline + LEVEL)
    return 2 * level < len(fewer)


cdef bint parts_rules(Rules grid, float x, float top, float bottom) noexcept:
    """Whether each side of `x` has level rules of its own, and they share few."""
    cdef RulingLine rule
    cdef Py_ssize_t left = 0, right = 0, across = 0
    for rule in grid.level:
        if top + SEAM < rule.at < bottom - SEAM:
            left += abs(rule.end - x) < SEAM and rule.start < x - SEAM
            right += abs(rule.start - x) < SEAM and rule.end > x + SEAM
            across += rule.start < x - SEAM and rule.end > x + SEAM
    return min(left, right) > across


cdef Rules part_of(Rules grid, float x0, float x1):
    cdef RulingLine rule
    return rules_of(
        [
            rule_of(rule.at, max(rule.start, x0), min(rule.end, x1))
            for rule in grid.level if rule.start < x1 - SEAM and rule.end > x0 + SEAM
        ],
        [rule for rule in grid.upright if x0 - SLACK <= rule.at <= x1 + SLACK],
    )


cdef list panels_of(Rules grid, list box, list lines):
    """A grid with its extent, or two where it only frames things that stand side by side, as a table and its charts."""
    cdef float x0 = box[0], top = box[1], x1 = box[2], bottom = box[3]
    cdef RulingLine rule
    for rule in grid.upright:
        if rule.end - rule.start > 0.9 * (bottom - top) and parts_rules(grid, rule.at, top, bottom):
            if are_out_of_step(centred_between(band_of(lines, top, bottom), x0, x1), rule.at):
                return [
                    ([left, top, right, bottom], part_of(grid, left, right))
                    for left, right in ((x0, rule.at), (rule.at, x1))
                ]
            break
    return [(box, grid)]


cdef list centred_between(list lines, float x0, float x1):
    cdef Line line
    return [line for line in lines if x0 < (line.x0 + line.x1) / 2 < x1]


cdef bint is_divided(Rules grid, Line line, float x0, float x1) noexcept:
    return is_ruled(grid.upright, x0 + 2 * line.size, x1 - 2 * line.size, line.baseline - 0.3 * line.size)


cdef list without_title_and_notes(list lines, Rules grid, float x0, float x1):
    """A frame often takes in a title above the table and notes below it, in boxes of their own."""
    cdef Line line
    cdef list divided = [line.baseline for line in lines if is_divided(grid, line, x0, x1)]
    if not divided:
        return []
    cdef float top = divided[0], bottom = divided[len(divided) - 1]
    cdef list above = [line for line in lines if line.baseline < top]
    cdef list below = [line for line in lines if line.baseline > bottom]
    return lines[0 if has_columns(above) else len(above):len(lines) - (0 if has_columns(below) else len(below))]


cdef bint has_columns(list lines) except -1:
    cdef Py_ssize_t i, pairs = 0
    cdef Line line, before
    for i in range(1, len(lines)):
        before, line = lines[i - 1], lines[i]
        pairs += line.baseline - before.baseline < 0.3 * line.size and min(line.length, before.length) > 1
    return pairs > 0 and 2 * pairs >= len(lines) - 1 and not is_caption(lines[0])


cdef list row_labels(list before, list inside, float x0):
    """The lines before a grid, if they label its rows: short, near, and each on the baseline of a row."""
    cdef Line line
    cdef list baselines = [line.baseline for line in inside]
    for line in before:
        if x0 - line.x0 > LONGEST_LABEL * line.size or line.starts_lower() or line.block is not None:
            return []
        if bisect_left(baselines, line.baseline - 0.3 * line.size) == bisect_left(baselines, line.baseline + 2):
            return []
    near = [line for line in before if x0 - line.x1 < 3 * line.size and line.letters > 1]
    return before if len(before) >= 3 and near and len({round(line.baseline) for line in before}) == len(before) else []


cdef set banners_of(LineBlock table):
    """The lines of the rows at the top and at the bottom that are one cell across most of the table."""
    cdef Entry entry
    cdef Py_ssize_t i, count = len(table.entries), columns = max([entry.last_column for entry in table.entries]) + 1
    cdef set lines = set()
    for entries in table.entries, table.entries[::-1]:
        for i, entry in enumerate(entries):
            if i + 1 == count or entries[i + 1].row == entry.row or entry.column or 2 * entry.last_column + 1 < columns:
                break
            lines.update(entry.lines)
    return lines


cdef bint cuts_text(Rules grid, list lines) noexcept:
    """Whether rules run through much of the text, as a chart's do through its labels."""
    cdef Line line
    cdef Py_ssize_t cut = 0
    for line in lines:
        cut += is_ruled(grid.level, line.baseline - 0.55 * line.size, line.baseline - 0.1 * line.size,
                        (line.x0 + line.x1) / 2)
    return 8 * cut > len(lines)


cdef bint is_sideways(list lines) except -1:
    """Whether most of an area's lines are from another frame, which will then take the table."""
    cdef Line line
    return 2 * sum([line.style & TURNED != 0 for line in lines]) > len(lines)


cdef bint stands_alone(LineBlock table, list pool) except -1:
    """Stripes and underlines can mark out a part of a table, which is better found whole by its alignment."""
    cdef float reach = NEARBY * table.size
    cdef Line line
    above, below = [
        [line for line in band_of(pool, top, bottom) if table.x0 < line.x1 and line.x0 < table.x1]
        for top, bottom in ((table.top - reach, table.top), (table.bottom, table.bottom + reach))
    ]
    return not is_fragment(table, above, below)


cdef bint has_inner_rule(Rules grid, list box) except -1:
    return len(rules_between(grid.upright, box[0] + SEAM, box[2] - SEAM, box[1], box[3])) > 0


cdef bint is_framed(Rules grid, list box) except -1:
    if not grid.upright:
        return False
    cdef RulingLine side = grid.upright[0]
    return side.at < box[0] + SEAM and side.end - side.start > 0.9 * (box[3] - box[1])


cdef list parts_of_form(list lines):
    """The lines of a grid, cut at each row that is only a heading such as "Part II  Income", which is left out."""
    if not any([names_part(line) for line in lines]):
        return [lines]
    cdef list parts = [[]], row
    cdef Line first, last
    for row in rows_of(lines):
        first, last = row[0], row[len(row) - 1]
        if names_part(first) and len(row) <= 2 and last.first.style & STRONG and last.x0 - first.x1 < 3 * first.size:
            parts.append([])
        else:
            parts[len(parts) - 1] += row
    return [in_order(part, BASELINE) for part in parts]


cdef LineBlock table_in_stack(list inside, tuple box, Rules rules):
    cdef float x0 = box[0], top = box[1], x1 = box[2], bottom = box[3]
    cdef list level = rules_between(rules.level, top - 1, bottom + 1, x0, x1)
    cdef LineBlock table = build_table(inside, rules_of(level, []), LEVEL_RULES)
    if table is None or not is_sound_alignment(table, len(level), rules.drawings_in(x0, top, x1, bottom)):
        return None
    return table


cdef LineBlock table_in_grid(list inside, list before, list box, Rules grid, Rules rules):
    """`before` are the lines that stand to the left of it."""
    cdef float x0 = box[0], top = box[1], x1 = box[2], bottom = box[3]
    inside = without_title_and_notes(inside, grid, x0, x1)
    inside += row_labels(before, inside, x0)
    cdef LineBlock table = build_table(inside, grid, GRID) if inside else None
    if table is not None and (banners := banners_of(table)):
        inside = [line for line in inside if line not in banners]
        table = build_table(inside, grid, GRID) if inside else None
    if table is None or not is_sound_grid(table, grid.upright, rules.drawings_in(x0, top, x1, bottom)):
        return None
    return table


def take_ruled_tables(list lines not None, list turned not None, Rules rules not None):
    """Replace the lines of each ruled table by one that stands in for it.

    `turned` are lines from other frames. Those that no table takes are left out.
    """
    cdef list pool = in_order(lines + turned, BASELINE), tables = [], abreast, inside
    cdef Line item
    cdef set taken = set()
    cdef Rules grid
    cdef LineBlock table
    cdef float x0, top, x1, bottom
    # The smallest first, so that a table is not swallowed by a frame around it.
    cdef list grids = sorted(
        [(box, grid) for box, grid in stacked(find_grids(rules)) if len(grid.upright) != 2 or len(grid.level) != 2],
        key=lambda found: found[0][3] - found[0][1],
    )
    grids = [panel for box, grid in grids[max(0, len(grids) - MOST_GRIDS):] for panel in panels_of(grid, box, pool)]
    cdef list framed = [box for box, grid in grids if is_framed(grid, box) and has_inner_rule(grid, box)]
    for box, inside in find_stacks(pool, rules, [box for box, _ in grids], framed):
        table = table_in_stack(inside, box, rules) if taken.isdisjoint(inside) and not is_sideways(inside) else None
        if table is not None and stands_alone(table, pool):
            taken.update(table.lines)
            tables.append(stand_in(table))
    for box, grid in grids:
        x0, top, x1, bottom = box
        abreast = band_of(pool, top + 1, bottom + 1)
        inside = centred_between(abreast, x0, x1)
        if len(inside) < 3 or not taken.isdisjoint(inside) or is_sideways(inside) or cuts_text(grid, inside):
            continue
        before = [item for item in abreast if item.x1 <= x0 + 1 and item not in taken]
        parts = parts_of_form(inside)
        for part in parts:
            table = table_in_grid(part, before if len(parts) == 1 else [], box, grid, rules)
            if table is not None and (is_framed(grid, box) or stands_alone(table, pool)):
                taken.update(table.lines)
                tables.append(stand_in(table))
    return [item for item in lines if item not in taken] + tables
