from libc.stdint cimport uint64_t

from pdfq._fast.layout.boxes cimport Rectangle
from pdfq._fast.layout.frames cimport Frame
from pdfq._fast.layout.parts cimport Lines
from pdfq._fast.layout.words cimport Spelt


cdef enum:
    MOST_PARTS = 4
    MOST_ROWS = 4  # at each edge
    LONGEST_PART = 90  # characters in one that changes from page to page

# Hashes of what would be the same on another page.
cdef struct RowKeys:
    uint64_t* items
    Py_ssize_t count

# A row of lines near the top or the bottom of a page.
cdef struct OuterRow:
    Lines lines
    RowKeys[MOST_PARTS + 1] keys  # of its first few lines
    RowKeys numberings
    uint64_t first_key  # of its first line's very text
    bint at_top, in_outer_margin, is_centred
    bint runs  # whether it has proved to be no part of the page's text
    double depth  # points from the page's edge

cdef struct OuterRows:
    OuterRow* items  # from each edge inwards
    Py_ssize_t count


cdef int find_outer_rows(Frame frame, Rectangle page, Py_ssize_t number, OuterRows* found) except -1 nogil
cdef bint is_data(Spelt text) except -1 nogil
