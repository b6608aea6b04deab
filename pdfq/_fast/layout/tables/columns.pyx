"""Finds a table's columns from its upright rules and from the space between its phrases."""

from libc.math cimport INFINITY, nextafter
from libc.string cimport memset

from pdfq._fast.layout.memory cimport Memory
from pdfq._fast.layout.parts cimport Line, Lines, line_at
from pdfq._fast.layout.ruling_lines cimport RuleList, RulingLine
from pdfq._fast.layout.sorting cimport Ranked, count_below, sort_ranked


cdef enum:
    BINS = 1024

cdef float VALLEY = 0.34  # the share of a column's phrases that may cross its edge, as spanning headers do

cdef struct ColumnCounts:
    char* filled  # for each row, whether it has a phrase in just this column, and another elsewhere
    Py_ssize_t figures
    Py_ssize_t spanned  # how many phrases run on into the next column
    Py_ssize_t crossed  # how many of those are running text, whose wide spaces may line up by chance


cdef Py_ssize_t find_valleys(const Lines* rows, Py_ssize_t row_count, Ranked* valleys) noexcept nogil:
    """The places where few phrases of the divided rows lie, between places where many do."""
    cdef int[BINS + 2] cover
    cdef Lines row
    cdef Line phrase
    cdef Py_ssize_t j, found = 0
    cdef float x0 = 1e30, x1 = -1e30
    for row in rows[:row_count]:
        for j in range(row.count if row.count > 1 else 0):
            phrase = line_at(row, j)
            x0, x1 = min(x0, phrase.x0), max(x1, phrase.x1)
    if not x1 - x0 > 1:
        return 0
    cdef double scale = (BINS - 1) / (<double> x1 - x0)
    memset(cover, 0, sizeof(cover))
    for row in rows[:row_count]:
        for j in range(row.count if row.count > 1 else 0):
            phrase = line_at(row, j)
            cover[min(BINS, max(0, <int> ((phrase.x0 - x0) * scale)))] += 1
            cover[min(BINS, max(0, <int> ((phrase.x1 - x0) * scale))) + 1] -= 1
    cdef int i, count = 0, peak = 0, low = 0, low_start = 0, low_end = 0, flat_start = 0
    for i in range(BINS + 1):
        count += cover[i]
        if cover[i]:
            flat_start = i
        if count > low and low <= VALLEY * min(peak, count) and low < peak:
            valleys[found] = Ranked(x0 + (low_start + low_end + 1) / (2 * scale), False)
            peak = low = count
            found += 1
        elif count >= peak:
            peak = low = count
        elif count < low or (count == low and i - flat_start >= low_end - low_start):
            low, low_start, low_end = count, flat_start, i
    return found


cdef inline Py_ssize_t count_up_to(const Ranked* places, Py_ssize_t count, double x) noexcept nogil:
    return count_below(places, count, nextafter(x, INFINITY))


cdef Py_ssize_t find_ruled_edges(
    const Lines* rows, Py_ssize_t row_count, RuleList upright, Ranked* edges, Memory memory
) except -1 nogil:
    """Where rules part text. Of several with no text between them, the longest stands for all."""
    cdef Lines row
    cdef Py_ssize_t i, count = 0, divided = 0, found = 0, passed = 0, before, across
    for row in rows[:row_count if upright.count else 0]:
        count += row.count
    if not count:
        return 0
    cdef Ranked* middles = <Ranked*> memory.take(3 * count, sizeof(Ranked))
    cdef Ranked* starts = middles + count
    cdef Ranked* ends = starts + count
    cdef Line phrase
    count = 0
    for row in rows[:row_count]:
        for i in range(row.count):
            phrase = line_at(row, i)
            middles[count].key = (phrase.x0 + phrase.x1) / 2
            starts[divided].key, ends[divided].key = phrase.x0, phrase.x1
            count, divided = count + 1, divided + (row.count > 1)
    sort_ranked(middles, count)
    sort_ranked(starts, divided)
    sort_ranked(ends, divided)
    cdef float size = line_at(rows[0], 0).size, longest = 0
    cdef RulingLine* rule
    for rule in upright.items[:upright.count]:
        across = count_up_to(starts, divided, rule.at - 1) - count_up_to(ends, divided, rule.at + 1)
        if across * size > 2 * (rule.end - rule.start):
            continue  # a stray stroke: more text lies across it than beside it
        before, passed = passed, count_up_to(middles, count, rule.at)
        if before < passed < count:
            edges[found], longest, found = Ranked(rule.at, True), rule.end - rule.start, found + 1
        elif found and passed < count and rule.end - rule.start > longest:
            edges[found - 1].key, longest = rule.at, rule.end - rule.start
    return found


cdef ColumnCounts* count_phrases(
    Columns columns, const Lines* rows, Py_ssize_t row_count, Memory memory
) except NULL nogil:
    cdef ColumnCounts* counts = <ColumnCounts*> memory.take(columns.count + 1, sizeof(ColumnCounts))
    cdef char* filled = <char*> memory.zeros(columns.count + 1, row_count)
    cdef Py_ssize_t i, j, column
    cdef Line phrase
    for i in range(columns.count + 1):
        counts[i] = ColumnCounts(filled + i * row_count, 0, 0, 0)
    for i in range(row_count):
        for j in range(rows[i].count):
            phrase = line_at(rows[i], j)
            column = first_column(columns, phrase)
            if column < last_column(columns, phrase, column):
                counts[column].crossed += phrase.starts_lower
                counts[column].spanned += 1
            elif rows[i].count > 1:
                counts[column].filled[i] = True
                counts[column].figures += phrase.is_numeric
    return counts


cdef int drop_needless_edges(
    Columns* columns, const Lines* rows, Py_ssize_t row_count, bint strict, Memory memory
) except -1 nogil:
    """An edge that no rule draws needs rows with a phrase on each side; in a ruled table, rows of figures."""
    cdef ColumnCounts* counts = count_phrases(columns[0], rows, row_count, memory)
    cdef char* left = counts[0].filled
    cdef char* right
    cdef Py_ssize_t i, row, on_left, on_right, both, kept = 0, divided = 0
    cdef bint needed
    for row in range(row_count):
        divided += rows[row].count > 1
    for i in range(columns.count):
        right, on_left, on_right, both = counts[i + 1].filled, 0, 0, 0
        for row in range(row_count):
            on_left, on_right, both = on_left + left[row], on_right + right[row], both + (left[row] & right[row])
        if strict:
            needed = 3 * both >= on_left + on_right and (
                both > max(3, divided * 2 // 3) or 2 * counts[i + 1].figures >= on_right >= both >= 2
            )
            needed |= both >= 3 and 3 * counts[i].spanned <= both and left[0] & right[0] != 0
        else:
            needed = both >= 2 or (both == 1 and (min(on_left, on_right) > 1 or divided <= 2))
        if (needed and 2 * counts[i].crossed < max(3, both)) or columns.ruled[i]:
            columns.edges[kept], columns.ruled[kept] = columns.edges[i], columns.ruled[i]
            left, kept = right, kept + 1
        else:
            for row in range(row_count):
                left[row] |= right[row]
    columns.count = kept
    return 0


cdef int find_columns(
    const Lines* rows, Py_ssize_t count, RuleList upright, Memory memory, Columns* columns
) except -1 nogil:
    """`rows` hold phrases, and none is empty."""
    cdef Ranked* places = <Ranked*> memory.take(BINS + 1 + upright.count, sizeof(Ranked))  # `index` says if ruled
    cdef Py_ssize_t i, valleys = find_valleys(rows, count, places)
    cdef Py_ssize_t edges = valleys + find_ruled_edges(rows, count, upright, places + valleys, memory)
    sort_ranked(places, edges)
    columns[0] = Columns(<float*> memory.take(edges, sizeof(float)), <bint*> memory.take(edges, sizeof(bint)), edges)
    for i in range(edges):
        columns.edges[i], columns.ruled[i] = places[i].key, places[i].index
    return drop_needless_edges(columns, rows, count, edges > valleys, memory)
