"""Finds the rows near a page's top and bottom, and what would be the same in them if they ran from page to page."""

import re

from libc.string cimport memcpy, memset

from pdfq._fast.layout.boxes cimport Rectangle
from pdfq._fast.layout.characters cimport is_alphanumeric, is_decimal, is_white
from pdfq._fast.layout.frames cimport Frame
from pdfq._fast.layout.memory cimport Memory
from pdfq._fast.layout.ordering cimport LineRows, row_at, rows_of
from pdfq._fast.layout.parts cimport Line, Lines, append, line_at, room_for, some_of, spell
from pdfq._fast.layout.words cimport Spelt, Word, WordSet, character_at, number_in, string_of

from pdfq.lexicon import NUMBERED_THINGS, PAGE_WORD

# Shares of a page's height, at its top and at its bottom.
cdef double MARGIN = 0.2  # where they are looked for
cdef double OUTER_MARGIN = 0.09  # where a page has hardly anything else
cdef double OFF_CENTRE = 0.12  # twice the share of the page's width by which a row may miss the middle
cdef float OUTER_GAP = 0.7  # ems
# In characters.
cdef Py_ssize_t LONGEST_CELL = 20
cdef Py_ssize_t LONGEST_KEY = 300
cdef Py_ssize_t LONGEST_NUMBER = 5

cdef object IS_PAGE_WORD = re.compile(PAGE_WORD).fullmatch
cdef WordSet THINGS = WordSet(NUMBERED_THINGS, in_any_case=True)

cdef enum KeyKind:
    VERY_TEXT
    TEXT_WITH_NUMBER
    NUMBER_AT_END


cdef inline uint64_t mixed(uint64_t key, uint64_t value) noexcept nogil:
    key = (key ^ value) * 0x9E3779B97F4A7C15U
    return key ^ key >> 32


cdef inline uint64_t new_key(KeyKind kind, const OuterRow* row) noexcept nogil:
    """Mixed already, or the first character could make up for the kind or the edge."""
    return mixed(1, 2 * (kind + 1) + row.at_top)


cdef uint64_t with_text(uint64_t key, Spelt text, Py_ssize_t start, Py_ssize_t stop) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(start, stop):
        key = mixed(key, text.text[i])
    return mixed(key, stop - start)


cdef inline Spelt up_to(Spelt text, Py_ssize_t stop) noexcept nogil:
    return Spelt(text.text, min(text.length, stop))


cdef (Py_ssize_t, Py_ssize_t) next_number(Spelt text, Py_ssize_t start) noexcept nogil:
    """The range of the first run of digits from `start`. It is empty if there is none."""
    text = up_to(text, LONGEST_KEY)
    while start < text.length and not is_decimal(text.text[start]):
        start += 1
    cdef Py_ssize_t stop = start
    while is_decimal(character_at(text, stop)):
        stop += 1
    return start, stop


cdef bint may_count_pages(Spelt text, Py_ssize_t start, Py_ssize_t stop) noexcept nogil:
    """Whether a run of digits is a whole number that stands by itself."""
    cdef Py_UCS4 before = character_at(text, start - 1)
    if before == "," or (before == "." and is_decimal(character_at(text, start - 2))):
        return False
    return stop - start <= LONGEST_NUMBER and character_at(up_to(text, LONGEST_KEY), stop) not in ".,)"


cdef Spelt last_word(Spelt text) noexcept nogil:
    """A number sign is a word by itself."""
    while is_white(character_at(text, text.length - 1)):
        text.length -= 1
    cdef Py_ssize_t start = text.length
    while start and not is_white(text.text[start - 1]) and text.text[start - 1] != ord("#"):
        start -= 1
    start -= 0 < start == text.length
    return Spelt(text.text + start, text.length - start)


cdef bint is_page_word(Spelt word) except -1 with gil:
    return IS_PAGE_WORD(string_of(word.text, word.length).lower()) is not None


cdef bint names_a_thing(Spelt before) except -1 nogil:
    """Whether the number that follows some text is that of an invoice or the like."""
    while character_at(before, before.length - 1) in ": -":
        before.length -= 1
    cdef Spelt word = last_word(before)
    if not THINGS.holds(word.text, word.length):
        return False
    word = last_word(up_to(before, word.text - before.text))
    return not (word.length and is_page_word(word))


cdef bint has_digits(Spelt text, Py_ssize_t start, Py_ssize_t count) noexcept nogil:
    return count == 0 or (is_decimal(character_at(text, start)) and has_digits(text, start + 1, count - 1))


cdef bint has_amount(Spelt text) noexcept nogil:
    """Whether it has a number with a currency's sign or with thousands, or ends in one with cents."""
    cdef Py_ssize_t i
    cdef Py_UCS4 c
    for i in range(text.length):
        c = text.text[i]
        if c in "$€£¥" and has_digits(text, i + 1 + (character_at(text, i + 1) == " "), 1):
            return True
        if c in "€£" and has_digits(text, i - 1 - (character_at(text, i - 1) == " "), 1):
            return True
        if c in ".," and has_digits(text, i - 1, 1) and has_digits(text, i + 1, 2):
            if i + 3 == text.length:
                return True
            if c == "," and has_digits(text, i + 3, 1):
                if not (is_alphanumeric(character_at(text, i + 4)) or character_at(text, i + 4) == "_"):
                    return True
    return False


cdef bint is_data(Spelt text) except -1 nogil:
    """Whether it has an amount, or the number of an invoice or the like."""
    cdef Py_ssize_t start, stop
    start, stop = next_number(text, 0)
    while start < stop:
        if names_a_thing(up_to(text, start)):
            return True
        start, stop = next_number(text, stop)
    return has_amount(text)


cdef inline void add_key(RowKeys* keys, uint64_t key) noexcept nogil:
    keys.items[keys.count] = key
    keys.count += 1


cdef int find_keys(OuterRow* row, Py_ssize_t index, Py_ssize_t page, Memory memory) except -1 nogil:
    """What is the same wherever a line recurs: exactly, or with one of its numbers in step with the page."""
    cdef Line line = line_at(row.lines, index)
    cdef RowKeys* keys = &row.keys[index]
    cdef Spelt text
    cdef Py_ssize_t start, stop
    spell(Lines(&line, 1), memory, &text)
    cdef uint64_t key = with_text(new_key(VERY_TEXT, row), text, 0, text.length)
    keys.items = <uint64_t*> memory.hold(1 + min(line.length, LONGEST_KEY), sizeof(uint64_t))
    row.first_key = row.first_key if index else key
    if row.in_outer_margin or not line.digits or (line.letters and not has_amount(text)):
        add_key(keys, key)
    start, stop = next_number(text, 0 if line.digits else text.length)
    while start < stop:
        if may_count_pages(text, start, stop) and not names_a_thing(up_to(text, start)):
            key = with_text(new_key(TEXT_WITH_NUMBER, row), text, 0, start)
            key = mixed(key, number_in(text.text + start, stop - start) - page)
            add_key(keys, with_text(key, text, stop, text.length))
        start, stop = next_number(text, stop)
    return 0


cdef void add_numbering(OuterRow* row, Spelt end, Py_ssize_t page) noexcept nogil:
    cdef int number = number_in(end.text, end.length) if end.length <= LONGEST_NUMBER else -1
    if number >= 0:
        add_key(&row.numberings, mixed(new_key(NUMBER_AT_END, row), number - page))


cdef int find_numberings(OuterRow* row, Lines parts, Py_ssize_t page, Memory memory) except -1 nogil:
    """What is the same wherever a number at one end of the row keeps step with the page, whatever the words."""
    cdef Word* first = line_at(parts, 0).first
    cdef Spelt text
    row.numberings.items = <uint64_t*> memory.hold(2, sizeof(uint64_t))
    if first.digits:
        add_numbering(row, Spelt(first.text, first.length), page)
    if not line_at(parts, parts.count - 1).last.digits:
        return 0
    spell(parts, memory, &text)
    cdef Py_ssize_t start = text.length
    while start and text.text[start - 1] != 0x20:
        start -= 1
    if not names_a_thing(up_to(text, start)):
        add_numbering(row, Spelt(text.text + start, text.length - start), page)
    return 0


cdef int read_row(OuterRow* row, Lines lines, Rectangle page, Py_ssize_t number, Memory memory) except -1 nogil:
    cdef double x0 = page.x0, top = page.top, x1 = page.x1, bottom = page.bottom
    cdef Line first = line_at(lines, 0)
    cdef Py_ssize_t i, parts = min(lines.count, MOST_PARTS + 1)
    row.lines = Lines(<Line*> memory.hold(lines.count, sizeof(Line)), lines.count)
    memcpy(row.lines.items, lines.items, lines.count * sizeof(Line))
    row.depth = first.top - top if row.at_top else bottom - first.bottom
    row.in_outer_margin = row.depth < OUTER_MARGIN * (bottom - top)
    row.is_centred = abs(first.x0 + line_at(lines, lines.count - 1).x1 - x0 - x1) < OFF_CENTRE * (x1 - x0)
    for i in range(parts):
        find_keys(row, i, number, memory)
    return find_numberings(row, some_of(lines, 0, parts), number, memory) if row.in_outer_margin else 0


cdef bint line_up(Lines row, Lines other) noexcept nogil:
    """Whether two rows are a table's: a header repeats on every page, but it is no running head."""
    cdef Line line, below
    if row.count != other.count or row.count < 2:
        return False
    cdef Py_ssize_t i
    for i in range(row.count):
        line, below = line_at(row, i), line_at(other, i)
        if line.x0 >= below.x1 or below.x0 >= line.x1:
            return False
        if row.count == 2 and max(line.length, below.length) >= LONGEST_CELL:
            return False
    return True


cdef inline Lines row_from_edge(const LineRows* rows, Py_ssize_t index, bint at_top) noexcept nogil:
    return row_at(rows, index if at_top else rows.count - 1 - index)


cdef Py_ssize_t count_set_off(const LineRows* rows, float rest, bint at_top) noexcept nogil:
    """How many rows there are from the page's edge to the last clear gap. The `rest` of the text starts further in."""
    cdef Py_ssize_t i, count = 0
    cdef Line line, inner
    cdef float edge
    for i in range(min(rows.count, MOST_ROWS)):
        line, edge = line_at(row_from_edge(rows, i, at_top), 0), rest
        if line.block != NULL:
            break
        if i + 1 < rows.count:
            inner = line_at(row_from_edge(rows, i + 1, at_top), 0)
            edge = inner.top if at_top else inner.bottom
            if abs(inner.baseline - line.baseline) < 2.6 * line.size:
                if line_up(row_from_edge(rows, i, at_top), row_from_edge(rows, i + 1, at_top)):
                    break
        if (edge - line.bottom if at_top else line.top - edge) > OUTER_GAP * line.size:
            count = i + 1
    return count


cdef int find_outer_rows(Frame frame, Rectangle page, Py_ssize_t number, OuterRows* found) except -1 nogil:
    """The rows that may be running heads or feet, on the page of a `number`."""
    cdef double margin = MARGIN * (<double> page.bottom - page.top)
    cdef float top = page.top + margin, bottom = page.bottom - margin, rest
    cdef Lines outer = Lines(room_for(frame.lines.count, frame.memory), 0)
    cdef LineRows* rows
    cdef OuterRow* row
    cdef Line line
    cdef int at_top
    cdef Py_ssize_t i
    found[0] = OuterRows(<OuterRow*> frame.memory.hold(2 * MOST_ROWS, sizeof(OuterRow)), 0)
    for at_top in range(1, -1, -1):
        outer.count, rest = 0, 1e30 if at_top else -1e30
        for line in frame.lines.items[:frame.lines.count]:
            if line.bottom < top if at_top else line.top > bottom:
                append(&outer, line)
            else:
                rest = min(rest, line.top) if at_top else max(rest, line.bottom)
        rows = rows_of(outer, frame.memory)
        for i in range(count_set_off(rows, rest, at_top)):
            row = <OuterRow*> memset(&found.items[found.count], 0, sizeof(OuterRow))
            row.at_top, found.count = at_top, found.count + 1
            read_row(row, row_from_edge(rows, i, at_top), page, number, frame.memory)
    return 0
