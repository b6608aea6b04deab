"""Joins cells into lines.

Cells drawn one after another with no gap make a piece, which is never taken apart. A sweep along the lines then adds
each piece to the line of the piece drawn before it, or else to any line that has room for it. So text that is drawn
out of order comes together, and two texts that overlap stay apart.
"""

import numpy as np

cimport cython
from libc.math cimport INFINITY, fabs
from libc.stdint cimport int32_t, uint32_t, uint64_t
from libc.string cimport memcpy

from pdfq._fast.clip_flags cimport CUT_AFTER, CUT_BEFORE
from pdfq._fast.columns cimport INVISIBLE, OCR
from pdfq._fast.layout.lines.cells cimport ACCENT, MARK, PLAIN, Cell

# In ems.
cdef float ASCENT = 0.8
cdef float CAP_HEIGHT = 0.7
cdef float PIECE_GAP = 0.15
cdef float WIDEST_TRACKING = 0.6
cdef float OVERHANG = 0.3  # how far a piece may reach back over its neighbour
cdef float USUAL_WIDTH = 0.47  # of a character; a wide one's own width would reach across a gutter
# The gutter between two columns can be as narrow as a wide space, so pieces not drawn together must be closer.
cdef float STRANGER_WIDTH = 0.33
cdef int NEARBY_BASELINES = 12

cdef struct LinePiece:
    float start, end
    int32_t first, stop  # its cells
    int32_t body  # the cell that gives its size and baseline
    int32_t follows  # whether it goes on from the piece drawn before it
    int32_t level  # the rank of its baseline
    int32_t head  # the first piece of its line; -1 until it is placed
    int32_t next  # in its line, or -1
    int32_t tail, earliest  # of a head: the line's furthest piece, and the one drawn first
    int32_t last  # of a head: the piece added last

cdef LinePiece sample
PIECE = np.asarray(<LinePiece[:1]> &sample).dtype


cdef inline uint64_t sort_key(float place, uint32_t index) noexcept:
    """Sorts by place and then by index. numpy sorts whole numbers far faster than it ranks anything stably."""
    cdef uint32_t bits
    place += 0  # so that there is one zero
    memcpy(&bits, &place, sizeof(bits))
    return <uint64_t> (~bits if place < 0 else bits | 0x80000000U) << 32 | index


cdef inline bint is_cut_off(const Cell* last, const Cell* cell) noexcept:
    """Whether a clip ends one text between two cells, as it does the overflow of a spreadsheet's cell."""
    return (last.flags & CUT_AFTER) | (cell.flags & CUT_BEFORE) != 0


@cython.final
cdef class LineJoiner:
    cdef const Cell[::1] cells
    cdef LinePiece[::1] pieces
    cdef int32_t[::1] latest  # for each baseline, the piece placed on it last
    cdef float line_overlap, char_margin
    cdef float touching  # ems: a gap that neither ends a piece nor a line

    cdef inline bint are_level(self, const Cell* a, const Cell* b) noexcept:
        cdef float small = min(a.size, b.size), rise = a.baseline - b.baseline
        if a.angle != b.angle:
            return False
        if rise == 0 and a.size == b.size:
            return self.line_overlap < 1
        # Much larger text, such as a drop cap, stands beside several lines and belongs to just one.
        if max(a.size, b.size) > 2 * small:
            if fabs(rise) > small / 2 and fabs(rise - CAP_HEIGHT * (a.size - b.size)) > CAP_HEIGHT * small:
                return False
        return (
            min(rise + (1 - ASCENT) * a.size, (1 - ASCENT) * b.size) - max(rise - ASCENT * a.size, -ASCENT * b.size)
            > self.line_overlap * small
        )

    cdef inline float reach(self, const Cell* a, const Cell* b) noexcept:
        return self.char_margin * USUAL_WIDTH * min(max(a.size, b.size), 1.5 * min(a.size, b.size))

    cdef inline bint goes_on(self, const Cell* cell, const Cell* last, const LinePiece* piece) noexcept:
        cdef float back = cell.size if cell.flags & (INVISIBLE | OCR) and cell.space >= 0 else 0.1 * cell.size
        cdef float tracking = 0  # in letter-spaced text each glyph is a piece, and words are that much further apart
        if piece.follows and piece.stop - piece.first == 1 and piece.first > 1 and last.space < 0:
            tracking = min(
                piece.start - self.cells[piece.first - 1].end, WIDEST_TRACKING * cell.size,
                self.cells[piece.first - 1].start - self.cells[piece.first - 2].end
            )
        return (
            last.start - back <= cell.start < piece.end + self.reach(last, cell) + max(tracking, <float> 0)
            and not is_cut_off(last, cell) and (cell.end >= last.end or cell.end > last.start + back)
            and (self.are_level(last, cell) or self.are_level(&self.cells[piece.body], cell))
        )

    cdef inline bint touches(self, const Cell* cell, const Cell* last, const LinePiece* piece) noexcept:
        """Whether it is plainly the next letter of a word, as most cells are. It spares the finer tests."""
        return (
            (cell.kind == PLAIN) & (last.kind == PLAIN) & (last == &self.cells[piece.body]) & (cell.angle == last.angle)
            & (cell.size == last.size) & (cell.baseline == last.baseline) & (cell.start >= last.start)
            & (cell.end >= last.end) & (cell.start - piece.end < self.touching * cell.size)
            & (not is_cut_off(last, cell))
        )

    cdef inline bint holds_mark(self, const LinePiece* piece, const Cell* mark) noexcept:
        cdef const Cell* body = &self.cells[piece.body]
        return (
            mark.angle == body.angle and fabs(mark.baseline - body.baseline) < 0.8 * body.size
            and piece.start - body.size / 2 < mark.start < piece.end + body.size / 2
        )

    cdef int cut_pieces(self) except -1:
        cdef LinePiece[::1] pieces = np.empty(self.cells.shape[0], PIECE)
        cdef Py_ssize_t i, count = 0
        cdef const Cell* cell
        cdef const Cell* last = NULL
        cdef LinePiece* piece = NULL
        cdef bint follows
        for i in range(self.cells.shape[0]):
            cell = &self.cells[i]
            if count and self.touches(cell, last, piece):
                piece.end, piece.stop, piece.body, last = max(piece.end, cell.end), i + 1, i, cell
                continue
            if count and cell.kind == MARK and self.holds_mark(piece, cell):
                piece.stop = i + 1
                continue
            if count and last.kind == MARK and self.holds_mark(piece, cell):
                # The piece began with an accent, and this is its letter.
                piece.start, piece.end, piece.body, piece.stop, last = cell.start, cell.end, i, i + 1, cell
                continue
            follows = count and self.goes_on(cell, last, piece)
            if follows and cell.start - piece.end < PIECE_GAP * cell.size:
                piece.end, piece.stop = max(piece.end, cell.end), i + 1
                if not cell.size < self.cells[piece.body].size <= 2 * cell.size:
                    piece.body = i
            else:
                piece = &pieces[count]
                piece[0] = LinePiece(cell.start, cell.end, i, i + 1, i, follows, 0, -1, -1, count, count, count)
                count += 1
            last = cell
        self.pieces = pieces[:count]
        return 0

    cdef int rank_baselines(self) except -1:
        heights = np.empty(self.pieces.shape[0])
        cdef double[::1] height = heights
        cdef Py_ssize_t i, level = 0
        cdef const Cell* body
        for i in range(self.pieces.shape[0]):
            body = &self.cells[self.pieces[i].body]
            height[i] = body.angle * 1e8 + body.baseline
        cdef Py_ssize_t[::1] order = heights.argsort(kind="stable")
        cdef double floor = height[order[0]]
        for i in range(order.shape[0]):
            if height[order[i]] - floor > 0.05 * self.cells[self.pieces[order[i]].body].size:
                level, floor = level + 1, height[order[i]]
            self.pieces[order[i]].level = level
        self.latest = np.full(level + 1, -1, np.int32)
        return 0

    cdef inline bint has_room(self, Py_ssize_t head, Py_ssize_t index) noexcept:
        cdef Py_ssize_t tail = self.pieces[head].tail
        cdef const LinePiece* piece = &self.pieces[index]
        cdef const LinePiece* end = &self.pieces[tail]
        cdef const Cell* first = &self.cells[piece.first]
        cdef const Cell* last = &self.cells[end.stop - 1]
        cdef float size = min(first.size, self.cells[end.body].size), gap = piece.start - end.end
        if piece.stop - piece.first == 1 and (first.kind == MARK or first.kind == ACCENT) and gap < 0:
            return True
        if gap < -OVERHANG * size or is_cut_off(last, first):
            return False
        if tail + 1 < self.pieces.shape[0] and end[1].follows and end[1].head < 0 and tail + 1 != index:
            return piece.end < end[1].start + OVERHANG * size
        if tail - 1 <= index <= tail + 1:
            return gap < self.reach(last, first)
        if last.size > 2 * size:
            size *= 1.5  # a drop cap stands further off
        return gap < self.char_margin * STRANGER_WIDTH * size

    cdef Py_ssize_t line_for(self, Py_ssize_t index) noexcept:
        """The head of the line that a piece belongs to, which is the piece itself if it starts one."""
        cdef const LinePiece* piece = &self.pieces[index]
        cdef Py_ssize_t head, step, level, other
        if piece.follows:
            head = self.pieces[index - 1].head
            if head >= 0 and (self.pieces[head].tail == index - 1 or self.has_room(head, index)):
                return head
        for step in range(2 * NEARBY_BASELINES + 1):
            level = piece.level + ((step + 1) // 2 if step % 2 else -step // 2)
            other = self.latest[level] if 0 <= level < self.latest.shape[0] else -1
            if other >= 0 and self.are_level(&self.cells[self.pieces[other].body], &self.cells[piece.body]):
                if self.has_room(self.pieces[other].head, index):
                    return self.pieces[other].head
        return index

    cdef int join_pieces(self) except -1:
        places = np.empty(self.pieces.shape[0], np.uint64)
        cdef uint64_t[::1] order = places
        cdef Py_ssize_t i, index
        cdef LinePiece* piece
        cdef LinePiece* head
        for i in range(self.pieces.shape[0]):
            order[i] = sort_key(self.pieces[i].start, i)
        places.sort()
        for i in range(order.shape[0]):
            index = <uint32_t> order[i]
            piece = &self.pieces[index]
            piece.head = self.line_for(index)
            self.latest[piece.level] = index
            if piece.head != index:
                head = &self.pieces[piece.head]
                self.pieces[head.last].next = index
                head.last, head.earliest = index, min(head.earliest, index)
                if piece.end >= self.pieces[head.tail].end:
                    head.tail = index
        return 0

    cdef int32_t[::1] read_off(self):
        cdef int32_t[::1] order = np.empty(self.cells.shape[0] + self.pieces.shape[0], np.int32)
        cdef Py_ssize_t i, index, cell, count = 0
        for i in range(self.pieces.shape[0]):
            index = self.pieces[i].head
            if self.pieces[index].earliest != i:
                continue
            while index >= 0:
                for cell in range(self.pieces[index].first, self.pieces[index].stop):
                    order[count] = cell
                    count += 1
                index = self.pieces[index].next
            order[count] = END_OF_LINE
            count += 1
        return order[:count]


cdef int32_t[::1] find_lines(const Cell[::1] cells, float line_overlap, float char_margin):
    """Indices of `cells`, along each line and with END_OF_LINE after it. Lines come in the order drawn."""
    if cells.shape[0] == 0:
        return np.empty(0, np.int32)
    cdef LineJoiner sweep = LineJoiner()
    sweep.cells, sweep.line_overlap, sweep.char_margin = cells, line_overlap, char_margin
    sweep.touching = min(PIECE_GAP, char_margin * USUAL_WIDTH) if line_overlap < 1 else -INFINITY
    sweep.cut_pieces()
    sweep.rank_baselines()
    sweep.join_pieces()
    return sweep.read_off()
