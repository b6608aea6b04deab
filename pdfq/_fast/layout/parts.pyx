# cython: boundscheck=True, nonecheck=True
"""Lines and blocks, and what can be told from one of them alone."""

cimport cython
from cpython.sequence cimport PySequence_Fast_ITEMS
from libc.string cimport memcpy

from pdfq._fast.layout.characters cimport is_letter
from pdfq._fast.layout.words cimport Word, WordSet, character, comes_next, sort_words, spelling, string_of

from pdfq.lexicon import CAPTION_NAMES

cdef WordSet CAPTIONS = WordSet(CAPTION_NAMES)
cdef Word BLANK
cdef float TAB = 2.5  # ems
cdef int SHARED_STYLES = STRONG | EMPHASIS | MONOSPACE | UNREAD | TURNED | DECORATION | SCANNED | FILLED_IN


@cython.final
@cython.no_gc
cdef class Line:
    """Words side by side. Its size, baseline, font and colour are those of most of its text; its style, of all."""

    @property
    def text(self):
        return self.as_text()

    @property
    def mcids(self):
        """The marked-content id of each word."""
        cdef Word* word
        return [word.mcid for word in self.words[:self.word_count]]

    @property
    def mcid(self):
        """That of the word in its middle."""
        return self.words[self.word_count // 2].mcid if self.word_count else -1

    cdef str as_text(self):
        if self.verbatim:
            return string_of(self.first.text, self.last.text + self.last.length - self.first.text)
        cdef Word* word
        return "".join([" " * word.spaced + spelling(word) for word in self.words[:self.word_count]]).strip()

    cpdef Line part(self, int start, int stop):
        """A line of some of its words."""
        if not 0 <= start < stop <= self.word_count:
            raise IndexError("a line must have a word")
        return line_of(self.words + start, stop - start, self.memory)

    cpdef bint is_numeric(self) noexcept:
        """Whether it is a figure, or a mark that stands for one in a table."""
        return self.digits > self.letters or (self.letters == 0 and 0 < self.length <= 3)

    cpdef bint starts_lower(self) noexcept:
        return self.has_small_initial

    cpdef bint may_go_on(self) noexcept:
        """Whether it may start within a sentence: with a small letter, or in a script that has no capitals."""
        return is_letter(self.first.initial) and (self.has_small_initial or not self.first.initial.isupper())

    cpdef bint ends_sentence(self) noexcept:
        cdef Word* word = self.last
        if word.style & SUPERSCRIPT and self.word_count > 1:
            word = self.words[self.word_count - 2]
        cdef Py_ssize_t end = word.length
        while character(word, end - 1) in "\"')]”’»」』）":
            end -= 1
        return character(word, end - 1) in ".!?:。！？：؟।"


@cython.final
@cython.no_gc
cdef class LineBlock:
    """The lines of a paragraph, a table or another block."""

    cdef int add(self, Line line) except -1:
        if not self.lines:
            self.x0, self.top, self.x1, self.bottom = line.x0, line.top, line.x1, line.bottom
            self.size, self.style = line.size, line.style
        self.lines.append(line)
        self.x0, self.top = min(self.x0, line.x0), min(self.top, line.top)
        self.x1, self.bottom = max(self.x1, line.x1), max(self.bottom, line.bottom)
        self.style &= line.style
        self.length += line.length
        return 0

    cdef Line first_line(self):
        return self.lines[0]

    cdef Line last_line(self):
        return self.lines[len(self.lines) - 1]

    @property
    def cells(self):
        """The row, the first and last column and the lines of each of a table's cells."""
        cdef Entry* entry
        return [
            (entry.row, entry.column, entry.last_column, [line_at(entry.lines, i) for i in range(entry.lines.count)])
            for entry in self.entries[:self.entry_count]
        ]

    def cover(self, float x0, float top, float x1, float bottom, float size=10):
        """Widen its box to hold another. If it has no lines, it takes that box, and `size`."""
        if not self.size:
            self.x0, self.top, self.x1, self.bottom, self.size = x0, top, x1, bottom, size
        self.x0, self.top = min(self.x0, x0), min(self.top, top)
        self.x1, self.bottom = max(self.x1, x1), max(self.bottom, bottom)

    cpdef int run_on(self, LineBlock rest) except -1:
        """Take in the rest of the paragraph."""
        self.last_line().wraps = True
        for line in rest.lines:
            self.add(line)
        return 0


cdef Lines view_of(list lines) except *:
    """It is good until the list changes."""
    for line in lines:
        if type(line) is not Line:
            raise TypeError("expected lines")
    return Lines(PySequence_Fast_ITEMS(lines), len(lines))


cdef LineBlock new_block(int kind, Lines lines):
    cdef LineBlock block = LineBlock.__new__(LineBlock)
    cdef Py_ssize_t i
    block.kind, block.lines, block.marker = kind, [], ""
    for i in range(lines.count):
        block.add(line_at(lines, i))
    return block


def block_of(int kind, list lines not None):
    return new_block(kind, view_of(lines))


cdef inline Word* leading_word(Word** words, Py_ssize_t count) noexcept:
    """The longest word in the size that most of the text has, found by a majority vote."""
    cdef Word* word
    cdef Word* leader = words[0]
    cdef Py_ssize_t votes = 0
    for word in words[:count]:
        if word.size == leader.size or abs(word.size - leader.size) <= 0.05 * leader.size:
            votes += word.length
            leader = word if word.length > leader.length else leader
        else:
            # An index or an exponent is often longer than what carries it.
            votes -= word.length if word.size > leader.size or word.spaced else 0
            if votes < 0:
                leader, votes = word, -votes
    return leader


cdef inline bint is_caption_label(const Word* name, const Word* number) except -1:
    if not (number.digits or number.length <= 5) or not CAPTIONS.holds(name.text, name.length - (name.final == ":")):
        return False
    return number.digits or spelling(number).isupper()


cdef Line line_of(Word** words, Py_ssize_t count, Memory memory):
    """There must be a word, and `memory` must own the array."""
    cdef Line line = Line.__new__(Line)
    cdef Word* leader = leading_word(words, count)
    cdef Word* word
    cdef Word* last = NULL
    cdef float x0 = leader.x0, x1 = leader.x1
    cdef int order = leader.index, style = leader.style & SHARED_STYLES, length = 0, letters = 0, digits = 0
    cdef bint verbatim = True, uniform = True
    for word in words[:count]:
        x0, x1, order = min(x0, word.x0), max(x1, word.x1), min(order, word.index)
        length, letters, digits = length + word.length, letters + word.letters, digits + word.digits
        if (word.letters and not word.style & SUPERSCRIPT) or word.style & UNREAD:
            style &= word.style
        verbatim &= word.claimed == NULL and (last == NULL or comes_next(last, word))
        uniform &= word.style == words[0].style and word.link == NULL
        last = word
    line.memory, line.words, line.word_count, line.first, line.last = memory, words, count, words[0], last
    line.size, line.baseline, line.color, line.font = leader.size, leader.baseline, leader.color, leader.font
    line.top, line.bottom = leader.baseline - 0.8 * leader.size, leader.baseline + 0.2 * leader.size
    line.x0, line.x1, line.order, line.style, line.verbatim, line.uniform = x0, x1, order, style, verbatim, uniform
    line.length, line.letters, line.digits = length, letters, digits
    line.has_small_initial = line.first.initial.islower()
    line.is_caption = count > 1 and is_caption_label(words[0], words[1])
    return line


cdef Line joined(Lines lines):
    """One line from several that stand side by side."""
    cdef Line line = line_at(lines, 0), before = None
    if lines.count == 1:
        return line
    cdef Py_ssize_t i, count = 0
    for i in range(lines.count):
        count += line_at(lines, i).word_count
    cdef Word** words = <Word**> line.memory.take(count, sizeof(Word*))
    cdef bint tabbed = False
    count = 0
    for i in range(lines.count):
        line = line_at(lines, i)
        line.first.spaced = before is None or abs(line.x0 - before.x1) > 0.1 * line.size
        tabbed |= count > 1 and line.x0 - before.x1 > TAB * line.size
        memcpy(words + count, line.words, line.word_count * sizeof(Word*))
        before, count = line, count + line.word_count
    line = line_of(words, count, line.memory)
    line.tabbed = tabbed
    return line


cpdef Line stand_in(LineBlock block):
    """A line with no words that holds a block's place while the reading order is found."""
    cdef Line line = Line.__new__(Line), inner
    line.first = line.last = &BLANK
    line.block, line.size, line.baseline = block, block.size, block.top + 0.8 * block.size
    line.x0, line.top, line.x1, line.bottom = block.x0, block.top, block.x1, block.bottom
    line.order = block.first_line().order
    for inner in block.lines:
        line.order = min(line.order, inner.order)
    return line


cdef list split_at_gaps(Line line, float ems):
    """The parts of a line between its wide gaps, from the left."""
    cdef Word* word
    cdef Word** words = line.words
    cdef list parts = []
    cdef float end = line.first.x0
    cdef Py_ssize_t i, start = 0, count = line.word_count
    for word in line.words[:count]:
        if word.x1 < end - line.size or word.x0 < end - 2 * line.size:  # some of it runs the other way
            words = <Word**> memcpy(line.memory.take(count, sizeof(Word*)), line.words, count * sizeof(Word*))
            sort_words(words, count, False, line.memory)
            break
        end = word.x1
    for i in range(1, count + 1):
        end = words[0].x1 if i == 1 else max(end, words[i - 1].x1)
        if start and i == count or i < count and words[i].x0 - end > ems * line.size:
            if words != line.words:
                sort_words(words + start, i - start, True, line.memory)
            parts.append(line_of(words + start, i - start, line.memory))
            start = i
    return parts or [line]


cdef bint is_typed_rule(Line line) except -1:
    return line.length >= 4 and not line.letters and not line.digits and not line.as_text().strip("-=_─═+ ")
