# cython: boundscheck=True, nonecheck=True
"""Finds and joins the two halves of a paragraph that runs over a page break."""

from pdfq._fast.layout.blocks.notes cimport is_smaller
from pdfq._fast.layout.blocks.paragraphs cimport carries_over, is_like
from pdfq._fast.layout.handles cimport block_in
from pdfq._fast.layout.output.hyphens cimport MENDED, SPACED, Hyphens, joint_of
from pdfq._fast.layout.parts cimport CAPTION, FIGURE, FOOTNOTE, PARAGRAPH, TABLE, UNREAD, Line, LineBlock


cdef inline bint is_float(LineBlock block) noexcept:
    return block.kind in (TABLE, FIGURE, CAPTION, FOOTNOTE)


def halves_of_paragraph(list before not None, list after not None):
    """From the blocks of two pages, or None. Figures, tables and small print may stand between the halves."""
    cdef LineBlock earlier, later
    for second in after:
        later = block_in(second)
        if not is_float(later):
            break
    else:
        return None
    for first in reversed(before):
        earlier = block_in(first)
        if not is_float(earlier) and (earlier.style & UNREAD or not is_smaller(earlier.size, later.size)):
            break
    else:
        return None
    if later.kind != PARAGRAPH or not is_like(earlier, later) or not carries_over(earlier, later.first_line):
        return None
    return None if (earlier.last_line.last.style | later.first_line.first.style) & UNREAD else (first, second)


def join_halves(earlier, str start not None, later, str rest, Hyphens hyphens):
    """How many characters to take off `start`, the Markdown of the first half, and what to put between the two."""
    cdef Py_UCS4 c
    # The halves were escaped apart, so they may touch only where no markup could come of it.
    if not rest[:1].isalnum() or any([c in "&<*`~]" for c in start[start.rfind(" ") + 1:]]):
        return 0, " "
    cdef Line above = block_in(earlier).last_line, below = block_in(later).first_line
    hyphens.prepare(above, below)
    cdef int joint = joint_of(above, below)
    return int(joint == MENDED and start.endswith(<str> above.last.final)), " " if joint == SPACED else ""
