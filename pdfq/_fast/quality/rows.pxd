cimport cython
from libc.stdint cimport int32_t

from pdfq._fast.quality.counts cimport Counts, Letters, Shares


cdef struct Measures:
    Counts counts
    Shares shares
    Letters letters

# Invariant: from `counts` on, it is laid out like the start of `Measures`.
cdef struct SpanRow:
    int32_t span, font
    Counts counts
    Shares shares

cdef struct Field:
    int offset  # in `Measures`, or -1 if it has no such field
    bint is_whole


@cython.final
cdef class MeasureRow:
    cdef Measures measures
    cdef dict more


cdef Field field_named(name) except *


cdef inline double value_at(const void* measures, Field field) noexcept nogil:
    cdef const char* place = <const char*>measures + field.offset
    return (<const int32_t*>place)[0] if field.is_whole else (<const double*>place)[0]
