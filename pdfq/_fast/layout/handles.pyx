"""Lines and blocks as Python sees them. A handle keeps its page's memory alive."""

cimport cython

from pdfq._fast.layout.memory cimport Memory
from pdfq._fast.layout.parts cimport (
    ITEM, PARAGRAPH, Entry, Line, LineBlock, Lines, append, drawn_bullet, line_of, new_block, run_on, some_of, text_of
)
from pdfq._fast.layout.words cimport Word


@cython.final
@cython.no_gc
cdef class LineHandle:
    """Two handles of one line are equal."""

    def __eq__(self, other):
        return type(other) is LineHandle and (<LineHandle> other).record == self.record

    def __hash__(self):
        return <size_t> self.record >> 3

    @property
    def top(self):
        return self.record.top

    @property
    def bottom(self):
        return self.record.bottom

    @property
    def is_caption(self):
        return self.record.is_caption

    @property
    def text(self):
        return text_of(self.record)

    @property
    def mcids(self):
        """The marked-content id of each word."""
        cdef Word* word
        return [word.mcid for word in self.record.words[:self.word_count]]

    @property
    def mcid(self):
        return mcid_of(self.record)

    def part(self, int start, int stop):
        """A line of some of its words."""
        if not 0 <= start < stop <= self.word_count:
            raise IndexError("a line must have a word")
        return line_handle(line_of(self.record.words + start, stop - start, self.memory), self.memory)


@cython.final
@cython.no_gc
cdef class BlockHandle:
    """A block has just one."""

    @property
    def x0(self):
        return self.record.x0

    @property
    def top(self):
        return self.record.top

    @property
    def x1(self):
        return self.record.x1

    @property
    def bottom(self):
        return self.record.bottom

    @property
    def size(self):
        return self.record.size

    @property
    def length(self):
        return self.record.length

    @property
    def style(self):
        return self.record.style

    @property
    def header_rows(self):
        return self.record.header_rows

    @property
    def kind(self):
        return self.record.kind

    @kind.setter
    def kind(self, int kind):
        self.record.kind = kind

    @property
    def level(self):
        return self.record.level

    @level.setter
    def level(self, int level):
        self.record.level = level

    @property
    def lines(self):
        return line_handles(self.record.lines, self.memory)

    @property
    def first_line(self):
        return line_handle(self.record.first_line, self.memory)

    @property
    def last_line(self):
        return line_handle(self.record.last_line, self.memory)

    @property
    def end_mcids(self):
        """Those of its first line and its last."""
        return mcid_of(self.record.first_line), mcid_of(self.record.last_line)

    def cells(self, Py_ssize_t start=0, Py_ssize_t stop=0x7FFFFFFF):
        """The row, the first and last column and the lines of each of a table's cells, or of a slice of them."""
        cdef Entry* entry
        start, stop, _ = slice(start, stop).indices(self.record.entry_count)
        return [
            (entry.row, entry.column, entry.last_column, line_handles(entry.lines, self.memory))
            for entry in self.record.entries[start:max(start, stop)]
        ]

    def part(self, Py_ssize_t start, Py_ssize_t stop):
        """A block of some of its lines. Only the first part keeps its kind and its marker."""
        if not 0 <= start < stop <= self.record.lines.count:
            raise IndexError("a block must have a line")
        cdef LineBlock part = new_block(PARAGRAPH, some_of(self.record.lines, start, stop), self.memory)
        if not start:
            part.kind, part.marker = self.record.kind, self.record.marker
        return block_handle(part, self.memory)

    def make_item(self):
        self.record.kind, self.record.marker = ITEM, drawn_bullet()

    def run_on(self, BlockHandle rest not None):
        """Take in the rest of the paragraph, which is on the same page."""
        run_on(self.record, rest.record, self.memory)


cdef inline int mcid_of(Line line) noexcept:
    """That of the word in its middle."""
    return line.words[line.word_count // 2].mcid if line.word_count else -1


cdef LineHandle line_handle(Line line, Memory memory):
    cdef LineHandle new = LineHandle.__new__(LineHandle)
    new.record, new.memory, new.x0, new.x1 = line, memory, line.x0, line.x1
    new.baseline, new.size, new.style, new.color = line.baseline, line.size, line.style, line.color
    new.word_count, new.length, new.letters, new.digits = line.word_count, line.length, line.letters, line.digits
    new.order, new.is_numeric, new.starts_lower = line.order, line.is_numeric, line.starts_lower
    new.may_go_on, new.ends_sentence, new.wraps = line.may_go_on, line.ends_sentence, line.wraps
    return new


cdef list line_handles(Lines lines, Memory memory):
    cdef Line line
    return [line_handle(line, memory) for line in lines.items[:lines.count]]


cdef Lines lines_in_list(list handles, Memory memory) except *:
    cdef Lines lines = Lines(<Line*> memory.hold(len(handles), sizeof(Line)), 0)
    for handle in handles:
        if (<LineHandle?> handle).memory is not memory:
            raise ValueError("the line is of another page")
        append(&lines, (<LineHandle> handle).record)
    return lines


def block_of(int kind, list lines not None):
    """There must be a line."""
    cdef Memory memory = (<LineHandle?> next(iter(lines), None)).memory
    return block_handle(new_block(kind, lines_in_list(lines, memory), memory), memory)
