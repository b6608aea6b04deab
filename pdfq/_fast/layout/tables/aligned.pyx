"""Finds tables that show only by their alignment, with a few level rules at most."""

from pdfq._fast.layout.boxes cimport Rectangle
from pdfq._fast.layout.memory cimport Heaps, Memory
from pdfq._fast.layout.ordering cimport LineRows, mark_taken, row_at, rows_of, without_taken
from pdfq._fast.layout.parts cimport (
    Entry, Line, LineBlock, Lines, append, count_words, is_typed_rule, line_at, room_for, some_of, stand_in, text_of
)
from pdfq._fast.layout.ruling_lines cimport (
    Ruled, RuleList, Rules, RulingLine, add_rule, add_rules_over, drawings_in, no_rules, reaches_into, room_for_rules,
    rules_between, sort_rules
)
from pdfq._fast.layout.tables.checks cimport is_marker, is_sound_alignment
from pdfq._fast.layout.tables.phrases cimport PHRASE_GAP, phrases_of
from pdfq._fast.layout.tables.rows cimport ALIGNMENT, build_table
from pdfq._fast.layout.tables.tiers cimport is_label

from pdfq.lexicon import names_date

# In ems.
cdef float COLUMN_GAP = 0.8
cdef float SHARED_GAP = 0.3
cdef float WIDEST_ROW_GAP = 3.2
cdef float HEADER_GAP = 2.2
cdef float SECTION_GAP = 5
cdef Py_ssize_t LONGEST_LABEL = 3  # lines
cdef Py_ssize_t MOST_LONE_ROWS = 12

cdef Py_ssize_t SAMPLED_GAPS = 32  # of a very wide row

cdef struct ColumnGap:
    float start, end

cdef struct Row:
    Lines lines
    Lines typed_rules  # the lines of dashes just above it
    ColumnGap* gaps  # the spaces that could part two columns
    Py_ssize_t gap_count
    float x0, x1, baseline, size
    bint is_barrier  # a caption, or a table already found

cdef struct RowList:
    Row* items
    Py_ssize_t count


cdef bint is_clear_of(const Row* row, ColumnGap gap) noexcept nogil:
    """Whether a row leaves some of a gap open."""
    cdef float needed = min(SHARED_GAP * row.size, gap.end - gap.start)
    cdef ColumnGap* own
    for own in row.gaps[:row.gap_count]:
        if min(gap.end, own.end) - max(gap.start, own.start) >= needed:
            return True
    return row.x0 - gap.start >= needed or gap.end - row.x1 >= needed


cdef Py_ssize_t open_gaps(const Row* row, const Row* other) noexcept nogil:
    """How many of another row's gaps it leaves open."""
    cdef Py_ssize_t i, count = 0
    for i in range(min(other.gap_count, SAMPLED_GAPS)):
        count += is_clear_of(row, other.gaps[i])
    return count


cdef int read_row(Lines lines, Memory memory, Row* row) except -1 nogil:
    cdef Line line = line_at(lines, 0), before = NULL
    cdef bint is_barrier = line.block != NULL or line.is_caption
    row[0] = Row(lines, some_of(lines, 0, 0), NULL, 0, line.x0, line.x1, line.baseline, line.size, is_barrier)
    if is_barrier or (lines.count == 1 and 4 * line.digits < line.letters and line.letters > 0.5 * line.length):
        return 0
    row.gaps = <ColumnGap*> memory.take(count_words(lines) + lines.count, sizeof(ColumnGap))
    cdef Heaps mark = memory.used
    cdef Lines* phrases = phrases_of(lines, PHRASE_GAP, memory)
    if phrases.count == 2 and is_marker(phrases.items[0]) and not phrases.items[1].is_numeric:
        row.x1, phrases.count = phrases.items[1].x1, 0
    for line in phrases.items[:phrases.count]:
        if before != NULL and (line.x0 - before.x1 > COLUMN_GAP * line.size or line.is_numeric):
            row.gaps[row.gap_count] = ColumnGap(before.x1, line.x0)
            row.gap_count += line.x0 > before.x1
        before, row.x1 = line, max(row.x1, line.x1)
    memory.undo(mark)
    return 0


cdef bint is_ruled_off(RuleList level, const Row* above, const Row* below, float x0, float x1) noexcept nogil:
    """Whether a rule as wide as the table lies between two rows."""
    cdef RuleList near = rules_between(level, above.baseline, below.baseline - 0.5 * below.size)
    cdef RulingLine* rule
    cdef float width = 0
    cdef Py_ssize_t i
    for i in range(below.typed_rules.count):
        width += line_at(below.typed_rules, i).x1 - line_at(below.typed_rules, i).x0
    for rule in near.items[:near.count]:
        width += min(rule.end, x1) - max(rule.start, x0) if reaches_into(rule, x0, x1) else 0
    return width > 0.9 * (x1 - x0)


cdef float widest_gap(const Row* above, const Row* row) noexcept nogil:
    cdef bint goes_on = row.gap_count == above.gap_count > 1 and line_at(row.lines, row.lines.count - 1).is_numeric
    return (WIDEST_ROW_GAP + (row.typed_rules.count > 0) + 1.5 * goes_on) * max(row.size, above.size)


cdef bint has_figures_of(const Row* row, const Row* model, Memory memory) except -1 nogil:
    """Whether a row has figures, and no years, that end where most of `model`'s do."""
    cdef Lines* models = phrases_of(model.lines, PHRASE_GAP, memory)
    cdef Lines* phrases = phrases_of(row.lines, PHRASE_GAP, memory)
    cdef Lines figures = some_of(models[0], 0, 0)
    cdef Line phrase, figure
    cdef bint are_labels = True
    for figure in models.items[1:max(1, models.count)]:
        if figure.is_numeric:
            append(&figures, figure)
    for phrase in phrases.items[1:max(1, phrases.count)]:
        are_labels &= is_label(phrase)
        for figure in figures.items[:figures.count if phrase.is_numeric else 0]:
            if abs(<double> phrase.x1 - figure.x1) < row.size:
                break
        else:
            return False
    return not are_labels and 2 * (phrases.count - 1) > figures.count


cdef const Row* next_divided(RowList rows, Py_ssize_t at, int step, float baseline, const Row* model) noexcept nogil:
    """The first row from `at` that has gaps, if only a blank line and a few labels lie between it and `baseline`."""
    cdef const Row* row
    for _ in range(min(LONGEST_LABEL + 1, rows.count - at if step > 0 else at + 1)):
        row, at = &rows.items[at], at + step
        if row.is_barrier or abs(row.baseline - baseline) > SECTION_GAP * model.size or row.size > 1.25 * model.size:
            break
        if row.gap_count:
            return row
        if row.x1 > model.gaps[0].end or line_at(row.lines, 0).last.final == ".":
            break
        baseline = row.baseline
    return NULL


cdef bint figures_go_on(const Row* last, RowList rows, Py_ssize_t at, float baseline, Memory memory) except -1 nogil:
    """Whether the figures of the row `last` go on in another section, as in a financial statement."""
    cdef const Row* row = next_divided(rows, at, 1, baseline, last)
    return row != NULL and has_figures_of(row, last, memory)


cdef int read_table_row(LineBlock table, int number, Memory memory, Row* row) except -1 nogil:
    cdef Lines lines = Lines(room_for(table.entry_count, memory), 0)
    cdef Entry* entry
    for entry in table.entries[:table.entry_count]:
        if entry.row == number:
            append(&lines, line_at(entry.lines, 0))
    return read_row(lines, memory, row)


cdef bint is_fragment(LineBlock table, Lines above, Lines below, Memory memory) except -1 nogil:
    """Whether a table is only one section of a larger one, given the lines just above and below it."""
    cdef Row first, last
    read_table_row(table, 0, memory, &first)
    read_table_row(table, table.entries[table.entry_count - 1].row, memory, &last)
    if last.gap_count and figures_go_on(&last, text_rows(below, memory)[0], 0, last.baseline, memory):
        return True
    if not (first.gap_count and has_figures_of(&first, &first, memory)):
        return False
    cdef RowList rows = text_rows(above, memory)[0]
    return next_divided(rows, rows.count - 1, -1, first.baseline, &first) != NULL


cdef Py_ssize_t run_end(RowList rows, Py_ssize_t first, Memory memory) except -1 nogil:
    """The end of the run of rows from `first` whose gaps line up, less the undivided rows at its end."""
    cdef Row* model = &rows.items[first]
    cdef Row* row
    cdef Row* above
    cdef Py_ssize_t i, stop = first + 1, across = 0
    for i in range(first + 1, rows.count):
        above, row = &rows.items[i - 1], &rows.items[i]
        if row.is_barrier:
            break
        if row.baseline - above.baseline > widest_gap(above, row):
            if not figures_go_on(&rows.items[stop - 1], rows, i, above.baseline, memory):
                break
        if row.gap_count and (open_gaps(row, model) or open_gaps(model, row)):
            stop, across = i + 1, 0
            if 2 * row.gap_count > model.gap_count or not open_gaps(row, model):
                model = row
        elif row.gap_count or i - stop >= MOST_LONE_ROWS or row.size > 1.25 * model.size:
            break
        elif not open_gaps(row, model):
            across += 1  # a label may run across the columns, but prose ends the table
            if across > 1 or row.x1 - row.x0 > 0.8 * (model.x1 - model.x0):
                break
    return stop


cdef bint are_dates(Lines lines) except -1 with gil:
    cdef Line line
    return all([names_date(text_of(line)) for line in lines.items[:lines.count]])


cdef bint is_row_of_dates(const Row* row, float stub_end) except -1 nogil:
    """Whether years or dates head the columns, and so should be the first row, whatever title stands over them."""
    return row.x0 > stub_end and row.lines.count > 1 and are_dates(row.lines)


cdef (float, float) extent_of(RowList rows) noexcept nogil:
    cdef Row* row
    cdef float x0 = 1e30, x1 = -1e30
    for row in rows.items[:rows.count]:
        x0, x1 = min(x0, row.x0), max(x1, row.x1)
    return x0, x1


cdef int add_lone_rows(RowList* run, const Row* floor, const Row* end, RuleList level) except -1 nogil:
    """Take in the spanning headers above a run, up to `floor`, and the last lines of its last cells, up to `end`."""
    cdef Row* first = run.items
    cdef Row* last = &run.items[run.count - 1]
    cdef Row* row
    cdef float x0, x1, stub_end = last.gaps[0].start
    x0, x1 = extent_of(run[0])
    while first > floor and not is_row_of_dates(first, stub_end):
        row = first - 1
        if row.is_barrier or first.baseline - row.baseline > HEADER_GAP * row.size or row.size > 1.15 * last.size:
            break
        if row.x0 < stub_end or row.x1 > x1 + 2 * row.size or is_ruled_off(level, row, first, x0, x1):
            break
        first = row
    row = last + 1
    while row < end:
        if row.is_barrier or row.gap_count or row.baseline - (row - 1).baseline > 1.45 * row.size:
            break
        if open_gaps(row, last) < min(last.gap_count, SAMPLED_GAPS) or is_ruled_off(level, row - 1, row, x0, x1):
            break
        if row.x0 < x0 + 0.3 * row.size and not line_at(row.lines, 0).starts_lower:
            break
        row += 1
    run[0] = RowList(first, row - first)
    return 0


cdef int try_table(RowList rows, const Rules* rules, Memory memory, LineBlock* found) except -1 nogil:
    """`found` stays as it is unless the rows are a table."""
    cdef Row* first = rows.items
    cdef Row* last = &rows.items[rows.count - 1]
    cdef Row* row
    cdef float x0, x1, top = first.baseline - 2 * first.size, bottom = last.baseline + 1.2 * last.size
    x0, x1 = extent_of(rows)
    cdef Py_ssize_t i, wide = 0, most = last.lines.items + last.lines.count - first.typed_rules.items
    cdef Lines own, lines = Lines(room_for(most, memory), 0), typed = Lines(room_for(most, memory), 0)
    cdef RuleList near = rules_between(rules.level, top, bottom)
    cdef RuleList level = RuleList(room_for_rules(near.count + most, memory), 0)
    cdef RulingLine* rule
    cdef Line line
    add_rules_over(&level, near, x0, x1)
    for row in rows.items[:rows.count]:
        for i in range(row.lines.count):
            append(&lines, line_at(row.lines, i))
        for i in range(row.typed_rules.count):
            line = line_at(row.typed_rules, i)
            append(&typed, line)
            add_rule(&level, RulingLine(line.baseline - 0.3 * line.size, line.x0, line.x1))
    sort_rules(level, False, memory)
    for rule in level.items[:level.count]:
        wide += rule.end - rule.start > 0.7 * (x1 - x0)
    cdef LineBlock table = build_table(lines, Ruled(level, no_rules()), ALIGNMENT, memory)
    cdef Py_ssize_t drawings = drawings_in(rules, Rectangle(x0, top, x1, bottom))
    if table.entry_count and is_sound_alignment(table, wide, drawings, memory):
        own = Lines(<Line*> memory.hold(most, sizeof(Line)), 0)  # the typed rules are its own, but outside its box
        for line in lines.items[:lines.count]:
            append(&own, line)
        for line in typed.items[:typed.count]:
            append(&own, line)
        table.lines, table.room, table.last_line, found[0] = own, most, line, table
    return 0


cdef bint are_typed_rules(Lines lines) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(lines.count):
        if not is_typed_rule(line_at(lines, i)):
            return False
    return True


cdef RowList* text_rows(Lines lines, Memory memory) except NULL nogil:
    """The rows of a region, whose lines lie in one array. A line of dashes is no row: it goes with the row under it."""
    cdef LineRows* abreast = rows_of(lines, memory)
    cdef RowList* rows = <RowList*> memory.take(1, sizeof(RowList))
    rows[0] = RowList(<Row*> memory.take(abreast.count, sizeof(Row)), 0)
    cdef Py_ssize_t i, done = 0
    for i in range(abreast.count):
        if not are_typed_rules(row_at(abreast, i)):
            read_row(row_at(abreast, i), memory, &rows.items[rows.count])
            rows.items[rows.count].typed_rules = some_of(abreast.lines, done, abreast.starts[i])
            rows.count, done = rows.count + 1, abreast.starts[i + 1]
    return rows


cdef int take_aligned_tables(Lines* lines, const Rules* rules, Memory memory) except -1 nogil:
    """Replace the lines of each table in a region by one that stands in for it."""
    cdef Heaps attempt, mark = memory.used
    cdef RowList run, rows = text_rows(lines[0], memory)[0]
    cdef Lines tables = Lines(room_for(rows.count, memory), 0)
    cdef Py_ssize_t i = 0, done = 0, stop
    cdef LineBlock table
    while i < rows.count:
        attempt, table = memory.used, NULL
        stop = run_end(rows, i, memory) if rows.items[i].gap_count else i + 1
        if stop > i + 1:
            run = RowList(rows.items + i, stop - i)
            add_lone_rows(&run, rows.items + done, rows.items + rows.count, rules.level)
            try_table(run, rules, memory, &table)
        if table != NULL:
            append(&tables, stand_in(table, memory))
            mark_taken(table.lines)
            done = stop = run.items + run.count - rows.items
            memory.rewind(attempt)
        elif rows.items[i].gap_count:
            memory.undo(attempt)
        i = stop
    if tables.count:
        lines[0] = without_taken(lines[0])
        for i in range(tables.count):
            append(lines, tables.items[i])
    memory.rewind(mark)
    return 0
