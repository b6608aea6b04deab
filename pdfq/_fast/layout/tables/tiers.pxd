cimport cython

from pdfq._fast.layout.parts cimport Entry, Line
from pdfq._fast.layout.ruling_lines cimport Rules
from pdfq._fast.layout.tables.columns cimport Columns


@cython.final
@cython.no_gc
cdef class Tier:
    cdef list entries  # one for each phrase, from the left; never empty
    cdef Line stub  # the phrase in the first column, if there is one
    cdef float baseline, size
    cdef Py_ssize_t band  # how many level rules lie above it
    cdef Py_ssize_t values, figures  # phrases outside the first column, and how many of those are figures
    cdef bint in_header

    cdef bint is_data(self) noexcept


cdef bint is_label(Line figure) except -1
cdef Tier tier_of(list phrases, Columns columns, Py_ssize_t band, float baseline)
cdef Py_ssize_t mark_header(list tiers, Rules rules) except -1
cdef bint carries_on(Line above, Line below) except -1


cdef inline Line first_line(Entry entry):
    return entry.lines[0]


cdef inline Line last_line(Entry entry):
    return entry.lines[len(entry.lines) - 1]
