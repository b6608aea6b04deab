"""Finds the cells of a table that span several columns or rows."""

from pdfq._fast.layout.memory cimport Memory
from pdfq._fast.layout.parts cimport EMPHASIS, STRONG, Line, LineBlock, share_baseline
from pdfq._fast.layout.ruling_lines cimport Ruled, RuleList, RulingLine, is_ruled, reaches_into, rules_between
from pdfq._fast.layout.tables.columns cimport Columns
from pdfq._fast.layout.tables.tiers cimport Draft, Tier, carries_on, first_line, last_line, take_in


cdef enum:
    WIDEST_SPAN = 64  # bounds the work on a sparse grid
    TALLEST_SPAN = 200

cdef float RULE_SLACK = 4  # points
cdef float OFF_CENTRE = 1.5  # ems
cdef float OFF_MIDDLE = 0.9  # twice the ems by which a label may miss the middle of its rows
cdef float CELL_LEADING = 1.5


cdef inline bint is_open(Columns columns, RuleList upright, Py_ssize_t edge, float y) except -1 nogil:
    cdef float x = columns.edges[edge]
    return not is_ruled(upright, x - RULE_SLACK, x + RULE_SLACK, y)


cdef int widen_to_rules(Tier tier, Columns columns, RuleList upright) except -1 nogil:
    """A phrase that is alone between two rules spans all the columns between them."""
    cdef Py_ssize_t i, first, last, free_from = 0, free_to, count = tier.count
    cdef Draft* entry
    cdef float y
    for i in range(count):
        entry = &tier.entries[i]
        first, last, y = entry.column, entry.last_column, first_line(entry).baseline - 0.3 * tier.size
        free_to = tier.entries[i + 1].column - 1 if i + 1 < count else columns.count
        while first >= max(1, free_from) and is_open(columns, upright, first - 1, y):
            first = first - 1 if columns.ruled[first - 1] else -1
        while last <= free_to and last < columns.count and is_open(columns, upright, last, y):
            last = last + 1 if columns.ruled[last] else free_to + 1
        if free_from <= first and last <= free_to:
            entry.column, entry.last_column = first, last
        free_from = entry.last_column + 1
    return 0


cdef inline float middle_of(const Draft* entry) noexcept nogil:
    return (first_line(entry).x0 + first_line(entry).x1) / 2


cdef const RulingLine* own_rule(const Draft* header, Tier tier, Tier below, RuleList level) noexcept nogil:
    """The rule under a header that no other header of its tier is over, or NULL."""
    cdef RuleList near = rules_between(level, tier.baseline, below.baseline - 0.5 * below.size)
    cdef RulingLine* rule
    cdef Draft* other
    cdef Py_ssize_t over
    for rule in near.items[:near.count]:
        over = 0
        for other in tier.entries[:tier.count if reaches_into(rule, middle_of(header), middle_of(header)) else 0]:
            over += rule.start < middle_of(other) < rule.end
        if over == 1:
            return rule
    return NULL


cdef inline void widen_over(Draft* header, const Draft* entry) noexcept nogil:
    header.column, header.last_column = min(header.column, entry.column), max(header.last_column, entry.last_column)


cdef void widen_if_centred(Draft* header, Draft** under, Py_ssize_t count, bint is_one_of_few) noexcept nogil:
    """Over the most entries that it is centred over."""
    cdef Py_ssize_t first = 0, last = count - 1
    cdef Draft* entry
    cdef float offset
    while first < last:
        offset = (first_line(under[first]).x0 + first_line(under[last]).x1) / 2 - middle_of(header)
        if abs(offset) < OFF_CENTRE * first_line(header).size:
            if last - first > 2 or is_one_of_few or header.last_column > header.column:
                for entry in under[first:last + 1]:
                    widen_over(header, entry)
            return
        first, last = first + (offset < 0), last - (offset > 0)


cdef Py_ssize_t count_headed(Tier tier, Tier below, Columns columns, Memory memory) except -1 nogil:
    """How many headers start in a column that an entry below starts in."""
    cdef char* starts = <char*> memory.zeros(columns.count + 1, 1)
    cdef Draft* entry
    cdef Py_ssize_t count = 0
    for entry in below.entries[:below.count]:
        starts[entry.column] = True
    for entry in tier.entries[:tier.count]:
        count += entry.column > 0 and starts[entry.column] != 0
    return count


cdef int widen_over_columns(Tier tier, Tier below, Columns columns, Ruled rules, Memory memory) except -1 nogil:
    """A header spans the headers under its own rule, or else those that it is centred over."""
    cdef Py_ssize_t i, count, at = 0, free_from = 1, free_to
    cdef Draft* header
    cdef Draft* other
    cdef Draft* under[WIDEST_SPAN]
    cdef const RulingLine* rule
    cdef float y = tier.baseline - 0.3 * tier.size
    cdef bint is_one_of_few = 2 * count_headed(tier, below, columns, memory) <= below.count
    for i in range(min(tier.count, WIDEST_SPAN)):
        header, count = &tier.entries[i], 0
        free_to = tier.entries[i + 1].column - 1 if i + 1 < tier.count else columns.count
        while at < below.count and below.entries[at].column < free_from:
            at += 1
        for other in below.entries[at:min(at + WIDEST_SPAN, below.count) if header.column else at]:
            under[count] = other
            count += other.last_column <= free_to and not are_ruled_apart(header, other, y, rules.upright)
        rule = own_rule(header, tier, below, rules.level)
        if rule == NULL:
            widen_if_centred(header, under, count, is_one_of_few)
        for other in under[:count if rule != NULL else 0]:
            if rule.start < middle_of(other) < rule.end:
                widen_over(header, other)
        free_from = header.last_column + 1
    return 0


cdef bint are_ruled_apart(const Draft* entry, const Draft* other, float y, RuleList upright) noexcept nogil:
    return is_ruled(upright, min(middle_of(entry), middle_of(other)), max(middle_of(entry), middle_of(other)), y)


cdef int widen_across_table(
    Draft* entry, Columns columns, LineBlock table, float values_start, bint ruled
) except -1 nogil:
    """A phrase alone in its row labels a section if it stands out, in the middle of the table or of its values."""
    cdef Line line = first_line(entry)
    if line.letters > 1 and (ruled or (line.style & (STRONG | EMPHASIS) and not line.starts_lower)):
        if abs(middle_of(entry) - (table.x0 + table.x1) / 2) < OFF_CENTRE * line.size:
            entry.column, entry.last_column = 0, columns.count
        elif abs(middle_of(entry) - (values_start + table.x1) / 2) < OFF_CENTRE * line.size:
            entry.column, entry.last_column = 1, columns.count
    return 0


cdef bint is_parted(const DraftTable* table, const Draft* entry, Py_ssize_t row) noexcept nogil:
    """Whether a rule lies above `row`, in an entry's column."""
    return is_ruled(table.level, table.rows[row].above, table.rows[row].top, middle_of(entry))


cdef inline bint may_span(const DraftTable* table, Py_ssize_t row) noexcept nogil:
    """Cells reach across the top of a row within the header, and where other columns have a rule."""
    return row < table.header_rows or (row > table.header_rows and table.rows[row].is_ruled_off)


cdef bint is_one_cell(const Draft* upper, const Draft* lower, const DraftRow* row, bint in_header) except -1 nogil:
    cdef Line above = last_line(upper), below = first_line(lower)
    if upper.column != lower.column or upper.last_column != lower.last_column:
        return False
    if in_header:
        return True
    if above.is_numeric and below.is_numeric:
        return False
    if carries_on(above, below):
        return True
    cdef Draft* other
    for other in row.entries[:min(row.count, WIDEST_SPAN)]:
        if other != lower and first_line(other).is_numeric and share_baseline(first_line(other), below):
            return False  # it is the label of that figure
    return below.baseline - above.baseline < CELL_LEADING * below.size


cdef int join_down(const DraftTable* table, Memory memory) except -1 nogil:
    """Make one cell of text that runs on past the top of a row."""
    cdef Draft** lowest = <Draft**> memory.zeros(table.column_count, sizeof(Draft*))  # so far, by its first column
    cdef Py_ssize_t index, kept
    cdef Draft* entry
    cdef Draft* upper
    cdef DraftRow* row
    for index in range(table.row_count):
        row, kept = &table.rows[index], 0
        for entry in row.entries[:row.count]:
            upper = lowest[entry.column]
            if (
                upper != NULL and upper.last_row == index - 1 and may_span(table, index)
                and not is_parted(table, entry, index) and is_one_cell(upper, entry, row, index < table.header_rows)
            ):
                take_in(upper, entry, False)
                upper.last_row = index
            else:
                lowest[entry.column] = entry
        for entry in row.entries[:row.count]:
            row.entries[kept] = entry
            kept += lowest[entry.column] == entry
        row.count = kept
    return 0


cdef struct LabelGroup:
    Draft** labels  # of one column, from the top down
    int* last_rows  # room for one for each
    Py_ssize_t count
    Py_ssize_t first, stop  # the rows that they may share


cdef bint are_centred(LabelGroup group, const DraftRow* rows) noexcept nogil:
    """Whether the labels share out the rows so that each is in the middle of its own. It fills `last_rows`."""
    cdef Py_ssize_t i, last, limit, first = group.first
    cdef Draft* label
    cdef float middle, size
    for i in range(group.count):
        label = group.labels[i]
        size = first_line(label).size
        middle = (first_line(label).baseline + last_line(label).baseline) / 2 - 0.3 * size
        last, limit = label.row, group.labels[i + 1].row if i + 1 < group.count else group.stop
        while last + 1 < limit and rows[first].top + rows[last + 1].top < 2 * middle + OFF_MIDDLE * size:
            last += 1
        if rows[first].top + rows[last].top < 2 * middle - OFF_MIDDLE * size:
            return False
        group.last_rows[i], first = last, last + 1
    return first == group.stop


cdef bint share_rows(LabelGroup group, const DraftRow* rows, bint at_left) noexcept nogil:
    """Spread a column's entries over their group's rows, if they are labels and not values with blanks between."""
    if group.count in (0, group.stop - group.first):
        return False
    cdef Draft* label
    cdef bint are_off_their_rows = True
    for label in group.labels[:group.count]:
        are_off_their_rows &= first_line(label).baseline - rows[label.row].top > 0.55 * first_line(label).size
    if not (at_left or are_off_their_rows):
        return False
    if not are_centred(group, rows):
        if group.count > 1 or not (group.first < group.labels[0].row < group.stop - 1 or are_off_their_rows):
            return False
        group.last_rows[0] = group.stop - 1
    cdef Py_ssize_t i
    for i in range(group.count):
        group.labels[i].row = group.last_rows[i - 1] + 1 if i else group.first
        group.labels[i].last_row = group.last_rows[i]
    return True


cdef int span_centred_labels(const DraftTable* table, Draft** grid, Memory memory) except -1 nogil:
    """A label that stands in the middle of some rows spans them. A rule or a wider cell ends a group of rows."""
    cdef Py_ssize_t column, row, filled, leftmost = 0, count = table.row_count
    cdef LabelGroup group
    group.labels, group.last_rows = <Draft**> memory.take(count, sizeof(Draft*)), <int*> memory.take(count, sizeof(int))
    cdef Draft** cells
    cdef Draft* entry
    cdef Draft* narrowest
    cdef bint is_wide, spanned
    for column in range(table.column_count):
        cells, narrowest, filled = grid + column * count, NULL, 0
        for entry in cells[table.header_rows:count]:
            filled += entry != NULL
            if entry != NULL and (narrowest == NULL or entry.last_column < narrowest.last_column):
                narrowest = entry
        if filled in (0, count - table.header_rows):
            continue
        group.first, group.count, spanned = table.header_rows, 0, False
        for row in range(table.header_rows, count + 1):
            entry, group.stop = cells[row] if row < count else NULL, row
            is_wide = entry != NULL and (entry.last_column > entry.column or entry.last_row > entry.row)
            if row == count or is_wide or (row > group.first and is_parted(table, narrowest, row)):
                spanned |= share_rows(group, table.rows, column == leftmost)
                group.first, group.count = row + is_wide, 0
            if entry != NULL and not is_wide:
                group.labels[group.count] = entry
                group.count += 1
        leftmost += spanned and column == leftmost
    return 0


cdef void fill_grid(const DraftTable* table, Draft** grid) noexcept nogil:
    """It has the entry that covers each place, column by column."""
    cdef DraftRow* row
    cdef Draft* entry
    cdef Py_ssize_t index
    for row in table.rows[:table.row_count]:
        for entry in row.entries[:row.count]:
            for index in range(entry.row, entry.last_row + 1):
                cover(table, grid, entry, index)


cdef inline void cover(const DraftTable* table, Draft** grid, Draft* entry, Py_ssize_t row) noexcept nogil:
    cdef Py_ssize_t column
    for column in range(entry.column, entry.last_column + 1):
        grid[column * table.row_count + row] = entry


cdef bint reaches(
    const DraftTable* table, Draft** grid, Draft* entry, Py_ssize_t row, Py_ssize_t boundary
) noexcept nogil:
    """Let an entry cover another row if it is free there, and nothing parts the top of the row `boundary`."""
    cdef Py_ssize_t column
    for column in range(entry.column, entry.last_column + 1):
        if grid[column * table.row_count + row] != NULL:
            return False
    if not may_span(table, boundary) or is_parted(table, entry, boundary):
        return False
    cover(table, grid, entry, row)
    return True


cdef bint has_empty_places(const DraftTable* table) noexcept nogil:
    cdef DraftRow* row
    cdef Draft* entry
    cdef Py_ssize_t filled = 0, columns = 0
    for row in table.rows[:table.row_count]:
        for entry in row.entries[:row.count]:
            filled += (entry.last_row - entry.row + 1) * (entry.last_column - entry.column + 1)
            columns = max(columns, entry.last_column + 1)
    return filled != table.row_count * columns


cdef int span_rows(const DraftTable* table, Memory memory) except -1 nogil:
    join_down(table, memory)
    if not has_empty_places(table):
        return 0
    cdef Draft** grid = <Draft**> memory.zeros(table.row_count * table.column_count, sizeof(Draft*))
    fill_grid(table, grid)
    span_centred_labels(table, grid, memory)
    fill_grid(table, grid)
    cdef DraftRow* row
    cdef Draft* entry
    cdef Py_ssize_t limit
    # Downwards first, since a label with nothing to bound it stands at the top of its rows.
    for row in table.rows[:table.row_count]:
        for entry in row.entries[:row.count]:
            limit = min(table.row_count, entry.row + TALLEST_SPAN)
            while entry.last_row + 1 < limit and reaches(table, grid, entry, entry.last_row + 1, entry.last_row + 1):
                entry.last_row += 1
    for row in table.rows[:table.row_count]:
        for entry in row.entries[:row.count]:
            limit = max(0, entry.row - TALLEST_SPAN)
            while entry.row > limit and reaches(table, grid, entry, entry.row - 1, entry.row):
                entry.row -= 1
    return 0
