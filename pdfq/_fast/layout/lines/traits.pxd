from libc.stdint cimport uint8_t, uint32_t


cdef enum:
    NEUTRAL, LEFT, RIGHT, DIGIT, SEPARATOR, UNIT


cdef uint8_t bidi_class(uint32_t c) noexcept nogil
cdef bint is_combining(uint32_t c) noexcept nogil
