"""Builds a table from the lines in its area: gathers tiers into rows, and phrases into cells."""

from pdfq._fast.layout.memory cimport Memory
from pdfq._fast.layout.parts cimport EMPHASIS, STRONG, TABLE, Entry, Line, LineBlock, Lines, line_at, new_block
from pdfq._fast.layout.ruling_lines cimport Ruled, RuleList, RulingLine, add_rule, first_from, room_for_rules
from pdfq._fast.layout.sorting cimport Ranked, sort_ranked
from pdfq._fast.layout.tables.baselines cimport find_tiers
from pdfq._fast.layout.tables.columns cimport Columns
from pdfq._fast.layout.tables.entries cimport close_up
from pdfq._fast.layout.tables.phrases cimport CELL_GAP, PHRASE_GAP
from pdfq._fast.layout.tables.spans cimport (
    DraftRow, DraftTable, span_rows, widen_across_table, widen_over_columns, widen_to_rules
)
from pdfq._fast.layout.tables.tiers cimport (
    Draft, PhraseLink, Tier, Tiers, carries_on, first_line, last_line, mark_header, take_in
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


cdef bint regroups(const DraftRow* row, Tier tier) noexcept nogil:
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


# Decides which tiers start rows. Rules say so where they part every row; elsewhere the text has to.
cdef struct TableBuilder:
    Tiers tiers
    DraftTable table
    Ruled rules
    Columns columns
    BandCounts* bands
    float* widths  # of the longest phrase in each column
    Draft** by_column  # all NULL, except while two tiers are compared
    Ranked* ranks  # room for one for each phrase
    Py_ssize_t phrase_count
    float tight  # a leading at or under this is within a row; 0 if spacing does not tell rows apart
    float stub_end, values_start
    bint in_grid, is_certain


cdef int measure(TableBuilder* builder, Memory memory) except -1 nogil:
    cdef Tier tier
    cdef Draft* entry
    builder.widths = <float*> memory.zeros(builder.columns.count + 1, sizeof(float))
    builder.by_column = <Draft**> memory.zeros(builder.columns.count + 1, sizeof(Draft*))
    builder.stub_end, builder.values_start = -1e30, 1e30
    for tier in builder.tiers.items[:builder.tiers.count]:
        builder.phrase_count += tier.count
        if tier.stub != NULL and tier.values:
            builder.stub_end = max(builder.stub_end, tier.stub.x1)
            builder.values_start = min(builder.values_start, first_line(&tier.entries[tier.count - tier.values]).x0)
        for entry in tier.entries[:tier.count]:
            if entry.column == entry.last_column:
                builder.widths[entry.column] = max(
                    builder.widths[entry.column], first_line(entry).x1 - first_line(entry).x0
                )
    builder.ranks = <Ranked*> memory.take(builder.phrase_count, sizeof(Ranked))
    return 0


cdef int survey(TableBuilder* builder, Memory memory) except -1 nogil:
    cdef Tier tier, above = NULL, full = NULL
    cdef BandCounts* band
    cdef Ranked* leadings = builder.ranks
    cdef Py_ssize_t count = 0, bands = 0
    builder.bands = <BandCounts*> memory.zeros(builder.rules.level.count + 1, sizeof(BandCounts))
    for tier in builder.tiers.items[:builder.tiers.count]:
        if tier.in_header:
            continue
        band = &builder.bands[tier.band]
        bands += band.tiers == 0
        band.tiers += 1
        band.divided += is_divided(tier)
        band.labelled += tier.values > 0 and tier.stub != NULL and not tier.stub.starts_lower
        band.data += tier.is_data and (tier.figures > 1 or tier.stub != NULL) and not is_bracketed(tier)
        band.figured += tier.figures > 0 and tier.stub != NULL
        if is_next_line(above, tier):
            leadings[count].key, count = tier.baseline - above.baseline, count + 1
        if builder.is_certain and is_divided(tier):
            if is_next_line(full, tier):
                band.fresh += starts_cells(builder, full, tier)
                if min(tier.figures, full.figures) > 0 or min(tier.values, full.values) > 2:
                    band.paired |= tier.stub != NULL or full.stub != NULL
            full = tier
        above = tier
    for band in builder.bands[:builder.rules.level.count + 1]:
        judge(builder, band, bands >= (2 if builder.in_grid else 3))
    sort_ranked(leadings, count)
    if count and leadings[count * 9 // 10].key > 1.2 * leadings[0].key and leadings[0].key < 1.35 * above.size:
        builder.tight = 1.1 * leadings[0].key
    return 0


cdef void judge(TableBuilder* builder, BandCounts* band, bint ruled_rows) noexcept nogil:
    band.listed = band.fresh >= max(2 if builder.in_grid and not band.paired else 1, MOSTLY * (band.divided - 1))
    band.crowded = band.tiers > 0 and (
        band.listed or band.data >= (2 if band.labelled != 1 or not ruled_rows else 3) or band.figured >= 3
        or (not ruled_rows and (not builder.in_grid or band.labelled >= 3))
    )


cdef void index_columns(TableBuilder* builder, Tier tier, bint is_wanted) noexcept nogil:
    cdef Draft* entry
    for entry in tier.entries[:tier.count]:
        builder.by_column[entry.column] = entry if is_wanted else NULL


cdef bint fills(TableBuilder* builder, Tier tier, const DraftRow* row) noexcept nogil:
    """Whether it has text in all the row's columns but the first, whose label may be for several rows."""
    cdef Draft* entry
    cdef bint filled = True
    index_columns(builder, tier, True)
    for entry in row.entries[:row.count]:
        filled &= entry.column == 0 or builder.by_column[entry.column] != NULL
    index_columns(builder, tier, False)
    return filled


cdef bint starts_cells(TableBuilder* builder, Tier above, Tier tier) noexcept nogil:
    """Whether two columns or more start afresh: the next word would have fitted above, or it carries on no text."""
    cdef Draft* lower
    cdef Line line, below
    cdef Py_ssize_t pairs = 0, fresh = 0, figures = 0
    cdef bint goes_on = False
    index_columns(builder, above, True)
    for lower in tier.entries[:tier.count]:
        if builder.by_column[lower.column] == NULL:
            continue
        line, below, pairs = first_line(builder.by_column[lower.column]), first_line(lower), pairs + 1
        goes_on |= below.first.initial in "([±" or (line.last.final in ",-/&" and line.letters > 0)
        goes_on |= is_bullet(below.first) and below.word_count > 1
        figures += line.digits > line.letters and below.digits > below.letters
        needed = line.x1 - line.x0 + below.first.x1 - below.first.x0 + 0.3 * line.size
        fresh += needed < builder.widths[lower.column] or not below.starts_lower or (
            line.starts_lower and line.word_count <= 2
        )
    index_columns(builder, above, False)
    if goes_on or pairs < max(2, min(above.count, tier.count) - 1):
        return False
    return fresh >= pairs - pairs // 4 or figures >= max(2, pairs - 1)


cdef bint starts_row(TableBuilder* builder, Py_ssize_t index, const DraftRow* row) noexcept nogil:
    cdef Tier tier = builder.tiers.items[index], above = builder.tiers.items[index - 1]
    cdef Draft* leftmost = row.entries[0]
    cdef float leading = tier.baseline - above.baseline
    if tier.band != above.band or tier.in_header != above.in_header or regroups(row, tier):
        return True
    if tier.in_header or leading < SAME_LINE * tier.size:
        return False
    if builder.bands[tier.band].listed and is_divided(tier):
        if fills(builder, tier, row) or starts_cells(builder, above, tier):
            return True
    cdef Line label = last_line(leftmost) if leftmost.column == 0 else NULL
    if row.count == 1 and label != NULL and heads_section(label, tier):
        return True
    if not builder.bands[tier.band].crowded:
        return leading > BLANK_LINE * tier.size and label != NULL and tier.stub != NULL and tier.values > 0
    if leading > BLANK_LINE * tier.size or (builder.tight and leading > builder.tight):
        return True
    cdef bint has_values = row.entries[row.count - 1].column > 0
    if tier.is_data and has_values and holds_figure(row):
        return True
    if tier.stub == NULL:
        return tier.is_data and has_values
    if label == NULL:
        return True
    if (label.style ^ tier.stub.style) & STRONG or label.last.final == ":":
        return True
    if carries_on(label, tier.stub) or (tier.stub.starts_lower and not first_line(leftmost).starts_lower):
        return False
    if builder.tight and not tier.is_data and not holds_figure(row) and has_values:
        return False
    # What is left is a label that wraps only if its next word would not have fitted.
    if label.x1 + tier.stub.first.x1 - tier.stub.x0 < builder.stub_end or (has_values and tier.values):
        return True
    return not (tier.stub.x0 > label.x0 + 0.2 * tier.size or builder.tight) or heads_more(builder, index)


cdef bint heads_more(TableBuilder* builder, Py_ssize_t index) noexcept nogil:
    """Whether the next label is indented as this one is, so that both are under a heading."""
    if index + 1 == builder.tiers.count:
        return False
    cdef Tier tier = builder.tiers.items[index], below = builder.tiers.items[index + 1]
    return below.stub != NULL and abs(below.stub.x0 - tier.stub.x0) < 0.1 * tier.size and not builder.tight


cdef int widen(TableBuilder* builder, Py_ssize_t index, LineBlock block, Memory memory) except -1 nogil:
    cdef Tier tier = builder.tiers.items[index], above = builder.tiers.items[max(index - 1, 0)]
    cdef bint is_alone
    cdef Tier below = builder.tiers.items[index + 1] if index + 1 < builder.tiers.count else NULL
    if builder.in_grid and not builder.bands[tier.band].crowded:
        widen_to_rules(tier, builder.columns, builder.rules.upright)
    if tier.in_header and below != NULL and below.in_header:
        widen_over_columns(tier, below, builder.columns, builder.rules, memory)
    elif not tier.in_header and tier.count == 1:
        is_alone = tier.band != above.band and (below == NULL or tier.band != below.band)
        widen_across_table(tier.entries, builder.columns, block, builder.values_start, is_alone)
    return 0


cdef int gather_rows(TableBuilder* builder, LineBlock block, Memory memory) except -1 nogil:
    cdef Draft** entries = <Draft**> memory.take(builder.phrase_count, sizeof(Draft*))
    cdef Draft** spare = <Draft**> memory.take(builder.phrase_count, sizeof(Draft*))
    cdef DraftRow* rows = <DraftRow*> memory.take(builder.tiers.count, sizeof(DraftRow))
    cdef DraftRow* row = NULL
    cdef Py_ssize_t index
    cdef Tier tier, above = builder.tiers.items[0]
    for index in range(builder.tiers.count):
        tier = builder.tiers.items[index]
        widen(builder, index, block, memory)
        if index == 0 or starts_row(builder, index, row):
            entries, row = (row.entries + row.count if index else entries), (row + 1 if index else rows)
            row[0] = DraftRow(
                entries, 0, above.baseline - 0.3 * above.size, tier.baseline - 0.3 * tier.size,
                builder.in_grid and tier.band != above.band
            )
        add_tier(row, row - rows, tier, builder.ranks, spare)
        above = tier
    builder.table = DraftTable(rows, row + 1 - rows, builder.columns.count + 1, 0, builder.rules.level)
    return 0


cdef int hand_over(TableBuilder* builder, LineBlock block, Memory memory) except -1 nogil:
    cdef Lines lines = Lines(<Line*> memory.hold(builder.phrase_count, sizeof(Line)), 0)
    cdef DraftRow* row
    cdef Draft* draft
    cdef PhraseLink* link
    cdef Py_ssize_t i
    block.entries = <Entry*> memory.hold(builder.phrase_count, sizeof(Entry))
    for row in builder.table.rows[:builder.table.row_count]:
        for draft in row.entries[:row.count]:
            lines, link = Lines(lines.items + lines.count, draft.line_count), draft.head
            for i in range(lines.count):
                lines.items[i], link = link.phrase, link.next
            block.entries[block.entry_count] = Entry(
                lines, draft.row, draft.last_row, draft.column, draft.last_column
            )
            block.entry_count += 1
    block.header_rows = builder.table.header_rows
    return close_up(block, memory)


cdef void part_entries(Tier tier) noexcept nogil:
    """A header that is wider than its column may reach into that of its neighbour."""
    cdef Draft* left
    cdef Draft* right
    for left in tier.entries[:tier.count - 1]:
        right = left + 1
        if left.column < right.column <= left.last_column:
            left.last_column = right.column - 1
        elif 0 < right.column <= left.last_column < right.last_column:
            right.column = left.last_column + 1


cdef inline bint is_divided(Tier tier) noexcept nogil:
    return tier.entries[0].last_column < tier.entries[tier.count - 1].column


cdef inline bint is_next_line(Tier above, Tier tier) noexcept nogil:
    return above != NULL and above.band == tier.band and tier.baseline - above.baseline > SAME_LINE * tier.size


cdef bint heads_section(Line label, Tier tier) noexcept nogil:
    """Whether a label ends with a colon, or is bold or italic over a row whose own label is not."""
    if tier.stub == NULL or not tier.values:
        return False
    if label.last.final == ":":
        return not tier.stub.starts_lower and tier.stub.x0 > label.x0 + 0.5 * tier.size
    return label.style & ~tier.stub.style & (STRONG | EMPHASIS) and not carries_on(label, tier.stub)


cdef bint is_bracketed(Tier tier) noexcept nogil:
    """Whether its figures are in brackets, as errors under estimates are."""
    return first_line(&tier.entries[tier.count - 1]).first.initial in "(["


cdef bint may_be_header(const DraftRow* row) noexcept nogil:
    """Whether the first row of a table of words could name its columns, and is not a key with its value."""
    cdef Draft* entry
    cdef Line key = first_line(row.entries[0]), value = first_line(row.entries[row.count - 1])
    for entry in row.entries[:row.count]:
        if entry.line_count > 2:
            return False
    return not (key.last.final == ":" or key.style & ~value.style & STRONG or holds_figure(row))


cdef bint holds_figure(const DraftRow* row) noexcept nogil:
    cdef Draft* entry
    for entry in row.entries[:row.count]:
        if entry.column and last_line(entry).is_numeric:
            return True
    return False


cdef int add_tier(DraftRow* row, int number, Tier tier, Ranked* ranks, Draft** spare) except -1 nogil:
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


cdef int drop_underlines(RuleList* rules, Lines lines, Memory memory) except -1 nogil:
    """A rule that only underlines a figure, as the second best result, parts no rows."""
    cdef RuleList level = rules[0]
    cdef char* underlines = <char*> memory.zeros(level.count, 1)
    cdef RuleList kept = RuleList(room_for_rules(level.count, memory), 0)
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
    rules[0] = kept
    return 0


cdef LineBlock build_table(Lines lines, Ruled rules, Ruling ruling, Memory memory) except NULL nogil:
    """The table that these lines make. It has no entries if they stand in one column. `rules` are those within it."""
    cdef TableBuilder* builder = <TableBuilder*> memory.zeros(1, sizeof(TableBuilder))
    cdef LineBlock table = new_block(TABLE, lines, memory)
    cdef int gap = PHRASE_GAP if ruling == ALIGNMENT else CELL_GAP
    cdef Tier tier
    drop_underlines(&rules.level, lines, memory)
    builder.rules, builder.in_grid, builder.is_certain = rules, ruling == GRID, ruling != ALIGNMENT
    find_tiers(lines, rules, gap, builder.in_grid, memory, &builder.columns, &builder.tiers)
    if not builder.tiers.count:
        return table
    for tier in builder.tiers.items[:builder.tiers.count if builder.is_certain else 0]:
        part_entries(tier)
    cdef Py_ssize_t header_tiers = mark_header(builder.tiers, rules.level)
    measure(builder, memory)
    survey(builder, memory)
    gather_rows(builder, table, memory)
    if header_tiers:
        builder.table.header_rows = builder.tiers.items[header_tiers - 1].entries[0].row + 1
    else:
        builder.table.header_rows = may_be_header(builder.table.rows)
    span_rows(&builder.table, memory)
    hand_over(builder, table, memory)
    return table
