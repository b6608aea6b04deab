# cython: boundscheck=True, nonecheck=True
"""Tells running heads, running feet and page numbers from the text of a page."""

import re

cimport cython

from pdfq._fast.layout.blocks.outer_rows cimport LONGEST_PART, MOST_PARTS, OuterRow, is_data
from pdfq._fast.layout.parts cimport DECORATION, STRONG, UNREAD, Line, line_at, text_of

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

    def note(self, list rows not None, fingerprint):
        """`fingerprint` stands for the whole page's text: copies of one page do not make its first line a head."""
        cdef OuterRow row
        for row in rows:
            place = row.page, row.depth, fingerprint
            for keys in (*row.keys, row.numberings):
                for key in <list> keys:
                    (<list> self.seen.setdefault(key, [])).append(place)

    def forget_before(self, Py_ssize_t page):
        """Keep memory bounded on long documents."""
        cdef list places
        self.seen = {
            key: places[max(0, len(places) - 3):] for key, places in self.seen.items()
            if places[len(places) - 1][0] >= page - REMEMBERED_PAGES
        }

    def among(self, list rows not None, fingerprint, double body_size):
        """Those of a page's rows that are no part of its text."""
        cdef list found = []
        cdef OuterRow row, before = None
        cdef bint outermost, reached_text = False, done = False
        for row in rows:
            outermost, before = before is None or before.at_top != row.at_top, row
            reached_text, done = reached_text and not outermost, done and not outermost
            done = done or (reached_text and not (row.in_outer_margin and is_small_or_a_number(row, body_size)))
            if not done and self.runs(row, fingerprint, body_size, outermost):
                found.append(row)
            else:
                reached_text = True
        return found

    cdef bint recurs(self, list keys, OuterRow row, fingerprint) except -1:
        cdef double depth, slack = line_at(row.lines, 0).size * (3 if row.in_outer_margin and not row.at_top else 1)
        for key in keys:
            for _, depth, other in self.seen.get(key, ()):
                if abs(depth - row.depth) < slack and other != fingerprint:
                    return True
        return False

    cdef bint runs(self, OuterRow row, fingerprint, double body_size, bint outermost) except -1:
        cdef Line line
        cdef str text
        cdef Py_ssize_t i
        cdef int style = DECORATION
        cdef bint changes = False, keeps_name = False, has_data = False
        if row.lines.count > MOST_PARTS:
            return False
        for i in range(row.lines.count):
            line = line_at(row.lines, i)
            text, style = row.texts[i], style & line.style
            if line.style & UNREAD or (line.size > LARGEST * body_size and line.letters):
                return False
            if self.recurs(row.keys[i], row, fingerprint):
                keeps_name |= line.letters > 3
            elif reads_as_text(line, text) or (line.digits and is_data(text)):
                return False  # a note may share its row with the page's number
            else:
                changes, has_data = True, has_data or line.digits
            has_data |= text.endswith(":")
        for i in range(row.lines.count):
            if is_page_number(row, line_at(row.lines, i), row.texts[i], body_size, outermost):
                return True
        if outermost and row.in_outer_margin and style & DECORATION:
            return True
        for line in row.lines.items[:row.lines.count]:
            if is_instruction(row, line, body_size):
                return False
        if is_set_as_heading(row, body_size) and row.lines.count == 1:  # which may count in step with the pages too
            return self.recurs([(row.at_top, row.texts[0])], row, fingerprint)
        if not changes or self.recurs(row.numberings, row, fingerprint):
            return True
        # A section's name may change beside the book's, but a figure beside a label is data.
        return row.in_outer_margin and keeps_name and not has_data


cdef bint reads_as_text(Line line, str text) except -1:
    if line.letters <= 3:
        return False
    return line.length > LONGEST_PART or text.startswith(("*", "†", "•")) or text.endswith((",", ";"))


cdef bint is_instruction(OuterRow row, Line line, double body_size) noexcept:
    """A whole sentence is meant to be read even if other pages have it too, unless it is small print at the foot."""
    if line.word_count < SHORTEST_SENTENCE or not line.ends_sentence:
        return False
    return row.at_top or not (row.in_outer_margin or line.size < SMALL * body_size)


cdef bint is_small_or_a_number(OuterRow row, double body_size) except -1:
    """Whether it may be a running head though a line of text stands between it and the page's edge."""
    cdef Line line
    for line in row.lines.items[:row.lines.count]:
        if line.size >= SMALL * body_size and PAGE_NUMBER(text_of(line)) is None:
            return False
    return True


cdef bint is_set_as_heading(OuterRow row, double body_size) except -1:
    cdef Line line
    for line in row.lines.items[:row.lines.count]:
        if line.letters and line.size > (SMALL if line.style & STRONG else 1.05) * body_size:
            return row.at_top
    return False


cdef bint is_page_number(OuterRow row, Line part, str text, double body_size, bint outermost) except -1:
    """Whether a part of a row can be told for the page's number without seeing other pages."""
    number = PAGE_NUMBER(text) if part.letters <= MOST_LETTERS else None
    if number is None:
        return False
    if number["word"] or (outermost and text == row.label):
        return True
    if outermost and row.lines.count == 1:
        # A total may stand alone too, but not in the middle of the page or at its very edge.
        is_plain = text == number["number"] and text.isdecimal() and int(text) != row.page
        return not is_plain or ((row.is_centred or row.in_outer_margin) and part.size < LARGEST * body_size)
    if not outermost or not (row.in_outer_margin or row.at_top):
        return False
    cdef Line line
    if all([line.size < SMALL * body_size for line in row.lines.items[:row.lines.count] if line.letters]):
        return row.in_outer_margin or row.lines.count == 2
    return row.in_outer_margin and number["number"] == str(row.page) and not is_set_as_heading(row, body_size)
