# cython: boundscheck=True, nonecheck=True
"""Turns a frame's lines into blocks in reading order: paragraphs, list items, listings and tables."""

import re

cimport cython

from pdfq._fast.layout.tables.aligned cimport take_aligned_tables
from pdfq._fast.layout.blocks.line_ends cimport (
    ends_in_leader, is_full, mark_drawn_bullets, mark_typed_bullets, marker_of, names_part
)
from pdfq._fast.layout.parts cimport (
    CODE,
    EMPHASIS,
    ITEM,
    MONOSPACE,
    PARAGRAPH,
    SCANNED,
    STRONG,
    SUPERSCRIPT,
    UNREAD,
    LineBlock,
    Line,
    block_of,
    is_caption,
    is_typed_rule,
    joined,
    rows_of,
)
from pdfq._fast.layout.blocks.reading_order cimport find_regions
from pdfq._fast.layout.ruling_lines cimport Rules

# In ems.
cdef float INDENT = 0.7
cdef float FAR_APART = 3
cdef float WIDE_TEXT = 16  # a block this wide sets its own right margin
cdef float NARROW_TEXT = 12
cdef float LISTING_GAP = 4.2  # the leading across two blank lines
cdef float DOUBLE_SPACING = 3.2  # times line_margin
cdef Py_ssize_t LOOK_AHEAD = 3  # blocks that may stand above the second half of a paragraph
cdef Py_ssize_t LOOK_BACK = 30  # blocks between the two halves of a paragraph
cdef object CODE_MARKS = re.compile(r"[{}=<>_\\$#]|\w\(|;$|:$").search


cdef inline bint same_size(Line a, Line b) noexcept:
    cdef float tolerance = 0.3 if (a.style | b.style) & (SCANNED | UNREAD) else 0.07
    if abs(a.size - b.size) <= tolerance * max(a.size, b.size):
        return True
    if a.style & b.style & SCANNED:
        return b.starts_lower() and not a.ends_sentence()
    return len(b.words) > 1 and a.last.letters > 1 and a.last.size == b.first.size and b.starts_lower()


cdef bint is_set_apart(Line line, Line below) noexcept:
    """Whether a line is in a font of its own, as a heading is whose font does not say that it is bold."""
    return (
        line.first.font == line.last.font == line.font and line.font not in (below.font, below.first.font)
        and line.letters > 3 and line.first.initial.isupper() and not below.starts_lower()
    )


cdef list whole_lines(list lines):
    """A region's lines from the top down, with those that stand side by side joined."""
    cdef list result = [], row
    cdef Py_ssize_t i, start
    cdef Line before, line
    for row in rows_of(lines):
        start = 0
        for i in range(1, len(row)):
            before, line = row[i - 1], row[i]
            if line.x0 - before.x1 > FAR_APART * line.size and abs(line.size - before.size) > 0.25 * line.size:
                if min(before.letters, line.letters) > 2:
                    result.append(joined(row[start:i]))
                    start = i
        result.append(joined(row[start:]) if len(row) > 1 else row[0])
    return result


@cython.final
cdef class Setter:
    """Gathers the lines of one region after another into blocks."""

    cdef list blocks, lines
    cdef float line_margin, region_margin
    cdef bint typewritten  # whether a monospaced font is the usual one, and so no sign of code

    cdef float leading(self, Py_ssize_t index) noexcept:
        """From the line before `index` to that line, in ems. Huge where there are not two like lines."""
        if not 0 < index < len(self.lines):
            return 1e9
        cdef Line above = <Line> self.lines[index - 1], line = <Line> self.lines[index]
        if above.block is not None or line.block is not None or not same_size(above, line):
            return 1e9
        if line.x0 > above.x1 + FAR_APART * line.size or above.x0 > line.x1 + 4 * FAR_APART * line.size:
            return 1e9
        cdef float leading = (line.baseline - above.baseline) / max(above.size, line.size)
        return leading if leading > 0.5 else 1e9

    cdef bint is_close(self, Py_ssize_t index) noexcept:
        """Whether the spacing lets a line be in the same paragraph as the one before it."""
        cdef float leading = self.leading(index), usual = min(self.leading(index - 1), self.leading(index + 1))
        if leading - 1 > DOUBLE_SPACING * self.line_margin:
            return False
        cdef Line above = <Line> self.lines[index - 1], line = <Line> self.lines[index]
        cdef bint runs_on = is_full(above, line, self.region_margin) and not above.ends_sentence()
        if leading > usual + self.line_margin * (1 if line.style & SCANNED else 0.4):
            return line.starts_lower() and not above.ends_sentence() and (
                leading - 1 <= self.line_margin * (2 if runs_on or line.style & SCANNED else 1)
            )
        if leading - 1 <= self.line_margin + 0.01:
            return True
        return is_full(above, line, self.region_margin) and above.x1 - above.x0 > WIDE_TEXT * above.size and (
            (runs_on and line.may_go_on()) or (leading < usual + 0.1 and self.is_amid_prose(index))
        )

    cdef bint is_amid_prose(self, Py_ssize_t index) noexcept:
        """Whether a line near by, with the same leading, starts in the middle of a sentence."""
        cdef Py_ssize_t i
        for i in range(max(1, index - 2), min(len(self.lines), index + 3)):
            if abs(self.leading(i) - self.leading(index)) < 0.1 and (<Line> self.lines[i]).may_go_on():
                return True
        return False

    cdef bint starts_block(self, LineBlock block, Line line, bint full) except -1:
        """Whether a line that is close under a block starts another all the same."""
        cdef Line above = block.lines[len(block.lines) - 1]
        cdef bint first = len(block.lines) == 1, ended = above.ends_sentence() or not full
        cdef float shift = (line.x0 - above.x0) / line.size
        cdef str marker = marker_of(line)
        if (above.style ^ line.style) & UNREAD:
            return False
        if is_typed_rule(above) or is_typed_rule(line):
            return True
        if marker and (ended or (block.kind == ITEM and shift < INDENT and not first) or marker[0] in "•●■▪◦"):
            return True
        if marker and block.kind == ITEM and abs(line.x0 - block.x0) < INDENT * line.size:
            return True
        if full and line.starts_lower() and not above.ends_sentence():
            return False
        if (block.style & ~line.style) & STRONG or (line.style & ~above.style & STRONG and ended):
            return True
        if not full and ((block.style ^ line.style) & EMPHASIS or above.color != line.color):
            return True
        if not full and above.font != line.font and len(block.lines) <= 2 and above.text.isupper():
            return not line.text.isupper()
        if first and not full and is_set_apart(above, line):
            return True
        if (first and not full and names_part(above)) or (ended and names_part(line)):
            return True
        if ended and (is_caption(line) or line.first.style & SUPERSCRIPT):
            return True
        if abs((line.x0 + line.x1) - (above.x0 + above.x1)) < line.size and abs(shift) > INDENT:
            return False  # centred
        if shift > INDENT:
            return ended and not (first and full)
        if shift < -INDENT:
            return ended and (not first or (block.kind == ITEM and line.x0 < block.x0))
        if block.kind == ITEM and not full:
            return line.x0 < block.x0 + INDENT * line.size
        return not full and above.ends_sentence() and not first and (<Line> block.lines[len(block.lines) - 2]).wraps

    cdef int open_block(self, Line line) except -1:
        cdef str marker = marker_of(line)
        cdef LineBlock block = block_of(ITEM if marker else PARAGRAPH, [line])
        block.marker = marker
        self.blocks.append(block)
        return 0

    cdef int set_run(self, list run) except -1:
        """Lines that are close together, as one block or more."""
        cdef Line line, above = run[0]
        cdef float x0 = min([line.x0 for line in run]), x1 = max([line.x1 for line in run])
        cdef float margin = x1 if x1 - x0 > WIDE_TEXT * above.size and runs_on_somewhere(run) else self.region_margin
        cdef bint full, listed = is_list_like(run, margin)
        cdef LineBlock block
        self.open_block(above)
        for line in run[1:]:
            block = self.blocks[len(self.blocks) - 1]
            full = is_full(above, line, x1 if line.starts_lower() else margin)
            if listed and block.kind != ITEM and not line.may_go_on() and line.x0 < above.x0 + INDENT * line.size:
                full = False
            elif above.tabbed or line.tabbed:
                full = full and line.starts_lower()
            if self.starts_block(block, line, full):
                self.open_block(line)
            else:
                above.wraps = full or (line.starts_lower() and len(above.words) > 3 and not above.ends_sentence())
                block.add(line)
            above = line
        return 0

    cdef Py_ssize_t monospaced_end(self, Py_ssize_t first) noexcept:
        cdef Py_ssize_t stop = first
        while stop < len(self.lines) and (stop == first or self.leading(stop) < LISTING_GAP):
            if not (<Line> self.lines[stop]).style & MONOSPACE:
                break
            stop += 1
        return stop

    cdef bint is_code(self, Py_ssize_t first, Py_ssize_t stop) except -1:
        """Whether a run of monospaced lines is a listing."""
        cdef Line line
        if stop == first + 1 and first and self.is_close(first) and not (<Line> self.lines[first - 1]).ends_sentence():
            return False  # a name or an address that fills a line of a paragraph
        if not self.typewritten:
            return True
        cdef Py_ssize_t marked = sum([CODE_MARKS(line.text) is not None for line in self.lines[first:stop]])
        return marked >= 2 and 5 * marked >= 2 * (stop - first)

    cdef int set_prose(self, Py_ssize_t first, Py_ssize_t stop) except -1:
        cdef Py_ssize_t i
        for i in range(first + 1, stop + 1):
            if i == stop or not self.is_close(i):
                self.set_run(self.lines[first:i])
                first = i
        return 0

    cdef int set_region(self, list lines) except -1:
        cdef Py_ssize_t i = 0, done = 0, stop, before = len(self.blocks)
        cdef Line line
        self.lines = whole_lines(lines)
        mark_typed_bullets(self.lines)
        self.region_margin = max([line.x1 for line in lines])
        while i < len(self.lines):
            line, stop = self.lines[i], max(i + 1, self.monospaced_end(i))
            if line.block is not None or (line.style & MONOSPACE and self.is_code(i, stop)):
                self.set_prose(done, i)
                self.blocks.append(line.block if line.block is not None else block_of(CODE, self.lines[i:stop]))
                done = stop
            i = stop
        self.set_prose(done, len(self.lines))
        return self.rejoin(before)

    cdef int rejoin(self, Py_ssize_t index) except -1:
        """Join a region's first paragraph to the one that it carries on, past any notes, captions or sidebars."""
        cdef LineBlock block, earlier
        cdef Py_ssize_t i
        for i, block in enumerate(self.blocks[index:index + LOOK_AHEAD], index):
            if block.kind == ITEM:
                break
            if block.kind != PARAGRAPH or is_caption(block.lines[0]):
                continue
            for earlier in reversed(self.blocks[max(0, index - LOOK_BACK):index]):
                if is_like(earlier, block) and (len(earlier.lines) > 1 or earlier is self.blocks[index - 1]):
                    if carries_over(earlier, block.lines[0]) and (i == index or block.lines[0].starts_lower()):
                        earlier.run_on(self.blocks.pop(i))
                        return 0
                    break
        return 0


cpdef bint is_like(LineBlock earlier, LineBlock block) except -1:
    """Whether `block` could be the rest of `earlier`, by their kinds and their type."""
    if earlier.kind not in (PARAGRAPH, ITEM):
        return False
    cdef Line last = earlier.lines[len(earlier.lines) - 1]
    cdef float tolerance = 0.3 if block.style & SCANNED else 0.02
    return abs(last.size - block.size) <= tolerance * block.size and not is_caption(earlier.lines[0])


cdef bint is_list_like(list run, float margin) except -1:
    """Whether its lines are mostly short, or all start with capitals, so that each is an entry."""
    cdef Py_ssize_t i, entries = 0
    cdef Line line = run[0]
    cdef bint any_goes_on = False
    for i in range(1, len(run)):
        line = run[i]
        entries += not line.starts_lower() and not is_full(run[i - 1], line, margin)
        any_goes_on |= line.may_go_on()
    if not any_goes_on and (len(run) > 5 or margin - line.x0 < NARROW_TEXT * line.size):
        return True
    return entries >= 2 and 2 * entries >= len(run) - 1


cdef bint runs_on_somewhere(list run) noexcept:
    cdef Line line
    for line in run:
        if line.starts_lower():
            return True
    return len(run) > 2


cpdef bint carries_over(LineBlock block, Line line) except -1:
    """Whether a block runs on into a line in another column."""
    cdef Line last = block.lines[len(block.lines) - 1], before = block.lines[max(0, len(block.lines) - 2)]
    if last.ends_sentence() or not line.length or (last.style ^ line.style) & STRONG or ends_in_leader(last):
        return False
    cdef float width = last.x1 - last.x0
    if width < 7 * last.size or (before is not last and not (before.wraps and is_full(last, line, before.x1))):
        return False
    if line.starts_lower() or (line.may_go_on() and before is not last):
        return before is not last or width > 0.8 * (line.x1 - line.x0)
    return before is not last and last.x1 > before.x1 - last.size and line.top < last.top and (
        0.9 * width < line.x1 - line.x0 < 1.2 * width
    )


def find_blocks(list lines not None, Rules rules not None, float line_margin, bint typewritten):
    """The blocks that `lines` make, in reading order."""
    cdef Setter setter = Setter.__new__(Setter)
    setter.blocks, setter.line_margin, setter.typewritten = [], line_margin, typewritten
    mark_drawn_bullets(lines, rules.dots)
    for column in find_regions(lines, rules, True):
        regions = find_regions(take_aligned_tables(column, rules), rules, False)
        for region in regions:
            # What stood beside a table may have hidden it.
            setter.set_region(take_aligned_tables(region, rules) if len(regions) > 1 else region)
    return setter.blocks
