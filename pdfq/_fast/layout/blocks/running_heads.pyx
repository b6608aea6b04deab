# cython: boundscheck=True, nonecheck=True
"""Tells running heads, running feet and page numbers from the text of a page."""

import re

cimport cython

from pdfq._fast.layout.blocks.outer_rows cimport LONGEST_PART, MOST_PARTS, OuterRow, RowKeys, is_data
from pdfq._fast.layout.blocks.survey cimport PageSurvey
from pdfq._fast.layout.frames cimport Frame
from pdfq._fast.layout.handles cimport block_handle
from pdfq._fast.layout.memory cimport Memory
from pdfq._fast.layout.ordering cimport mark_taken, without_taken
from pdfq._fast.layout.parts cimport (
    DECORATION, RUNNING_HEAD, STRONG, UNREAD, Line, Lines, joined, line_at, new_block, spell, text_of
)
from pdfq._fast.layout.words cimport Spelt, character_at

from pdfq.lexicon import PAGE_WORD

cdef double LARGEST = 1.3  # times the size of the body. Larger text is a title even if it repeats, as on slides
cdef double SMALL = 0.95
cdef int SHORTEST_SENTENCE = 7  # words
cdef int MOST_LETTERS = 24  # in a page's number
cdef Py_ssize_t REMEMBERED_PAGES = 100
cdef object PAGE_NUMBER = re.compile(
    r"[-–—|\[( ]*(?P<word>" + PAGE_WORD + r" ?)?(?P<number>\d{1,3}|(?=[ivx])x{0,3}(?:ix|iv|v?i{0,3}))"
    r"(?: ?(?:of|/|de|di|von|van|sur|из|z) ?(?:\d{1,4}|[ivx]{1,6}))?[-–—|\])页頁 ]*",
    re.IGNORECASE,
).fullmatch


@cython.final
cdef class RunningHeads:
    """Remembers what recent pages have in their margins."""

    cdef dict seen  # for each key, the page, the depth and the fingerprint of each row that has it

    def __init__(self):
        self.seen = {}

    def take_from(self, list pages not None, double body_size):
        """Take the running rows out of some pages, unless those have no other text.

        Each page gives a block for each: those at the top, and those at the bottom.
        """
        cdef PageSurvey page
        cdef bint has_body = False
        for page in pages[:1]:
            self.forget_before(page.number)
        for page in pages:
            self.note(page)
        for page in pages:
            self.judge(page, body_size)
            has_body = has_body or has_other_text(page)
        return [set_aside(page) if has_body else ([], []) for page in pages]

    cdef int note(self, PageSurvey page) except -1:
        cdef OuterRow* row
        cdef RowKeys keys
        cdef Py_ssize_t i, j
        for row in page.outer_rows.items[:page.outer_rows.count]:
            place = page.number, row.depth, page.fingerprint
            for i in range(MOST_PARTS + 2):
                keys = row.keys[i] if i <= MOST_PARTS else row.numberings
                for j in range(keys.count):
                    (<list> self.seen.setdefault(keys.items[j], [])).append(place)
        return 0

    cdef int forget_before(self, Py_ssize_t page) except -1:
        """Keep memory bounded on long documents."""
        cdef list places
        self.seen = {
            key: places[max(0, len(places) - 3):] for key, places in self.seen.items()
            if places[len(places) - 1][0] >= page - REMEMBERED_PAGES
        }
        return 0

    cdef int judge(self, PageSurvey page, double body_size) except -1:
        cdef OuterRow* row
        cdef bint outermost, reached_text = False, done = False
        for row in page.outer_rows.items[:page.outer_rows.count]:
            outermost = row == page.outer_rows.items or (row - 1).at_top != row.at_top
            reached_text, done = reached_text and not outermost, done and not outermost
            done = done or (reached_text and not (row.in_outer_margin and is_small_or_a_number(row, body_size)))
            row.runs = not done and self.runs(row, page, body_size, outermost)
            reached_text |= not row.runs
        return 0

    cdef bint recurs(self, RowKeys keys, const OuterRow* row, PageSurvey page) except -1:
        cdef double depth, slack = line_at(row.lines, 0).size * (3 if row.in_outer_margin and not row.at_top else 1)
        cdef Py_hash_t fingerprint
        cdef Py_ssize_t i
        for i in range(keys.count):
            for _, depth, fingerprint in self.seen.get(keys.items[i], ()):
                if abs(depth - row.depth) < slack and fingerprint != page.fingerprint:
                    return True
        return False

    cdef bint runs(self, OuterRow* row, PageSurvey page, double body_size, bint outermost) except -1:
        cdef Line line
        cdef Spelt text
        cdef Py_ssize_t i
        cdef int style = DECORATION
        cdef bint changes = False, keeps_name = False, has_data = False
        if row.lines.count > MOST_PARTS:
            return False
        for i in range(row.lines.count):
            line = line_at(row.lines, i)
            if line.style & UNREAD or (line.size > LARGEST * body_size and line.letters):
                return False
            spell(Lines(&line, 1), page.main.memory, &text)
            if self.recurs(row.keys[i], row, page):
                keeps_name |= line.letters > 3
            elif reads_as_text(line, text) or (line.digits and is_data(text)):
                return False  # a note may share its row with the page's number
            else:
                changes, has_data = True, has_data or line.digits > 0
            style, has_data = style & line.style, has_data or character_at(text, text.length - 1) == ":"
        for line in row.lines.items[:row.lines.count]:
            if is_page_number(row, line, page, body_size, outermost):
                return True
        if outermost and row.in_outer_margin and style & DECORATION:
            return True
        for line in row.lines.items[:row.lines.count]:
            if is_instruction(row, line, body_size):
                return False
        if is_set_as_heading(row, body_size) and row.lines.count == 1:  # which may count in step with the pages too
            return self.recurs(RowKeys(&row.first_key, 1), row, page)
        if not changes or self.recurs(row.numberings, row, page):
            return True
        # A section's name may change beside the book's, but a figure beside a label is data.
        return row.in_outer_margin and keeps_name and not has_data


cdef Py_ssize_t count_filled(Lines lines) noexcept:
    cdef Line line
    cdef Py_ssize_t count = 0
    for line in lines.items[:lines.count]:
        count += line.length > 0 or line.block != NULL
    return count


cdef bint has_other_text(PageSurvey page) except -1:
    cdef OuterRow* row
    cdef Py_ssize_t count = sum([count_filled((<Frame> frame).lines) for frame in page.held])
    for row in page.outer_rows.items[:page.outer_rows.count]:
        count -= count_filled(row.lines) if row.runs else 0
    return count > 0


cdef tuple set_aside(PageSurvey page):
    cdef Memory memory = page.upright.memory
    cdef OuterRow* row
    cdef Line line
    cdef list heads = [], feet = []
    for row in page.outer_rows.items[:page.outer_rows.count]:
        if row.runs:
            mark_taken(row.lines)
            line = joined(row.lines, memory)
            block = block_handle(new_block(RUNNING_HEAD, Lines(&line, 1), memory), memory)
            (heads if row.at_top else feet).append(block)
    if heads or feet:
        page.upright.lines = without_taken(page.upright.lines)
    feet.reverse()
    return heads, feet


cdef bint reads_as_text(Line line, Spelt text) noexcept:
    if line.letters <= 3:
        return False
    return line.length > LONGEST_PART or character_at(text, 0) in "*†•" or character_at(text, text.length - 1) in ",;"


cdef bint is_instruction(const OuterRow* row, Line line, double body_size) noexcept:
    """A whole sentence is meant to be read even if other pages have it too, unless it is small print at the foot."""
    if line.word_count < SHORTEST_SENTENCE or not line.ends_sentence:
        return False
    return row.at_top or not (row.in_outer_margin or line.size < SMALL * body_size)


cdef bint is_small_or_a_number(const OuterRow* row, double body_size) except -1:
    """Whether it may be a running head though a line of text stands between it and the page's edge."""
    cdef Line line
    for line in row.lines.items[:row.lines.count]:
        if line.size >= SMALL * body_size and PAGE_NUMBER(text_of(line)) is None:
            return False
    return True


cdef bint is_set_as_heading(const OuterRow* row, double body_size) except -1:
    cdef Line line
    for line in row.lines.items[:row.lines.count]:
        if line.letters and line.size > (SMALL if line.style & STRONG else 1.05) * body_size:
            return row.at_top
    return False


cdef bint is_page_number(const OuterRow* row, Line part, PageSurvey page, double body_size, bint outermost) except -1:
    """Whether a part of a row can be told for the page's number without seeing other pages."""
    if part.letters > MOST_LETTERS:
        return False
    cdef str text = text_of(part)
    number = PAGE_NUMBER(text)
    if number is None:
        return False
    if number["word"] or (outermost and text == page.label):
        return True
    if outermost and row.lines.count == 1:
        # A total may stand alone too, but not in the middle of the page or at its very edge.
        is_plain = text == number["number"] and text.isdecimal() and int(text) != page.number
        return not is_plain or ((row.is_centred or row.in_outer_margin) and part.size < LARGEST * body_size)
    if not outermost or not (row.in_outer_margin or row.at_top):
        return False
    cdef Line line
    if all([line.size < SMALL * body_size for line in row.lines.items[:row.lines.count] if line.letters]):
        return row.in_outer_margin or row.lines.count == 2
    return row.in_outer_margin and number["number"] == str(page.number) and not is_set_as_heading(row, body_size)
