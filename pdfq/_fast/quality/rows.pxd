from libc.stdint cimport int32_t

from pdfq._fast.quality.counts cimport Counts, Shares


cdef struct SpanRow:
    int32_t span, font
    Counts counts
    Shares shares


cdef dict row_of(const Counts* counts, const int32_t* histogram, int32_t ornament_kinds)
