# cython: boundscheck=True, nonecheck=True
"""Builds a table from the lines in its area: gathers lines of text into rows, and phrases into cells."""

from operator import attrgetter

cimport cython

from pdfq._fast.layout.parts cimport EMPHASIS, STRONG, TABLE, LineBlock, Entry, Line, block_of, close_up, rows_of
from pdfq._fast.layout.ruling_lines cimport RulingLine, Rules, first_from, is_ruled, rules_of
from pdfq._fast.layout.tables.columns cimport CELL_GAP, PHRASE_GAP, Columns, find_columns, phrases_of
from pdfq._fast.layout.tables.spans cimport span_rows, widen_across_table, widen_over_columns, widen_to_rules
from pdfq._fast.layout.tables.tiers cimport Tier, carries_on, first_line, last_line, mark_header, tier_of
from pdfq._fast.layout.words cimport is_bullet

cdef object COLUMN = attrgetter("column"), X0 = attrgetter("x0")
# Leadings, in ems.
cdef float SAME_LINE = 0.8
cdef float BLANK_LINE = 1.7
cdef float MOSTLY = 0.66
cdef float NEXT_ROW = 1.6  # times the usual leading, or the size: rows any nearer have no room for one between them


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
    cdef set listed  # those of them in which each full line is a row
    cdef dict widths  # of the longest phrase in each column
    cdef float tight  # a leading at or under this is within a row; 0 if spacing does not tell rows apart
    cdef float stub_end, values_start
    cdef bint in_grid, is_certain

    cdef int survey(self) except -1:
        cdef Tier tier, above = None, full = None
        cdef dict labelled = {}, data = {}, figured = {}, heights = {}
        cdef dict fresh = {}, divided = {}
        cdef set paired = set()  # the bands in which two such lines are enough: they have figures, or many cells
        cdef list leadings = []
        self.stub_end, self.values_start = -1e30, 1e30
        for tier in self.tiers:
            if tier.stub is not None and tier.values:
                self.stub_end = max(self.stub_end, tier.stub.x1)
                first_value = first_line(tier.entries[len(tier.entries) - tier.values])
                self.values_start = min(self.values_start, first_value.x0)
            if tier.in_header:
                continue
            heights[tier.band] = heights.get(tier.band, 0) + 1
            divided[tier.band] = divided.get(tier.band, 0) + is_divided(tier)
            if tier.values and tier.stub is not None and not tier.stub.starts_lower():
                labelled[tier.band] = labelled.get(tier.band, 0) + 1
            if tier.is_data() and (tier.figures > 1 or tier.stub is not None) and not is_bracketed(tier):
                data[tier.band] = data.get(tier.band, 0) + 1
            if tier.figures and tier.stub is not None:
                figured[tier.band] = figured.get(tier.band, 0) + 1
            if above is not None and above.band == tier.band and tier.baseline - above.baseline > SAME_LINE * tier.size:
                leadings.append(tier.baseline - above.baseline)
            if self.is_certain and is_divided(tier):
                if full and full.band == tier.band and tier.baseline - full.baseline > SAME_LINE * tier.size:
                    self.widths = self.widths or column_widths(self.tiers)
                    fresh[tier.band] = fresh.get(tier.band, 0) + starts_cells(full, tier, self.widths)
                    has_data = min(tier.figures, full.figures) > 0 or min(tier.values, full.values) > 2
                    if has_data and (tier.stub or full.stub):
                        paired.add(tier.band)
                full = tier
            above = tier
        cdef bint ruled_rows = len(heights) >= (2 if self.in_grid else 3)
        self.crowded = {
            band for band in heights
            if data.get(band, 0) >= (2 if labelled.get(band, 0) != 1 or not ruled_rows else 3)
            or figured.get(band, 0) >= 3 or (not ruled_rows and (not self.in_grid or labelled.get(band, 0) >= 3))
        }
        self.listed = {
            band for band in fresh
            if fresh[band] >= max(2 if self.in_grid and band not in paired else 1, MOSTLY * (divided[band] - 1))
        }
        self.crowded |= self.listed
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
            return False
        if tier.band in self.listed and is_divided(tier):
            if fills(tier, row) or starts_cells(above, tier, self.widths):
                return True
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
        if (label.style ^ tier.stub.style) & STRONG or label.last.final == ":":
            return True
        if carries_on(label, tier.stub) or (tier.stub.starts_lower() and not first_line(leftmost).starts_lower()):
            return False
        if self.tight and not tier.is_data() and not holds_figure(row) and has_values:
            return False
        # What is left is a label that wraps only if its next word would not have fitted.
        if label.x1 + tier.stub.first.x1 - tier.stub.x0 < self.stub_end or (has_values and tier.values):
            return True
        return not (tier.stub.x0 > label.x0 + 0.2 * tier.size or self.tight) or self.heads_more(index)

    cdef bint heads_more(self, Py_ssize_t index) except -1:
        """Whether the next label is indented as this one is, so that both are under a heading."""
        if index + 1 == len(self.tiers):
            return False
        cdef Tier tier = self.tiers[index], below = self.tiers[index + 1]
        return below.stub is not None and abs(below.stub.x0 - tier.stub.x0) < 0.1 * tier.size and not self.tight

    cdef int gather_rows(self, LineBlock table) except -1:
        cdef Py_ssize_t index
        cdef Tier tier
        cdef Entry entry
        cdef list row = None
        cdef Tier above = self.tiers[0]
        self.rows, self.bounds = [], []
        for index, tier in enumerate(self.tiers):
            if self.in_grid and tier.band not in self.crowded:
                widen_to_rules(tier, self.columns, self.rules.upright)
            if tier.in_header and index + 1 < len(self.tiers) and (<Tier> self.tiers[index + 1]).in_header:
                widen_over_columns(tier, self.tiers[index + 1], self.columns, self.rules)
            elif not tier.in_header and len(tier.entries) == 1:
                is_alone = tier.band != above.band and (
                    index + 1 == len(self.tiers) or tier.band != (<Tier> self.tiers[index + 1]).band
                )
                widen_across_table(tier.entries[0], self.columns, table, self.values_start, is_alone)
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


cdef int part_entries(Tier tier) except -1:
    """A header that is wider than its column may reach into that of its neighbour."""
    cdef Entry left, right
    cdef Py_ssize_t i
    for i in range(1, len(tier.entries)):
        left, right = tier.entries[i - 1], tier.entries[i]
        if left.column < right.column <= left.last_column:
            left.last_column = right.column - 1
        elif 0 < right.column <= left.last_column < right.last_column:
            right.column = left.last_column + 1
    return 0


cdef bint is_divided(Tier tier) except -1:
    return (<Entry> tier.entries[0]).last_column < (<Entry> tier.entries[len(tier.entries) - 1]).column


cdef bint fills(Tier tier, list row) except -1:
    """Whether it has text in all the row's columns but the first, whose label may be for several rows."""
    cdef Entry entry
    return {entry.column for entry in row if entry.column} <= {entry.column for entry in tier.entries}


cdef list shared_columns(Tier above, Tier tier):
    """The pairs of entries that stand one over the other."""
    cdef Entry entry
    cdef dict upper = {entry.column: entry for entry in above.entries}
    return [(upper[entry.column], entry) for entry in tier.entries if entry.column in upper]


cdef dict column_widths(list tiers):
    cdef Tier tier
    cdef Entry entry
    cdef dict widths = {}
    for tier in tiers:
        for entry in tier.entries:
            if entry.column == entry.last_column:
                widths[entry.column] = max(widths.get(entry.column, 0), first_line(entry).x1 - first_line(entry).x0)
    return widths


cdef bint starts_cells(Tier above, Tier tier, dict widths) except -1:
    """Whether two columns or more start afresh: the next word would have fitted above, or it carries on no text."""
    cdef Entry upper, lower
    cdef Line line, below
    cdef Py_ssize_t fresh = 0, figures = 0
    cdef list pairs = shared_columns(above, tier)
    for upper, lower in pairs:
        line, below = first_line(upper), first_line(lower)
        if below.first.initial in "([±" or (line.last.final in ",-/&" and line.letters):
            return False
        if is_bullet(below.first) and len(below.words) > 1:
            return False
        figures += line.digits > line.letters and below.digits > below.letters
        needed = line.x1 - line.x0 + below.first.x1 - below.first.x0 + 0.3 * line.size
        fresh += needed < widths.get(upper.column, 0) or not below.starts_lower() or (
            line.starts_lower() and len(line.words) <= 2
        )
    if len(pairs) < max(2, min(len(above.entries), len(tier.entries)) - 1):
        return False
    return fresh >= len(pairs) - len(pairs) // 4 or figures >= max(2, len(pairs) - 1)


cdef bint heads_section(Line label, Tier tier) except -1:
    """Whether a label ends with a colon, or is bold or italic over a row whose own label is not."""
    if tier.stub is None or not tier.values:
        return False
    if label.last.final == ":":
        return not tier.stub.starts_lower() and tier.stub.x0 > label.x0 + 0.5 * tier.size
    return label.style & ~tier.stub.style & (STRONG | EMPHASIS) and not carries_on(label, tier.stub)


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


cdef Rules without_underlines(Rules rules, list lines):
    """A rule that only underlines a figure, as the second best result, parts no rows."""
    cdef Line line
    cdef RulingLine rule
    cdef set underlines = set()
    cdef Py_ssize_t i
    for line in lines if rules.level else ():
        if line.digits:
            for i in range(first_from(rules.level, line.baseline), len(rules.level)):
                rule = rules.level[i]
                if rule.at > line.bottom + 1:
                    break
                if line.x0 - 1 < rule.start and rule.end < line.x1 + 1:
                    underlines.add(rule)
    return rules_of([rule for rule in rules.level if rule not in underlines], rules.upright) if underlines else rules


cdef list phrase_rows(list lines, Rules rules, int gap):
    """Each row's band, baseline and phrases."""
    cdef dict bands = {}
    cdef Line line
    for line in lines:
        bands.setdefault(first_from(rules.level, line.baseline - 0.3 * line.size), []).append(line)
    return [
        (band, (<Line> row[len(row) // 2]).baseline, phrases_of(row, rules.upright, gap))
        for band in sorted(bands) for row in rows_of(bands[band])
    ]


cdef bint are_figures(list phrases) except -1:
    cdef Line phrase
    return all([phrase.digits > phrase.letters and phrase.first.initial not in "([±" for phrase in phrases])


cdef bint stand_between(list above, list labels, list below, Rules rules) except -1:
    """Whether a few phrases label both of two rows: they are over or under none of their phrases, nor ruled off."""
    cdef Line line, other, label = labels[0], upper = above[0], lower = below[0]
    # Otherwise they are the first and the last line of the same cells, in a row whose other cells are centred.
    are_two_rows = len(above) != len(below) or len(labels) < len(above) + (label.x1 < upper.x0)
    if not (are_two_rows or are_figures(above + below)):
        return False
    for line in labels:
        for other in above + below:
            if line.x0 < other.x1 and other.x0 < line.x1:
                return False
    return not is_ruled(rules.level, upper.baseline, lower.top, (label.x0 + label.x1) / 2)


cdef list with_labels_raised(list rows, Rules rules):
    """Put a label that stands halfway between two rows in the upper one."""
    if len(rows) < 3:
        return rows
    cdef Py_ssize_t i
    cdef list leadings = sorted([rows[i][1] - rows[i - 1][1] for i in range(1, len(rows))]), result = rows[:1]
    cdef float size, leading, usual = leadings[len(leadings) * 3 // 4]
    for i in range(1, len(rows)):
        band, baseline, above = result[len(result) - 1]
        if i + 1 < len(rows):
            size, leading = (<Line> above[0]).size, rows[i + 1][1] - baseline
            if SAME_LINE * size <= leading < NEXT_ROW * max(usual, size):
                if stand_between(above, rows[i][2], rows[i + 1][2], rules):
                    result[len(result) - 1] = band, baseline, sorted(above + rows[i][2], key=X0)
                    continue
        result.append(rows[i])
    return result


cdef list comparable(list rows, bint in_grid):
    """The sets of phrases that stand side by side. Where rules part all the rows, cells need not share a baseline."""
    cdef dict bands = {}
    for band, _, phrases in rows:
        bands.setdefault(band, []).extend(phrases)
    if in_grid and len(bands) >= 4 and len(rows) < 6 * len(bands):
        return list(bands.values())
    return [phrases for _, _, phrases in rows]


cdef LineBlock build_table(list lines, Rules rules, Ruling ruling):
    """The table that these lines make, or None if they stand in one column. `rules` are those within it."""
    cdef bint in_grid = ruling == GRID, is_certain = ruling != ALIGNMENT
    rules = without_underlines(rules, lines)
    cdef list rows = with_labels_raised(phrase_rows(lines, rules, CELL_GAP if is_certain else PHRASE_GAP), rules)
    cdef Builder builder = Builder.__new__(Builder)
    builder.rules, builder.columns = rules, find_columns(comparable(rows, in_grid), rules.upright)
    builder.in_grid, builder.is_certain = in_grid, is_certain
    if not builder.columns.edges:
        return None
    builder.tiers = [tier_of(phrases, builder.columns, band, baseline) for band, baseline, phrases in rows]
    for tier in builder.tiers if is_certain else ():
        part_entries(tier)
    cdef Py_ssize_t header_tiers = mark_header(builder.tiers, rules)
    builder.survey()
    cdef LineBlock table = block_of(TABLE, lines)
    builder.gather_rows(table)
    if header_tiers:
        table.header_rows = (<Entry> (<Tier> builder.tiers[header_tiers - 1]).entries[0]).row + 1
    else:
        table.header_rows = may_be_header(builder.rows[0])
    span_rows(table, builder.rows, builder.bounds, rules)
    table.entries = [entry for row in builder.rows for entry in row]
    close_up(table)
    return table
