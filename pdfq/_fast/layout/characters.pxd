# Classes of characters that layout treats differently.

from libc.stdint cimport uint32_t


cdef extern from "Python.h" nogil:
    bint Py_UNICODE_ISALPHA(Py_UCS4 c)
    bint Py_UNICODE_ISALNUM(Py_UCS4 c)
    bint Py_UNICODE_ISDECIMAL(Py_UCS4 c)
    bint Py_UNICODE_ISLOWER(Py_UCS4 c)
    bint Py_UNICODE_ISUPPER(Py_UCS4 c)
    # As the methods of a string, which need the GIL.
    bint is_digit "Py_UNICODE_ISDIGIT" (Py_UCS4 c)
    bint is_white "Py_UNICODE_ISSPACE" (Py_UCS4 c)
    int decimal_value "Py_UNICODE_TODECIMAL" (Py_UCS4 c)
    uint32_t lower_case "Py_UNICODE_TOLOWER" (Py_UCS4 c)


cdef enum:
    FIRST_RIGHT_TO_LEFT = 0x590
    FIRST_CJK = 0x2E80


cdef inline bint is_letter(uint32_t c) noexcept nogil:
    return <uint32_t> ((c | 0x20) - 0x61) < 26 if c < 0x80 else Py_UNICODE_ISALPHA(c)


cdef inline bint is_alphanumeric(uint32_t c) noexcept nogil:
    return is_letter(c) or 0x30 <= c <= 0x39 if c < 0x80 else Py_UNICODE_ISALNUM(c)


cdef inline bint is_decimal(uint32_t c) noexcept nogil:
    return <uint32_t> (c - 0x30) < 10 if c < 0x80 else Py_UNICODE_ISDECIMAL(c)


cdef inline bint is_lower(uint32_t c) noexcept nogil:
    return <uint32_t> (c - 0x61) < 26 if c < 0x80 else Py_UNICODE_ISLOWER(c)


cdef inline bint is_upper(uint32_t c) noexcept nogil:
    return <uint32_t> (c - 0x41) < 26 if c < 0x80 else Py_UNICODE_ISUPPER(c)


cdef inline bint is_space(uint32_t c) noexcept nogil:
    if c <= 0x20:
        return c == 0x20 or c == 0x09 or c == 0x0A or c == 0x0D
    return c >= 0xA0 and (c == 0xA0 or 0x2000 <= c <= 0x200A or c in (0x2028, 0x2029, 0x202F, 0x205F, 0x3000))


cdef inline bint is_cjk(uint32_t c) noexcept nogil:
    """Chinese and Japanese, with their punctuation. Korean puts spaces between words, and so is left out."""
    return c >= FIRST_CJK and (
        c <= 0x312F or 0x3190 <= c <= 0x9FFF or 0xF900 <= c <= 0xFAFF or 0xFE10 <= c <= 0xFE1F
        or 0xFE30 <= c <= 0xFE4F or 0xFF01 <= c <= 0xFF9F or 0x20000 <= c <= 0x3FFFF
    )


cdef inline bint is_unspaced(uint32_t c) noexcept nogil:
    """Scripts whose lines break where there is no space: CJK, Thai, Lao, Tibetan, Burmese and Khmer."""
    return is_cjk(c) or 0x0E00 <= c <= 0x109F or 0x1780 <= c <= 0x17FF


cdef inline bint is_right_to_left(uint32_t c) noexcept nogil:
    return c >= FIRST_RIGHT_TO_LEFT and (
        c <= 0x08FF or 0xFB1D <= c <= 0xFDFF or 0xFE70 <= c <= 0xFEFC or 0x10800 <= c <= 0x10FFF
        or 0x1E800 <= c <= 0x1EFFF
    )


cdef inline bint is_private(uint32_t c) noexcept nogil:
    return 0xE000 <= c <= 0xF8FF or c >= 0xF0000


cdef inline uint32_t combining_form(uint32_t c) noexcept nogil:
    """The combining mark that looks like the spacing accent `c`, or 0."""
    if (c < 0x7E) & (c != 0x5E) & (c != 0x60):
        return 0
    if c == 0x60 or c == 0x2CB:
        return 0x300
    if c == 0xB4 or c == 0x2CA:
        return 0x301
    if c == 0x5E or c == 0x2C6:
        return 0x302
    if c == 0x7E or c == 0x2DC:
        return 0x303
    if c == 0xAF or c == 0x2C9:
        return 0x304
    if c == 0xA8:
        return 0x308
    if c == 0xB8:
        return 0x327
    if c == 0x2C7:
        return 0x30C
    if 0x2D8 <= c <= 0x2DD:
        return 0x306 if c == 0x2D8 else 0x307 if c == 0x2D9 else 0x30A if c == 0x2DA else 0x328 if c == 0x2DB else 0x30B
    return 0
