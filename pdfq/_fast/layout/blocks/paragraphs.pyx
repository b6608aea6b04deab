"""Turns a frame's lines into blocks in reading order: paragraphs, list items, listings and tables."""

cimport cython
from libc.string cimport memmove

from pdfq._fast.layout.blocks.line_ends cimport (
    ends_in_leader, is_full, mark_drawn_bullets, mark_typed_bullets, marker_of, names_part
)
from pdfq._fast.layout.blocks.reading_order cimport Regions, find_regions
from pdfq._fast.layout.characters cimport is_alphanumeric, is_upper
from pdfq._fast.layout.frames cimport Frame
from pdfq._fast.layout.handles cimport block_handle
from pdfq._fast.layout.memory cimport Heaps, Memory
from pdfq._fast.layout.ordering cimport LineRows, rows_of
from pdfq._fast.layout.parts cimport (
    CODE, EMPHASIS, ITEM, MONOSPACE, PARAGRAPH, SCANNED, STRONG, SUPERSCRIPT, UNREAD, Line, LineBlock, Lines, add_line,
    append, is_in_capitals, is_typed_rule, joined, line_at, new_block, run_on, some_of, spell
)
from pdfq._fast.layout.ruling_lines cimport Rules
from pdfq._fast.layout.steps cimport Step
from pdfq._fast.layout.tables.aligned cimport take_aligned_tables
from pdfq._fast.layout.words cimport Spelt, Word, character_at

# In ems.
cdef float INDENT = 0.7
cdef float FAR_APART = 3
cdef float WIDE_TEXT = 16  # a block this wide sets its own right margin
cdef float NARROW_TEXT = 12
cdef float LISTING_GAP = 4.2  # the leading across two blank lines
cdef float DOUBLE_SPACING = 3.2  # times line_margin
cdef Py_ssize_t LOOK_AHEAD = 3  # blocks that may stand above the second half of a paragraph
cdef Py_ssize_t LOOK_BACK = 30  # blocks between the two halves of a paragraph


cdef inline bint same_size(Line a, Line b) noexcept nogil:
    cdef float tolerance = 0.3 if (a.style | b.style) & (SCANNED | UNREAD) else 0.07
    if abs(a.size - b.size) <= tolerance * max(a.size, b.size):
        return True
    if a.style & b.style & SCANNED:
        return b.starts_lower and not a.ends_sentence
    return b.word_count > 1 and a.last.letters > 1 and a.last.size == b.first.size and b.starts_lower


cdef bint is_set_apart(Line line, Line below) noexcept nogil:
    """Whether a line is in a font of its own, as a heading is whose font does not say that it is bold."""
    return (
        line.first.font == line.last.font == line.font and line.font not in (below.font, below.first.font)
        and line.letters > 3 and is_upper(line.first.initial) and not below.starts_lower
    )


cdef bint are_strangers(Line before, Line line) noexcept nogil:
    """Whether two texts on one baseline are far apart, and differ in size."""
    return (
        line.x0 - before.x1 > FAR_APART * line.size and abs(line.size - before.size) > 0.25 * line.size
        and min(before.letters, line.letters) > 2
    )


cdef bint has_code_marks(Line line, Memory memory) except -1 nogil:
    cdef Spelt text
    cdef Py_ssize_t i
    spell(Lines(&line, 1), memory, &text)
    for i in range(text.length):
        if character_at(text, i) in "{}=<>_\\$#":
            return True
        if character_at(text, i) == "(" and is_alphanumeric(character_at(text, i - 1)):
            return True
    return character_at(text, text.length - 1) in ";:"


cdef int join_rows(Lines* lines, Memory memory) except -1 nogil:
    """Put a region's lines in order from the top down, and join those that stand side by side."""
    cdef LineRows* rows = rows_of(lines[0], memory)
    lines.count = 0
    cdef Py_ssize_t row, i, start = 0
    for row in range(rows.count):
        for i in range(start + 1, rows.starts[row + 1] + 1):
            if i == rows.starts[row + 1] or are_strangers(line_at(rows.lines, i - 1), line_at(rows.lines, i)):
                append(lines, joined(some_of(rows.lines, start, i), memory))
                start = i
    return 0


@cython.final
@cython.no_gc
cdef class Setter(Step):
    """Gathers the lines of a frame into blocks, one region after another."""

    cdef Frame frame
    cdef Memory memory
    cdef LineBlock* blocks
    cdef Py_ssize_t block_count
    cdef Lines lines  # of the region
    cdef float line_margin, region_margin
    cdef bint typewritten  # whether a monospaced font is the usual one, and so no sign of code

    def __init__(self, Frame frame not None, float line_margin, bint typewritten):
        self.frame, self.memory, self.line_margin, self.typewritten = frame, frame.memory, line_margin, typewritten

    def result(self):
        """The blocks, in reading order."""
        cdef LineBlock block
        return [block_handle(block, self.memory) for block in self.blocks[:self.block_count]]

    cdef int run(self) except -1 nogil:
        cdef const Rules* rules = &self.frame.rules
        cdef Heaps mark = self.memory.used
        cdef Regions* columns
        cdef Regions* regions
        cdef Lines column, region
        self.blocks, self.block_count = <LineBlock*> self.memory.hold(self.frame.lines.count, sizeof(LineBlock)), 0
        mark_drawn_bullets(self.frame.lines, rules)
        columns = find_regions(self.frame.lines, rules, True, self.memory)
        for column in columns.items[:columns.count]:
            take_aligned_tables(&column, rules, self.memory)
            regions = find_regions(column, rules, False, self.memory)
            for region in regions.items[:regions.count]:
                if regions.count > 1:  # what stood beside a table may have hidden it
                    take_aligned_tables(&region, rules, self.memory)
                self.set_region(region)
        self.memory.rewind(mark)
        return 0

    cdef float leading(self, Py_ssize_t index) noexcept nogil:
        """From the line before `index` to that line, in ems. Huge where there are not two like lines."""
        if not 0 < index < self.lines.count:
            return 1e9
        cdef Line above = line_at(self.lines, index - 1), line = line_at(self.lines, index)
        if above.block != NULL or line.block != NULL or not same_size(above, line):
            return 1e9
        if line.x0 > above.x1 + FAR_APART * line.size or above.x0 > line.x1 + 4 * FAR_APART * line.size:
            return 1e9
        cdef float leading = (line.baseline - above.baseline) / max(above.size, line.size)
        return leading if leading > 0.5 else 1e9

    cdef bint is_close(self, Py_ssize_t index) noexcept nogil:
        """Whether the spacing lets a line be in the same paragraph as the one before it."""
        cdef float leading = self.leading(index), usual = min(self.leading(index - 1), self.leading(index + 1))
        if leading - 1 > DOUBLE_SPACING * self.line_margin:
            return False
        cdef Line above = line_at(self.lines, index - 1), line = line_at(self.lines, index)
        cdef bint runs_on = is_full(above, line, self.region_margin) and not above.ends_sentence
        if leading > usual + self.line_margin * (1 if line.style & SCANNED else 0.4):
            return line.starts_lower and not above.ends_sentence and (
                leading - 1 <= self.line_margin * (2 if runs_on or line.style & SCANNED else 1)
            )
        if leading - 1 <= self.line_margin + 0.01:
            return True
        return is_full(above, line, self.region_margin) and above.x1 - above.x0 > WIDE_TEXT * above.size and (
            (runs_on and line.may_go_on) or (leading < usual + 0.1 and self.is_amid_prose(index))
        )

    cdef bint is_amid_prose(self, Py_ssize_t index) noexcept nogil:
        """Whether a line near by, with the same leading, starts in the middle of a sentence."""
        cdef Py_ssize_t i
        for i in range(max(1, index - 2), min(self.lines.count, index + 3)):
            if abs(self.leading(i) - self.leading(index)) < 0.1 and line_at(self.lines, i).may_go_on:
                return True
        return False

    cdef bint starts_block(self, LineBlock block, Line line, const Word* marker, bint full) noexcept nogil:
        """Whether a line that is close under a block starts another all the same."""
        cdef Line above = block.last_line
        cdef bint first = block.lines.count == 1, ended = above.ends_sentence or not full
        cdef float shift = (line.x0 - above.x0) / line.size
        if (above.style ^ line.style) & UNREAD:
            return False
        if is_typed_rule(above) or is_typed_rule(line):
            return True
        cdef bint is_round_or_square = marker != NULL and marker.initial in "•●■▪◦"
        if is_round_or_square or (marker != NULL and (ended or (block.kind == ITEM and shift < INDENT and not first))):
            return True
        if marker != NULL and block.kind == ITEM and abs(line.x0 - block.x0) < INDENT * line.size:
            return True
        if full and line.starts_lower and not above.ends_sentence:
            return False
        if (block.style & ~line.style) & STRONG or (line.style & ~above.style & STRONG and ended):
            return True
        if not full and ((block.style ^ line.style) & EMPHASIS or above.color != line.color):
            return True
        if not full and above.font != line.font and block.lines.count <= 2:
            if is_in_capitals(above.words, above.word_count):
                return not is_in_capitals(line.words, line.word_count)
        if first and not full and is_set_apart(above, line):
            return True
        if (first and not full and names_part(above)) or (ended and names_part(line)):
            return True
        if ended and (line.is_caption or line.first.style & SUPERSCRIPT):
            return True
        if abs((line.x0 + line.x1) - (above.x0 + above.x1)) < line.size and abs(shift) > INDENT:
            return False  # centred
        if shift > INDENT:
            return ended and not (first and full)
        if shift < -INDENT:
            return ended and (not first or (block.kind == ITEM and line.x0 < block.x0))
        if block.kind == ITEM and not full:
            return line.x0 < block.x0 + INDENT * line.size
        return not full and above.ends_sentence and not first and line_at(block.lines, block.lines.count - 2).wraps

    cdef LineBlock add(self, LineBlock block) noexcept nogil:
        self.blocks[self.block_count] = block
        self.block_count += 1
        return block

    cdef LineBlock open_block(self, Line line, const Word* marker) except NULL nogil:
        cdef LineBlock block = new_block(PARAGRAPH if marker == NULL else ITEM, Lines(&line, 1), self.memory)
        block.marker = marker
        return self.add(block)

    cdef int set_run(self, Lines run) except -1 nogil:
        """Lines that are close together, as one block or more."""
        cdef Line line, above = line_at(run, 0)
        cdef float x0 = above.x0, x1 = above.x1
        cdef Py_ssize_t i
        for i in range(run.count):
            x0, x1 = min(x0, line_at(run, i).x0), max(x1, line_at(run, i).x1)
        cdef float margin = x1 if x1 - x0 > WIDE_TEXT * above.size and runs_on_somewhere(run) else self.region_margin
        cdef const Word* marker
        cdef bint full, listed = is_list_like(run, margin)
        cdef LineBlock block = self.open_block(above, marker_of(above))
        for i in range(1, run.count):
            line = line_at(run, i)
            full = is_full(above, line, x1 if line.starts_lower else margin)
            if listed and block.kind != ITEM and not line.may_go_on and line.x0 < above.x0 + INDENT * line.size:
                full = False
            elif above.tabbed or line.tabbed:
                full = full and line.starts_lower
            marker = marker_of(line)
            if self.starts_block(block, line, marker, full):
                block = self.open_block(line, marker)
            else:
                above.wraps = full or (line.starts_lower and above.word_count > 3 and not above.ends_sentence)
                add_line(block, line, self.memory)
            above = line
        return 0

    cdef Py_ssize_t monospaced_end(self, Py_ssize_t first) noexcept nogil:
        cdef Py_ssize_t stop = first
        while stop < self.lines.count and (stop == first or self.leading(stop) < LISTING_GAP):
            if not line_at(self.lines, stop).style & MONOSPACE:
                break
            stop += 1
        return stop

    cdef bint is_code(self, Py_ssize_t first, Py_ssize_t stop) except -1 nogil:
        """Whether a run of monospaced lines is a listing."""
        if stop == first + 1 and first and self.is_close(first) and not line_at(self.lines, first - 1).ends_sentence:
            return False  # a name or an address that fills a line of a paragraph
        if not self.typewritten:
            return True
        cdef Py_ssize_t i, marked = 0
        for i in range(first, stop):
            marked += has_code_marks(line_at(self.lines, i), self.memory)
        return marked >= 2 and 5 * marked >= 2 * (stop - first)

    cdef int set_prose(self, Py_ssize_t first, Py_ssize_t stop) except -1 nogil:
        cdef Py_ssize_t i
        for i in range(first + 1, stop + 1):
            if i == stop or not self.is_close(i):
                self.set_run(some_of(self.lines, first, i))
                first = i
        return 0

    cdef int set_region(self, Lines lines) except -1 nogil:
        cdef Py_ssize_t i = 0, done = 0, stop, before = self.block_count
        cdef Line line
        self.lines, self.region_margin = lines, -1e30
        for line in lines.items[:lines.count]:
            self.region_margin = max(self.region_margin, line.x1)
        join_rows(&self.lines, self.memory)
        mark_typed_bullets(self.lines)
        while i < self.lines.count:
            line, stop = line_at(self.lines, i), max(i + 1, self.monospaced_end(i))
            if line.block != NULL or (line.style & MONOSPACE and self.is_code(i, stop)):
                self.set_prose(done, i)
                self.add(line.block or new_block(CODE, some_of(self.lines, i, stop), self.memory))
                done = stop
            i = stop
        self.set_prose(done, self.lines.count)
        return self.rejoin(before)

    cdef int rejoin(self, Py_ssize_t index) except -1 nogil:
        """Join a region's first paragraph to the one that it carries on, past any notes, captions or sidebars."""
        cdef LineBlock block, earlier
        cdef Py_ssize_t i, j
        for i in range(index, min(index + LOOK_AHEAD, self.block_count)):
            block = self.blocks[i]
            if block.kind == ITEM:
                break
            if block.kind != PARAGRAPH or block.first_line.is_caption:
                continue
            for j in range(index - 1, max(0, index - LOOK_BACK) - 1, -1):
                earlier = self.blocks[j]
                if is_like(earlier, block) and (earlier.lines.count > 1 or j == index - 1):
                    if carries_over(earlier, block.first_line) and (i == index or block.first_line.starts_lower):
                        self.block_count -= 1
                        memmove(self.blocks + i, self.blocks + i + 1, (self.block_count - i) * sizeof(LineBlock))
                        return run_on(earlier, block, self.memory)
                    break
        return 0


cdef bint is_like(LineBlock earlier, LineBlock block) noexcept nogil:
    """Whether `block` could be the rest of `earlier`, by their kinds and their type."""
    if earlier.kind not in (PARAGRAPH, ITEM):
        return False
    cdef Line last = earlier.last_line
    cdef float tolerance = 0.3 if block.style & SCANNED else 0.02
    return abs(last.size - block.size) <= tolerance * block.size and not earlier.first_line.is_caption


cdef bint is_list_like(Lines run, float margin) noexcept nogil:
    """Whether its lines are mostly short, or all start with capitals, so that each is an entry."""
    cdef Py_ssize_t i, entries = 0
    cdef Line line = line_at(run, 0)
    cdef bint any_goes_on = False
    for i in range(1, run.count):
        line = line_at(run, i)
        entries += not line.starts_lower and not is_full(line_at(run, i - 1), line, margin)
        any_goes_on |= line.may_go_on
    if not any_goes_on and (run.count > 5 or margin - line.x0 < NARROW_TEXT * line.size):
        return True
    return entries >= 2 and 2 * entries >= run.count - 1


cdef bint runs_on_somewhere(Lines run) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(run.count):
        if line_at(run, i).starts_lower:
            return True
    return run.count > 2


cdef bint carries_over(LineBlock block, Line line) noexcept nogil:
    """Whether a block runs on into a line in another column."""
    cdef Line last = block.last_line, before = line_at(block.lines, max(0, block.lines.count - 2))
    if last.ends_sentence or not line.length or (last.style ^ line.style) & STRONG or ends_in_leader(last):
        return False
    cdef float width = last.x1 - last.x0
    if width < 7 * last.size or (before != last and not (before.wraps and is_full(last, line, before.x1))):
        return False
    if line.starts_lower or (line.may_go_on and before != last):
        return before != last or width > 0.8 * (line.x1 - line.x0)
    return before != last and last.x1 > before.x1 - last.size and line.top < last.top and (
        0.9 * width < line.x1 - line.x0 < 1.2 * width
    )
