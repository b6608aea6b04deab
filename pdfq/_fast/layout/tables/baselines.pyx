"""Gathers the lines in a table's area into tiers of phrases, and finds the columns that those stand in."""

from pdfq._fast.layout.memory cimport Memory
from pdfq._fast.layout.ordering cimport LEFT, LineRows, row_at, rows_of, sort_lines
from pdfq._fast.layout.parts cimport Line, Lines, line_at, room_for, some_of
from pdfq._fast.layout.ruling_lines cimport Ruled, RuleList, first_from, is_ruled
from pdfq._fast.layout.sorting cimport Ranked, sort_ranked
from pdfq._fast.layout.tables.columns cimport Columns, find_columns
from pdfq._fast.layout.tables.phrases cimport add_phrases, room_for_phrases
from pdfq._fast.layout.tables.tiers cimport Tier, Tiers, tier_of

cdef float SHORTEST_LEADING = 0.8  # ems
cdef float NEXT_ROW = 1.6  # times the usual leading, or the size: rows any nearer have no room for one between them

# Each row's phrases follow those of the row before, in one array.
cdef struct PhraseRow:
    Lines phrases
    Py_ssize_t band  # how many level rules lie above it
    float baseline


cdef Py_ssize_t find_phrase_rows(Lines lines, Ruled rules, int gap, PhraseRow* found, Memory memory) except -1 nogil:
    cdef Lines phrases = Lines(room_for_phrases(lines, memory), 0)
    cdef Ranked* bands = <Ranked*> memory.take(lines.count, sizeof(Ranked))
    cdef Lines row, by_band = Lines(room_for(lines.count, memory), 0)
    cdef LineRows* rows
    cdef Line line
    cdef Py_ssize_t i, j, first = 0, count = 0, start
    for i in range(lines.count):
        line = line_at(lines, i)
        bands[i] = Ranked(first_from(rules.level, line.baseline - 0.3 * line.size), i)
    sort_ranked(bands, lines.count)
    for i in range(lines.count):
        by_band.items[i] = lines.items[bands[i].index]
        if i + 1 < lines.count and bands[i + 1].key == bands[i].key:
            continue
        rows, first = rows_of(some_of(by_band, first, i + 1), memory), i + 1
        for j in range(rows.count):
            row, start = row_at(rows, j), phrases.count
            add_phrases(&phrases, row, rules.upright, gap, memory)
            found[count].phrases, found[count].band = some_of(phrases, start, phrases.count), <Py_ssize_t> bands[i].key
            found[count].baseline = line_at(row, row.count // 2).baseline
            count += phrases.count > start
    return count


cdef bint are_figures(Lines phrases) noexcept nogil:
    cdef Line phrase
    cdef Py_ssize_t i
    for i in range(phrases.count):
        phrase = line_at(phrases, i)
        if phrase.digits <= phrase.letters or phrase.first.initial in "([±":
            return False
    return True


cdef bint share_columns(Lines phrases, Lines others) noexcept nogil:
    cdef Line line, other
    cdef Py_ssize_t i, j
    for i in range(phrases.count):
        for j in range(others.count):
            line, other = line_at(phrases, i), line_at(others, j)
            if line.x0 < other.x1 and other.x0 < line.x1:
                return True
    return False


cdef bint stand_between(Lines above, Lines labels, Lines below, RuleList level) noexcept nogil:
    """Whether a few phrases label both of two rows: they are over or under none of their phrases, nor ruled off."""
    cdef Line label = line_at(labels, 0), upper = line_at(above, 0), lower = line_at(below, 0)
    # Otherwise they are the first and the last line of the same cells, in a row whose other cells are centred.
    cdef bint are_two_rows = above.count != below.count or labels.count < above.count + (label.x1 < upper.x0)
    if not (are_two_rows or (are_figures(above) and are_figures(below))):
        return False
    if share_columns(labels, above) or share_columns(labels, below):
        return False
    return not is_ruled(level, upper.baseline, lower.top, (label.x0 + label.x1) / 2)


cdef Py_ssize_t raise_labels(PhraseRow* rows, Py_ssize_t count, RuleList level, Memory memory) except -1 nogil:
    """Put a label that stands halfway between two rows in the upper one, and return how many rows are left."""
    if count < 3:
        return count
    cdef Ranked* leadings = <Ranked*> memory.take(count, sizeof(Ranked))
    cdef Py_ssize_t i
    for i in range(1, count):
        leadings[i - 1].key = rows[i].baseline - rows[i - 1].baseline
    sort_ranked(leadings, count - 1)
    cdef float size, leading, usual = leadings[(count - 1) * 3 // 4].key
    cdef PhraseRow* above = rows
    for i in range(1, count):
        if i + 1 < count:
            size, leading = line_at(above.phrases, 0).size, rows[i + 1].baseline - above.baseline
            if SHORTEST_LEADING * size <= leading < NEXT_ROW * max(usual, size):
                if stand_between(above.phrases, rows[i].phrases, rows[i + 1].phrases, level):
                    above.phrases.count += rows[i].phrases.count
                    sort_lines(above.phrases, LEFT, memory)
                    continue
        above += 1
        above[0] = rows[i]
    return above + 1 - rows


cdef int read_columns(
    PhraseRow* rows, Py_ssize_t count, RuleList upright, bint in_grid, Memory memory, Columns* columns
) except -1 nogil:
    """From the phrases that stand side by side. Where rules part all the rows, cells need not share a baseline."""
    cdef Lines* sets = <Lines*> memory.take(count, sizeof(Lines))
    cdef Py_ssize_t i, bands = 1, set_count = 0
    for i in range(1, count):
        bands += rows[i].band != rows[i - 1].band
    cdef bint by_band = in_grid and bands >= 4 and count < 6 * bands
    for i in range(count):
        if by_band and i and rows[i].band == rows[i - 1].band:
            sets[set_count - 1].count += rows[i].phrases.count
        else:
            sets[set_count], set_count = rows[i].phrases, set_count + 1
    return find_columns(sets, set_count, upright, memory, columns)


cdef int find_tiers(
    Lines lines, Ruled rules, int gap, bint in_grid, Memory memory, Columns* columns, Tiers* tiers
) except -1 nogil:
    """There are none if the lines stand in one column."""
    cdef PhraseRow* rows = <PhraseRow*> memory.take(lines.count, sizeof(PhraseRow))
    cdef Py_ssize_t i, count = find_phrase_rows(lines, rules, gap, rows, memory)
    count = raise_labels(rows, count, rules.level, memory)
    read_columns(rows, count, rules.upright, in_grid, memory, columns)
    tiers[0] = Tiers(<Tier*> memory.take(count, sizeof(Tier)), count if columns.count else 0)
    for i in range(tiers.count):
        tiers.items[i] = tier_of(rows[i].phrases, columns[0], rows[i].band, rows[i].baseline, memory)
    return 0
