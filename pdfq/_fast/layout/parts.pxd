# What a page is taken apart into. Positions are in a frame in which text is level and reads towards larger x.
# Invariant: every number is finite, and a size is positive.

cimport cython
from cpython.object cimport PyObject

from pdfq._fast.layout.memory cimport Memory
from pdfq._fast.layout.words cimport Word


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


# Some lines. It owns neither the array nor the lines, so a list or a `Memory` must outlast it.
cdef struct Lines:
    PyObject** items
    Py_ssize_t count

# A table's cell that has text in it.
cdef struct Entry:
    Lines lines  # never empty
    int row, last_row, column, last_column


@cython.final
@cython.no_gc
cdef class Line:
    cdef Memory memory  # its page's
    cdef Word** words
    cdef Word* first  # a blank one if it has none
    cdef Word* last
    cdef readonly int word_count  # never 0, unless the line stands in for a block
    cdef readonly float x0, top, x1, bottom, baseline, size
    cdef readonly int order, style, font, length, letters, digits
    cdef readonly unsigned int color
    cdef readonly LineBlock block  # the table, figure or formula whose place it holds
    cdef bint verbatim  # whether its text is one stretch of the page's, and is what the fonts claim
    cdef bint uniform  # whether its words have one style, and no link
    cdef bint has_small_initial
    cdef readonly bint is_caption  # whether it starts as "Table 3" does
    cdef readonly bint tabbed  # whether it was joined across a wide gap, other than the one after a list's marker
    cdef readonly bint wraps  # whether its text runs on into the next line of its block

    cdef str as_text(self)
    cpdef Line part(self, int start, int stop)
    cpdef bint is_numeric(self) noexcept
    cpdef bint starts_lower(self) noexcept
    cpdef bint may_go_on(self) noexcept
    cpdef bint ends_sentence(self) noexcept


@cython.final
@cython.no_gc
cdef class LineBlock:
    cdef readonly list lines  # only a figure may have none
    cdef Entry* entries  # of a table, row by row
    cdef Py_ssize_t entry_count
    cdef Memory memory  # of its entries
    cdef readonly float x0, top, x1, bottom, size
    cdef readonly int style, length, header_rows
    cdef readonly int place  # its index among its page's blocks, once they are written
    cdef public int kind
    cdef public int level  # of a heading
    cdef public str marker  # of a list item
    cdef public object formula  # what was read of a formula

    cdef int add(self, Line line) except -1
    cdef Line first_line(self)
    cdef Line last_line(self)
    cpdef int run_on(self, LineBlock rest) except -1


cdef Line line_of(Word** words, Py_ssize_t count, Memory memory)
cdef Line joined(Lines lines)
cpdef Line stand_in(LineBlock block)
cdef LineBlock new_block(int kind, Lines lines)
cdef list split_at_gaps(Line line, float ems)
cdef bint is_typed_rule(Line line) except -1
cdef Lines view_of(list lines) except *


cdef inline Line line_at(Lines lines, Py_ssize_t index):
    return <Line> lines.items[index]


cdef inline Lines some_of(Lines lines, Py_ssize_t start, Py_ssize_t stop) noexcept:
    return Lines(lines.items + start, stop - start)


cdef inline bint share_baseline(Line a, Line b) noexcept:
    return abs(a.baseline - b.baseline) < 0.3 * min(a.size, b.size)
