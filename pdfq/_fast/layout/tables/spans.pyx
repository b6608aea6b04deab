# cython: boundscheck=True, nonecheck=True
"""Finds the cells of a table that span several columns or rows."""

from operator import attrgetter

from pdfq._fast.layout.parts cimport EMPHASIS, STRONG, LineBlock, Entry, Line, share_baseline
from pdfq._fast.layout.ruling_lines cimport RulingLine, Rules, is_ruled, rules_between
from pdfq._fast.layout.tables.columns cimport Columns
from pdfq._fast.layout.tables.tiers cimport Tier, carries_on, first_line, last_line

cdef object LAST_COLUMN = attrgetter("last_column")
cdef float RULE_SLACK = 4  # points
cdef float OFF_CENTRE = 1.5  # ems
cdef float OFF_MIDDLE = 0.9  # twice the ems by which a label may miss the middle of its rows
cdef float CELL_LEADING = 1.5
cdef Py_ssize_t WIDEST_SPAN = 64  # bounds the work on a sparse grid
cdef Py_ssize_t TALLEST_SPAN = 200


cdef inline bint is_open(Columns columns, list upright, Py_ssize_t edge, float y) except -1:
    cdef float x = columns.edges[edge]
    return not is_ruled(upright, x - RULE_SLACK, x + RULE_SLACK, y)


cdef int widen_to_rules(Tier tier, Columns columns, list upright) except -1:
    """A phrase that is alone between two rules spans all the columns between them."""
    cdef Py_ssize_t i, first, last, free_from = 0, free_to, count = len(tier.entries)
    cdef Entry entry
    cdef float y
    for i, entry in enumerate(tier.entries):
        first, last, y = entry.column, entry.last_column, first_line(entry).baseline - 0.3 * tier.size
        free_to = (<Entry> tier.entries[i + 1]).column - 1 if i + 1 < count else len(columns.edges)
        while first >= max(1, free_from) and is_open(columns, upright, first - 1, y):
            first = first - 1 if columns.ruled[first - 1] else -1
        while last <= free_to and last < len(columns.edges) and is_open(columns, upright, last, y):
            last = last + 1 if columns.ruled[last] else free_to + 1
        if free_from <= first and last <= free_to:
            entry.column, entry.last_column = first, last
        free_from = entry.last_column + 1
    return 0


cdef inline float middle_of(Entry entry):
    return (first_line(entry).x0 + first_line(entry).x1) / 2


cdef list underlined(list under, Entry entry, Tier tier, Tier below, Rules rules):
    """Those of the entries `under` a header that lie along its own rule. None if it has no rule to itself."""
    cdef RulingLine rule
    cdef Entry other
    cdef float middle = middle_of(entry)
    for rule in rules_between(rules.level, tier.baseline, below.baseline - 0.5 * below.size, middle, middle):
        if sum([rule.start < middle_of(other) < rule.end for other in tier.entries]) == 1:
            return [other for other in under if rule.start < middle_of(other) < rule.end]
    return None


cdef list centred_under(list under, Entry entry, bint is_one_of_few):
    """The most entries that a header is centred over."""
    cdef Py_ssize_t first = 0, last = len(under) - 1
    cdef float offset
    while first < last:
        offset = (first_line(under[first]).x0 + first_line(under[last]).x1) / 2 - middle_of(entry)
        if abs(offset) < OFF_CENTRE * first_line(entry).size:
            is_sure = last - first > 2 or is_one_of_few or entry.last_column > entry.column
            return under[first:last + 1] if is_sure else []
        first, last = first + (offset < 0), last - (offset > 0)
    return []


cdef int widen_over_columns(Tier tier, Tier below, Columns columns, Rules rules) except -1:
    """A header spans the headers under its own rule, or else those that it is centred over."""
    cdef Py_ssize_t i, at = 0, free_from = 1, free_to
    cdef Entry entry, other
    cdef list under, spanned
    cdef float y = tier.baseline - 0.3 * tier.size
    cdef set headed = {other.column for other in below.entries}
    cdef Py_ssize_t heading = sum([entry.column > 0 and entry.column in headed for entry in tier.entries])
    for i, entry in enumerate(tier.entries[:WIDEST_SPAN]):
        free_to = (<Entry> tier.entries[i + 1]).column - 1 if i + 1 < len(tier.entries) else len(columns.edges)
        while at < len(below.entries) and (<Entry> below.entries[at]).column < free_from:
            at += 1
        if entry.column:
            under = [other for other in below.entries[at:at + WIDEST_SPAN] if other.last_column <= free_to]
            if rules.upright:
                under = [other for other in under if not are_ruled_apart(entry, other, y, rules.upright)]
            spanned = underlined(under, entry, tier, below, rules)
            if spanned is None:
                spanned = centred_under(under, entry, 2 * heading <= len(below.entries))
            for other in spanned:
                entry.column = min(entry.column, other.column)
                entry.last_column = max(entry.last_column, other.last_column)
        free_from = entry.last_column + 1
    return 0


cdef bint are_ruled_apart(Entry entry, Entry other, float y, list upright) except -1:
    return is_ruled(upright, min(middle_of(entry), middle_of(other)), max(middle_of(entry), middle_of(other)), y)


cdef int widen_across_table(Entry entry, Columns columns, LineBlock table, float values_start, bint ruled) except -1:
    """A phrase alone in its row labels a section if it stands out, in the middle of the table or of its values."""
    cdef Line line = first_line(entry)
    if line.letters > 1 and (ruled or (line.style & (STRONG | EMPHASIS) and not line.starts_lower())):
        if abs(middle_of(entry) - (table.x0 + table.x1) / 2) < OFF_CENTRE * line.size:
            entry.column, entry.last_column = 0, len(columns.edges)
        elif abs(middle_of(entry) - (values_start + table.x1) / 2) < OFF_CENTRE * line.size:
            entry.column, entry.last_column = 1, len(columns.edges)
    return 0


cdef bint is_parted(Entry entry, list bounds, Py_ssize_t row, Rules rules) except -1:
    """Whether a rule lies above `row`, in an entry's column."""
    cdef Line line = first_line(entry)
    return is_ruled(rules.level, bounds[row][0], bounds[row][1], (line.x0 + line.x1) / 2)


cdef bint may_span(LineBlock table, list bounds, Py_ssize_t row) except -1:
    """Cells reach across the top of a row within the header, and where other columns have a rule."""
    return row < table.header_rows or (row > table.header_rows and bounds[row][2])


cdef bint is_one_cell(Entry upper, Entry lower, list row, bint in_header) except -1:
    cdef Line above = last_line(upper), below = first_line(lower)
    if upper.column != lower.column or upper.last_column != lower.last_column:
        return False
    if in_header:
        return True
    if above.is_numeric() and below.is_numeric():
        return False
    if carries_on(above, below):
        return True
    cdef Entry other
    for other in row[:WIDEST_SPAN]:
        if other is not lower and first_line(other).is_numeric() and share_baseline(first_line(other), below):
            return False  # it is the label of that figure
    return below.baseline - above.baseline < CELL_LEADING * below.size


cdef bint is_free(set taken, Entry entry, Py_ssize_t row) except -1:
    return taken.isdisjoint(range((row << 20) + entry.column, (row << 20) + entry.last_column + 1))


cdef int take(set taken, Entry entry, Py_ssize_t row) except -1:
    cdef Py_ssize_t column
    for column in range(entry.column, entry.last_column + 1):
        taken.add((row << 20) + column)
    return 0


cdef int join_down(LineBlock table, list rows, list bounds, Rules rules) except -1:
    """Make one cell of text that runs on past the top of a row."""
    cdef Py_ssize_t index
    cdef Entry entry, upper
    cdef dict above = {}, here
    cdef list row, kept
    for index, row in enumerate(rows):
        here, kept = {}, []
        for entry in row:
            upper = above.get(entry.column) if may_span(table, bounds, index) else None
            if upper is not None and not is_parted(entry, bounds, index, rules):
                if is_one_cell(upper, entry, row, index < table.header_rows):
                    upper.lines += entry.lines
                    upper.last_row, here[entry.column] = index, upper
                    continue
            kept.append(entry)
            here[entry.column] = entry
        rows[index], above = kept, here
    return 0


cdef list centred_spans(list labels, list bounds, Py_ssize_t first, Py_ssize_t stop):
    """Each label's last row, if they share out some rows so that each is in the middle of its own. Otherwise None."""
    cdef list last_rows = []
    cdef Py_ssize_t i, last, limit
    cdef Entry label
    cdef float middle, size
    for i, label in enumerate(labels):
        size = first_line(label).size
        middle = (first_line(label).baseline + last_line(label).baseline) / 2 - 0.3 * size
        limit = (<Entry> labels[i + 1]).row if i + 1 < len(labels) else stop
        last = label.row
        while last + 1 < limit and bounds[first][1] + bounds[last + 1][1] < 2 * middle + OFF_MIDDLE * size:
            last += 1
        if bounds[first][1] + bounds[last][1] < 2 * middle - OFF_MIDDLE * size:
            return None
        last_rows.append(last)
        first = last + 1
    return last_rows if first == stop else None


cdef bint share_rows(list labels, list bounds, Py_ssize_t first, Py_ssize_t stop, bint at_left) except -1:
    """Spread a column's entries over the rows from `first`, if they are labels and not values with blanks between."""
    if not labels or len(labels) == stop - first:
        return False
    cdef Entry label
    cdef bint are_off_their_rows = all([
        first_line(label).baseline - bounds[label.row][1] > 0.55 * first_line(label).size for label in labels
    ])
    if not (at_left or are_off_their_rows):
        return False
    cdef list last_rows = centred_spans(labels, bounds, first, stop)
    label = labels[0]
    if last_rows is None and len(labels) == 1 and (first < label.row < stop - 1 or are_off_their_rows):
        last_rows = [stop - 1]
    if last_rows is None:
        return False
    for label, last in zip(labels, last_rows):
        label.row, label.last_row, first = first, last, last + 1
    return True


cdef int span_centred_labels(LineBlock table, list entries, list bounds, Rules rules) except -1:
    """A label that stands in the middle of some rows spans them. A rule or a wider cell ends a group of rows."""
    cdef dict columns = {}, cells
    cdef Entry entry, model
    cdef Py_ssize_t column, row, first, leftmost = 0
    cdef list labels
    cdef bint is_wide
    for entry in entries:
        for column in range(entry.column, entry.last_column + 1):
            for row in range(max(entry.row, table.header_rows), entry.last_row + 1):
                columns.setdefault(column, {})[row] = entry
    for column in sorted(columns):
        cells, first, labels, spanned = columns[column], table.header_rows, [], False
        if len(cells) == len(bounds) - first:
            continue
        model = min(cells.values(), key=LAST_COLUMN)
        for row in range(first, len(bounds) + 1):
            entry = cells.get(row)
            is_wide = entry is not None and (entry.last_column > entry.column or entry.last_row > entry.row)
            if row == len(bounds) or is_wide or (row > first and is_parted(model, bounds, row, rules)):
                spanned |= share_rows(labels, bounds, first, row, column == leftmost)
                first, labels = row + is_wide, []
            if entry is not None and not is_wide:
                labels.append(entry)
        leftmost += spanned and column == leftmost
    return 0


cdef int span_rows(LineBlock table, list rows, list bounds, Rules rules) except -1:
    """`bounds` has, for each row, the range of y between it and the row above, and whether a grid's rule lies there."""
    join_down(table, rows, bounds, rules)
    cdef list row, entries = [entry for row in rows for entry in row]
    cdef Entry entry
    cdef Py_ssize_t index, filled = 0
    for entry in entries:
        filled += (entry.last_row - entry.row + 1) * (entry.last_column - entry.column + 1)
    if not entries or filled == len(rows) * (max([entry.last_column for entry in entries]) + 1):
        return 0
    span_centred_labels(table, entries, bounds, rules)
    cdef set taken = set()
    for entry in entries:
        for index in range(entry.row, entry.last_row + 1):
            take(taken, entry, index)
    # Downwards first, since a label with nothing to bound it stands at the top of its rows.
    for entry in entries:
        for index in range(entry.last_row + 1, min(len(rows), entry.row + TALLEST_SPAN)):
            if not may_span(table, bounds, index) or not is_free(taken, entry, index):
                break
            if is_parted(entry, bounds, index, rules):
                break
            entry.last_row = index
            take(taken, entry, index)
    for entry in entries:
        for index in range(entry.row, max(0, entry.row - TALLEST_SPAN), -1):
            if not may_span(table, bounds, index) or not is_free(taken, entry, index - 1):
                break
            if is_parted(entry, bounds, index, rules):
                break
            entry.row = index - 1
            take(taken, entry, index - 1)
    return 0
