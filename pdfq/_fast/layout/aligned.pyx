"""Finds tables that show only by their alignment, with a few level rules at most."""

cimport cython

from pdfq._fast.layout.parts cimport (
    MONOSPACE,
    Block,
    Entry,
    Line,
    is_bullet,
    is_caption,
    is_enumerator,
    rows_of,
    stand_in,
)
from pdfq._fast.layout.rules cimport Rule, Rules, rules_between, rules_of
from pdfq._fast.layout.table_columns cimport phrases_of
from pdfq._fast.layout.table_rows cimport build_table

# In ems.
cdef float COLUMN_GAP = 0.8
cdef float SHARED_GAP = 0.3
cdef float WIDEST_ROW_GAP = 3.2
cdef float HEADER_GAP = 2.2
cdef Py_ssize_t MOST_LONE_ROWS = 12


@cython.final
@cython.no_gc
cdef class Row:
    cdef list lines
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
    row.is_barrier = line.table is not None or is_caption(line)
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


cdef bint is_marker(Line line) except -1:
    return len(line.words) == 1 and (is_bullet(line.first().text) or is_enumerator(line.first().text))


cdef bint is_ruled_off(Rules rules, Row above, Row below, float x0, float x1) except -1:
    """Whether a rule as wide as the table lies between two rows."""
    cdef Rule rule
    cdef float width = 0
    for rule in rules_between(rules.level, above.baseline, below.baseline - 0.5 * below.size, x0, x1):
        width += min(rule.end, x1) - max(rule.start, x0)
    return width > 0.9 * (x1 - x0)


cdef Py_ssize_t run_end(list rows, Py_ssize_t first) except -1:
    """The end of the run of rows from `first` whose gaps line up, less the undivided rows at its end."""
    cdef Row row, above, model = rows[first]
    cdef Py_ssize_t i, stop = first + 1, across = 0
    for i in range(first + 1, len(rows)):
        above, row = rows[i - 1], rows[i]
        if row.is_barrier or row.baseline - above.baseline > WIDEST_ROW_GAP * max(row.size, above.size):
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


cdef tuple with_lone_rows(list rows, Py_ssize_t first, Py_ssize_t stop, Py_ssize_t floor, Rules rules):
    """Take in the spanning headers above a run, and the last lines of its last cells."""
    cdef Row row, other
    cdef float x0 = min([row.x0 for row in rows[first:stop]]), x1 = max([row.x1 for row in rows[first:stop]])
    cdef Row last = rows[stop - 1]
    cdef float stub_end = last.gaps[0]
    while first > floor:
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


cdef bint is_contents(list entries, Py_ssize_t columns) except -1:
    """Whether titles lead to page numbers that rise."""
    cdef Entry entry
    cdef Line line
    cdef list pages = []
    cdef Py_ssize_t others = 0, i, falls = 0, figures = 0
    for entry in entries:
        line = entry.lines[0]
        if entry.last_column < columns - 1:
            figures += entry.column > 0 and line.is_numeric()
        elif line.length == line.digits and len(line.words) == 1 and line.length <= 4:
            pages.append(int(line.first().text))
        elif entry.column == columns - 1 and line.text.strip("ivxlIVXL"):
            others += 1
    for i in range(1, len(pages)):
        falls += pages[i] < pages[i - 1]
    cdef Py_ssize_t titles = sum([len((<Line> entry.lines[0]).words) > 1 for entry in entries])
    return columns <= 4 and len(pages) > 2 * (others + figures) and 10 * falls <= len(pages) <= 2 * titles


cdef bint is_sound(Block table, Py_ssize_t level_rules, Py_ssize_t drawings) except -1:
    """Whether aligned text is a table, and not a list, a listing, a contents page, a chart or loosely set prose."""
    cdef Entry entry, before = None
    cdef Line line
    cdef Py_ssize_t rows = 0, columns = 0, figures = 0, markers = 0, stubs = 0, spanning = 0, crowded = 0
    cdef set divided = set()
    for entry in table.entries:
        line = entry.lines[0]
        rows, columns = max(rows, entry.last_row + 1), max(columns, entry.last_column + 1)
        figures += entry.column > 0 and line.is_numeric() and line.digits > 0
        stubs += entry.column == 0
        markers += entry.column == 0 and (is_marker(line) or line.length == line.digits <= 2)
        spanning += entry.last_column > entry.column
        crowded += len(entry.lines) > 1 and (<Line> entry.lines[1]).baseline - line.baseline < 0.3 * line.size
        if before is not None and before.row == entry.row:
            divided.add(entry.row)
        before = entry
    cdef Py_ssize_t count = len(table.entries)
    cdef bint numeric = 4 * figures >= count, ruled = level_rules >= 2
    if len(divided) < (2 if columns > 2 and (numeric or ruled) else 3) or 3 * (spanning + crowded) > count:
        return False
    if count < (0.7 if drawings > 2 else 0.3 if ruled else 0.45) * rows * columns or is_contents(table.entries, columns):
        return False
    if table.style & MONOSPACE and not (numeric or ruled):
        return False
    return columns > 2 or numeric or (2 * markers < stubs and (ruled or 3 * len(divided) >= 2 * rows))


cdef Block table_of(list rows, Rules rules):
    cdef Row row, first = rows[0], last = rows[len(rows) - 1]
    cdef list lines = [line for row in rows for line in row.lines]
    cdef float x0 = min([row.x0 for row in rows]), x1 = max([row.x1 for row in rows])
    cdef float top = first.baseline - 2 * first.size, bottom = last.baseline + 1.2 * last.size
    cdef list level = rules_between(rules.level, top, bottom, x0, x1)
    cdef Block table = build_table(lines, rules_of(level, []), False)
    cdef Rule rule
    cdef Py_ssize_t wide = sum([rule.end - rule.start > 0.7 * (x1 - x0) for rule in level])
    return table if table is not None and is_sound(table, wide, rules.drawings_in(x0, top, x1, bottom)) else None


cdef list take_aligned_tables(list lines, Rules rules):
    """Replace the lines of each table in a region by one that stands in for it."""
    cdef list rows = [row_of(side_by_side) for side_by_side in rows_of(lines)], result = []
    cdef Py_ssize_t i = 0, done = 0, first, stop
    cdef Block table
    cdef Row row
    while i < len(rows):
        stop = run_end(rows, i) if (<Row> rows[i]).gaps else i + 1
        if stop > i + 1:
            first, end = with_lone_rows(rows, i, stop, done, rules)
            table = table_of(rows[first:end], rules)
            if table is not None:
                result += [line for row in rows[done:first] for line in row.lines]
                result.append(stand_in(table))
                done = stop = end
        i = stop
    return result + [line for row in rows[done:] for line in row.lines] if done else lines
