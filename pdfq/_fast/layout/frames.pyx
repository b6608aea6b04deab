"""The lines of a page that run in one direction."""

cimport cython
from libc.string cimport memcpy, memset

from pdfq._fast.layout.boxes cimport Rectangle, Turn, bounded_box, from_page, to_page
from pdfq._fast.layout.handles cimport line_handle, line_handles, lines_in_list
from pdfq._fast.layout.lines.cells cimport Direction, direction
from pdfq._fast.layout.memory cimport new_memory
from pdfq._fast.layout.parts cimport TURNED, UNREAD, Line, append, line_of
from pdfq._fast.layout.words cimport Word, characters_of, new_words


@cython.final
@cython.no_gc
cdef class Frame:
    """A right-to-left page is mirrored, so that it too reads towards larger x."""

    def __init__(self, int angle, bint mirrored):
        cdef Direction along = direction(angle)
        self.angle, self.mirrored, self.turn = angle, mirrored, Turn(along.cos, along.sin, mirrored)
        self.sizes, self.memory = {}, new_memory()

    @property
    def handles(self):
        """Of its lines."""
        return line_handles(self.lines, self.memory)

    @handles.setter
    def handles(self, list handles not None):
        self.lines, self.room = lines_in_list(handles, self.memory), len(handles)

    def lines_from_size(self, double size):
        cdef Line line
        return [line_handle(line, self.memory) for line in self.lines.items[:self.lines.count] if line.size >= size]

    def gaps(self):
        cdef Line line
        return [line_handle(line, self.memory) for line in self.lines.items[:self.lines.count] if line.style & UNREAD]

    def inside(self, float x0, float top, float x1, float bottom):
        """A box of the page, in this frame."""
        cdef Rectangle box = from_page(self.turn, bounded_box(x0, top, x1, bottom))
        return box.x0, box.top, box.x1, box.bottom

    def outside(self, float x0, float top, float x1, float bottom):
        """A box of this frame, on the page."""
        cdef Rectangle box = to_page(self.turn, Rectangle(x0, top, x1, bottom))
        return box.x0, box.top, box.x1, box.bottom

    cdef int add(self, Line line) except -1 nogil:
        cdef Line* old = self.lines.items
        if self.lines.count >= self.room:
            self.room = 2 * self.lines.count + 64
            self.lines.items = <Line*> self.memory.hold(self.room, sizeof(Line))
            if self.lines.count:
                memcpy(self.lines.items, old, self.lines.count * sizeof(Line))
        append(&self.lines, line)
        return 0

    cdef Line adopt(self, Line line, Frame home) except NULL nogil:
        """A copy of another frame's line, as a level one that stands in its middle."""
        cdef Rectangle box = Rectangle(line.x0, line.top, line.x1, line.bottom)
        box = from_page(self.turn, to_page(home.turn, box))
        cdef Word** words = new_words(line.word_count, self.memory)
        cdef Word* copy
        cdef Py_ssize_t i
        for i in range(line.word_count):
            copy = words[i]
            copy[0] = line.words[i][0]
            copy.style, copy.font, copy.color = copy.style | TURNED, 0, 0
            copy.x0, copy.x1, copy.baseline = box.x0, box.x1, (box.top + box.bottom) / 2 + 0.3 * copy.size
        return line_of(words, line.word_count, self.memory) if line.word_count else line

    def add_gap(self, box, str reason not None, float size):
        """Hold the place of missing text with a word that has none."""
        cdef Word** words = new_words(1, self.memory)
        cdef Word* word = <Word*> memset(words[0], 0, sizeof(Word))
        cdef float top, bottom
        word.x0, top, word.x1, bottom = self.inside(*box)
        word.size = max(bottom - top, <float> 1)
        if word.size > 3 * size:  # an area, which other text may lie in
            word.size, word.x1 = size, min(word.x1, word.x0 + size)
        # With a claim of its own, no line that it is in counts as verbatim.
        word.text = word.claimed = characters_of("", self.memory)
        word.link, word.style, word.spaced = self.memory.keep(reason), UNREAD, True
        word.baseline, word.span, word.mcid = top + 0.8 * word.size, -1, -1
        self.add(line_of(words, 1, self.memory))
