# cython: boundscheck=True, nonecheck=True
"""Finds the cells of a table that span several columns or rows."""

from pdfq._fast.layout.parts cimport LineBlock, Entry, Line, share_baseline
from pdfq._fast.layout.ruling_lines cimport Rules, is_ruled
from pdfq._fast.layout.tables.columns cimport Columns
from pdfq._fast.layout.tables.tiers cimport Tier, carries_on, first_line, last_line

cdef float RULE_SLACK = 4  # points
cdef float OFF_CENTRE = 1.5  # ems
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


cdef int widen_over_columns(Tier tier, Tier below, Columns columns) except -1:
    """With no rules to say so, a header spans the most headers under it that it is centred over."""
    cdef Py_ssize_t i, at = 0, first, last, free_from = 1, free_to
    cdef Entry entry, left, right
    cdef Line phrase
    cdef float offset
    for i, entry in enumerate(tier.entries):
        phrase = first_line(entry)
        free_to = (<Entry> tier.entries[i + 1]).column - 1 if i + 1 < len(tier.entries) else len(columns.edges)
        while at < len(below.entries) and (<Entry> below.entries[at]).column < free_from:
            at += 1
        under = [left for left in below.entries[at:at + WIDEST_SPAN] if left.last_column <= free_to]
        first, last = 0, len(under) - 1
        while first < last and entry.column:
            left, right = under[first], under[last]
            offset = (first_line(left).x0 + first_line(right).x1 - phrase.x0 - phrase.x1) / 2
            if abs(offset) < OFF_CENTRE * phrase.size:
                if last - first > 2 or 2 * len(tier.entries) <= len(below.entries) or entry.last_column > entry.column:
                    entry.column = min(entry.column, left.column)
                    entry.last_column = max(entry.last_column, right.last_column)
                break
            first, last = first + (offset < 0), last - (offset > 0)
        free_from = entry.last_column + 1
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
