# cython: boundscheck=True, nonecheck=True
"""Finds the rows near a page's top and bottom, and what would be the same in them if they ran from page to page."""

import re

cimport cython
from libc.string cimport memcpy

from pdfq._fast.layout.frames cimport Frame
from pdfq._fast.layout.handles cimport block_handle
from pdfq._fast.layout.memory cimport Heaps, Memory
from pdfq._fast.layout.ordering cimport LineRows, mark_taken, row_at, rows_of, without_taken
from pdfq._fast.layout.parts cimport (
    RUNNING_HEAD, Line, LineBlock, Lines, append, joined, line_at, new_block, room_for, text_of
)
from pdfq._fast.layout.words cimport spelling

from pdfq.lexicon import NUMBERED_THINGS, PAGE_WORD

# Shares of a page's height, at its top and at its bottom.
cdef double MARGIN = 0.2  # where they are looked for
cdef double OUTER_MARGIN = 0.09  # where a page has hardly anything else
cdef double OFF_CENTRE = 0.12  # twice the share of the page's width by which a row may miss the middle
cdef float OUTER_GAP = 0.7  # ems
cdef Py_ssize_t MOST_ROWS = 4
# In characters.
cdef Py_ssize_t LONGEST_CELL = 20
cdef Py_ssize_t LONGEST_KEY = 300
cdef Py_ssize_t LONGEST_NUMBER = 5

cdef object IS_PAGE_WORD = re.compile(PAGE_WORD).fullmatch
cdef object AMOUNT = re.compile(r"[$€£¥] ?\d|\d ?[€£]|\d,\d{3}\b|\d[.,]\d\d$").search


@cython.final
cdef class OuterRow:
    """A row of lines near the top or the bottom of a page."""


cdef inline Py_UCS4 character_of(str text, Py_ssize_t index) except? 0:
    return text[index] if 0 <= index < min(len(text), LONGEST_KEY) else 0


cdef (Py_ssize_t, Py_ssize_t) next_number(str text, Py_ssize_t start) except *:
    """The range of the first run of digits from `start`. It is empty if there is none."""
    while start < min(len(text), LONGEST_KEY) and not character_of(text, start).isdecimal():
        start += 1
    cdef Py_ssize_t stop = start
    while character_of(text, stop).isdecimal():
        stop += 1
    return start, stop


cdef bint may_count_pages(str text, Py_ssize_t start, Py_ssize_t stop) except -1:
    """Whether a run of digits is a whole number that stands by itself."""
    cdef Py_UCS4 before = character_of(text, start - 1)
    if before == "," or (before == "." and character_of(text, start - 2).isdecimal()):
        return False
    return stop - start <= LONGEST_NUMBER and character_of(text, stop) not in ".,)"


cdef bint names_a_thing(str before) except -1:
    """Whether the number that follows some text is that of an invoice or the like."""
    if not before:
        return False
    cdef list words = before[max(0, len(before) - LONGEST_PART):].lower().replace("#", " # ").rstrip(": -").split()
    return bool(words) and words.pop() in NUMBERED_THINGS and not (words and IS_PAGE_WORD(words.pop()))


cdef bint has_amount(str text) except -1:
    cdef Py_UCS4 c
    for c in text:
        if c in "$€£¥.,":
            return AMOUNT(text) is not None
    return False


cdef bint is_data(str text) except -1:
    """Whether it has an amount, or the number of an invoice or the like."""
    start, stop = next_number(text, 0)
    while start < stop:
        if names_a_thing(text[:start]):
            return True
        start, stop = next_number(text, stop)
    return has_amount(text)


cdef list keys_of(OuterRow row, Line line, str text):
    """What is the same wherever `text` recurs: exactly, or with one of its numbers in step with the page."""
    cdef bint is_amount = line.digits and not row.in_outer_margin and (not line.letters or has_amount(text))
    cdef list keys = [] if is_amount else [(row.at_top, text)]
    start, stop = next_number(text, 0 if line.digits else len(text))
    while start < stop:
        if may_count_pages(text, start, stop) and not names_a_thing(before := text[:start]):
            keys.append((row.at_top, before, int(text[start:stop]) - row.page, text[stop:]))
        start, stop = next_number(text, stop)
    return keys


cdef list numberings_of(OuterRow row):
    """What is the same wherever a number at one end of the row keeps step with the page, whatever the words."""
    cdef Line first = line_at(row.lines, 0), last = line_at(row.lines, len(row.texts) - 1)
    cdef list ends = [spelling(first.first)] if first.first.digits else []
    if last.last.digits:
        before, _, end = " ".join(row.texts).rpartition(" ")
        ends += [end] if end.isdecimal() and not names_a_thing(before) else []
    return [(row.at_top, int(end) - row.page) for end in ends if end.isdecimal() and len(end) <= LONGEST_NUMBER]


cdef OuterRow row_of(Lines lines, content, tuple box, bint at_top, Memory memory):
    cdef OuterRow row = OuterRow.__new__(OuterRow)
    cdef double x0 = box[0], top = box[1], x1 = box[2], bottom = box[3]
    cdef Line first = line_at(lines, 0)
    row.lines = Lines(<Line*> memory.hold(lines.count, sizeof(Line)), lines.count)
    memcpy(row.lines.items, lines.items, lines.count * sizeof(Line))
    row.memory, row.page, row.label, row.at_top = memory, content.number, content.label, at_top
    row.depth = first.top - top if at_top else bottom - first.bottom
    row.in_outer_margin = row.depth < OUTER_MARGIN * (bottom - top)
    row.is_centred = abs(first.x0 + line_at(lines, lines.count - 1).x1 - x0 - x1) < OFF_CENTRE * (x1 - x0)
    row.texts = [text_of(line_at(lines, i)) for i in range(min(lines.count, MOST_PARTS + 1))]
    row.keys = [keys_of(row, line_at(lines, i), row.texts[i]) for i in range(len(row.texts))]
    row.numberings = numberings_of(row) if row.in_outer_margin else []
    return row


cdef bint line_up(Lines row, Lines other) noexcept:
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


cdef inline Lines row_from_edge(const LineRows* rows, Py_ssize_t index, bint at_top) noexcept:
    return row_at(rows, index if at_top else rows.count - 1 - index)


cdef Py_ssize_t count_set_off(const LineRows* rows, float rest, bint at_top) noexcept:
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


def outer_rows(Frame frame not None, content):
    """The rows that may be running heads or feet, from each edge inwards."""
    cdef tuple box = frame.inside(0, 0, content.width, content.height)
    cdef double margin = MARGIN * (<double> box[3] - <double> box[1])
    cdef float top = <double> box[1] + margin, bottom = <double> box[3] - margin, rest
    cdef Memory memory = frame.memory
    cdef Heaps mark = memory.used
    cdef Lines lines = frame.lines, outer = Lines(room_for(lines.count, memory), 0)
    cdef LineRows* rows
    cdef Line line
    cdef list found = []
    cdef bint at_top
    cdef Py_ssize_t i
    for at_top in (True, False):
        outer.count, rest = 0, 1e30 if at_top else -1e30
        for i in range(lines.count):
            line = line_at(lines, i)
            if line.bottom < top if at_top else line.top > bottom:
                append(&outer, line)
            else:
                rest = min(rest, line.top) if at_top else max(rest, line.bottom)
        rows = rows_of(outer, memory)
        for i in range(count_set_off(rows, rest, at_top)):
            found.append(row_of(row_from_edge(rows, i, at_top), content, box, at_top, memory))
    memory.rewind(mark)
    return found


def set_aside(Frame frame not None, list rows not None):
    """Take some rows out of a frame's lines, and give a block for each: those at the top, and those at the bottom."""
    cdef OuterRow row
    cdef LineBlock block
    cdef Line line
    cdef list heads = [], feet = []
    for row in rows:
        mark_taken(row.lines)
        line = joined(row.lines, row.memory)
        block = new_block(RUNNING_HEAD, Lines(&line, 1), row.memory)
        (heads if row.at_top else feet).append(block_handle(block, row.memory))
    frame.lines = without_taken(frame.lines)
    feet.reverse()
    return heads, feet


def has_text_besides(list frames not None, list rows not None):
    """Whether a page has any text or block outside some of its rows."""
    cdef Frame frame
    cdef OuterRow row
    cdef Py_ssize_t count = 0
    for frame in frames:
        count += count_filled(frame.lines)
    for row in rows:
        count -= count_filled(row.lines)
    return count > 0


cdef Py_ssize_t count_filled(Lines lines) noexcept:
    cdef Line line
    cdef Py_ssize_t count = 0
    for line in lines.items[:lines.count]:
        count += line.length > 0 or line.block != NULL
    return count
