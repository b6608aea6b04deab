from libc.stdint cimport int32_t, uint32_t


# A word, or the part of one that lies in one span and on one baseline. Its place is in its line's frame.
cdef struct WordRecord:
    float start, end, baseline, size
    int32_t first, stop  # into the page's text
    int32_t span, mcid
    int32_t angle
    uint32_t color
    bint struck
