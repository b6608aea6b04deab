from libc.stdint cimport uint32_t


cdef inline bint is_tall_sign(uint32_t c) noexcept nogil:
    return c >= 0x220F and (c <= 0x2211 or c == 0x221A or 0x222B <= c <= 0x222E or 0x22C0 <= c <= 0x22C3)
