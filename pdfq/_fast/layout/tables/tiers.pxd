from pdfq._fast.layout.memory cimport Memory
from pdfq._fast.layout.parts cimport Line, Lines
from pdfq._fast.layout.ruling_lines cimport RuleList
from pdfq._fast.layout.tables.columns cimport Columns


cdef struct PhraseLink:
    Line phrase
    PhraseLink* next

# A cell while its table is built. It starts as one phrase, and may take in others.
cdef struct Draft:
    PhraseLink* head
    PhraseLink* tail
    int line_count, row, last_row, column, last_column

# The phrases on one baseline.
cdef struct TierRecord:
    Draft* entries  # one for each phrase, from the left
    Py_ssize_t count  # never 0
    Line stub  # the phrase in the first column, or NULL
    float baseline, size
    Py_ssize_t band  # how many level rules lie above it
    Py_ssize_t values, figures  # phrases outside the first column, and how many of those are figures
    bint is_data, in_header

ctypedef TierRecord* Tier

cdef struct Tiers:
    Tier* items
    Py_ssize_t count


cdef bint is_label(Line figure) noexcept nogil
cdef Tier tier_of(Lines phrases, Columns columns, Py_ssize_t band, float baseline, Memory memory) except NULL nogil
cdef Py_ssize_t mark_header(Tiers tiers, RuleList level) noexcept nogil
cdef bint carries_on(Line above, Line below) noexcept nogil


cdef inline Line first_line(const Draft* entry) noexcept nogil:
    return entry.head.phrase


cdef inline Line last_line(const Draft* entry) noexcept nogil:
    return entry.tail.phrase


cdef inline void take_in(Draft* entry, const Draft* other, bint in_front) noexcept nogil:
    if in_front:
        other.tail.next, entry.head = entry.head, other.head
    else:
        entry.tail.next = other.head
        entry.tail = other.tail
    entry.line_count += other.line_count
