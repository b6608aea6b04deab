# cython: boundscheck=True, nonecheck=True
"""Builds a table from the lines in its area: gathers lines of text into rows, and phrases into cells."""

from operator import attrgetter

cimport cython

from pdfq._fast.layout.parts cimport STRONG, TABLE, LineBlock, Entry, Line, block_of, close_up, rows_of
from pdfq._fast.layout.ruling_lines cimport Rules, first_from
from pdfq._fast.layout.tables.columns cimport Columns, find_columns, phrases_of
from pdfq._fast.layout.tables.spans cimport span_rows, widen_over_columns, widen_to_rules
from pdfq._fast.layout.tables.tiers cimport Tier, carries_on, first_line, last_line, mark_header, tier_of

cdef object COLUMN = attrgetter("column")
# Leadings, in ems.
cdef float SAME_LINE = 0.8
cdef float BLANK_LINE = 1.7
cdef Py_ssize_t MOST_CENTRED = 4  # labels side by side that span the same two rows


cdef bint regroups(list row, Tier tier) noexcept:
    """Whether a phrase lies under two of the row's cells, or two phrases lie under one."""
    cdef Py_ssize_t i = 0, j = 0, last_i = -1, last_j = -1
    cdef Entry above, below
    while i < len(row) and j < len(tier.entries):
        above, below = <Entry> row[i], <Entry> tier.entries[j]
        if above.column <= below.last_column and below.column <= above.last_column:
            if i == last_i and below.column > (<Entry> tier.entries[last_j]).last_column:
                return True
            if j == last_j:
                return True
            last_i, last_j = i, j
        if above.last_column < below.last_column:
            i += 1
        else:
            j += 1
    return False


@cython.final
cdef class Builder:
    """Decides which tiers start rows. Rules say so where they part every row; elsewhere the text has to."""

    cdef list tiers, rows, bounds
    cdef Rules rules
    cdef Columns columns
    cdef set crowded  # the bands that hold more than one row
    cdef float tight  # a leading at or under this is within a row; 0 if spacing does not tell rows apart
    cdef float stub_end
    cdef bint in_grid

    cdef int survey(self) except -1:
        cdef Tier tier, above = None
        cdef dict labelled = {}, data = {}, figured = {}, heights = {}
        cdef list leadings = []
        self.stub_end = -1e30
        for tier in self.tiers:
            if tier.stub is not None and tier.values:
                self.stub_end = max(self.stub_end, tier.stub.x1)
            if tier.in_header:
                continue
            heights[tier.band] = heights.get(tier.band, 0) + 1
            if tier.values and tier.stub is not None and not tier.stub.starts_lower():
                labelled[tier.band] = labelled.get(tier.band, 0) + 1
            if tier.is_data() and (tier.figures > 1 or tier.stub is not None) and not is_bracketed(tier):
                data[tier.band] = data.get(tier.band, 0) + 1
            if tier.figures and tier.stub is not None:
                figured[tier.band] = figured.get(tier.band, 0) + 1
            if above is not None and above.band == tier.band and tier.baseline - above.baseline > SAME_LINE * tier.size:
                leadings.append(tier.baseline - above.baseline)
            above = tier
        cdef bint ruled_rows = len(heights) >= (2 if self.in_grid else 3)
        self.crowded = {
            band for band in heights
            if data.get(band, 0) >= (2 if labelled.get(band, 0) != 1 or not ruled_rows else 3)
            or figured.get(band, 0) >= 3 or (not ruled_rows and (not self.in_grid or labelled.get(band, 0) >= 3))
        }
        if leadings:
            leadings.sort()
            if leadings[len(leadings) * 9 // 10] > 1.2 * leadings[0] and leadings[0] < 1.35 * above.size:
                self.tight = 1.1 * leadings[0]
        return 0

    cdef bint starts_row(self, Py_ssize_t index, list row) except -1:
        cdef Tier tier = self.tiers[index], above = self.tiers[index - 1]
        cdef Entry leftmost = row[0], rightmost = row[len(row) - 1]
        cdef float leading = tier.baseline - above.baseline
        if tier.band != above.band or tier.in_header != above.in_header or regroups(row, tier):
            return True
        if tier.in_header or leading < SAME_LINE * tier.size:
            return not tier.in_header and self.follows_centred_label(index)
        cdef Line label = last_line(leftmost) if leftmost.column == 0 else None
        if len(row) == 1 and label is not None and heads_section(label, tier):
            return True
        if tier.band not in self.crowded:
            return leading > BLANK_LINE * tier.size and label is not None and tier.stub is not None and tier.values > 0
        if leading > BLANK_LINE * tier.size or (self.tight and leading > self.tight):
            return True
        cdef bint has_values = rightmost.column > 0
        if tier.is_data() and has_values and holds_figure(row):
            return True
        if tier.stub is None:
            return tier.is_data() and has_values
        if label is None:
            return True
        if carries_on(label, tier.stub) or (tier.stub.starts_lower() and not first_line(leftmost).starts_lower()):
            return False
        if (label.style ^ tier.stub.style) & STRONG or label.last.final == ":":
            return True
        if self.tight and not tier.is_data() and not holds_figure(row) and has_values:
            return False
        # What is left is a label that wraps only if its next word would not have fitted.
        if label.x1 + tier.stub.first.x1 - tier.stub.x0 < self.stub_end or (has_values and tier.values):
            return True
        return not (tier.stub.x0 > label.x0 + 0.2 * tier.size or self.tight) or self.heads_more(index)

    cdef bint follows_centred_label(self, Py_ssize_t index) except -1:
        """Whether it is the second of two rows of figures, and the tier before it only a label that spans both."""
        if index < 2:
            return False
        cdef Tier first = self.tiers[index - 2], label = self.tiers[index - 1], tier = self.tiers[index]
        if first.band != tier.band or tier.band not in self.crowded or min(first.figures, tier.figures) < 2:
            return False
        cdef Line start = first_line(tier.entries[0])
        if is_bracketed(tier) or start.starts_lower() or (self.in_grid and start.is_numeric()):
            return False  # it may as well be the second line of the same cells
        return is_centred_label(phrases_in(first), phrases_in(label), phrases_in(tier))

    cdef bint heads_more(self, Py_ssize_t index) except -1:
        """Whether the next label is indented as this one is, so that both are under a heading."""
        if index + 1 == len(self.tiers):
            return False
        cdef Tier tier = self.tiers[index], below = self.tiers[index + 1]
        return below.stub is not None and abs(below.stub.x0 - tier.stub.x0) < 0.1 * tier.size and not self.tight

    cdef int gather_rows(self) except -1:
        cdef Py_ssize_t index
        cdef Tier tier
        cdef Entry entry
        cdef list row = None
        cdef Tier above = self.tiers[0]
        self.rows, self.bounds = [], []
        for index, tier in enumerate(self.tiers):
            if self.in_grid and tier.band not in self.crowded:
                widen_to_rules(tier, self.columns, self.rules.upright)
            elif not self.in_grid and tier.in_header and index + 1 < len(self.tiers):
                if (<Tier> self.tiers[index + 1]).in_header:
                    widen_over_columns(tier, self.tiers[index + 1], self.columns)
            if index == 0 or self.starts_row(index, row):
                row = []
                self.rows.append(row)
                self.bounds.append((
                    above.baseline - 0.3 * above.size, tier.baseline - 0.3 * tier.size,
                    self.in_grid and tier.band != above.band
                ))
            for entry in tier.entries:
                entry.row = entry.last_row = len(self.rows) - 1
            row[:], above = merged(row, tier.entries), tier
        return 0


cdef list phrases_in(Tier tier):
    return [first_line(entry) for entry in tier.entries]


cdef bint is_centred_label(list above, list phrases, list below) except -1:
    """Whether a few phrases stand halfway down between two rows of phrases, and over or under none of them."""
    cdef Line line, other, upper = above[0], lower = below[0], label = phrases[0]
    if len(phrases) > MOST_CENTRED or 2 * len(phrases) >= min(len(above), len(below)):
        return False
    if not SAME_LINE * lower.size <= lower.baseline - upper.baseline < 2 * SAME_LINE * lower.size:
        return False
    if abs(2 * label.baseline - upper.baseline - lower.baseline) > 0.5 * lower.size:
        return False
    return not any([line.x0 < other.x1 and other.x0 < line.x1 for line in phrases for other in above + below])


cdef bint heads_section(Line label, Tier tier) except -1:
    """Whether a bold label stands over a row of figures whose own is plain, and indented."""
    return (
        tier.stub is not None and tier.is_data() and label.style & ~tier.stub.style & STRONG
        and tier.stub.x0 > label.x0 + 0.5 * tier.size and not tier.stub.starts_lower()
    )


cdef bint is_bracketed(Tier tier) except -1:
    """Whether its figures are in brackets, as errors under estimates are."""
    return first_line(tier.entries[len(tier.entries) - 1]).first.initial in "(["


cdef bint may_be_header(list row) except -1:
    """Whether the first row of a table of words could name its columns, and is not a key with its value."""
    cdef Entry entry
    cdef Line key = first_line(row[0]), value = first_line(row[len(row) - 1])
    if key.last.final == ":" or key.style & ~value.style & STRONG:
        return False
    return not holds_figure(row) and all([len(entry.lines) <= 2 for entry in row])


cdef bint holds_figure(list row) noexcept:
    cdef Entry entry
    for entry in row:
        if entry.column and last_line(entry).is_numeric():
            return True
    return False


cdef list merged(list row, list entries):
    """A row with one more line's entries in it. Entries that share a column become one."""
    cdef list result = []
    cdef Entry entry, last = None
    for entry in sorted(row + entries, key=COLUMN) if row else entries:
        if last is None or entry.column > last.last_column:
            result.append(entry)
            last = entry
            continue
        if first_line(entry).baseline < last_line(last).baseline - 0.5 * first_line(entry).size:
            last.lines = entry.lines + last.lines
        else:
            last.lines += entry.lines
        last.last_column = max(last.last_column, entry.last_column)
    return result


cdef list phrase_rows(list lines, Rules rules):
    """Each band's rows of phrases, with the band's number."""
    cdef dict bands = {}
    cdef Line line
    for line in lines:
        bands.setdefault(first_from(rules.level, line.baseline - 0.3 * line.size), []).append(line)
    return [(band, phrases_of(row, rules.upright)) for band in sorted(bands) for row in rows_of(bands[band])]


cdef list comparable(list rows, bint in_grid):
    """The sets of phrases that stand side by side. Where rules part all the rows, cells need not share a baseline."""
    cdef dict bands = {}
    for band, phrases in rows:
        bands.setdefault(band, []).extend(phrases)
    if in_grid and len(bands) >= 4 and len(rows) < 6 * len(bands):
        return list(bands.values())
    cdef list sets = [phrases for _, phrases in rows]
    cdef Py_ssize_t i
    for i in range(1, len(rows) - 1):
        if is_centred_label(rows[i - 1][1], rows[i][1], rows[i + 1][1]):
            sets[i - 1], sets[i] = sets[i - 1] + sets[i], []
    return sets


cdef LineBlock build_table(list lines, Rules rules, bint in_grid):
    """The table that these lines make, or None if they stand in one column. `rules` are those within it."""
    cdef list rows = phrase_rows(lines, rules)
    cdef Builder builder = Builder.__new__(Builder)
    builder.rules, builder.columns = rules, find_columns(comparable(rows, in_grid), rules.upright)
    builder.in_grid = in_grid
    if not builder.columns.edges:
        return None
    builder.tiers = [tier_of(phrases, builder.columns, band) for band, phrases in rows]
    cdef Py_ssize_t header_tiers = mark_header(builder.tiers, rules)
    builder.survey()
    builder.gather_rows()

    cdef LineBlock table = block_of(TABLE, lines)
    if header_tiers:
        table.header_rows = (<Entry> (<Tier> builder.tiers[header_tiers - 1]).entries[0]).row + 1
    else:
        table.header_rows = may_be_header(builder.rows[0])
    span_rows(table, builder.rows, builder.bounds, rules)
    table.entries = [entry for row in builder.rows for entry in row]
    close_up(table)
    return table
