# cython: boundscheck=True, nonecheck=True
"""Builds a table from the lines in its area: gathers tiers into rows, and phrases into cells."""

cimport cython

from pdfq._fast.layout.memory cimport Memory, new_memory
from pdfq._fast.layout.ordering cimport room_for
from pdfq._fast.layout.parts cimport EMPHASIS, STRONG, TABLE, Entry, Line, line_at, new_block
from pdfq._fast.layout.ruling_lines cimport RuleList, RulingLine, add_rule, first_from, room_for_rules
from pdfq._fast.layout.sorting cimport Ranked, sort_ranked
from pdfq._fast.layout.tables.baselines cimport find_tiers
from pdfq._fast.layout.tables.columns cimport Columns
from pdfq._fast.layout.tables.entries cimport close_up
from pdfq._fast.layout.tables.phrases cimport CELL_GAP, PHRASE_GAP
from pdfq._fast.layout.tables.spans cimport (
    DraftRow, DraftTable, span_rows, widen_across_table, widen_over_columns, widen_to_rules
)
from pdfq._fast.layout.tables.tiers cimport (
    Draft, PhraseLink, Tier, carries_on, first_line, last_line, mark_header, take_in
)
from pdfq._fast.layout.words cimport is_bullet

# Leadings, in ems.
cdef float SAME_LINE = 0.8
cdef float BLANK_LINE = 1.7
cdef float MOSTLY = 0.66

# The body's tiers between two level rules.
cdef struct BandCounts:
    int tiers, divided, labelled, data, figured
    int fresh  # tiers whose cells start afresh
    bint paired  # whether two such tiers are enough: they have figures, or many cells
    bint crowded  # whether it holds more than one row
    bint listed  # whether each full tier in it is a row


cdef bint regroups(const DraftRow* row, Tier tier) noexcept:
    """Whether a phrase lies under two of the row's cells, or two phrases lie under one."""
    cdef Py_ssize_t i = 0, j = 0, last_i = -1, last_j = -1
    cdef Draft* above
    cdef Draft* below
    while i < row.count and j < tier.count:
        above, below = row.entries[i], &tier.entries[j]
        if above.column <= below.last_column and below.column <= above.last_column:
            if i == last_i and below.column > tier.entries[last_j].last_column:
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
@cython.no_gc
cdef class Builder:
    """Decides which tiers start rows. Rules say so where they part every row; elsewhere the text has to."""

    cdef Memory memory
    cdef list tiers
    cdef DraftTable table
    cdef Ruled rules
    cdef Columns columns
    cdef BandCounts* bands
    cdef float* widths  # of the longest phrase in each column
    cdef Draft** by_column  # all NULL, except while two tiers are compared
    cdef Ranked* ranks  # room for one for each phrase
    cdef Py_ssize_t phrase_count
    cdef float tight  # a leading at or under this is within a row; 0 if spacing does not tell rows apart
    cdef float stub_end, values_start
    cdef bint in_grid, is_certain

    cdef int measure(self) except -1:
        cdef Tier tier
        cdef Draft* entry
        self.widths = <float*> self.memory.zeros(self.columns.count + 1, sizeof(float))
        self.by_column = <Draft**> self.memory.zeros(self.columns.count + 1, sizeof(Draft*))
        self.stub_end, self.values_start = -1e30, 1e30
        for tier in self.tiers:
            self.phrase_count += tier.count
            if tier.stub is not None and tier.values:
                self.stub_end = max(self.stub_end, tier.stub.x1)
                self.values_start = min(self.values_start, first_line(&tier.entries[tier.count - tier.values]).x0)
            for entry in tier.entries[:tier.count]:
                if entry.column == entry.last_column:
                    self.widths[entry.column] = max(
                        self.widths[entry.column], first_line(entry).x1 - first_line(entry).x0
                    )
        self.ranks = <Ranked*> self.memory.take(self.phrase_count, sizeof(Ranked))
        return 0

    cdef int survey(self) except -1:
        cdef Tier tier, above = None, full = None
        cdef BandCounts* band
        cdef Ranked* leadings = self.ranks
        cdef Py_ssize_t count = 0, bands = 0
        self.bands = <BandCounts*> self.memory.zeros(self.rules.level.count + 1, sizeof(BandCounts))
        for tier in self.tiers:
            if tier.in_header:
                continue
            band = &self.bands[tier.band]
            bands += band.tiers == 0
            band.tiers += 1
            band.divided += is_divided(tier)
            band.labelled += tier.values > 0 and tier.stub is not None and not tier.stub.starts_lower()
            band.data += tier.is_data() and (tier.figures > 1 or tier.stub is not None) and not is_bracketed(tier)
            band.figured += tier.figures > 0 and tier.stub is not None
            if is_next_line(above, tier):
                leadings[count].key, count = tier.baseline - above.baseline, count + 1
            if self.is_certain and is_divided(tier):
                if is_next_line(full, tier):
                    band.fresh += self.starts_cells(full, tier)
                    if min(tier.figures, full.figures) > 0 or min(tier.values, full.values) > 2:
                        band.paired |= tier.stub is not None or full.stub is not None
                full = tier
            above = tier
        for band in self.bands[:self.rules.level.count + 1]:
            self.judge(band, bands >= (2 if self.in_grid else 3))
        sort_ranked(leadings, count)
        if count and leadings[count * 9 // 10].key > 1.2 * leadings[0].key and leadings[0].key < 1.35 * above.size:
            self.tight = 1.1 * leadings[0].key
        return 0

    cdef void judge(self, BandCounts* band, bint ruled_rows) noexcept:
        band.listed = band.fresh >= max(2 if self.in_grid and not band.paired else 1, MOSTLY * (band.divided - 1))
        band.crowded = band.tiers > 0 and (
            band.listed or band.data >= (2 if band.labelled != 1 or not ruled_rows else 3) or band.figured >= 3
            or (not ruled_rows and (not self.in_grid or band.labelled >= 3))
        )

    cdef void index_columns(self, Tier tier, bint is_wanted) noexcept:
        cdef Draft* entry
        for entry in tier.entries[:tier.count]:
            self.by_column[entry.column] = entry if is_wanted else NULL

    cdef bint fills(self, Tier tier, const DraftRow* row) noexcept:
        """Whether it has text in all the row's columns but the first, whose label may be for several rows."""
        cdef Draft* entry
        cdef bint filled = True
        self.index_columns(tier, True)
        for entry in row.entries[:row.count]:
            filled &= entry.column == 0 or self.by_column[entry.column] != NULL
        self.index_columns(tier, False)
        return filled

    cdef bint starts_cells(self, Tier above, Tier tier) noexcept:
        """Whether two columns or more start afresh: the next word would have fitted above, or it carries on no text."""
        cdef Draft* lower
        cdef Line line, below
        cdef Py_ssize_t pairs = 0, fresh = 0, figures = 0
        cdef bint goes_on = False
        self.index_columns(above, True)
        for lower in tier.entries[:tier.count]:
            if self.by_column[lower.column] == NULL:
                continue
            line, below, pairs = first_line(self.by_column[lower.column]), first_line(lower), pairs + 1
            goes_on |= below.first.initial in "([±" or (line.last.final in ",-/&" and line.letters > 0)
            goes_on |= is_bullet(below.first) and below.word_count > 1
            figures += line.digits > line.letters and below.digits > below.letters
            needed = line.x1 - line.x0 + below.first.x1 - below.first.x0 + 0.3 * line.size
            fresh += needed < self.widths[lower.column] or not below.starts_lower() or (
                line.starts_lower() and line.word_count <= 2
            )
        self.index_columns(above, False)
        if goes_on or pairs < max(2, min(above.count, tier.count) - 1):
            return False
        return fresh >= pairs - pairs // 4 or figures >= max(2, pairs - 1)

    cdef bint starts_row(self, Py_ssize_t index, const DraftRow* row) except -1:
        cdef Tier tier = self.tiers[index], above = self.tiers[index - 1]
        cdef Draft* leftmost = row.entries[0]
        cdef float leading = tier.baseline - above.baseline
        if tier.band != above.band or tier.in_header != above.in_header or regroups(row, tier):
            return True
        if tier.in_header or leading < SAME_LINE * tier.size:
            return False
        if self.bands[tier.band].listed and is_divided(tier):
            if self.fills(tier, row) or self.starts_cells(above, tier):
                return True
        cdef Line label = last_line(leftmost) if leftmost.column == 0 else None
        if row.count == 1 and label is not None and heads_section(label, tier):
            return True
        if not self.bands[tier.band].crowded:
            return leading > BLANK_LINE * tier.size and label is not None and tier.stub is not None and tier.values > 0
        if leading > BLANK_LINE * tier.size or (self.tight and leading > self.tight):
            return True
        cdef bint has_values = row.entries[row.count - 1].column > 0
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

    cdef int widen(self, Py_ssize_t index, LineBlock block) except -1:
        cdef Tier tier = self.tiers[index], above = self.tiers[max(index - 1, 0)]
        cdef Tier below = self.tiers[index + 1] if index + 1 < len(self.tiers) else None
        if self.in_grid and not self.bands[tier.band].crowded:
            widen_to_rules(tier, self.columns, self.rules.upright)
        if tier.in_header and below is not None and below.in_header:
            widen_over_columns(tier, below, self.columns, self.rules, self.memory)
        elif not tier.in_header and tier.count == 1:
            is_alone = tier.band != above.band and (below is None or tier.band != below.band)
            widen_across_table(tier.entries, self.columns, block, self.values_start, is_alone)
        return 0

    cdef int gather_rows(self, LineBlock block) except -1:
        cdef Draft** entries = <Draft**> self.memory.take(self.phrase_count, sizeof(Draft*))
        cdef Draft** spare = <Draft**> self.memory.take(self.phrase_count, sizeof(Draft*))
        cdef DraftRow* rows = <DraftRow*> self.memory.take(len(self.tiers), sizeof(DraftRow))
        cdef DraftRow* row = NULL
        cdef Py_ssize_t index
        cdef Tier tier, above = self.tiers[0]
        for index, tier in enumerate(self.tiers):
            self.widen(index, block)
            if index == 0 or self.starts_row(index, row):
                entries, row = (row.entries + row.count if index else entries), (row + 1 if index else rows)
                row[0] = DraftRow(
                    entries, 0, above.baseline - 0.3 * above.size, tier.baseline - 0.3 * tier.size,
                    self.in_grid and tier.band != above.band
                )
            add_tier(row, row - rows, tier, self.ranks, spare)
            above = tier
        self.table = DraftTable(rows, row + 1 - rows, self.columns.count + 1, 0, self.rules.level)
        return 0

    cdef int hand_over(self, LineBlock block) except -1:
        cdef Lines lines = room_for(self.phrase_count, block.memory)
        cdef DraftRow* row
        cdef Draft* draft
        cdef PhraseLink* link
        cdef Py_ssize_t i
        block.entries = <Entry*> block.memory.take(self.phrase_count, sizeof(Entry))
        for row in self.table.rows[:self.table.row_count]:
            for draft in row.entries[:row.count]:
                lines, link = Lines(lines.items + lines.count, draft.line_count), draft.head
                for i in range(lines.count):
                    lines.items[i], link = link.phrase, link.next
                block.entries[block.entry_count] = Entry(
                    lines, draft.row, draft.last_row, draft.column, draft.last_column
                )
                block.entry_count += 1
        block.header_rows = self.table.header_rows
        return close_up(block)


cdef void part_entries(Tier tier) noexcept:
    """A header that is wider than its column may reach into that of its neighbour."""
    cdef Draft* left
    cdef Draft* right
    for left in tier.entries[:tier.count - 1]:
        right = left + 1
        if left.column < right.column <= left.last_column:
            left.last_column = right.column - 1
        elif 0 < right.column <= left.last_column < right.last_column:
            right.column = left.last_column + 1


cdef inline bint is_divided(Tier tier) noexcept:
    return tier.entries[0].last_column < tier.entries[tier.count - 1].column


cdef inline bint is_next_line(Tier above, Tier tier) noexcept:
    return above is not None and above.band == tier.band and tier.baseline - above.baseline > SAME_LINE * tier.size


cdef bint heads_section(Line label, Tier tier) except -1:
    """Whether a label ends with a colon, or is bold or italic over a row whose own label is not."""
    if tier.stub is None or not tier.values:
        return False
    if label.last.final == ":":
        return not tier.stub.starts_lower() and tier.stub.x0 > label.x0 + 0.5 * tier.size
    return label.style & ~tier.stub.style & (STRONG | EMPHASIS) and not carries_on(label, tier.stub)


cdef bint is_bracketed(Tier tier) noexcept:
    """Whether its figures are in brackets, as errors under estimates are."""
    return first_line(&tier.entries[tier.count - 1]).first.initial in "(["


cdef bint may_be_header(const DraftRow* row) noexcept:
    """Whether the first row of a table of words could name its columns, and is not a key with its value."""
    cdef Draft* entry
    cdef Line key = first_line(row.entries[0]), value = first_line(row.entries[row.count - 1])
    for entry in row.entries[:row.count]:
        if entry.line_count > 2:
            return False
    return not (key.last.final == ":" or key.style & ~value.style & STRONG or holds_figure(row))


cdef bint holds_figure(const DraftRow* row) noexcept:
    cdef Draft* entry
    for entry in row.entries[:row.count]:
        if entry.column and last_line(entry).is_numeric():
            return True
    return False


cdef int add_tier(DraftRow* row, int number, Tier tier, Ranked* ranks, Draft** spare) except -1:
    """Entries that share a column become one."""
    cdef Py_ssize_t i, count = row.count + tier.count
    cdef Draft* entry
    cdef Draft* last = NULL
    for i in range(count):
        entry = spare[i] = row.entries[i] if i < row.count else &tier.entries[i - row.count]
        entry.row = entry.last_row = number
        ranks[i] = Ranked(entry.column, i)
    sort_ranked(ranks, count if row.count else 0)
    row.count = 0
    for i in range(count):
        entry = spare[ranks[i].index]
        if last == NULL or entry.column > last.last_column:
            last = row.entries[row.count] = entry
            row.count += 1
        else:
            take_in(last, entry, first_line(entry).baseline < last_line(last).baseline - 0.5 * first_line(entry).size)
            last.last_column = max(last.last_column, entry.last_column)
    return 0


cdef RuleList without_underlines(RuleList level, Lines lines, Memory memory) except *:
    """A rule that only underlines a figure, as the second best result, parts no rows."""
    cdef char* underlines = <char*> memory.zeros(level.count, 1)
    cdef RuleList kept = room_for_rules(level.count, memory)
    cdef RulingLine* rule
    cdef Line line
    cdef Py_ssize_t i
    for i in range(lines.count):
        line = line_at(lines, i)
        for rule in level.items[first_from(level, line.baseline) if line.digits else level.count:level.count]:
            if rule.at > line.bottom + 1:
                break
            underlines[rule - level.items] |= line.x0 - 1 < rule.start and rule.end < line.x1 + 1
    for i in range(level.count):
        if not underlines[i]:
            add_rule(&kept, level.items[i])
    return kept


cdef LineBlock build_table(Lines lines, Ruled rules, Ruling ruling):
    """The table that these lines make, or None if they stand in one column. `rules` are those within it."""
    cdef Builder builder = Builder.__new__(Builder)
    cdef Memory memory = new_memory(), owner = new_memory()
    cdef int gap = PHRASE_GAP if ruling == ALIGNMENT else CELL_GAP
    rules.level = without_underlines(rules.level, lines, memory)
    builder.memory, builder.rules = memory, rules
    builder.in_grid, builder.is_certain = ruling == GRID, ruling != ALIGNMENT
    builder.tiers = find_tiers(lines, rules, gap, builder.in_grid, &builder.columns, memory, owner)
    if builder.tiers is None:
        return None
    for tier in builder.tiers if builder.is_certain else ():
        part_entries(tier)
    cdef Py_ssize_t header_tiers = mark_header(builder.tiers, rules.level)
    cdef LineBlock table = new_block(TABLE, lines)
    table.memory = owner
    builder.measure()
    builder.survey()
    builder.gather_rows(table)
    if header_tiers:
        builder.table.header_rows = (<Tier> builder.tiers[header_tiers - 1]).entries[0].row + 1
    else:
        builder.table.header_rows = may_be_header(builder.table.rows)
    span_rows(&builder.table, memory)
    builder.hand_over(table)
    return table
