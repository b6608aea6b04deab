"""Finds the tables that rules mark out: grids, whose rules meet, and stacks of level rules."""

from libc.math cimport rint

from pdfq._fast.layout.blocks.line_ends cimport names_part
from pdfq._fast.layout.frames cimport Frame
from pdfq._fast.layout.memory cimport Heaps, Memory
from pdfq._fast.layout.ordering cimport (
    BASELINE, LineRows, band_of, count_above, mark_taken, row_at, rows_of, sort_lines, without_taken
)
from pdfq._fast.layout.parts cimport (
    STRONG, TURNED, Line, LineBlock, Lines, append, line_at, room_for, some_of, stand_in
)
from pdfq._fast.layout.ruling_lines cimport (
    Ruled, RuleList, Rules, add_rules_over, drawings_in, is_ruled, no_rules, room_for_rules, rules_between
)
from pdfq._fast.layout.tables.aligned cimport is_fragment
from pdfq._fast.layout.tables.checks cimport is_sound_alignment, is_sound_grid
from pdfq._fast.layout.tables.meeting_rules cimport Grid, GridList, centred_between, find_grids
from pdfq._fast.layout.tables.rows cimport GRID, LEVEL_RULES, build_table
from pdfq._fast.layout.tables.stacks cimport AreaList, RuledArea, find_stacks

# In ems.
cdef float LONGEST_LABEL = 14
cdef float NEARBY = 7

cdef struct TableSearch:
    const Rules* rules
    Lines pool  # from the top down
    Lines tables  # their stand-ins


cdef bint is_divided(const Grid* grid, Line line) noexcept nogil:
    cdef float y = line.baseline - 0.3 * line.size
    return is_ruled(grid.rules.upright, grid.box.x0 + 2 * line.size, grid.box.x1 - 2 * line.size, y)


cdef Lines without_title_and_notes(Lines lines, const Grid* grid) noexcept nogil:
    """A frame often takes in a title above the table and notes below it, in boxes of their own."""
    cdef Py_ssize_t first = 0, stop = lines.count
    while first < stop and not is_divided(grid, line_at(lines, first)):
        first += 1
    if first == stop:
        return some_of(lines, 0, 0)
    while not is_divided(grid, line_at(lines, stop - 1)):
        stop -= 1
    first = count_above(lines, line_at(lines, first).baseline)
    while stop < lines.count and line_at(lines, stop).baseline == line_at(lines, stop - 1).baseline:
        stop += 1
    return some_of(
        lines, 0 if has_columns(some_of(lines, 0, first)) else first,
        lines.count if has_columns(some_of(lines, stop, lines.count)) else stop
    )


cdef bint has_columns(Lines lines) noexcept nogil:
    cdef Py_ssize_t i, pairs = 0
    cdef Line line, before
    for i in range(1, lines.count):
        before, line = line_at(lines, i - 1), line_at(lines, i)
        pairs += line.baseline - before.baseline < 0.3 * line.size and min(line.length, before.length) > 1
    return pairs > 0 and 2 * pairs >= lines.count - 1 and not line_at(lines, 0).is_caption


cdef bint label_rows(Lines before, Lines inside, float x0) noexcept nogil:
    """Whether the lines before a grid label its rows: they are short, near, and each on the baseline of a row."""
    cdef Line line
    cdef bint is_near = False
    cdef Py_ssize_t i
    for i in range(before.count):
        line = line_at(before, i)
        if x0 - line.x0 > LONGEST_LABEL * line.size or line.starts_lower or line.block != NULL:
            return False
        if not band_of(inside, line.baseline - 0.3 * line.size, line.baseline + 2).count:
            return False
        if i and rint(line.baseline) == rint(line_at(before, i - 1).baseline):
            return False
        is_near |= x0 - line.x1 < 3 * line.size and line.letters > 1
    return before.count >= 3 and is_near


cdef bint cuts_text(RuleList level, Lines lines) noexcept nogil:
    """Whether rules run through much of the text, as a chart's do through its labels."""
    cdef Line line
    cdef Py_ssize_t i, cut = 0
    for i in range(lines.count):
        line = line_at(lines, i)
        middle = (line.x0 + line.x1) / 2
        cut += is_ruled(level, line.baseline - 0.55 * line.size, line.baseline - 0.1 * line.size, middle)
    return 8 * cut > lines.count


cdef bint is_form_heading(Lines row) noexcept nogil:
    """Whether it is only a heading such as "Part II  Income"."""
    cdef Line first = line_at(row, 0), last = line_at(row, row.count - 1)
    return names_part(first) and row.count <= 2 and last.first.style & STRONG and last.x0 - first.x1 < 3 * first.size


cdef bint is_free(Lines lines) noexcept nogil:
    """Whether no table has any of them, and most are of this frame: another would take a table on its side."""
    cdef Line line
    cdef Py_ssize_t turned = 0
    for line in lines.items[:lines.count]:
        turned += line.style & TURNED != 0
        if line.is_taken:
            return False
    return 2 * turned <= lines.count


cdef Lines lines_beside(LineBlock table, Lines band, Line* room) noexcept nogil:
    cdef Lines near = Lines(room, 0)
    cdef Line line
    for line in band.items[:band.count]:
        if table.x0 < line.x1 and line.x0 < table.x1:
            append(&near, line)
    return near


cdef int keep(TableSearch* search, LineBlock table, bint is_framed, Memory memory) except -1 nogil:
    """Stripes and underlines can mark out a part of a table, which is better found whole by its alignment."""
    cdef float reach = NEARBY * table.size
    cdef Lines above = band_of(search.pool, table.top - reach, table.top)
    cdef Lines below = band_of(search.pool, table.bottom, table.bottom + reach)
    if is_framed or not is_fragment(
        table, lines_beside(table, above, room_for(above.count, memory)),
        lines_beside(table, below, room_for(below.count, memory)), memory
    ):
        mark_taken(table.lines)
        append(&search.tables, stand_in(table, memory))
    return 0


cdef int try_stack(TableSearch* search, const RuledArea* area, Memory memory) except -1 nogil:
    if not is_free(area.lines):
        return 0
    cdef RuleList near = rules_between(search.rules.level, area.box.top - 1, area.box.bottom + 1)
    cdef RuleList level = RuleList(room_for_rules(near.count, memory), 0)
    add_rules_over(&level, near, area.box.x0, area.box.x1)
    cdef LineBlock table = build_table(area.lines, Ruled(level, no_rules()), LEVEL_RULES, memory)
    if table.entry_count and is_sound_alignment(table, level.count, drawings_in(search.rules, area.box), memory):
        keep(search, table, False, memory)
    return 0


cdef int try_part(TableSearch* search, const Grid* grid, Lines inside, Lines abreast, Memory memory) except -1 nogil:
    """Those of the lines `abreast` that stand to the left of the grid may label its rows."""
    inside = without_title_and_notes(inside, grid)
    if not inside.count:
        return 0
    cdef Lines lines = Lines(room_for(inside.count + abreast.count, memory), 0)
    cdef Line line
    for line in inside.items[:inside.count]:
        append(&lines, line)
    for line in abreast.items[:abreast.count]:
        if line.x1 <= grid.box.x0 + 1 and not line.is_taken:
            append(&lines, line)
    if not label_rows(some_of(lines, inside.count, lines.count), inside, grid.box.x0):
        lines = inside
    cdef LineBlock table = build_table(lines, grid.rules, GRID, memory)
    if table.entry_count and is_sound_grid(table, grid.rules.upright, drawings_in(search.rules, grid.box), memory):
        keep(search, table, grid.is_framed, memory)
    return 0


cdef bint try_form(TableSearch* search, const Grid* grid, Lines inside, Memory memory) except -1 nogil:
    """If a grid has the headings of a form's parts, each part may be a table, and the headings are left out."""
    cdef Py_ssize_t i, start = 0
    for i in range(inside.count):
        if names_part(line_at(inside, i)):
            break
    else:
        return False
    cdef LineRows* rows = rows_of(inside, memory)
    cdef Lines part
    for i in range(rows.count + 1):
        if (i == rows.count and start) or (i < rows.count and is_form_heading(row_at(rows, i))):
            part, start = some_of(rows.lines, rows.starts[start], rows.starts[i]), i + 1
            sort_lines(part, BASELINE, memory)
            try_part(search, grid, part, some_of(part, 0, 0), memory)
    return start > 0


cdef int try_grid(TableSearch* search, const Grid* grid, Memory memory) except -1 nogil:
    cdef Lines abreast = band_of(search.pool, grid.box.top + 1, grid.box.bottom + 1)
    cdef Lines inside = centred_between(abreast, grid.box.x0, grid.box.x1, room_for(abreast.count, memory))
    if inside.count >= 3 and is_free(inside) and not cuts_text(grid.rules.level, inside):
        if not try_form(search, grid, inside, memory):
            try_part(search, grid, inside, abreast, memory)
    return 0


cdef int take_ruled_tables(Frame frame, Lines turned) except -1 nogil:
    """Replace the lines of each ruled table by one that stands in for it.

    `turned` are lines from other frames. Those that a table takes are left marked so.
    """
    cdef Py_ssize_t i, before, count = frame.lines.count + turned.count
    cdef TableSearch search = TableSearch(
        &frame.rules, Lines(room_for(count, frame.memory), count), Lines(room_for(count, frame.memory), 0)
    )
    for i in range(count):
        search.pool.items[i] = frame.lines.items[i] if i < frame.lines.count else turned.items[i - frame.lines.count]
    sort_lines(search.pool, BASELINE, frame.memory)
    cdef GridList* grids = find_grids(Ruled(frame.rules.level, frame.rules.upright), search.pool, frame.memory)
    cdef AreaList* areas = find_stacks(search.pool, frame.rules.level, grids[0], frame.memory)
    cdef Heaps attempt
    for i in range(areas.count + grids.count):
        attempt, before = frame.memory.used, search.tables.count
        if i < areas.count:
            try_stack(&search, &areas.items[i], frame.memory)
        else:
            try_grid(&search, &grids.items[i - areas.count], frame.memory)
        if search.tables.count > before:
            frame.memory.rewind(attempt)
        else:
            frame.memory.undo(attempt)
    frame.lines = without_taken(frame.lines)
    for i in range(search.tables.count):
        frame.add(search.tables.items[i])
    return 0
