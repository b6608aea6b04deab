from libc.stdint cimport uint32_t


cdef inline bint is_unprintable(uint32_t c) noexcept nogil:
    return (c < 0x20 and c != 0x0A) or 0x7F <= c <= 0x9F or 0xD800 <= c <= 0xDFFF or c == 0xFFFE or c == 0xFFFF


cdef inline bint is_formatting(uint32_t c) noexcept nogil:
    """Characters that show nothing, and that could reorder text which is already in order."""
    return c in (0x200B, 0x200E, 0x200F, 0xFEFF) or 0x202A <= c <= 0x202E or 0x2066 <= c <= 0x2069


cdef inline bint is_presentation_form(uint32_t c) noexcept nogil:
    """Ligatures, Hebrew and Arabic forms, and the radicals that fonts confuse with the ideographs."""
    return 0xFB00 <= c <= 0xFDFF or 0xFE70 <= c <= 0xFEFC or 0x2E80 <= c <= 0x2FD5


cdef inline bint needs_cleaning(uint32_t c) noexcept nogil:
    return not 0x20 <= c < 0x7F and (c == 0xAD or is_unprintable(c) or is_formatting(c) or is_presentation_form(c))


cdef Py_ssize_t put_readable(const uint32_t* text, Py_ssize_t length, uint32_t* out) except -1 nogil
