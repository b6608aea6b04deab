# cython: boundscheck=True, nonecheck=True
"""Lines, table entries and blocks, and what can be told from one of them alone."""

from bisect import bisect
from operator import attrgetter

cimport cython
from cpython.unicode cimport PyUnicode_Substring

from pdfq._fast.layout.words cimport Word, character, comes_next, spelling

from pdfq.lexicon import CAPTION_NAMES

cdef object X0 = attrgetter("x0"), INDEX = attrgetter("index")
cdef object ORDER = attrgetter("order"), PLACE = attrgetter("row", "column")
cdef tuple EDGES = (X0, attrgetter("top"), attrgetter("baseline"))
cdef float TAB = 2.5  # ems
cdef int SHARED_STYLES = STRONG | EMPHASIS | MONOSPACE | UNREAD | TURNED | DECORATION | SCANNED | FILLED_IN


@cython.final
@cython.no_gc
cdef class Line:
    """Words side by side. Its size, baseline, font and colour are those of most of its text; its style, of all."""

    @property
    def text(self):
        return self.as_text()

    cdef str as_text(self):
        cdef Word word
        if not self.verbatim:
            return "".join([" " + spelling(word) if word.spaced else spelling(word) for word in self.words]).strip()
        if self.spelt is None:
            self.spelt = PyUnicode_Substring(self.first.source, self.first.start, self.last.start + self.last.length)
        return self.spelt

    cpdef bint is_numeric(self) noexcept:
        """Whether it is a figure, or a mark that stands for one in a table."""
        return self.digits > self.letters or (self.letters == 0 and 0 < self.length <= 3)

    cpdef bint starts_lower(self) noexcept:
        return self.first is not None and self.first.initial.islower()

    cpdef bint may_go_on(self) noexcept:
        """Whether it may start within a sentence: with a small letter, or in a script that has no capitals."""
        return self.first is not None and self.first.initial.isalpha() and not self.first.initial.isupper()

    cpdef bint ends_sentence(self) noexcept:
        cdef Word word = self.last
        if word.style & SUPERSCRIPT and len(self.words) > 1:
            word = self.words[len(self.words) - 2]
        cdef Py_ssize_t end = word.length
        while character(word, end - 1) in "\"')]”’»」』）":
            end -= 1
        return character(word, end - 1) in ".!?:。！？：؟।"


@cython.final
@cython.no_gc
cdef class Entry:
    """A table's cell that has text in it."""

    cdef tuple record(self, str text):
        """Its row and column, how many of each it spans, `text`, and its box."""
        cdef Line line = self.lines[0]
        cdef float x0 = line.x0, top = line.top, x1 = line.x1, bottom = line.bottom
        for line in self.lines:
            x0, top, x1, bottom = min(x0, line.x0), min(top, line.top), max(x1, line.x1), max(bottom, line.bottom)
        return (
            self.row, self.column, self.last_row - self.row + 1, self.last_column - self.column + 1, text,
            x0, top, x1, bottom
        )


@cython.final
@cython.no_gc
cdef class LineBlock:
    """The lines of a paragraph, a table or another block."""

    cdef void add(self, Line line):
        if not self.lines:
            self.x0, self.top, self.x1, self.bottom = line.x0, line.top, line.x1, line.bottom
            self.size, self.style = line.size, line.style
        self.lines.append(line)
        self.x0, self.top = min(self.x0, line.x0), min(self.top, line.top)
        self.x1, self.bottom = max(self.x1, line.x1), max(self.bottom, line.bottom)
        self.style &= line.style
        self.length += line.length

    def cover(self, float x0, float top, float x1, float bottom, float size=10):
        """Widen its box to hold another. If it has no lines, it takes that box, and `size`."""
        if not self.size:
            self.x0, self.top, self.x1, self.bottom, self.size = x0, top, x1, bottom, size
        self.x0, self.top = min(self.x0, x0), min(self.top, top)
        self.x1, self.bottom = max(self.x1, x1), max(self.bottom, bottom)

    def run_on(self, LineBlock rest not None):
        """Take in the rest of the paragraph."""
        (<Line?> self.lines[len(self.lines) - 1]).wraps = True
        for line in rest.lines:
            self.add(line)


cpdef LineBlock block_of(int kind, list lines):
    cdef LineBlock block = LineBlock.__new__(LineBlock)
    block.kind, block.lines, block.entries, block.marker = kind, untracked([]), [], ""
    for line in lines:
        block.add(line)
    return block


cdef int close_up(LineBlock table) except -1:
    """Number a table's rows and columns afresh, leaving out those in which no entry starts."""
    cdef Entry entry, before = None
    cdef bint shuffled = False
    cdef list rows = sorted({entry.row for entry in table.entries})
    cdef list columns = sorted({entry.column for entry in table.entries})
    cdef Py_ssize_t last_row = len(rows) - 1, last_column = len(columns) - 1
    cdef bint renumbers = rows[last_row] != last_row or columns[last_column] != last_column
    table.header_rows = bisect(rows, table.header_rows - 1)
    for entry in table.entries:
        if renumbers:
            entry.row, entry.last_row = bisect(rows, entry.row) - 1, bisect(rows, entry.last_row) - 1
            entry.column, entry.last_column = bisect(columns, entry.column) - 1, bisect(columns, entry.last_column) - 1
        entry.last_row, entry.last_column = min(entry.last_row, last_row), min(entry.last_column, last_column)
        if (<Line?> entry.lines[0]).style & TURNED:
            entry.lines.sort(key=ORDER)
        shuffled |= before is not None and (
            entry.column < before.column if entry.row == before.row else entry.row < before.row
        )
        before = entry
    if shuffled:
        table.entries.sort(key=PLACE)
    return 0


def table_of_cells(list cells not None, int header_rows):
    """A table from each cell's row, column, row span, column span and lines."""
    cdef LineBlock table = block_of(TABLE, [line for cell in cells for line in cell[4]])
    cdef Entry entry
    for row, column, row_span, column_span, lines in cells:
        entry = Entry.__new__(Entry)
        entry.row, entry.last_row, entry.lines = row, row + row_span - 1, lines
        entry.column, entry.last_column = column, column + column_span - 1
        table.entries.append(entry)
    close_up(table)
    table.header_rows = header_rows
    return table


cdef Word leading_word(list words):
    """The longest word in the size that most of the text has, found by a majority vote."""
    cdef Word word, leader = words[0]
    cdef Py_ssize_t votes = 0
    for word in words:
        if abs(word.size - leader.size) <= 0.05 * leader.size:
            votes += word.length
            if word.length > leader.length:
                leader = word
        else:
            # An index or an exponent is often longer than what carries it.
            votes -= word.length if word.size > leader.size or word.spaced else 0
            if votes < 0:
                leader, votes = word, -votes
    return leader


cpdef Line line_of(list words):
    cdef Line line = Line.__new__(Line)
    cdef Word word, leader = leading_word(words)
    line.first, line.verbatim, line.uniform = words[0], True, True
    line.words, line.size, line.baseline, line.color = untracked(words), leader.size, leader.baseline, leader.color
    line.font = leader.font
    line.top, line.bottom = leader.baseline - 0.8 * leader.size, leader.baseline + 0.2 * leader.size
    line.x0, line.x1, line.order, line.style = leader.x0, leader.x1, leader.index, leader.style & SHARED_STYLES
    for word in words:
        line.x0, line.x1, line.order = min(line.x0, word.x0), max(line.x1, word.x1), min(line.order, word.index)
        line.length += word.length
        line.letters += word.letters
        line.digits += word.digits
        if (word.letters and not word.style & SUPERSCRIPT) or word.style & UNREAD:
            line.style &= word.style
        line.verbatim &= word.claimed is None and (line.last is None or comes_next(line.last, word))
        line.uniform &= word.style == line.first.style and word.link is None
        line.last = word
    return line


cpdef Line joined(list lines):
    """One line from several that stand side by side."""
    if len(lines) == 1:
        return lines[0]
    cdef Line line, before = None
    cdef list words = []
    cdef bint tabbed = False
    for line in lines:
        line.first.spaced = before is None or abs(line.x0 - before.x1) > 0.1 * line.size
        tabbed |= len(words) > 1 and line.x0 - before.x1 > TAB * line.size
        words += line.words
        before = line
    line = line_of(words)
    line.tabbed = tabbed
    return line


cpdef Line stand_in(LineBlock block, int order=0):
    """A line with no words that holds a block's place while the reading order is found.

    `order` is its place in the order drawn, if it has no lines to say so.
    """
    cdef Line line = Line.__new__(Line), inner
    line.words, line.block, line.size = [], block, block.size
    line.x0, line.top, line.x1, line.bottom = block.x0, block.top, block.x1, block.bottom
    line.baseline, line.order = block.top + 0.8 * block.size, min([inner.order for inner in block.lines], default=order)
    return line


cdef inline float place_of(Line line, Edge edge) noexcept:
    return line.x0 if edge == LEFT else line.top if edge == TOP else line.baseline


cdef list in_order(list lines, Edge edge):
    """A sorted copy, or `lines` itself if they are in order already, as they mostly are."""
    cdef Py_ssize_t i
    for i in range(1, len(lines)):
        if place_of(lines[i], edge) < place_of(lines[i - 1], edge):
            lines = lines.copy()
            lines.sort(key=EDGES[edge])
            break
    return lines


cpdef list rows_of(list lines):
    """Lists of the lines that stand side by side, from the top down and each from the left."""
    cdef list rows = [], row = None
    cdef Line line, main = None
    for line in in_order(lines, BASELINE):
        if (
            main is None or line.block is not None or main.block is not None
            or line.baseline - main.baseline > 0.45 * min(max(line.size, main.size), 1.5 * min(line.size, main.size))
        ):
            row, main = [], line
            rows.append(row)
        elif line.size > 1.1 * main.size:
            main = line
        row.append(line)
    return [in_order(row, LEFT) for row in rows]


cpdef list split_at_gaps(Line line, float ems):
    """The parts of a line between its wide gaps, from the left."""
    cdef Word word
    cdef list words = line.words, parts = []
    cdef float end = line.first.x0
    cdef Py_ssize_t i, start = 0
    for word in words:
        if word.x1 < end - line.size or word.x0 < end - 2 * line.size:
            words = sorted(words, key=X0)  # some of it runs the other way
            break
        end = word.x1
    end = (<Word> words[0]).x1
    for i in range(1, len(words)):
        word = words[i]
        if word.x0 - end > ems * line.size:
            parts.append(words[start:i])
            start = i
        end = max(end, word.x1)
    if not parts:
        return [line]
    parts.append(words[start:])
    return [line_of(part if words is line.words else sorted(part, key=INDEX)) for part in parts]


cpdef bint is_caption(Line line) except -1:
    """Whether it starts as "Table 3" does."""
    if len(line.words) < 2:
        return False
    cdef Word number = line.words[1]
    if not number.digits and (number.length > 5 or number.initial.islower() or not spelling(number).isupper()):
        return False
    return spelling(line.first).lower().removesuffix(":") in CAPTION_NAMES


cdef bint is_typed_rule(Line line) except -1:
    return line.length >= 4 and not line.letters and not line.digits and not line.as_text().strip("-=_─═+ ")
