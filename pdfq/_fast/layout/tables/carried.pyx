# cython: boundscheck=True, nonecheck=True
"""Finds a table's last row where it stands alone at the top of the next page. By itself, one row is no table."""

from pdfq._fast.layout.frames cimport Frame
from pdfq._fast.layout.handles cimport BlockHandle, line_handle, lines_in_list
from pdfq._fast.layout.memory cimport Memory
from pdfq._fast.layout.ordering cimport LineRows, mark_taken, row_at, rows_of, without_taken
from pdfq._fast.layout.parts cimport STRONG, TABLE, Entry, Line, LineBlock, Lines, line_at, new_block, some_of, stand_in
from pdfq._fast.layout.ruling_lines cimport RuleList, Rules, RulingLine, is_ruled, rules_between
from pdfq._fast.layout.tables.phrases cimport CELL_GAP, add_phrases, room_for_phrases

# In ems.
cdef float OUT_OF_LINE = 1
cdef float NEXT_LINE = 1.5  # text that follows any sooner is of one paragraph with the row
cdef float PADDING = 2  # between a cell's text and its rule
cdef Py_ssize_t MOST_LINES = 12
cdef Py_ssize_t FEWEST_UNRULED = 3  # cells. Two may as well be an item of a list, or of the contents

# Where the text of a column of the earlier table's body lies.
cdef struct ColumnExtent:
    float x0, x1
    bint has_text, has_words, has_plain_type


cdef Py_ssize_t count_columns(LineBlock table) noexcept:
    cdef Entry* entry
    cdef Py_ssize_t count = 0
    for entry in table.entries[:table.entry_count]:
        count = max(count, entry.last_column + 1)
    return count


cdef void measure_columns(LineBlock table, ColumnExtent* columns) noexcept:
    cdef Entry* entry
    cdef ColumnExtent* own
    cdef Line line
    for entry in table.entries[:table.entry_count]:
        if entry.column == entry.last_column and entry.row >= table.header_rows:
            own, line = &columns[entry.column], line_at(entry.lines, 0)
            own[0] = ColumnExtent(
                min(own.x0, line.x0) if own.has_text else line.x0, max(own.x1, line.x1) if own.has_text else line.x1,
                True, own.has_words or not line.is_numeric, own.has_plain_type or not line.style & STRONG
            )


cdef Py_ssize_t column_of(Line phrase, const ColumnExtent* columns, Py_ssize_t count) noexcept:
    """The only column that a phrase lies in, if it lines up with that and looks like its cells. Otherwise -1."""
    cdef Py_ssize_t i, found = -1
    for i in range(count):
        if columns[i].has_text and columns[i].x0 < phrase.x1 and phrase.x0 < columns[i].x1:
            if found >= 0:
                return -1
            found = i
    if found < 0:
        return -1
    cdef float left = phrase.x0 - columns[found].x0, right = phrase.x1 - columns[found].x1
    cdef bint lines_up = min(abs(left), abs(right), abs(left + right) / 2) < OUT_OF_LINE * phrase.size
    cdef bint is_odd = phrase.style & STRONG and columns[found].has_plain_type
    return found if lines_up and not is_odd and (columns[found].has_words or phrase.is_numeric) else -1


cdef Py_ssize_t lines_between_rules(const LineRows* rows, RuleList level, float middle) noexcept:
    """How many lines of text stand between the rules of the first row, or 0 if it has none."""
    cdef Line first = line_at(rows.lines, 0)
    cdef RuleList below = rules_between(level, first.baseline, first.baseline + 2 * MOST_LINES * first.size)
    cdef RulingLine* rule
    cdef Py_ssize_t count = 1
    if is_ruled(level, first.top - PADDING * first.size, first.baseline - 0.5 * first.size, middle):
        for rule in below.items[:below.count]:
            if rule.start < middle < rule.end:
                while count < rows.count and line_at(row_at(rows, count), 0).baseline < rule.at:
                    count += 1
                if rule.at - line_at(row_at(rows, count - 1), 0).bottom < PADDING * first.size:
                    return count
                break
    return 0


cdef bint is_set_off(const LineRows* rows) noexcept:
    cdef Line first = line_at(rows.lines, 0)
    return rows.count == 1 or line_at(row_at(rows, 1), 0).baseline - first.baseline > NEXT_LINE * first.size


def take_carried_row(Frame frame not None, BlockHandle open_table not None):
    """Replace the first lines by a table of one row, if they fit the columns of the table that ended the last page.

    Returns whether they do.
    """
    if not frame.lines.count:
        return False
    cdef Memory memory = frame.memory
    cdef LineBlock earlier = open_table.record
    cdef const Rules* rules = &frame.rules
    cdef LineRows* rows = rows_of(frame.lines, memory)
    cdef Py_ssize_t i, column, count = count_columns(earlier)
    cdef Py_ssize_t height = lines_between_rules(rows, rules.level, (earlier.x0 + earlier.x1) / 2)
    cdef Py_ssize_t fewest = 2 if height else FEWEST_UNRULED
    height = height or is_set_off(rows)
    cdef Lines taken = some_of(rows.lines, 0, rows.starts[height])
    cdef Lines phrases = Lines(room_for_phrases(taken, memory), 0)
    cdef Line line
    for i in range(taken.count):
        line = line_at(taken, i)
        if line.block != NULL or line.is_caption or abs(line.size - earlier.last_line.size) > 0.1 * line.size:
            return False
    for i in range(height):
        add_phrases(&phrases, row_at(rows, i), rules.upright, CELL_GAP, memory)
    cdef ColumnExtent* columns = <ColumnExtent*> memory.zeros(count, sizeof(ColumnExtent))
    measure_columns(earlier, columns)
    cdef dict cells = {}
    for line in phrases.items[:phrases.count]:
        cells.setdefault(column_of(line, columns, count), []).append(line_handle(line, memory))
    if -1 in cells or count - 1 not in cells or len(cells) < max(count // 2 + 1, fewest):
        return False
    cdef LineBlock table = new_block(TABLE, taken, memory)
    table.entries = <Entry*> memory.hold(len(cells), sizeof(Entry))
    for column in sorted(cells):
        table.entries[table.entry_count] = Entry(lines_in_list(cells[column], memory), 0, 0, column, column)
        table.entry_count += 1
    mark_taken(taken)
    frame.lines = without_taken(frame.lines)
    frame.add(stand_in(table, memory))
    return True
