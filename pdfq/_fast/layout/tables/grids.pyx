# cython: boundscheck=True, nonecheck=True
"""Finds the tables that rules mark out: grids, whose rules meet, and stacks of level rules."""

cimport cython
from libc.math cimport rint

from pdfq._fast.layout.blocks.line_ends cimport names_part
from pdfq._fast.layout.frames cimport Rectangle
from pdfq._fast.layout.memory cimport Memory, new_memory
from pdfq._fast.layout.ordering cimport (
    BASELINE, LineRows, append, band_of, count_above, in_order, room_for, row_at, rows_of, sort_lines
)
from pdfq._fast.layout.parts cimport STRONG, TURNED, Line, LineBlock, Lines, line_at, some_of, stand_in, view_of
from pdfq._fast.layout.ruling_lines cimport Ruled, RuleList, Rules, is_ruled, no_rules, rules_between, rules_over
from pdfq._fast.layout.tables.aligned cimport is_fragment
from pdfq._fast.layout.tables.checks cimport is_sound_alignment, is_sound_grid
from pdfq._fast.layout.tables.meeting_rules cimport Grid, GridList, centred_between, find_grids
from pdfq._fast.layout.tables.rows cimport GRID, LEVEL_RULES, build_table
from pdfq._fast.layout.tables.stacks cimport AreaList, RuledArea, find_stacks

# In ems.
cdef float LONGEST_LABEL = 14
cdef float NEARBY = 7


cdef bint is_divided(const Grid* grid, Line line) noexcept:
    cdef float y = line.baseline - 0.3 * line.size
    return is_ruled(grid.rules.upright, grid.box.x0 + 2 * line.size, grid.box.x1 - 2 * line.size, y)


cdef Lines without_title_and_notes(Lines lines, const Grid* grid) noexcept:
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


cdef bint has_columns(Lines lines) noexcept:
    cdef Py_ssize_t i, pairs = 0
    cdef Line line, before
    for i in range(1, lines.count):
        before, line = line_at(lines, i - 1), line_at(lines, i)
        pairs += line.baseline - before.baseline < 0.3 * line.size and min(line.length, before.length) > 1
    return pairs > 0 and 2 * pairs >= lines.count - 1 and not line_at(lines, 0).is_caption


cdef bint label_rows(Lines before, Lines inside, float x0) noexcept:
    """Whether the lines before a grid label its rows: they are short, near, and each on the baseline of a row."""
    cdef Line line
    cdef bint is_near = False
    cdef Py_ssize_t i
    for i in range(before.count):
        line = line_at(before, i)
        if x0 - line.x0 > LONGEST_LABEL * line.size or line.starts_lower() or line.block is not None:
            return False
        if not band_of(inside, line.baseline - 0.3 * line.size, line.baseline + 2).count:
            return False
        if i and rint(line.baseline) == rint(line_at(before, i - 1).baseline):
            return False
        is_near |= x0 - line.x1 < 3 * line.size and line.letters > 1
    return before.count >= 3 and is_near


cdef bint cuts_text(RuleList level, Lines lines) noexcept:
    """Whether rules run through much of the text, as a chart's do through its labels."""
    cdef Line line
    cdef Py_ssize_t i, cut = 0
    for i in range(lines.count):
        line = line_at(lines, i)
        middle = (line.x0 + line.x1) / 2
        cut += is_ruled(level, line.baseline - 0.55 * line.size, line.baseline - 0.1 * line.size, middle)
    return 8 * cut > lines.count


cdef bint is_form_heading(Lines row) except -1:
    """Whether it is only a heading such as "Part II  Income"."""
    cdef Line first = line_at(row, 0), last = line_at(row, row.count - 1)
    return names_part(first) and row.count <= 2 and last.first.style & STRONG and last.x0 - first.x1 < 3 * first.size


@cython.final
@cython.no_gc
cdef class TableFinder:
    cdef Memory memory
    cdef Rules rules
    cdef Lines pool  # from the top down
    cdef set taken
    cdef list tables

    cdef bint is_free(self, Lines lines) except -1:
        """Whether no table has any of them, and most are of this frame: another would take a table on its side."""
        cdef Py_ssize_t i, turned = 0
        for i in range(lines.count):
            turned += line_at(lines, i).style & TURNED != 0
            if self.taken and line_at(lines, i) in self.taken:
                return False
        return 2 * turned <= lines.count

    cdef Lines lines_beside(self, LineBlock table, float top, float bottom) except *:
        cdef Lines band = band_of(self.pool, top, bottom), near = room_for(band.count, self.memory)
        cdef Py_ssize_t i
        for i in range(band.count):
            if table.x0 < line_at(band, i).x1 and line_at(band, i).x0 < table.x1:
                append(&near, line_at(band, i))
        return near

    cdef int keep(self, LineBlock table, bint is_framed) except -1:
        """Stripes and underlines can mark out a part of a table, which is better found whole by its alignment."""
        cdef float reach = NEARBY * table.size
        if is_framed or not is_fragment(
            table, self.lines_beside(table, table.top - reach, table.top),
            self.lines_beside(table, table.bottom, table.bottom + reach)
        ):
            self.taken.update(table.lines)
            self.tables.append(stand_in(table))
        return 0

    cdef Py_ssize_t drawings_in(self, Rectangle box) noexcept:
        return self.rules.drawings_in(box.x0, box.top, box.x1, box.bottom)

    cdef int try_stack(self, const RuledArea* area) except -1:
        if not self.is_free(area.lines):
            return 0
        cdef RuleList level = rules_between(self.rules.level, area.box.top - 1, area.box.bottom + 1)
        level = rules_over(level, area.box.x0, area.box.x1, self.memory)
        cdef LineBlock table = build_table(area.lines, Ruled(level, no_rules()), LEVEL_RULES)
        if table is not None and is_sound_alignment(table, level.count, self.drawings_in(area.box)):
            self.keep(table, False)
        return 0

    cdef int try_part(self, const Grid* grid, Lines inside, Lines abreast) except -1:
        """Those of the lines `abreast` that stand to the left of the grid may label its rows."""
        inside = without_title_and_notes(inside, grid)
        if not inside.count:
            return 0
        cdef Lines lines = room_for(inside.count + abreast.count, self.memory)
        cdef Line line
        cdef Py_ssize_t i
        for i in range(inside.count):
            append(&lines, line_at(inside, i))
        for i in range(abreast.count):
            line = line_at(abreast, i)
            if line.x1 <= grid.box.x0 + 1 and line not in self.taken:
                append(&lines, line)
        if not label_rows(some_of(lines, inside.count, lines.count), inside, grid.box.x0):
            lines = inside
        cdef LineBlock table = build_table(lines, grid.rules, GRID)
        if table is not None and is_sound_grid(table, grid.rules.upright, self.drawings_in(grid.box)):
            self.keep(table, grid.is_framed)
        return 0

    cdef bint try_form(self, const Grid* grid, Lines inside) except -1:
        """If a grid has the headings of a form's parts, each part may be a table, and the headings are left out."""
        cdef Py_ssize_t i, start = 0
        for i in range(inside.count):
            if names_part(line_at(inside, i)):
                break
        else:
            return False
        cdef LineRows rows = rows_of(inside, self.memory)
        cdef Lines part
        for i in range(rows.count + 1):
            if (i == rows.count and start) or (i < rows.count and is_form_heading(row_at(rows, i))):
                part, start = some_of(rows.lines, rows.starts[start], rows.starts[i]), i + 1
                sort_lines(part, BASELINE)
                self.try_part(grid, part, some_of(part, 0, 0))
        return start > 0

    cdef int try_grid(self, const Grid* grid) except -1:
        cdef Lines abreast = band_of(self.pool, grid.box.top + 1, grid.box.bottom + 1)
        cdef Lines inside = centred_between(abreast, grid.box.x0, grid.box.x1, self.memory)
        if inside.count >= 3 and self.is_free(inside) and not cuts_text(grid.rules.level, inside):
            if not self.try_form(grid, inside):
                self.try_part(grid, inside, abreast)
        return 0


def take_ruled_tables(list lines not None, list turned not None, Rules rules not None):
    """Replace the lines of each ruled table by one that stands in for it.

    `turned` are lines from other frames. Those that no table takes are left out.
    """
    cdef TableFinder finder = TableFinder.__new__(TableFinder)
    cdef Memory memory = new_memory()
    cdef list pool = lines + turned if turned else lines
    finder.memory, finder.rules, finder.taken, finder.tables = memory, rules, set(), []
    finder.pool = in_order(view_of(pool), BASELINE, memory)
    cdef GridList grids = find_grids(Ruled(rules.level, rules.upright), finder.pool, memory)
    cdef AreaList areas = find_stacks(finder.pool, rules.level, grids, memory)
    cdef Py_ssize_t i
    for i in range(areas.count):
        finder.try_stack(&areas.items[i])
    for i in range(grids.count):
        finder.try_grid(&grids.items[i])
    return [line for line in lines if line not in finder.taken] + finder.tables if finder.tables else lines
