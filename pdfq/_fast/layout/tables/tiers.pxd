cimport cython
from cpython.object cimport PyObject

from pdfq._fast.layout.memory cimport Memory
from pdfq._fast.layout.parts cimport Line, Lines
from pdfq._fast.layout.ruling_lines cimport RuleList
from pdfq._fast.layout.tables.columns cimport Columns


cdef struct PhraseLink:
    PyObject* phrase
    PhraseLink* next

# A cell while its table is built. It starts as one phrase, and may take in others.
cdef struct Draft:
    PhraseLink* head
    PhraseLink* tail
    int line_count, row, last_row, column, last_column


@cython.final
@cython.no_gc
cdef class Tier:
    cdef Draft* entries  # one for each phrase, from the left
    cdef Py_ssize_t count  # never 0
    cdef Line stub  # the phrase in the first column, if there is one
    cdef float baseline, size
    cdef Py_ssize_t band  # how many level rules lie above it
    cdef Py_ssize_t values, figures  # phrases outside the first column, and how many of those are figures
    cdef bint in_header

    cdef bint is_data(self) noexcept


cdef bint is_label(Line figure) except -1
cdef Tier tier_of(Lines phrases, Columns columns, Py_ssize_t band, float baseline, Memory memory)
cdef Py_ssize_t mark_header(list tiers, RuleList level) except -1
cdef bint carries_on(Line above, Line below) except -1


cdef inline Line first_line(const Draft* entry):
    return <Line> entry.head.phrase


cdef inline Line last_line(const Draft* entry):
    return <Line> entry.tail.phrase


cdef inline void take_in(Draft* entry, const Draft* other, bint in_front) noexcept:
    if in_front:
        other.tail.next, entry.head = entry.head, other.head
    else:
        entry.tail.next = other.head
        entry.tail = other.tail
    entry.line_count += other.line_count
