# cython: boundscheck=True, nonecheck=True
"""Finds the blocks that look like headings."""

import re
from collections import namedtuple

from libc.math cimport rint

from pdfq._fast.layout.blocks.line_ends cimport names_part
from pdfq._fast.layout.blocks.notes cimport is_smaller
from pdfq._fast.layout.characters cimport is_decimal, is_lower, is_upper
from pdfq._fast.layout.handles cimport BlockHandle, block_in
from pdfq._fast.layout.memory cimport Memory, new_memory
from pdfq._fast.layout.parts cimport (
    EMPHASIS, HEADING, ITEM, MONOSPACE, PARAGRAPH, SCANNED, STRONG, TABLE, Line, LineBlock, spell
)
from pdfq._fast.layout.words cimport Spelt, Word, character_at, spelling, string_of

# Times the size of the body.
cdef double LARGER = 1.14
cdef double LARGER_IF_SCANNED = 1.35
cdef double TITLE = 1.5
cdef double SMALLEST = 0.75
# In characters, not counting spaces.
cdef int LONGEST = 160
cdef int PAGE_OF_PROSE = 600  # from which a page's own size of prose counts
cdef int SHORT_IN_WORDS = 7
cdef int FEWEST_ALIKE = 2

cdef object SECTION_NUMBER = re.compile(r"(?:\d{1,2}|[A-Z](?=\.\d))((?:\.\d{1,2})*)\.? (?=\D)").match
cdef object ROMAN_NUMBER = re.compile(r"[IVX]{1,5}\.").fullmatch
cdef object LEADER = re.compile(r"(?:\. ?){4}").search

# How a heading is set. One that sorts later is more prominent. `shallowness` is 0 for "2" or no number, -1 for "2.1".
Look = namedtuple("Look", "size bold capitals upright shallowness", module=__name__)

# What a short block's text says.
cdef struct Wording:
    Py_UCS4 initial, final
    int commas, spaces
    int depth  # of its section number: 0 for "2", 1 for "2.1", and -1 for none
    bint capitals, has_leader


cpdef bint is_larger(double size, double body_size) noexcept:
    return size >= LARGER * body_size


cdef Wording wording_of(LineBlock block) except *:
    cdef Memory memory = new_memory()
    cdef Spelt text
    spell(block.lines, memory, &text)
    cdef Wording wording = Wording(character_at(text, 0), character_at(text, text.length - 1), 0, 0, -1, False, False)
    cdef Py_ssize_t i, dots = 0, capitals = 0, small = 0
    cdef Py_UCS4 c
    for i in range(text.length):
        c = text.text[i]
        wording.commas += c == ","
        wording.spaces += c == " "
        dots, capitals, small = dots + (c == "."), capitals + is_upper(c), small + is_lower(c)
    wording.capitals = block.first_line.letters > 3 and capitals > 0 and not small
    wording.has_leader = dots >= 4 and LEADER(string_of(text.text, text.length)) is not None
    if is_decimal(wording.initial) or character_at(text, 1) == ".":
        number = SECTION_NUMBER(string_of(text.text, text.length))
        wording.depth = -1 if number is None else number[1].count(".")
    return wording


cdef inline bint is_bold(LineBlock block, Wording wording, double body_size) noexcept:
    return block.style & STRONG or (wording.depth >= 0 and is_larger(block.size, body_size))


cdef tuple look_of(LineBlock block, Wording wording, double body_size):
    cdef double step = body_size / 2 if block.style & SCANNED else 1  # sizes from OCR vary from line to line
    cdef double size = rint(max(<double> block.size, body_size * wording.capitals) / step) * step
    cdef bint upright = not block.style & EMPHASIS
    return size, is_bold(block, wording, body_size), wording.capitals, upright, -max(wording.depth, 0)


cdef tuple heading_of(BlockHandle handle, tuple look):
    return handle, tuple.__new__(Look, look)


cdef bint is_short(LineBlock block, double body_size) except -1:
    """Whether it has the size, the length and the letters of a heading, and no bullet or caption's label."""
    cdef Line first = block.first_line
    if block.length > LONGEST or block.size < SMALLEST * body_size or block.lines.count > 4:
        return False
    cdef bint has_bullet = block.marker != NULL and not block.marker.initial.isalnum()
    return first.letters >= max(2, first.digits) and not has_bullet and not first.is_caption


cdef bint may_head(LineBlock block, LineBlock below, double body_size) except -1:
    """The quick tests, which most blocks fail."""
    if block.kind not in (PARAGRAPH, ITEM) or not is_short(block, body_size):
        return False
    if is_larger(block.size, body_size) or block.style & STRONG or names_part(block.first_line):
        return True
    return below != NULL and (below.length > 2 * block.length or block.marker != NULL)


cdef bint reads_as_title(LineBlock block, Wording wording, double body_size) except -1:
    cdef Line last = block.last_line
    cdef bint is_sentence = wording.final in ".。" and (block.lines.count > 1 or last.word_count > 6)
    if is_sentence or wording.final in ",;" or wording.has_leader or (last.tabbed and wording.final.isdigit()):
        return False
    # A list of authors, or a sentence that leads into a list.
    return block.size >= TITLE * body_size or not (wording.commas > 3 or (wording.final == ":" and wording.spaces > 9))


cdef bint is_labelled_as_section(LineBlock block, Wording wording) except -1:
    """Whether it is a line such as "III. RESULTS", or one that starts with a bold "Part II"."""
    if block.lines.count > 1 or wording.has_leader or wording.final.isdigit():
        return False
    if names_part(block.first_line):
        return True
    return wording.capitals and block.marker != NULL and ROMAN_NUMBER(spelling(block.marker)) is not None


cdef bint has_own_font(Line line, LineBlock below) except -1:
    cdef Word* word
    for word in line.words[:line.word_count]:
        if word.font == below.first_line.font or word.font == below.last_line.font:
            return False
    return True


cdef bint heads(LineBlock block, Wording wording, LineBlock below, double body_size) except -1:
    cdef Line first = block.first_line
    cdef bint bold = is_bold(block, wording, body_size), upright = not block.style & EMPHASIS
    if is_labelled_as_section(block, wording):
        return True
    if not reads_as_title(block, wording, body_size):
        return False
    if block.size >= (LARGER_IF_SCANNED if block.style & SCANNED else LARGER) * body_size:
        return not first.starts_lower or (block.lines.count == 1 and block.size > (LARGER + TITLE) / 2 * body_size)
    if block.lines.count > 2 or below == NULL or first.starts_lower:
        return False
    if below.top - block.bottom > 4 * block.size or below.x0 > block.x1 + 4 * block.size:
        return False
    cdef bint heads_prose = below.length > 2 * block.length and not below.style & STRONG
    if is_smaller(block.size, body_size):
        # Small print has headings of its own, and capitals look larger than they are.
        return bold and below.kind != TABLE and (wording.capitals or (heads_prose and below.size <= block.size))
    if bold:
        return not below.style & STRONG or 2 * below.length < LONGEST
    if not heads_prose or (block.lines.count > 1 and not wording.capitals) or block.last_line.ends_sentence:
        return False
    cdef Line body = below.first_line
    if wording.capitals or (first.color != body.color and first.first.link == NULL):
        return True
    if body.wraps and upright and has_own_font(first, below):  # a bold font does not always say that it is
        return not block.style & MONOSPACE and not below.style & EMPHASIS
    if not upright and not below.style & EMPHASIS and first.word_count <= SHORT_IN_WORDS:
        return body.wraps and abs(block.x0 - below.x0) < 3 * block.size and wording.initial.isalnum()
    return wording.depth > 0 or (wording.depth == 0 and not upright)


cdef tuple heading_look(LineBlock block, LineBlock below, double body_size):
    """None if it is no heading."""
    if block.kind != HEADING and not may_head(block, below, body_size):
        return None
    cdef Wording wording = wording_of(block)
    if block.kind != HEADING and not heads(block, wording, below, body_size):
        return None
    return look_of(block, wording, body_size)


cdef bint goes_on(LineBlock title, LineBlock block, double body_size) except -1:
    return (
        HEADING not in (title.kind, block.kind)
        and is_larger(block.size, body_size)
        and 0 < block.top - title.bottom < block.size
        and title.length + block.length <= LONGEST
        and title.x1 - title.x0 > 0.7 * (block.x1 - block.x0)
        and block.marker == NULL
        and not block.first_line.first.digits
    )


cdef int end_series(list series, tuple look, list found) except -1:
    """Three or more in a row are a list."""
    found += [heading_of(handle, look) for handle in series if len(series) < 3 or block_in(handle).kind == HEADING]
    series.clear()
    return 0


def find_headings(list blocks not None, double body_size):
    """Each with its look. It joins the lines of a loosely set title into one block."""
    cdef list found = [], series = []  # of one look, with nothing between
    cdef tuple look, before = None
    cdef LineBlock block
    cdef Py_ssize_t i, kept = 0
    for i, handle in enumerate(blocks):
        block = block_in(handle)
        look = heading_look(block, block_in(blocks[i + 1]) if i + 1 < len(blocks) else NULL, body_size)
        if series and look != before:
            end_series(series, before, found)
        if series and goes_on(block_in(series[len(series) - 1]), block, body_size):
            series[len(series) - 1].run_on(handle)
            continue
        if look is not None:
            series.append(handle)
        blocks[kept], kept, before = handle, kept + 1, look
    del blocks[kept:]
    end_series(series, before, found)
    return found


cdef tuple type_of(LineBlock block):
    """Its font, size and colour, or None if its ends differ in them."""
    cdef Line line = block.first_line
    cdef Word* last = block.last_line.last
    if (line.first.letters and line.first.font != line.font) or (last.letters and last.font != line.font):
        return None
    return None if block.style & SCANNED else (line.font, rint(2 * line.size), line.color)


cdef tuple look_if_title(LineBlock block, double body_size):
    cdef Line line
    for line in block.lines.items[:block.lines.count - 1]:
        if not line.wraps:
            return None
    if not is_short(block, body_size) or block.first_line.starts_lower:
        return None
    cdef Wording wording = wording_of(block)
    if wording.initial.isalnum() and reads_as_title(block, wording, body_size):
        return look_of(block, wording, body_size)
    return None


def with_lookalikes(list flows not None, list found not None, double body_size):
    """All the headings, with the short lines that are set in a type that is mostly kept for headings.

    Such a line may have nothing under it to show what it is, as at the foot of a page or right over a subheading.
    """
    cdef dict headings = {heading[0]: heading for page in found for heading in page}, counts = {}
    cdef LineBlock block
    for handle in headings:
        block = block_in(handle)
        if not is_larger(block.size, body_size):  # large type makes a heading by itself, wherever it stands
            kind = type_of(block)
            counts[kind] = counts.get(kind, 0) + 1
    cdef dict others = {kind: [] for kind in counts if kind is not None and counts[kind] >= FEWEST_ALIKE}
    if not others:
        return list(headings.values())
    cdef set fonts = {kind[0] for kind in others}
    for blocks in flows:
        for handle in blocks:
            block = block_in(handle)
            if block.kind in (PARAGRAPH, ITEM) and block.first_line.font in fonts and handle not in headings:
                others.get(type_of(block), []).append(handle)
    for kind, blocks in others.items():
        for handle in blocks if len(blocks) <= counts[kind] else ():
            if (look := look_if_title(block_in(handle), body_size)) is not None:
                headings[handle] = heading_of(handle, look)
    return [headings[handle] for blocks in flows for handle in blocks if handle in headings]


def prose_sizes(list blocks not None):
    """The characters in paragraphs of several lines, by size."""
    cdef dict sizes = {}
    cdef LineBlock block
    for handle in blocks:
        block = block_in(handle)
        if 2 * block.length > LONGEST and block.first_line.wraps and not block.style & STRONG:
            size = <object> (rint(2 * block.size) / 2)
            sizes[size] = sizes.get(size, 0) + block.length
    return sizes


def size_of_prose(dict sizes not None, bint of_one_page):
    """The largest size that much prose has, since notes and references may outweigh the body. 0 if there is none."""
    cdef double size, length, largest = 0, enough = PAGE_OF_PROSE if of_one_page else LONGEST
    for length in sizes.values():
        enough = max(enough, length / 4)
    for size, length in sizes.items():
        largest = max(largest, size if length >= enough else 0)
    return largest
