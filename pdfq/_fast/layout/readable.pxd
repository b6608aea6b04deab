from libc.stdint cimport uint32_t


cdef inline bint is_unprintable(uint32_t c) noexcept:
    return (c < 0x20 and c != 0x0A) or 0x7F <= c <= 0x9F or 0xD800 <= c <= 0xDFFF or c == 0xFFFE or c == 0xFFFF


cdef inline bint is_formatting(uint32_t c) noexcept:
    """Characters that show nothing, and that could reorder text which is already in order."""
    return c in (0x200B, 0x200E, 0x200F, 0xFEFF) or 0x202A <= c <= 0x202E or 0x2066 <= c <= 0x2069


cdef inline bint is_presentation_form(uint32_t c) noexcept:
    """Ligatures, Hebrew and Arabic forms, and the radicals that fonts confuse with the ideographs."""
    return 0xFB00 <= c <= 0xFDFF or 0xFE70 <= c <= 0xFEFC or 0x2E80 <= c <= 0x2FD5


cdef inline bint needs_cleaning(uint32_t c) noexcept:
    return not 0x20 <= c < 0x7F and (c == 0xAD or is_unprintable(c) or is_formatting(c) or is_presentation_form(c))


cpdef str readable(str text)
