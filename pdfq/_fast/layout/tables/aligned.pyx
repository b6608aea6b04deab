# cython: boundscheck=True, nonecheck=True
"""Finds tables that show only by their alignment, with a few level rules at most."""

from operator import attrgetter

cimport cython

from pdfq._fast.layout.parts cimport Entry, LineBlock, Line, is_caption, is_typed_rule, rows_of, stand_in
from pdfq._fast.layout.ruling_lines cimport RulingLine, Rules, rule_of, rules_between, rules_of
from pdfq._fast.layout.tables.checks cimport is_marker, is_sound_alignment
from pdfq._fast.layout.tables.columns cimport phrases_of
from pdfq._fast.layout.tables.rows cimport ALIGNMENT, build_table
from pdfq._fast.layout.tables.tiers cimport is_label

from pdfq.lexicon import names_date

cdef object AT = attrgetter("at")
# In ems.
cdef float COLUMN_GAP = 0.8
cdef float SHARED_GAP = 0.3
cdef float WIDEST_ROW_GAP = 3.2
cdef float HEADER_GAP = 2.2
cdef float SECTION_GAP = 5
cdef Py_ssize_t LONGEST_LABEL = 3  # lines
cdef Py_ssize_t MOST_LONE_ROWS = 12


@cython.final
@cython.no_gc
cdef class Row:
    cdef list lines
    cdef list typed_rules  # the lines of dashes just above it
    cdef list gaps  # the start and end of each space that could part two columns
    cdef float x0, x1, baseline, size
    cdef bint is_barrier  # a caption, or a table already found

    cdef bint is_clear_of(self, float start, float end) noexcept:
        """Whether it leaves some of a gap open."""
        cdef float needed = min(SHARED_GAP * self.size, end - start)
        cdef Py_ssize_t i
        for i in range(0, len(self.gaps), 2):
            if min(end, <float> self.gaps[i + 1]) - max(start, <float> self.gaps[i]) >= needed:
                return True
        return self.x0 - start >= needed or end - self.x1 >= needed

    cdef Py_ssize_t open_gaps(self, Row other) noexcept:
        """How many of another row's gaps it leaves open. Those of a very wide row are sampled."""
        cdef Py_ssize_t i, count = 0
        for i in range(0, min(len(other.gaps), 64), 2):
            count += self.is_clear_of(other.gaps[i], other.gaps[i + 1])
        return count


cdef Row row_of(list lines):
    cdef Row row = Row.__new__(Row)
    cdef Line line = lines[0], before = None
    row.lines, row.gaps, row.x0, row.x1, row.baseline, row.size = lines, [], line.x0, line.x1, line.baseline, line.size
    row.is_barrier = line.block is not None or is_caption(line)
    if row.is_barrier or (len(lines) == 1 and 4 * line.digits < line.letters and line.letters > 0.5 * line.length):
        return row
    cdef list phrases = phrases_of(lines, [])
    if len(phrases) == 2 and is_marker(phrases[0]) and not (<Line> phrases[1]).is_numeric():
        row.x1 = (<Line> phrases[1]).x1
        return row
    for line in phrases:
        if before is not None and (line.x0 - before.x1 > COLUMN_GAP * line.size or line.is_numeric()):
            if line.x0 > before.x1:
                row.gaps += [before.x1, line.x0]
        before, row.x1 = line, max(row.x1, line.x1)
    return row


cdef bint is_ruled_off(Rules rules, Row above, Row below, float x0, float x1) except -1:
    """Whether a rule as wide as the table lies between two rows."""
    cdef RulingLine rule
    cdef Line line
    cdef float width = sum([line.x1 - line.x0 for line in below.typed_rules])
    for rule in rules_between(rules.level, above.baseline, below.baseline - 0.5 * below.size, x0, x1):
        width += min(rule.end, x1) - max(rule.start, x0)
    return width > 0.9 * (x1 - x0)


cdef float widest_gap(Row above, Row row) except -1:
    cdef bint goes_on = len(row.gaps) == len(above.gaps) > 2 and (<Line?> row.lines[len(row.lines) - 1]).is_numeric()
    return (WIDEST_ROW_GAP + bool(row.typed_rules) + 1.5 * goes_on) * max(row.size, above.size)


cdef bint has_figures_of(Row row, Row model) except -1:
    """Whether a row has figures, and no years, that end where most of `model`'s do."""
    cdef Line phrase
    cdef list ends = [phrase.x1 for phrase in phrases_of(model.lines, [])[1:] if phrase.is_numeric()]
    cdef list phrases = phrases_of(row.lines, [])[1:]
    if not phrases or 2 * len(phrases) <= len(ends) or all([is_label(phrase) for phrase in phrases]):
        return False
    return all([phrase.is_numeric() and any([abs(phrase.x1 - end) < row.size for end in ends]) for phrase in phrases])


cdef Row next_divided(list rows, float baseline, Row model):
    """The first of `rows` that has gaps, if only a blank line and a few labels lie between it and `baseline`."""
    cdef Row row
    for row in rows:
        if row.is_barrier or abs(row.baseline - baseline) > SECTION_GAP * model.size or row.size > 1.25 * model.size:
            break
        if row.gaps:
            return row
        if row.x1 > <float> model.gaps[1] or (<Line> row.lines[0]).last.final == ".":
            break
        baseline = row.baseline
    return None


cdef bint figures_go_on(Row last, list rows, float baseline) except -1:
    """Whether the figures of the row `last` go on in another section, as in a financial statement."""
    cdef Row row = next_divided(rows, baseline, last)
    return row is not None and has_figures_of(row, last)


cdef bint is_fragment(LineBlock table, list above, list below) except -1:
    """Whether a table is only one section of a larger one, given the lines just above and below it."""
    cdef Entry entry
    cdef int last_row = (<Entry> table.entries[len(table.entries) - 1]).row
    cdef Row first = row_of([entry.lines[0] for entry in table.entries if entry.row == 0])
    cdef Row last = row_of([entry.lines[0] for entry in table.entries if entry.row == last_row])
    if last.gaps and figures_go_on(last, text_rows(below)[:LONGEST_LABEL + 1], last.baseline):
        return True
    if not (first.gaps and has_figures_of(first, first)):
        return False
    return next_divided(text_rows(above)[::-1][:LONGEST_LABEL + 1], first.baseline, first) is not None


cdef Py_ssize_t run_end(list rows, Py_ssize_t first) except -1:
    """The end of the run of rows from `first` whose gaps line up, less the undivided rows at its end."""
    cdef Row row, above, model = rows[first]
    cdef Py_ssize_t i, stop = first + 1, across = 0
    for i in range(first + 1, len(rows)):
        above, row = rows[i - 1], rows[i]
        if row.is_barrier:
            break
        if row.baseline - above.baseline > widest_gap(above, row):
            if not figures_go_on(rows[stop - 1], rows[i:i + LONGEST_LABEL + 1], above.baseline):
                break
        if row.gaps and (row.open_gaps(model) or model.open_gaps(row)):
            stop, across = i + 1, 0
            if 2 * len(row.gaps) > len(model.gaps) or not row.open_gaps(model):
                model = row
        elif row.gaps or i - stop >= MOST_LONE_ROWS or row.size > 1.25 * model.size:
            break
        elif not row.open_gaps(model):
            across += 1  # a label may run across the columns, but prose ends the table
            if across > 1 or row.x1 - row.x0 > 0.8 * (model.x1 - model.x0):
                break
    return stop


cdef bint is_row_of_dates(Row row, float stub_end) except -1:
    """Whether years or dates head the columns, and so should be the first row, whatever title stands over them."""
    cdef Line line
    return row.x0 > stub_end and len(row.lines) > 1 and all([names_date(line.text) for line in row.lines])


cdef tuple with_lone_rows(list rows, Py_ssize_t first, Py_ssize_t stop, Py_ssize_t floor, Rules rules):
    """Take in the spanning headers above a run, and the last lines of its last cells."""
    cdef Row row, other
    cdef float x0 = min([row.x0 for row in rows[first:stop]]), x1 = max([row.x1 for row in rows[first:stop]])
    cdef Row last = rows[stop - 1]
    cdef float stub_end = last.gaps[0]
    while first > floor and not is_row_of_dates(rows[first], stub_end):
        row, other = rows[first - 1], rows[first]
        if row.is_barrier or other.baseline - row.baseline > HEADER_GAP * row.size or row.size > 1.15 * last.size:
            break
        if row.x0 < stub_end or row.x1 > x1 + 2 * row.size or is_ruled_off(rules, row, other, x0, x1):
            break
        first -= 1
    while stop < len(rows):
        other, row = rows[stop - 1], rows[stop]
        if row.is_barrier or row.gaps or row.baseline - other.baseline > 1.45 * row.size:
            break
        if 2 * row.open_gaps(last) < min(len(last.gaps), 64) or is_ruled_off(rules, other, row, x0, x1):
            break
        if row.x0 < x0 + 0.3 * row.size and not (<Line> row.lines[0]).starts_lower():
            break
        stop += 1
    return first, stop


cdef LineBlock table_of(list rows, Rules rules):
    cdef Row row, first = rows[0], last = rows[len(rows) - 1]
    cdef list lines = [line for row in rows for line in row.lines]
    cdef float x0 = min([row.x0 for row in rows]), x1 = max([row.x1 for row in rows])
    cdef float top = first.baseline - 2 * first.size, bottom = last.baseline + 1.2 * last.size
    cdef list level = rules_between(rules.level, top, bottom, x0, x1)
    cdef Line line
    level += [rule_of(line.baseline - 0.3 * line.size, line.x0, line.x1) for row in rows for line in row.typed_rules]
    level.sort(key=AT)
    cdef LineBlock table = build_table(lines, rules_of(level, []), ALIGNMENT)
    cdef RulingLine rule
    cdef Py_ssize_t wide = sum([rule.end - rule.start > 0.7 * (x1 - x0) for rule in level])
    if table is None or not is_sound_alignment(table, wide, rules.drawings_in(x0, top, x1, bottom)):
        return None
    table.lines += [line for row in rows for line in row.typed_rules]
    return table


cdef list text_rows(list lines):
    """The rows of a region. A line of dashes is no row: it goes with the row under it."""
    cdef list rows = [], waiting = [], side_by_side
    cdef Row row
    for side_by_side in rows_of(lines):
        if is_typed_rule(side_by_side[0]) and all([is_typed_rule(line) for line in side_by_side]):
            waiting += side_by_side
            continue
        row = row_of(side_by_side)
        row.typed_rules, waiting = waiting, []
        rows.append(row)
    return rows


cdef list take_aligned_tables(list lines, Rules rules):
    """Replace the lines of each table in a region by one that stands in for it."""
    cdef list rows = text_rows(lines), tables = []
    cdef set taken = set()
    cdef Py_ssize_t i = 0, done = 0, first, stop, end
    cdef LineBlock table
    while i < len(rows):
        stop = run_end(rows, i) if (<Row> rows[i]).gaps else i + 1
        if stop > i + 1:
            first, end = with_lone_rows(rows, i, stop, done, rules)
            table = table_of(rows[first:end], rules)
            if table is not None:
                taken.update(table.lines)
                tables.append(stand_in(table))
                done = stop = end
        i = stop
    return [line for line in lines if line not in taken] + tables if tables else lines
