# cython: boundscheck=True, nonecheck=True
"""Tells captions and footnotes from paragraphs."""

import re

from pdfq._fast.layout.characters cimport is_lower
from pdfq._fast.layout.handles cimport block_in
from pdfq._fast.layout.parts cimport (
    CAPTION, FIGURE, FOOTNOTE, FORMULA, PARAGRAPH, STRONG, SUPERSCRIPT, TABLE, Line, LineBlock, text_of
)
from pdfq._fast.layout.words cimport Word

cdef double SMALL_PRINT = 0.93  # times the size of the body
cdef object NOTE_NUMBER = re.compile(r"\d{1,3} ?[^\W\d]").match


cdef bint is_smaller(double size, double body_size) noexcept nogil:
    return size < SMALL_PRINT * body_size


cdef inline bint is_small_print(LineBlock block, double body_size) noexcept:
    return is_smaller(block.size, body_size) and block.kind not in (TABLE, FIGURE, FORMULA)


cdef bint is_marked(LineBlock block) except -1:
    cdef Word* first = block.first_line.first
    return first.style & SUPERSCRIPT or first.initial in "*∗†‡§¶¹²³⁴⁵⁶⁷⁸⁹"


cdef bint is_numbered(Line line) except -1:
    return line.digits and NOTE_NUMBER(text_of(line)) is not None


cdef bint reads_as_caption(Line line) noexcept nogil:
    """Whether it is like "Table 3. Ships" or "Table 3 Ships", and not "Table 3 shows"."""
    if not line.is_caption:
        return False
    cdef Word* number = line.words[1]
    cdef bint is_set_apart = number.final in ".:" or line.first.style & STRONG
    return is_set_apart or line.word_count == 2 or not (is_lower(line.words[2].initial) or number.final == ",")


def with_footnotes_last(list blocks not None, double body_size):
    """The notes at the foot of one column should not come between it and the next."""
    cdef list text = [], notes = [], small = []
    cdef LineBlock block
    for handle in blocks:
        block = block_in(handle)
        if is_small_print(block, body_size) and (small or is_marked(block)):
            small.append(handle)
            continue
        if small:
            (notes if block.bottom < block_in(small[0]).top else text).extend(small)
            small = []
        text.append(handle)
    return text + notes + small if notes or small else text


def mark_captions_and_footnotes(list blocks not None, double body_size, double middle):
    """Footnotes are the small print that ends a page, below its `middle`, from the first block with a note's mark."""
    cdef LineBlock block
    cdef Py_ssize_t i, first = 0
    cdef bint in_notes = False
    for i in range(len(blocks)):
        block = block_in(blocks[i])
        if block.kind == PARAGRAPH and reads_as_caption(block.first_line):
            block.kind = CAPTION
        if not (is_small_print(block, body_size) and block.top > middle):
            first = i + 1
    for i in range(first, len(blocks)):
        block = block_in(blocks[i])
        in_notes = in_notes or is_marked(block) or is_numbered(block.first_line)
        if in_notes and block.kind == PARAGRAPH:
            block.kind = FOOTNOTE
