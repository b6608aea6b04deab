"""Builds a table from the lines in its area: gathers lines of text into rows, and phrases into cells."""

from operator import attrgetter

cimport cython

from pdfq._fast.layout.parts cimport STRONG, TABLE, TURNED, Block, Entry, Line, block_of, is_bullet, rows_of
from pdfq._fast.layout.rules cimport Rule, Rules, first_from, is_ruled
from pdfq._fast.layout.table_columns cimport Columns, find_columns, phrases_of

cdef object ORDER = attrgetter("order"), COLUMN = attrgetter("column")
cdef Py_ssize_t TALLEST_HEADER = 8  # lines
cdef float RULE_SLACK = 4  # points


@cython.final
@cython.no_gc
cdef class Tier:
    """The phrases on one baseline."""

    cdef list entries  # one for each phrase, from the left
    cdef Line stub  # the phrase in the first column, if there is one
    cdef float baseline, size
    cdef Py_ssize_t band  # how many level rules lie above it
    cdef Py_ssize_t values, figures  # phrases outside the first column, and how many of those are figures
    cdef bint in_header

    cdef bint is_data(self) noexcept:
        return self.figures > 0 and 2 * self.figures >= self.values


cdef inline Line first_line(Entry entry):
    return entry.lines[0]


cdef inline Line last_line(Entry entry):
    return entry.lines[len(entry.lines) - 1]


cdef bint is_year(Line phrase) except -1:
    cdef str text = phrase.first().text
    return len(text) >= 4 and text.startswith(("19", "20")) and text[:4].isdigit() and not text[4:5].isdigit()


cdef Tier tier_of(list phrases, Columns columns, Py_ssize_t band):
    cdef Tier tier = Tier.__new__(Tier)
    cdef Line phrase = phrases[0]
    cdef Entry entry
    cdef bint years = True
    tier.entries, tier.band, tier.baseline, tier.size = [], band, phrase.baseline, phrase.size
    for phrase in phrases:
        entry = Entry.__new__(Entry)
        entry.lines, entry.column, entry.last_column = [phrase], columns.first_of(phrase), columns.last_of(phrase)
        tier.entries.append(entry)
        if entry.column == 0:
            tier.stub = tier.stub or phrase
            continue
        tier.values += 1
        if phrase.is_numeric():
            tier.figures += 1
            years = years and is_year(phrase)
    if years:
        tier.figures = 0
    return tier


cdef void widen_to_rules(Tier tier, Columns columns, list upright):
    """A phrase that is alone between two rules spans all the columns between them."""
    cdef Py_ssize_t i, first, last, count = len(columns.edges)
    cdef Entry entry
    cdef float y
    for i, entry in enumerate(tier.entries):
        first, last, y = entry.column, entry.last_column, first_line(entry).baseline - 0.3 * tier.size
        while first > 0 and not passes(upright, columns.edges[first - 1], y):
            first -= 1
            if not columns.ruled[first] or (i and (<Entry> tier.entries[i - 1]).last_column >= first):
                first = -1
        while last < count and not passes(upright, columns.edges[last], y):
            last += 1
            if not columns.ruled[last - 1] or (
                i + 1 < len(tier.entries) and (<Entry> tier.entries[i + 1]).column <= last
            ):
                last = count + 1
        if first >= 0 and last <= count:
            entry.column, entry.last_column = first, last


cdef inline bint passes(list rules, float at, float point) noexcept:
    return is_ruled(rules, at - 1, at + RULE_SLACK, point)


cdef Py_ssize_t mark_header(list tiers) noexcept:
    """The header ends above the first row of figures, or in a table of words, at the first rule."""
    cdef Py_ssize_t i, count = 0
    cdef Tier tier, first = tiers[0]
    for i, tier in enumerate(tiers[:TALLEST_HEADER + 1]):
        if tier.is_data() and tier.stub is not None and i:
            count = i
            while count > 1 and (<Tier> tiers[count - 1]).band == tier.band and (
                first.band != tier.band or (<Tier> tiers[count - 1]).values == 0
            ):
                count -= 1
            break
    for i, tier in enumerate(tiers[:TALLEST_HEADER + 1]):
        if tier.band != first.band and (count == 0 or (i < count and tier.stub is not None and first.stub is not None)):
            count = i
            break
    if first.is_data() and first.stub is not None and (count == 0 or (<Tier> tiers[count]).band == first.band):
        count = 0
    for tier in tiers[:count]:
        tier.in_header = True
    return count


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


cdef bint carries_on(Line above, Line below) except -1:
    """Whether one line of a label reads on into the next."""
    cdef str end = above.last().text, start = below.first().text
    if not start or not end or (above.style ^ below.style) & STRONG or end.endswith(":"):
        return False
    return (
        (below.starts_lower() and not above.starts_lower()) or start.startswith("(")
        or end.endswith((",", "-", "/", "&")) and above.letters > 0 or end in ("and", "of", "or", "the", "for", "in", "to")
    )


@cython.final
cdef class Builder:
    cdef list tiers, rows
    cdef Rules rules
    cdef Columns columns
    cdef set crowded  # the bands that hold more than one row
    cdef float tight  # a leading at or under this is within a row; 0 if spacing does not tell rows apart
    cdef float stub_end

    cdef int survey(self, bint in_grid) except -1:
        cdef Tier tier, above = None
        cdef dict labelled = {}, data = {}, heights = {}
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
            if above is not None and above.band == tier.band and tier.baseline - above.baseline > 0.8 * tier.size:
                leadings.append(tier.baseline - above.baseline)
            above = tier
        cdef bint ruled_rows = len(heights) >= (2 if in_grid else 3)
        self.crowded = {
            band for band in heights
            if data.get(band, 0) >= (2 if labelled.get(band, 0) != 1 or not ruled_rows else 3)
            or (not ruled_rows and (not in_grid or labelled.get(band, 0) >= 3))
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
        if tier.in_header or tier.band not in self.crowded or leading < 0.8 * tier.size:
            return False
        if leading > 1.7 * tier.size or (self.tight and leading > self.tight):
            return True
        cdef Line label = last_line(leftmost) if leftmost.column == 0 else None
        cdef bint has_values = rightmost.column > 0
        if tier.is_data() and has_values and holds_figure(row):
            return True
        if tier.stub is None:
            return tier.is_data() and has_values
        if label is None:
            return True
        if carries_on(label, tier.stub) or (tier.stub.starts_lower() and not first_line(leftmost).starts_lower()):
            return False
        if (label.style ^ tier.stub.style) & STRONG or label.last().text.endswith(":"):
            return True
        if self.tight and not tier.is_data() and not holds_figure(row) and has_values:
            return False
        # What is left is a label that wraps only if its next word would not have fitted.
        if label.x1 + tier.stub.first().x1 - tier.stub.x0 < self.stub_end or (has_values and tier.values):
            return True
        return not (tier.stub.x0 > label.x0 + 0.2 * tier.size or self.tight) or self.heads_more(index)

    cdef bint heads_more(self, Py_ssize_t index) except -1:
        """Whether the next label is indented as this one is, so that both are under a heading."""
        if index + 1 == len(self.tiers):
            return False
        cdef Tier tier = self.tiers[index], below = self.tiers[index + 1]
        return below.stub is not None and abs(below.stub.x0 - tier.stub.x0) < 0.1 * tier.size and not self.tight

    cdef int gather_rows(self, bint in_grid) except -1:
        cdef Py_ssize_t index
        cdef Tier tier
        cdef Entry entry
        cdef list row = None
        self.rows = []
        for index, tier in enumerate(self.tiers):
            if in_grid and tier.band not in self.crowded:
                widen_to_rules(tier, self.columns, self.rules.upright)
            if index == 0 or self.starts_row(index, row):
                row = []
                self.rows.append(row)
            for entry in tier.entries:
                entry.row = entry.last_row = len(self.rows) - 1
            row[:] = merged(row, tier.entries)
        return 0

    cdef bint is_one_cell(self, Entry upper, Entry lower, bint in_header) except -1:
        """Whether two entries, one over the other, are a cell that spans rows."""
        cdef Line above = last_line(upper), below = first_line(lower)
        if upper.last_column != lower.last_column or (above.is_numeric() and below.is_numeric() and not in_header):
            return False
        if is_ruled(self.rules.level, above.baseline - 0.3 * above.size, below.baseline - 0.3 * below.size,
                    (below.x0 + below.x1) / 2):
            return False
        if in_header:
            return True
        return below.baseline - above.baseline < 1.3 * below.size or carries_on(above, below)

    cdef int join_down(self, Py_ssize_t header_rows, set ruled_rows) except -1:
        cdef dict latest = {}
        cdef list row, kept
        cdef Entry entry, upper
        cdef Py_ssize_t index, column
        for index, row in enumerate(self.rows):
            kept = []
            for entry in row:
                upper = latest.get(entry.column)
                if (
                    upper is not None and upper.column == entry.column and latest.get(entry.last_column) is upper
                    and (index < header_rows or (index in ruled_rows and upper.last_row >= header_rows))
                    and self.is_one_cell(upper, entry, index < header_rows)
                ):
                    upper.lines += entry.lines
                    upper.last_row = index
                    continue
                kept.append(entry)
                for column in range(entry.column, entry.last_column + 1):
                    latest[column] = entry
            row[:] = kept
        return 0


cdef bint is_bracketed(Tier tier) except -1:
    """Whether its figures are in brackets, as errors under estimates are."""
    return first_line(tier.entries[len(tier.entries) - 1]).first().text.startswith(("(", "["))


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


cdef Block build_table(list lines, Rules rules, bint in_grid):
    """The table that these lines make, or None if they stand in one column. `rules` are those within it."""
    cdef list rows = phrase_rows(lines, rules), row
    cdef Builder builder = Builder.__new__(Builder)
    builder.rules, builder.columns = rules, find_columns([phrases for _, phrases in rows], rules.upright)
    if not builder.columns.edges:
        return None
    builder.tiers = [tier_of(phrases, builder.columns, band) for band, phrases in rows]
    cdef Py_ssize_t header_tiers = mark_header(builder.tiers), i
    builder.survey(in_grid)
    builder.gather_rows(in_grid)

    cdef Block table = block_of(TABLE, lines)
    cdef Tier tier, above
    table.header_rows = (<Entry> (<Tier> builder.tiers[header_tiers - 1]).entries[0]).row + 1 if header_tiers else 0
    cdef set ruled_rows = set()
    for i in range(1, len(builder.tiers) if in_grid else 0):
        above, tier = builder.tiers[i - 1], builder.tiers[i]
        if tier.band != above.band:
            ruled_rows.add((<Entry> tier.entries[0]).row)
    builder.join_down(table.header_rows, ruled_rows)
    close_up(table, builder.rows)
    return table


cdef int close_up(Block table, list rows) except -1:
    """Number the entries' rows and columns, leaving out those in which no entry starts."""
    cdef list row
    cdef Entry entry
    table.entries = [entry for row in rows for entry in row]
    cdef list row_number = ranks({entry.row for entry in table.entries}, len(rows))
    cdef list column_number = ranks(
        {entry.column for entry in table.entries}, max([entry.last_column for entry in table.entries]) + 1
    )
    if table.header_rows:
        table.header_rows = row_number[table.header_rows - 1] + 1
    for entry in table.entries:
        entry.row, entry.last_row = row_number[entry.row], row_number[entry.last_row]
        entry.column, entry.last_column = column_number[entry.column], column_number[entry.last_column]
        if first_line(entry).style & TURNED:
            entry.lines.sort(key=ORDER)
    return 0


cdef list ranks(set used, Py_ssize_t count):
    cdef Py_ssize_t i, rank = -1
    cdef list result = []
    for i in range(count):
        rank += i in used
        result.append(max(rank, 0))
    return result
