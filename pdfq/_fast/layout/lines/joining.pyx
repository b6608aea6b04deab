"""Joins cells into lines.

Cells drawn one after another with no gap make a piece, which is never taken apart. A sweep along the lines then adds
each piece to the line of the piece drawn before it, or else to any line that has room for it. So text that is drawn
out of order comes together, and two texts that overlap stay apart.
"""

from libc.math cimport INFINITY, fabs
from libc.stdint cimport int32_t
from libc.string cimport memset

from pdfq._fast.clip_flags cimport CUT_AFTER, CUT_BEFORE
from pdfq._fast.columns cimport INVISIBLE, OCR
from pdfq._fast.layout.lines.cells cimport ACCENT, MARK, PLAIN, Cell, Cells
from pdfq._fast.layout.memory cimport Memory
from pdfq._fast.layout.sorting cimport Ranked, sort_ranked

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

cdef struct Joins:
    const Cell* cells
    LinePiece* pieces
    int32_t* latest  # for each baseline, the piece placed on it last
    float* heights  # of each baseline
    Py_ssize_t cell_count, piece_count, level_count
    float line_overlap, char_margin
    float farthest  # that the baselines of two level texts can be apart
    float touching  # ems: a gap that neither ends a piece nor a line


cdef inline bint is_cut_off(const Cell* last, const Cell* cell) noexcept nogil:
    """Whether a clip ends one text between two cells, as it does the overflow of a spreadsheet's cell."""
    return (last.flags & CUT_AFTER) | (cell.flags & CUT_BEFORE) != 0


cdef inline bint are_level(const Joins* sweep, const Cell* a, const Cell* b) noexcept nogil:
    cdef float small = min(a.size, b.size), rise = a.baseline - b.baseline
    if a.angle != b.angle:
        return False
    if rise == 0 and a.size == b.size:
        return sweep.line_overlap < 1
    # Much larger text, such as a drop cap, stands beside several lines and belongs to just one.
    if max(a.size, b.size) > 2 * small:
        if fabs(rise) > small / 2 and fabs(rise - CAP_HEIGHT * (a.size - b.size)) > CAP_HEIGHT * small:
            return False
    return (
        min(rise + (1 - ASCENT) * a.size, (1 - ASCENT) * b.size) - max(rise - ASCENT * a.size, -ASCENT * b.size)
        > sweep.line_overlap * small
    )


cdef inline float reach(const Joins* sweep, const Cell* a, const Cell* b) noexcept nogil:
    return sweep.char_margin * USUAL_WIDTH * min(max(a.size, b.size), 1.5 * min(a.size, b.size))


cdef inline bint goes_on(const Joins* sweep, const Cell* cell, const Cell* last, const LinePiece* piece) noexcept nogil:
    cdef float back = cell.size if cell.flags & (INVISIBLE | OCR) and cell.space >= 0 else 0.1 * cell.size
    cdef float tracking = 0  # in letter-spaced text each glyph is a piece, and words are that much further apart
    if piece.follows and piece.stop - piece.first == 1 and piece.first > 1 and last.space < 0:
        tracking = min(
            piece.start - sweep.cells[piece.first - 1].end, WIDEST_TRACKING * cell.size,
            sweep.cells[piece.first - 1].start - sweep.cells[piece.first - 2].end
        )
    return (
        last.start - back <= cell.start < piece.end + reach(sweep, last, cell) + max(tracking, <float> 0)
        and not is_cut_off(last, cell) and (cell.end >= last.end or cell.end > last.start + back)
        and (are_level(sweep, last, cell) or are_level(sweep, &sweep.cells[piece.body], cell))
    )


cdef inline bint is_set_level(const Cell* last, const Cell* cell) noexcept nogil:
    return (
        (cell.kind == PLAIN) & (cell.angle == last.angle) & (cell.size == last.size) & (cell.baseline == last.baseline)
        & (not is_cut_off(last, cell))
    )


cdef inline Py_ssize_t take_letters(const Joins* sweep, LinePiece* piece) noexcept nogil:
    """Add the cells that are plainly the next letters of a word, as most are, and return the last of them."""
    cdef const Cell* last = &sweep.cells[piece.body]
    cdef const Cell* cell = last + 1
    cdef const Cell* stop = sweep.cells + sweep.cell_count
    cdef float end = piece.end, widest = sweep.touching * last.size
    while cell < stop and (
        (True if cell.is_usual else is_set_level(last, cell))
        & (cell.start >= last.start) & (cell.end >= last.end) & (cell.start - end < widest)
    ):
        end, last, cell = max(end, cell.end), cell, cell + 1
    piece.end, piece.body, piece.stop = end, last - sweep.cells, cell - sweep.cells
    return piece.body


cdef inline bint holds_mark(const Joins* sweep, const LinePiece* piece, const Cell* mark) noexcept nogil:
    cdef const Cell* body = &sweep.cells[piece.body]
    return (
        mark.angle == body.angle and fabs(mark.baseline - body.baseline) < 0.8 * body.size
        and piece.start - body.size / 2 < mark.start < piece.end + body.size / 2
    )


cdef int cut_pieces(Joins* sweep, Memory memory) except -1 nogil:
    cdef LinePiece* pieces = <LinePiece*> memory.take(sweep.cell_count, sizeof(LinePiece))
    cdef Py_ssize_t i = 0, count = 0
    cdef const Cell* cell
    cdef const Cell* last = NULL
    cdef LinePiece* piece = NULL
    cdef bint follows
    while i < sweep.cell_count:
        cell = &sweep.cells[i]
        if count and cell.kind == MARK and holds_mark(sweep, piece, cell):
            piece.stop = i = i + 1
            continue
        if count and last.kind == MARK and holds_mark(sweep, piece, cell):
            # The piece began with an accent, and this is its letter.
            piece.start, piece.end, piece.body, piece.stop = cell.start, cell.end, i, i + 1
        else:
            follows = count and goes_on(sweep, cell, last, piece)
            if follows and cell.start - piece.end < PIECE_GAP * cell.size:
                piece.end, piece.stop = max(piece.end, cell.end), i + 1
                if not cell.size < sweep.cells[piece.body].size <= 2 * cell.size:
                    piece.body = i
            else:
                piece = &pieces[count]
                piece[0] = LinePiece(cell.start, cell.end, i, i + 1, i, follows, 0, -1, -1, count, count, count)
                count += 1
        if cell.kind == PLAIN and piece.body == i:
            i = take_letters(sweep, piece)
        last, i = &sweep.cells[i], i + 1
    sweep.pieces, sweep.piece_count = pieces, count
    return 0


cdef inline const Cell* body_of(const Joins* sweep, Py_ssize_t piece) noexcept nogil:
    return &sweep.cells[sweep.pieces[piece].body]


cdef int rank_baselines(Joins* sweep, Memory memory) except -1 nogil:
    """Only the first of several pieces in a row on one baseline is ranked. The others then take its level."""
    cdef Ranked* order = <Ranked*> memory.take(sweep.piece_count, sizeof(Ranked))
    cdef Py_ssize_t i, count = 0, level = -1
    cdef const Cell* body
    cdef const Cell* floor = NULL
    cdef float* heights = <float*> memory.take(sweep.piece_count, sizeof(float))
    cdef float largest = 0 if sweep.line_overlap >= 0 else INFINITY
    for i in range(sweep.piece_count):
        body, sweep.pieces[i].level = body_of(sweep, i), -1
        if i == 0 or body.baseline != floor.baseline or body.angle != floor.angle or body.size != floor.size:
            order[count], floor = Ranked(body.baseline, i), body
            count += 1
    sort_ranked(order, count)
    for i in range(count):
        order[i].key = body_of(sweep, order[i].index).angle
    sort_ranked(order, count)
    for i in range(count):
        body = body_of(sweep, order[i].index)
        if i == 0 or body.angle != floor.angle or <double> body.baseline - floor.baseline > 0.05 * body.size:
            level, floor = level + 1, body
            heights[level] = body.baseline
        largest = max(largest, body.size)
        sweep.pieces[order[i].index].level = level
    for i in range(sweep.piece_count):
        if sweep.pieces[i].level < 0:
            sweep.pieces[i].level = sweep.pieces[i - 1].level
    sweep.level_count = level + 1
    sweep.latest = <int32_t*> memory.take(sweep.level_count, sizeof(int32_t))
    memset(sweep.latest, -1, sweep.level_count * sizeof(int32_t))
    sweep.heights, sweep.farthest = heights, 1.1 * largest
    return 0


cdef inline bint has_room(const Joins* sweep, Py_ssize_t head, Py_ssize_t index) noexcept nogil:
    cdef Py_ssize_t tail = sweep.pieces[head].tail
    cdef const LinePiece* piece = &sweep.pieces[index]
    cdef const LinePiece* end = &sweep.pieces[tail]
    cdef const Cell* first = &sweep.cells[piece.first]
    cdef const Cell* last = &sweep.cells[end.stop - 1]
    cdef float size = min(first.size, sweep.cells[end.body].size), gap = piece.start - end.end
    if piece.stop - piece.first == 1 and (first.kind == MARK or first.kind == ACCENT) and gap < 0:
        return True
    if gap < -OVERHANG * size or is_cut_off(last, first):
        return False
    if tail + 1 < sweep.piece_count and end[1].follows and end[1].head < 0 and tail + 1 != index:
        return piece.end < end[1].start + OVERHANG * size
    if tail - 1 <= index <= tail + 1:
        return gap < reach(sweep, last, first)
    if last.size > 2 * size:
        size *= 1.5  # a drop cap stands further off
    return gap < sweep.char_margin * STRANGER_WIDTH * size


cdef Py_ssize_t line_for(const Joins* sweep, Py_ssize_t index) noexcept nogil:
    """The head of the line that a piece belongs to, which is the piece itself if it starts one."""
    cdef const LinePiece* piece = &sweep.pieces[index]
    cdef Py_ssize_t head, step, level, other
    cdef float height = sweep.heights[piece.level]
    cdef bint was_far = False  # the baseline tried last, which is on the other side
    if piece.follows:
        head = sweep.pieces[index - 1].head
        if head >= 0 and (sweep.pieces[head].tail == index - 1 or has_room(sweep, head, index)):
            return head
    for step in range(2 * NEARBY_BASELINES + 1):
        level = piece.level + ((step + 1) >> 1 if step & 1 else -(step >> 1))
        if not (0 <= level < sweep.level_count and fabs(sweep.heights[level] - height) < sweep.farthest):
            if was_far:
                break
            was_far = True
            continue
        other, was_far = sweep.latest[level], False
        if other >= 0 and are_level(sweep, &sweep.cells[sweep.pieces[other].body], &sweep.cells[piece.body]):
            if has_room(sweep, sweep.pieces[other].head, index):
                return sweep.pieces[other].head
    return index


cdef int join_pieces(Joins* sweep, Memory memory) except -1 nogil:
    cdef Ranked* order = <Ranked*> memory.take(sweep.piece_count, sizeof(Ranked))
    cdef Py_ssize_t i, index
    cdef LinePiece* piece
    cdef LinePiece* head
    for i in range(sweep.piece_count):
        order[i] = Ranked(sweep.pieces[i].start, i)
    sort_ranked(order, sweep.piece_count)
    for i in range(sweep.piece_count):
        index = order[i].index
        piece = &sweep.pieces[index]
        piece.head = line_for(sweep, index)
        sweep.latest[piece.level] = index
        if piece.head != index:
            head = &sweep.pieces[piece.head]
            sweep.pieces[head.last].next = index
            head.last, head.earliest = index, min(head.earliest, index)
            if piece.end >= sweep.pieces[head.tail].end:
                head.tail = index
    return 0


cdef int read_off(const Joins* sweep, Memory memory, LineOrder* lines) except -1 nogil:
    cdef int32_t* order = <int32_t*> memory.take(sweep.cell_count + sweep.piece_count, sizeof(int32_t))
    lines[0] = LineOrder(order, order + sweep.cell_count, 0)
    cdef Py_ssize_t i, index, first, cell, count = 0
    for i in range(sweep.piece_count):
        index = sweep.pieces[i].head
        if sweep.pieces[index].earliest != i:
            continue
        while index >= 0:
            first = sweep.pieces[index].first
            while sweep.pieces[index].next == index + 1:
                index += 1
            for cell in range(first, sweep.pieces[index].stop):
                order[count] = cell
                count += 1
            index = sweep.pieces[index].next
        lines.stops[lines.count] = count
        lines.count += 1
    return 0


cdef int find_lines(
    Cells cells, float line_overlap, float char_margin, Memory memory, LineOrder* lines
) except -1 nogil:
    cdef float touching = min(PIECE_GAP, char_margin * USUAL_WIDTH) if line_overlap < 1 else -INFINITY
    cdef Joins sweep = Joins(cells.items, NULL, NULL, NULL, cells.count, 0, 0, line_overlap, char_margin, 0, touching)
    cut_pieces(&sweep, memory)
    rank_baselines(&sweep, memory)
    join_pieces(&sweep, memory)
    return read_off(&sweep, memory, lines)
