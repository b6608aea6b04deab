"""A table's lines of text, before they are gathered into rows: what each holds, and which are the header."""

from pdfq._fast.layout.characters cimport is_digit
from pdfq._fast.layout.memory cimport Memory
from pdfq._fast.layout.parts cimport STRONG, Line, Lines, line_at
from pdfq._fast.layout.ruling_lines cimport RuleList, is_ruled
from pdfq._fast.layout.tables.columns cimport Columns, first_column, last_column
from pdfq._fast.layout.words cimport Word, WordSet, character, number_in, sole

from pdfq.lexicon import OPEN_WORDS, YEARS

cdef Py_ssize_t TALLEST_HEADER = 9  # tiers
cdef int FIRST_YEAR = YEARS.start, LAST_YEAR = YEARS.stop - 1
cdef WordSet OPEN_ENDS = WordSet(OPEN_WORDS, in_any_case=False)


cdef bint is_label(Line figure) noexcept nogil:
    """Years head columns, and so do notes such as (1) and (n = 20)."""
    cdef Word* word = figure.first
    if word.initial == "(":
        return figure.letters or not figure.digits
    if is_digit(character(word, 4)) or not is_digit(character(word, 3)):
        return False
    return FIRST_YEAR <= number_in(word.text, 4) <= LAST_YEAR


cdef Tier tier_of(Lines phrases, Columns columns, Py_ssize_t band, float baseline, Memory memory) except NULL nogil:
    cdef Tier tier = <Tier> memory.zeros(1, sizeof(TierRecord))
    cdef Line phrase = line_at(phrases, 0)
    cdef Py_ssize_t i, column
    cdef bint labels = True
    tier.entries, tier.count = <Draft*> memory.take(phrases.count, sizeof(Draft) + sizeof(PhraseLink)), phrases.count
    tier.band, tier.baseline, tier.size = band, baseline, phrase.size
    cdef PhraseLink* links = <PhraseLink*> (tier.entries + tier.count)
    for i in range(phrases.count):
        phrase, links[i] = line_at(phrases, i), PhraseLink(phrases.items[i], NULL)
        column = first_column(columns, phrase)
        tier.entries[i] = Draft(&links[i], &links[i], 1, 0, 0, column, last_column(columns, phrase, column))
        if column == 0:
            if tier.stub == NULL:
                tier.stub = phrase
            continue
        tier.values += 1
        if phrase.is_numeric:
            tier.figures += 1
            labels = labels and (is_label(phrase) or sole(phrase.first) == "%")
    if labels:
        tier.figures = 0
    tier.is_data = tier.figures > 0 and 2 * tier.figures >= tier.values
    return tier


cdef bint is_ruled_off(Tier above, Tier tier, float x0, RuleList level) noexcept nogil:
    """Whether a rule between two tiers reaches the first column, as one under a spanning header does not."""
    return is_ruled(level, above.baseline - 0.3 * above.size, tier.baseline - 0.3 * tier.size, x0 + tier.size)


cdef Py_ssize_t bold_tiers(Tiers tiers) noexcept nogil:
    """How many tiers at the top are wholly bold, unless they all are."""
    cdef Py_ssize_t i
    cdef Tier tier
    cdef Draft* entry
    for i in range(min(tiers.count, TALLEST_HEADER + 1)):
        tier = tiers.items[i]
        for entry in tier.entries[:tier.count]:
            if not tier.values or not first_line(entry).style & STRONG:
                return i
    return 0


cdef Py_ssize_t header_length(Tiers tiers, RuleList level) noexcept nogil:
    cdef Tier tier, first = tiers.items[0]
    cdef float x0 = 1e30
    for tier in tiers.items[:tiers.count]:
        x0 = min(x0, first_line(tier.entries).x0)
    cdef Py_ssize_t i, ruled = 0, data = -1, data_rows = 0
    for i in range(min(tiers.count, TALLEST_HEADER + 1)):
        tier = tiers.items[i]
        if i and not ruled and data_rows < 2 and is_ruled_off(tiers.items[i - 1], tier, x0, level):
            ruled = i
        if tier.is_data and tier.stub != NULL:
            data_rows += 1
            if data < ruled:
                data = i
    for tier in tiers.items[:ruled]:
        if data < ruled or (tier.stub != NULL and tier.values):
            return ruled
    if data < 0:
        return bold_tiers(tiers)
    # Labels of sections, and the first lines of a long label, may stand above the first figures.
    while data > max(1, ruled) and (
        tiers.items[data - 1].values == 0 or tiers.items[data - 1].band == tiers.items[data].band != first.band
    ):
        data -= 1
    return data or bold_tiers(tiers)


cdef Py_ssize_t mark_header(Tiers tiers, RuleList level) noexcept nogil:
    """The header ends at the first rule across the table, or else above the first row of figures."""
    cdef Py_ssize_t count = header_length(tiers, level)
    cdef Tier tier, above
    if count > 1:
        above, tier = tiers.items[count - 2], tiers.items[count - 1]
        if not tier.values and (tier.band != above.band or above.stub == NULL or tier.stub.last.final == ":"):
            count -= 1  # the label of the first section
    for tier in tiers.items[:count]:
        tier.in_header = True
    return count


cdef bint carries_on(Line above, Line below) noexcept nogil:
    """Whether one line of a cell reads on into the next."""
    cdef Word* end = above.last
    cdef Word* start = below.first
    if (above.style ^ below.style) & STRONG or end.final == ":":
        return False
    return (
        (below.starts_lower and not above.starts_lower) or (start.initial == "(" and start.length != 3)
        or (end.final in ",-/&" and above.letters > 0) or OPEN_ENDS.holds(end.text, end.length)
    )
