# What a page is taken apart into. Positions are in a frame in which text is level and reads towards larger x.
# Invariant: every number is finite, and a size is positive.

cimport cython

from pdfq._fast.layout.words cimport Word


cdef extern from "Python.h":
    void PyObject_GC_UnTrack(void* container)


# Styles. These and the kinds are plain numbers in Python too, where an enum's operators are slow.
cpdef enum:
    STRONG = 1
    EMPHASIS = 2
    MONOSPACE = 4
    SUPERSCRIPT = 8
    SUBSCRIPT = 16
    UNREAD = 32  # a gap: the word has no text, and its `link` is the reason
    TURNED = 64  # set at another angle than the table that holds it
    DECORATION = 128  # a tagged PDF calls it an artifact
    SCANNED = 256  # from OCR, ours or the file's, so its size is a guess
    BULLETED = 512  # a bullet is drawn before it as a shape
    FILLED_IN = 1024  # the value of a form field
    STRUCK = 2048  # a line is drawn through it
    MATHS = 4096  # stacked inline maths: the word's text is a readable line, and its `link` is its LaTeX

# What lines can be sorted by.
cdef enum Edge:
    LEFT
    TOP
    BASELINE

# Kinds of block.
cpdef enum:
    PARAGRAPH
    HEADING
    ITEM
    CODE
    TABLE
    FIGURE
    CAPTION
    FORMULA
    FOOTNOTE
    RUNNING_HEAD
    WATERMARK
    LINE_NUMBERS


@cython.final
@cython.no_gc
cdef class Line:
    cdef readonly list words  # never empty, unless the line stands in for a block
    cdef readonly LineBlock block  # the table, figure or formula whose place it holds
    cdef Word first, last
    cdef bint verbatim  # whether its text is one stretch of the page's, and is what the fonts claim
    cdef bint uniform  # whether its words have one style, and no link
    cdef str spelt  # its text, once that has been asked for
    cdef readonly float x0, top, x1, bottom, baseline, size
    cdef readonly int order, style, font, length, letters, digits
    cdef readonly unsigned int color
    cdef readonly bint tabbed  # whether it was joined across a wide gap, other than the one after a list's marker
    cdef readonly bint wraps  # whether its text runs on into the next line of its block

    cdef str as_text(self)
    cpdef bint is_numeric(self) noexcept
    cpdef bint starts_lower(self) noexcept
    cpdef bint may_go_on(self) noexcept
    cpdef bint ends_sentence(self) noexcept


@cython.final
@cython.no_gc
cdef class Entry:
    cdef readonly list lines
    cdef readonly int row, last_row, column, last_column

    cdef tuple record(self, str text)


@cython.final
@cython.no_gc
cdef class LineBlock:
    cdef readonly list lines  # only a figure may have none
    cdef readonly list entries  # of a table, row by row
    cdef readonly float x0, top, x1, bottom, size
    cdef readonly int style, length, header_rows
    cdef public int kind
    cdef public int level  # of a heading
    cdef public str marker  # of a list item
    cdef public object formula  # what was read of a formula

    cdef void add(self, Line line)


cpdef Line line_of(list words)
cpdef Line joined(list lines)
cpdef Line stand_in(LineBlock block, int order=*)
cpdef LineBlock block_of(int kind, list lines)
cdef int close_up(LineBlock table) except -1
cpdef list rows_of(list lines)
cdef list in_order(list lines, Edge edge)
cpdef list split_at_gaps(Line line, float ems)
cpdef bint is_caption(Line line) except -1
cdef bint is_typed_rule(Line line) except -1


cdef inline list untracked(list parts):
    """Words and lines can form no cycle, and the collector would spend a tenth of layout's time looking for one."""
    PyObject_GC_UnTrack(<void*> parts)
    return parts


cdef inline bint share_baseline(Line a, Line b) noexcept:
    return abs(a.baseline - b.baseline) < 0.3 * min(a.size, b.size)
