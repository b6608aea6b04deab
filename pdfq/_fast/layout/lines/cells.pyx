"""Puts each glyph into the frame of its line, so that later steps see only level text."""

from libc.math cimport INFINITY, M_PI, cos, fabs, fabsf, sin
from libc.stdint cimport int32_t, uint32_t

from pdfq._fast.clip_flags cimport CUT_AFTER, CUT_BEFORE
from pdfq._fast.columns cimport ACTUAL_TEXT, BOLD, INVISIBLE, OCR, VERTICAL, Glyph
from pdfq._fast.layout.boxes cimport bounded
from pdfq._fast.layout.characters cimport combining_form, is_cjk, is_right_to_left, is_space
from pdfq._fast.layout.lines.signs cimport are_joined, joined_sign
from pdfq._fast.layout.lines.traits cimport is_combining
from pdfq._fast.layout.memory cimport Memory


cdef enum:
    FIRST_UNUSUAL = 0x483  # the marks of Cyrillic

cdef int SKEW = 3  # degrees by which a line may lean and still count as level or upright
cdef int BEND = 25  # degrees by which text on a curve may turn from one glyph to the next
cdef int DOWNWARDS = 270
cdef int SHORTEST_STACK = 3
cdef float NO_WIDTH = 0.05  # ems
cdef float NARROWEST_SPACE = 0.12
cdef float CELL_PADDING = 0.3
cdef float STEEPEST_STEP = 0.9
cdef float MIDDLE = 0.3  # ems from the baseline to the middle of an ideograph
cdef uint32_t SOFT_HYPHEN = 0xAD
cdef uint32_t UNDERSCORE = 0x5F
cdef uint32_t FIRST_LIGATURE = 0xFB00
cdef uint32_t LAST_LIGATURE = 0xFB06

cdef Direction[360] DIRECTIONS
cdef int degrees
for degrees in range(360):
    DIRECTIONS[degrees] = Direction(round(cos(degrees * M_PI / 180), 9), round(sin(degrees * M_PI / 180), 9))


cdef char[FIRST_UNUSUAL] IS_USUAL  # no accent, mark, underscore or part of a sign, and no space but the plain one
cdef uint32_t character
for character in range(0x20, FIRST_UNUSUAL):
    IS_USUAL[character] = not (
        combining_form(character) or 0x300 <= character < 0x370 or <Py_UCS4> character in "_<=>\xa0\xad"
    )


cdef Direction direction(int angle) noexcept nogil:
    return DIRECTIONS[(angle % 360 + 360) % 360]


cdef inline int snapped(int angle) noexcept nogil:
    if angle == 0:
        return 0
    angle = (angle % 360 + 360) % 360
    cdef int axis = (angle + 45) // 90 * 90
    return axis % 360 if -SKEW <= angle - axis <= SKEW else angle


cdef inline bint is_mark(uint32_t c) noexcept nogil:
    return c >= 0x300 and not is_cjk(c) and is_combining(c)


cdef inline void locate(Cell* cell, const Glyph* glyph) noexcept nogil:
    cdef float x = bounded(glyph.x), y = bounded(glyph.y), advance = bounded(glyph.advance)
    cdef Direction along
    cell.angle, cell.size = snapped(glyph.angle), max(<float> 0.01, bounded(glyph.size))
    if cell.angle:
        along = DIRECTIONS[cell.angle]
        x, y = x * along.cos - y * along.sin, x * along.sin + y * along.cos
    x += min(advance, <float> 0)
    cell.start, cell.end, cell.baseline = x, x + fabsf(advance), y
    if glyph.flags & VERTICAL:
        cell.baseline += MIDDLE * cell.size


cdef void follow_curve(Cell* cell, const Cell* before, const Glyph* glyph, const Glyph* last) noexcept nogil:
    """Straighten text on a curve: a glyph that starts where the last one ended stays in that one's frame."""
    cdef int turn = (glyph.angle - last.angle + 720) % 360
    cdef Direction along = direction(last.angle)
    cdef float dx = bounded(glyph.x) - bounded(last.x), dy = bounded(glyph.y) - bounded(last.y)
    cdef float gap = dx * along.cos - dy * along.sin - (before.end - before.start)
    if BEND < turn < 360 - BEND or fabs(dx * along.sin + dy * along.cos) > 0.4 * cell.size:
        return
    if -0.3 * cell.size < gap < 0.8 * cell.size:
        cell.end += before.end + gap - cell.start
        cell.start, cell.baseline, cell.angle = before.end + gap, before.baseline, before.angle


cdef inline bint separates(const Glyph* space, const Glyph* last, const Cell* before, const Cell* after) noexcept nogil:
    """Whether a drawn space shows. Some writers draw one and then step back over it, or fill out a ligature with it."""
    if space.flags & (INVISIBLE | OCR | ACTUAL_TEXT):
        return True
    cdef float gap = (after.start - before.end) / after.size
    cdef bint after_ligature = last.text_length > 1 or FIRST_LIGATURE <= before.letter <= LAST_LIGATURE
    if gap > NO_WIDTH and not after_ligature:
        return True
    cdef Cell blank
    locate(&blank, space)
    if blank.start >= before.end - NO_WIDTH * after.size:
        return gap > NO_WIDTH
    if after_ligature and -NO_WIDTH < gap < NARROWEST_SPACE:
        return False
    return gap > NO_WIDTH or after.start > (blank.start + blank.end) / 2


cdef inline bint is_stacked(const Cell* upper, const Cell* lower) noexcept nogil:
    return (
        is_cjk(upper.letter) and is_cjk(lower.letter) and upper.angle == 0 and lower.angle == 0
        and fabs(lower.start - upper.start) < 0.7 * upper.size
        and 0.3 * upper.size < lower.baseline - upper.baseline < 1.7 * upper.size
    )


cdef void turn_stacks(Cell* cells, Py_ssize_t count) noexcept nogil:
    """Vertical writing is often set with a horizontal font, one glyph under another."""
    cdef Py_ssize_t first = 0, last, i
    cdef float middle
    while first < count:
        last = first
        while last + 1 < count and is_stacked(&cells[last], &cells[last + 1]):
            last += 1
        if last - first + 1 >= SHORTEST_STACK:
            middle = (cells[first].start + cells[first].end) / 2
            for i in range(first, last + 1):
                cells[i].start = cells[i].baseline - (0.5 + MIDDLE) * cells[i].size
                cells[i].end = cells[i].start + cells[i].size
                cells[i].baseline = MIDDLE * cells[i].size - middle
                cells[i].angle = DOWNWARDS
                cells[i].flags |= VERTICAL
        first = last + 1


cdef void lay_down(Cell* cells, Py_ssize_t count, const Glyph* glyphs) noexcept nogil:
    """And a font for vertical writing may be set in level lines, one glyph after another."""
    cdef Py_ssize_t first = 0, last, i
    cdef const Glyph* glyph
    while first < count:
        last = first
        while last + 1 < count and is_abreast(&glyphs[cells[last].glyph], &glyphs[cells[last + 1].glyph]):
            last += 1
        for i in range(first, last + 1 if last - first + 1 >= SHORTEST_STACK else first):
            glyph = &glyphs[cells[i].glyph]
            cells[i].start, cells[i].end = bounded(glyph.x0), max(bounded(glyph.x0), bounded(glyph.x1))
            cells[i].baseline, cells[i].angle = bounded(glyph.top) + (0.5 + MIDDLE) * cells[i].size, 0
            cells[i].flags &= ~VERTICAL
        first = last + 1


cdef void level_slopes(Cell* cells, Py_ssize_t count) noexcept nogil:
    """In Nastaliq a word slopes down to the line, and is drawn from its end. Its letters all take that baseline."""
    cdef const Cell* anchor = NULL
    cdef Cell* cell
    cdef float height = 0, drawn  # the baseline at which the anchor was drawn
    cdef Py_ssize_t i
    for i in range(count):
        cell, drawn = &cells[i], cells[i].baseline
        if not is_arabic(cell.letter):
            continue
        if (
            anchor != NULL and cell.size == anchor.size and cell.angle == anchor.angle
            and anchor.start - NO_WIDTH * cell.size <= cell.start < anchor.end + cell.size
            and min(fabs(drawn - height), fabs(drawn - anchor.baseline)) < STEEPEST_STEP * cell.size
        ):
            cell.baseline = anchor.baseline
        if cell.end > cell.start:
            anchor, height = cell, drawn


cdef inline bint is_abreast(const Glyph* left, const Glyph* right) noexcept nogil:
    return (
        left.flags & right.flags & VERTICAL != 0 and left.angle == DOWNWARDS and right.angle == DOWNWARDS
        and fabs(right.y - left.y) < 0.2 * left.size and 0 < right.x - left.x < 3 * left.size
    )


cdef void find_marks(Cell* cells, Py_ssize_t count) noexcept nogil:
    cdef Py_ssize_t i
    cdef Cell* cell
    cdef bint spacing
    for i in range(count):
        cell = &cells[i]
        spacing = combining_form(cell.letter) != 0
        if not spacing and not is_mark(cell.letter):
            continue
        if (
            (not spacing and cell.end - cell.start < NO_WIDTH * cell.size)
            or (i > 0 and cells[i - 1].kind == PLAIN and lies_over(cell, &cells[i - 1]))
            or (i + 1 < count and cells[i + 1].letter != cell.letter and lies_over(cell, &cells[i + 1]))
        ):
            cell.kind = MARK
        elif spacing:
            cell.kind = ACCENT


cdef inline bint underlines(const Cell* cell, const Cell* other) noexcept nogil:
    """Whether a cell is an underscore struck under a letter, as typewriters and troff underline."""
    return cell.letter == UNDERSCORE and other.letter != UNDERSCORE and lies_over(cell, other) and (
        fabs(cell.start - other.start) < 0.2 * cell.size and fabs(cell.end - other.end) < 0.2 * cell.size
    )


cdef inline bint completes_sign(const Cell* cell, Cell* before) except -1 nogil:
    """If the two are parts of one sign, make `before` that sign."""
    if cell.letter < 0x2000 and not ord("<") <= cell.letter <= ord(">"):
        return False
    if cell.angle != before.angle or fabs(cell.baseline - before.baseline) > NO_WIDTH * cell.size:
        return False
    if not are_joined(before.start, before.end, cell.start, cell.size):
        return False
    cdef uint32_t sign = joined_sign(before.letter, cell.letter)
    if sign:
        before.letter, before.start, before.end = sign, min(before.start, cell.start), max(before.end, cell.end)
    return sign != 0


cdef void part_at_clip(Cell* before, Cell* cell) noexcept nogil:
    """Take the clipped part off a glyph that overflows its table cell, or else drop the marks of a harmless clip.

    A text that is drawn in tiles goes on exactly where it was cut, or has the glyph at their edge twice, so in bold.
    """
    cdef float gap = (cell.start - before.end) / cell.size
    if fabs(cell.baseline - before.baseline) > cell.size / 2 or gap > 1 or gap < -2:
        return
    if fabs(gap) < 0.005 or (before.flags | cell.flags) & BOLD and fabs(gap) < NO_WIDTH:
        before.flags &= ~CUT_AFTER
        cell.flags &= ~CUT_BEFORE
    elif before.flags & CUT_AFTER:
        before.end = max(before.start, min(before.end, cell.start - CELL_PADDING * cell.size))
    else:
        cell.start = min(cell.end, max(cell.start, before.end + CELL_PADDING * cell.size))


cdef inline bint stands_apart(Cell* cell, Cell* before, const Glyph* glyphs, int32_t* original) except -1 nogil:
    """Settle how a cell stands to the one before it. False if the two become one."""
    if completes_sign(cell, before):
        original[cell.glyph] = before.glyph
        return False
    if underlines(cell, before):
        return False
    if underlines(before, cell):
        cell.space = before.space
        before[0] = cell[0]
        return False
    if cell.flags & CUT_BEFORE or before.flags & CUT_AFTER:
        part_at_clip(before, cell)
    if cell.angle != before.angle:
        follow_curve(cell, before, &glyphs[cell.glyph], &glyphs[before.glyph])
    return True


cdef inline bint is_set_as(const Glyph* glyph, const Cell* cell) noexcept nogil:
    """Whether a glyph is level, in the type of a cell and on its baseline, and needs no bounds put on its place."""
    return (
        glyph.y == cell.baseline and glyph.font == cell.font and glyph.size == cell.size and glyph.flags == cell.flags
        and glyph.angle == 0 and glyph.advance >= 0 and fabsf(glyph.x) + glyph.advance < <float> 1e5
    )


cdef inline Py_ssize_t place_usual(
    PageGlyphs drawn, Py_ssize_t i, const char* is_odd, Cell** next_cell, int32_t* waiting_space
) noexcept nogil:
    """Place the glyphs from `i` that only go on along the line of the one before, as most do, and return their end.

    Where words end cannot be predicted, so a space gets a cell too, which is then written over.
    """
    cdef const Glyph* model = &drawn.glyphs[i - 1]
    cdef const Glyph* glyph = model + 1
    cdef Cell* cell = next_cell[0]
    cdef Cell like = (cell - 1)[0]
    cdef float pen = like.end
    cdef float[2] narrowest = [-INFINITY, 1.01 * NO_WIDTH * like.size]  # a gap with a space in it must be sure to show
    cdef int32_t space = -1
    cdef uint32_t letter
    cdef bint is_blank
    if model.text_length != 1 or like.letter >= FIRST_UNUSUAL or not IS_USUAL[like.letter]:
        return i
    if model.angle or like.angle or like.flags & (CUT_BEFORE | CUT_AFTER | VERTICAL):
        return i
    like.is_usual = True
    while i < drawn.count and glyph.text_length == 1:
        letter = drawn.text[glyph.text_start]
        is_blank = letter == 0x20
        if not (letter < FIRST_UNUSUAL and IS_USUAL[letter]) or is_odd[i] or not is_set_as(glyph, &like):
            break
        if glyph.x - pen <= narrowest[space >= 0]:
            break
        cell[0] = like
        cell.start, cell.end, cell.glyph, cell.letter, cell.space = glyph.x, glyph.x + glyph.advance, i, letter, space
        cell, space = cell + (not is_blank), i | (is_blank - 1)
        pen, glyph, i = (cell - 1).end, glyph + 1, i + 1
    next_cell[0], waiting_space[0] = cell, space
    return i


cdef int place(PageGlyphs drawn, int32_t* original, Memory memory, Cells* placed) except -1 nogil:
    """A cell for each glyph, in the order drawn, less spaces and those with an `original` other than themselves.

    The second part of a sign gets the first as its `original`.
    """
    cdef Cell* cells = <Cell*> memory.take(drawn.count, sizeof(Cell))
    cdef char* overdrawn = <char*> memory.zeros(drawn.count, 1)  # or itself a copy
    cdef Cell* cell = cells
    cdef Py_ssize_t i, done = 0
    cdef int32_t space = -1
    cdef uint32_t letter, flags = 0
    cdef bint has_marks = False, has_cjk = False, has_right_to_left = False
    cdef const Glyph* glyphs = drawn.glyphs
    cdef const Glyph* glyph
    for i in range(drawn.count if has_copies(original, drawn.count) else 0):
        if original[i] != i:
            overdrawn[i] = True
            if original[i] >= 0 and not glyphs[i].flags & (INVISIBLE | OCR):
                overdrawn[original[i]] = True
    while done < drawn.count:
        glyph, i, done = &glyphs[done], done, done + 1
        if original[i] != i:
            continue
        letter = drawn.text[glyph.text_start] if glyph.text_length else 0
        if is_space(letter) and glyph.text_length == 1:
            space = i
            continue
        locate(cell, glyph)
        if letter == SOFT_HYPHEN and glyph.text_length == 1 and cell.end == cell.start:
            continue
        cell.glyph, cell.kind, cell.flags = i, PLAIN, glyph.flags | BOLD * overdrawn[i]
        cell.letter, cell.font, cell.struck, cell.is_usual = letter, glyph.font, False, False
        flags, has_cjk = flags | cell.flags, has_cjk or is_cjk(letter)
        has_right_to_left |= is_right_to_left(letter)
        has_marks |= combining_form(letter) != 0 or is_mark(letter)
        if cell > cells and not stands_apart(cell, cell - 1, glyphs, original):
            continue
        cell.space = -1
        if space >= 0 and cell > cells and separates(&glyphs[space], &glyphs[(cell - 1).glyph], cell - 1, cell):
            cell.space = space
        space = -1
        cell += 1
        done = place_usual(drawn, done, overdrawn, &cell, &space)
    placed[0] = Cells(cells, cell - cells, has_marks, has_right_to_left)
    if has_cjk:
        turn_stacks(cells, placed.count)
    if flags & VERTICAL:
        lay_down(cells, placed.count, glyphs)
    if has_right_to_left:
        level_slopes(cells, placed.count)
    if has_marks:
        find_marks(cells, placed.count)
    return 0
