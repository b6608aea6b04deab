# cython: boundscheck=True, nonecheck=True
"""Cuts a table's rows into phrases, and finds its columns from its upright rules and from the space between phrases."""

from bisect import bisect

cimport cython
from libc.string cimport memset

from pdfq._fast.layout.parts cimport MONOSPACE, TURNED, Line, line_of, split_at_gaps
from pdfq._fast.layout.ruling_lines cimport RulingLine, is_ruled
from pdfq._fast.layout.words cimport Word, character, is_bullet, sole, spelling, trailing_dots


cdef enum:
    BINS = 1024

# In ems.
cdef float MONOSPACE_GAP = 0.9
cdef float THOUSANDS_GAP = 0.45
cdef float BEFORE_FIGURE = 0.05  # how much less of a gap is enough there
cdef float LEADER_GAP = 1.8
cdef float DOT_WIDTH = 0.25
cdef float VALLEY = 0.34  # the share of a column's phrases that may cross its edge, as spanning headers do


@cython.final
cdef class Columns:
    cdef Py_ssize_t at(self, float x) noexcept:
        cdef Py_ssize_t low = 0, high = len(self.edges), middle
        while low < high:
            middle = (low + high) // 2
            if <float> self.edges[middle] <= x:
                low = middle + 1
            else:
                high = middle
        return low

    cdef Py_ssize_t first_of(self, Line phrase) noexcept:
        return self.at(phrase.x0 + min(0.5 * phrase.size, (phrase.x1 - phrase.x0) / 2))

    cdef Py_ssize_t last_of(self, Line phrase) noexcept:
        return max(self.first_of(phrase), self.at(phrase.x1 - min(0.5 * phrase.size, (phrase.x1 - phrase.x0) / 2)))


cdef inline bint is_figure(Word word) noexcept:
    return word.digits > 0 and word.letters == 0


cdef inline bint is_prefix(Word word) noexcept:
    """A currency sign or a bullet, which belongs to what follows however far off that is."""
    return word.length == 1 and (word.initial in "$€£¥" or (word.initial not in "-–—−*✓✔" and is_bullet(word)))


cdef bint are_two_figures(Word before, Word word, float gap) noexcept:
    """Two figures a space apart are two cells, unless they read as one, like 12 500 or 3.1 (0.4)."""
    if not (word.spaced and is_figure(before) and is_figure(word)) or gap < 0.2 * word.size:
        return False
    if before.final in ",;-–" or word.initial in "([":
        return False
    return gap > THOUSANDS_GAP * word.size or (
        min(before.digits, word.digits) > 1 and has_separator(before) and not starts_with_thousands(word)
        and has_separator(word)
    )


cdef inline bint has_separator(Word figure) noexcept:
    cdef str text = spelling(figure)
    return "." in text or "," in text


cdef bint starts_with_thousands(Word word) noexcept:
    cdef Py_ssize_t digits = 0
    while "0" <= character(word, digits) <= "9":
        digits += 1
    return digits == 3


cdef bint are_apart(Word before, Word word, Py_ssize_t dots, bint alone, list upright, float phrase_gap) noexcept:
    """Whether a phrase ends between two words. It has `dots` at its end so far, and may be `before` `alone`."""
    cdef float gap = word.x0 - before.x1, size = max(before.size, word.size)
    if upright and is_ruled(upright, before.x1 - 1.5, word.x0 + 1.5, word.baseline - 0.3 * word.size):
        return word.spaced
    if sole(word) == "." and gap < LEADER_GAP * size:
        return False
    if dots >= 4 and word.spaced:
        return trailing_dots(word) < word.length
    if (alone and is_prefix(before) and (word.digits or word.letters)) or (sole(word) == "%" and is_figure(before)):
        return False
    if before.style & word.style & MONOSPACE:
        return gap > MONOSPACE_GAP * size or (is_figure(before) and is_figure(word) and gap > 0.5 * size)
    if is_figure(word) and gap > (phrase_gap - BEFORE_FIGURE) * size and has_separator(word):
        return True
    return gap > phrase_gap * size or (is_prefix(word) and is_figure(before)) or are_two_figures(before, word, gap)


cdef Line phrase_of(list words, Py_ssize_t dots):
    cdef Line phrase = line_of(words)
    cdef Word word
    if dots >= 4:  # a leader is space, not text
        for word in words:
            dots = trailing_dots(word)
            if dots < word.length:
                phrase.x1 = max(word.x0 + (word.x1 - word.x0) * (word.length - dots) / word.length,
                                word.x1 - 2.4 * DOT_WIDTH * dots * word.size)
    return phrase


cdef bint runs_forwards(Line line) noexcept:
    cdef Word word
    cdef float x = line.first.x0
    for word in line.words:
        if word.x0 < x - line.size:
            return False
        x = word.x0
    return not line.style & TURNED


cdef list phrases_of(list row, list upright, int gap=PHRASE_GAP):
    """The runs of words in a row of lines that could each be a cell."""
    cdef float phrase_gap = gap / 100.0
    cdef list phrases = [], words = []
    cdef Line line
    cdef Word word, before = None
    cdef Py_ssize_t dots = 0, ending
    cdef bint whole
    for line in row:
        whole = not runs_forwards(line)
        for word in line.words[:1] if whole else line.words:
            if words and (
                whole or word.x0 < before.x0 or are_apart(before, word, dots, len(words) == 1, upright, phrase_gap)
            ):
                phrases.append(phrase_of(words, dots))
                words, dots = [], 0
            if not whole:
                ending = trailing_dots(word)
                before, dots = word, dots + ending if ending >= word.length else ending
                words.append(word)
        if whole:
            phrases += split_at_gaps(line, phrase_gap)
    if words:
        phrases.append(phrase_of(words, dots))
    return phrases


cdef list find_valleys(list rows):
    """The places where few phrases lie, between places where many do."""
    cdef int[BINS + 2] cover
    cdef list row, valleys = []
    cdef Line phrase
    cdef float x0 = 1e30, x1 = -1e30
    for row in rows:
        for phrase in row:
            x0, x1 = min(x0, phrase.x0), max(x1, phrase.x1)
    if not x1 - x0 > 1:
        return valleys
    cdef double scale = (BINS - 1) / (<double> x1 - x0)
    memset(cover, 0, sizeof(cover))
    for row in rows:
        for phrase in row:
            cover[min(BINS, max(0, <int> ((phrase.x0 - x0) * scale)))] += 1
            cover[min(BINS, max(0, <int> ((phrase.x1 - x0) * scale))) + 1] -= 1
    cdef int i, count = 0, peak = 0, low = 0, low_start = 0, low_end = 0, flat_start = 0
    for i in range(BINS + 1):
        count += cover[i]
        if cover[i]:
            flat_start = i
        if count > low and low <= VALLEY * min(peak, count) and low < peak:
            valleys.append(x0 + (low_start + low_end + 1) / (2 * scale))
            peak = low = count
        elif count >= peak:
            peak = low = count
        elif count < low or (count == low and i - flat_start >= low_end - low_start):
            low, low_start, low_end = count, flat_start, i
    return valleys


cdef list rule_edges(list rows, list upright):
    """Where rules part text. Of several with no text between them, the longest stands for all."""
    if not upright:
        return []
    cdef Line phrase
    cdef list row, phrases = [phrase for row in rows for phrase in row], edges = []
    cdef list middles = sorted([(phrase.x0 + phrase.x1) / 2 for phrase in phrases])
    cdef list starts = sorted([phrase.x0 for row in rows if len(row) > 1 for phrase in row])
    cdef list ends = sorted([phrase.x1 for row in rows if len(row) > 1 for phrase in row])
    cdef float size = (<Line> phrases[0]).size, longest = 0
    cdef RulingLine rule
    cdef Py_ssize_t passed = 0, before
    for rule in upright:
        if (bisect(starts, rule.at - 1) - bisect(ends, rule.at + 1)) * size > 2 * (rule.end - rule.start):
            continue  # a stray stroke: more text lies across it than beside it
        before, passed = passed, bisect(middles, rule.at)
        if before < passed < len(middles):
            edges.append(rule.at)
            longest = rule.end - rule.start
        elif edges and passed < len(middles) and rule.end - rule.start > longest:
            edges[len(edges) - 1], longest = rule.at, rule.end - rule.start
    return edges


cdef int drop_needless_edges(Columns columns, list rows, bint strict) except -1:
    """An edge that no rule draws needs rows with a phrase on each side; in a ruled table, rows of figures."""
    cdef list row, edges = [], ruled = []
    cdef list filled = [set() for _ in range(len(columns.edges) + 1)], figures = [0] * (len(columns.edges) + 1)
    cdef Py_ssize_t i, column
    cdef Line phrase
    cdef list crossed = [0] * len(columns.edges)  # by running text, whose wide spaces may line up by chance
    cdef list spanned = [0] * len(columns.edges)  # by any phrase
    cdef Py_ssize_t divided = 0
    for i, row in enumerate(rows):
        divided += len(row) > 1
        for phrase in row:
            column = columns.first_of(phrase)
            if column < columns.last_of(phrase):
                crossed[column] += phrase.starts_lower()
                spanned[column] += 1
            elif len(row) > 1:
                filled[column].add(i)
                figures[column] += phrase.is_numeric()
    cdef set left = filled[0], right
    cdef Py_ssize_t most = max(3, divided * 2 // 3)
    for i in range(len(columns.edges)):
        right = filled[i + 1]
        both = len(left & right)
        if strict:
            needed = 2 * both >= len(left | right) and (both > most or 2 * figures[i + 1] >= len(right) >= both >= 2)
            needed |= both >= 3 and 3 * spanned[i] <= both and 0 in left and 0 in right
        else:
            needed = both >= 2 or (both == 1 and (min(len(left), len(right)) > 1 or divided <= 2))
        if (needed and 2 * crossed[i] < max(3, both)) or columns.ruled[i]:
            edges.append(columns.edges[i])
            ruled.append(columns.ruled[i])
            left = right
        else:
            left |= right
    columns.edges, columns.ruled = edges, ruled
    return 0


cdef Columns find_columns(list rows, list upright):
    """`rows` are lists of phrases."""
    cdef list row, divided = [row for row in rows if len(row) > 1], drawn = rule_edges(rows, upright)
    cdef list valleys = find_valleys(divided)
    cdef list places = sorted([(x, True) for x in drawn] + [(x, False) for x in valleys])
    cdef Columns columns = Columns.__new__(Columns)
    columns.edges, columns.ruled = [place[0] for place in places], [place[1] for place in places]
    drop_needless_edges(columns, rows, len(drawn) > 0)
    return columns
