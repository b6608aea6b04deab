"""Reads the tables of a plain CFF program (Adobe's Technical Note 5176): one font, named glyphs, and no slant."""

from libc.math cimport pow
from libc.stdint cimport int16_t, int32_t, int64_t, uint8_t
from libc.string cimport memchr

from pdfminer.pdffont import CFFFont

cdef tuple STANDARD_STRINGS = tuple(CFFFont.STANDARD_STRINGS)

cdef enum:
    MAX_OPERANDS = 48
    LONGEST_NAME = 127
    ESCAPE = 12
    CHARSET = 15
    CHARSTRINGS = 17
    PRIVATE = 18
    SUBROUTINES = 19
    FONT_MATRIX = 0x107
    MULTIPLE_MASTER = 0x118
    CID_KEYED = 0x11E
    PREDEFINED_CHARSETS = 3
    # The halves of bytes that spell a real number, beside its digits.
    POINT = 10, TIMES_TEN, OVER_TEN, MINUS = 14, END

cdef struct DictEntry:
    int key, count
    int64_t operands[MAX_OPERANDS]
    double reals[MAX_OPERANDS]  # the same, with their fractions


cdef inline int64_t number_at(const uint8_t *place, Py_ssize_t width) noexcept nogil:
    cdef int64_t number = 0
    cdef Py_ssize_t i
    for i in range(width):
        number = number << 8 | place[i]
    return number


cdef int64_t read_index(Bytes program, int64_t offset, CffIndex *index) noexcept nogil:
    """Returns the offset of what follows the index, or -1 if it is damaged."""
    cdef int64_t room = program.end - program.start, data, size = 0, end, i
    if not 0 < offset <= room - 2:
        return -1
    index.count = number_at(program.start + offset, 2)
    if index.count == 0:
        return offset + 2
    index.width = program.start[offset + 2] if offset + 2 < room else 0
    data = offset + 3 + (index.count + 1) * index.width
    if not 1 <= index.width <= 4 or data > room:
        return -1
    for i in range(index.count + 1):
        end = number_at(program.start + offset + 3 + i * index.width, index.width) - 1
        if not size <= end <= (room - data if i else 0):
            return -1
        size = end
    index.offsets, index.data = program.start + offset + 3, program.start + data
    return data + size


cdef Bytes entry(const CffIndex *index, Py_ssize_t number) noexcept nogil:
    """Empty if there is no such entry."""
    if not 0 <= number < index.count:
        return Bytes(NULL, NULL)
    cdef int64_t start = number_at(index.offsets + number * index.width, index.width) - 1
    cdef int64_t end = number_at(index.offsets + (number + 1) * index.width, index.width) - 1
    return Bytes(index.data + start, index.data + end)


cdef double read_real(Bytes *rest) noexcept nogil:
    cdef double digits = 0, exponent = 0, sign = 1, exponent_sign = 0, places = 0
    cdef bint has_point = False
    cdef int half = 0
    cdef Py_ssize_t halves = 0
    while half != END and halves < 2 * (rest.end - rest.start):
        half = rest.start[halves // 2] & 15 if halves % 2 else rest.start[halves // 2] >> 4
        halves += 1
        if half < POINT and exponent_sign:
            exponent = 10 * exponent + half
        elif half < POINT:
            digits, places = 10 * digits + half, places + has_point
        elif half in (TIMES_TEN, OVER_TEN):
            exponent_sign = 1 if half == TIMES_TEN else -1
        has_point |= half == POINT
        sign = -1 if half == MINUS else sign
    rest.start += (halves + 1) // 2
    return sign * digits / pow(10, places - exponent_sign * exponent)


cdef bint read_entry(Bytes *rest, DictEntry *found) noexcept nogil:
    """Takes the next entry from the rest of a dictionary. False if it is damaged."""
    cdef int first, width
    cdef int64_t value
    found.count = 0
    while rest.start < rest.end and found.count < MAX_OPERANDS:
        first = rest.start[0]
        width = 2 if first == 28 else 4 if first == 29 else first == ESCAPE or first >= 247
        if width >= rest.end - rest.start or 21 < first < 28 or first in (31, 255):
            return False
        value = number_at(rest.start + 1, width)
        rest.start += 1 + width
        if first <= 21:
            found.key = 0x100 + value if first == ESCAPE else first
            return True
        if first == 30:
            value = -1  # no offset or size is a real number
        elif first < 30:
            value = <int16_t>value if first == 28 else <int32_t>value
        elif first < 247:
            value = first - 139
        else:
            value = (first - 247) * 256 + value + 108 if first < 251 else (251 - first) * 256 - value - 108
        found.operands[found.count] = value
        found.reals[found.count] = read_real(rest) if first == 30 else value
        found.count += 1
    return False


cdef bint only_scales(const DictEntry *matrix) noexcept nogil:
    cdef const double *a = &matrix.reals[0]
    return matrix.count == 6 and a[0] == a[3] > 0 and not (a[1] or a[2] or a[4] or a[5])


cdef bint find_tables(Bytes program, CffTables *tables) noexcept nogil:
    """False for a program that is damaged, or not plain."""
    cdef CffIndex names, tops
    cdef DictEntry found
    cdef int64_t offset, charset = 0, charstrings = 0, private = 0, size = 0, room = program.end - program.start
    if room < 4 or program.start[0] != 1:
        return False
    offset = read_index(program, read_index(program, program.start[2], &names), &tops)
    offset = read_index(program, read_index(program, offset, &tables.strings), &tables.global_subroutines)
    if offset < 0 or tops.count != 1:
        return False
    cdef Bytes rest = entry(&tops, 0)
    tables.scale = 0.001
    while rest.start < rest.end:
        if not read_entry(&rest, &found) or found.key in (CID_KEYED, MULTIPLE_MASTER):
            return False
        if found.key == FONT_MATRIX and not only_scales(&found):
            return False
        if found.key == FONT_MATRIX:
            tables.scale = found.reals[0]
        elif found.key == CHARSET and found.count:
            charset = found.operands[0]
        elif found.key == CHARSTRINGS and found.count:
            charstrings = found.operands[0]
        elif found.key == PRIVATE and found.count > 1:
            size, private = found.operands[0], found.operands[1]
    if not (0 <= private <= room and 0 <= size <= room - private):
        return False
    tables.charset = Bytes(program.start + (charset if PREDEFINED_CHARSETS <= charset < room else room), program.end)
    tables.local_subroutines.count = 0
    rest = Bytes(program.start + private, program.start + private + size)
    while private and rest.start < rest.end:
        if not read_entry(&rest, &found):
            return False
        if found.key == SUBROUTINES and found.count and found.operands[0]:
            if read_index(program, private + found.operands[0], &tables.local_subroutines) < 0:
                return False
    return read_index(program, charstrings, &tables.glyphs) >= 0


cdef str own_string(const CffTables *tables, Py_ssize_t number):
    """None if it is no usual name."""
    cdef Bytes text = entry(&tables.strings, number - len(STANDARD_STRINGS))
    cdef Py_ssize_t length = text.end - text.start
    if not 0 < length <= LONGEST_NAME or memchr(text.start, 0, length):
        return None
    return text.start[:length].decode("latin-1")


cdef dict glyphs_by_name(const CffTables *tables):
    """None if the charset is predefined or damaged."""
    cdef Bytes rest = tables.charset
    if rest.start == rest.end or rest.start[0] > 2:
        return None
    # Its format is the width of the count that follows each range's first string.
    cdef Py_ssize_t width = rest.start[0], glyph = 1, string, first, count
    cdef dict glyphs = {".notdef": 0}
    rest.start += 1
    while glyph < tables.glyphs.count:
        if rest.end - rest.start < 2 + width:
            return None
        first, count = number_at(rest.start, 2), 1 + number_at(rest.start + 2, width)
        rest.start += 2 + width
        for string in range(first, first + min(count, tables.glyphs.count - glyph)):
            name = STANDARD_STRINGS[string] if string < len(STANDARD_STRINGS) else own_string(tables, string)
            if name is None:
                return None
            glyphs.setdefault(name, glyph)
            glyph += 1
    return glyphs
