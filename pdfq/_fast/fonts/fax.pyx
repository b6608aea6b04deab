"""Decodes Group 4 fax images: scans, drawings, and the bitmap glyphs that Ghostscript makes of TeX fonts.

The code tables are pdfminer's. Its own decoder takes milliseconds for one glyph.
"""

cimport numpy as cnp
from libc.stdint cimport int16_t, uint8_t, uint32_t
from libc.string cimport memset

import numpy as np
from pdfminer.ccitt import CCITTG4Parser

cnp.import_array()

cdef enum:
    LONGEST_CODE = 13  # bits
    LONGEST_FINAL_RUN = 63
    # What a code means, besides a run's length or a shift of up to 3 from the row above.
    PASS = -4
    HORIZONTAL = -5
    BAD = -6

cdef struct Code:
    int16_t value, length

cdef struct Bits:
    const uint8_t* data
    Py_ssize_t size, position

# A row is the places where its colour changes, the first from white to black.
cdef struct FaxRow:
    Py_ssize_t* changes
    Py_ssize_t count, width

# By the next LONGEST_CODE bits.
cdef Code MODES[1 << LONGEST_CODE]
cdef Code RUNS[2][1 << LONGEST_CODE]


cdef tabulate(Code* table, node, int length):
    cdef Py_ssize_t i, entries = 1 << (LONGEST_CODE - length)
    cdef int16_t value
    if type(node) is list and length < LONGEST_CODE:
        tabulate(table, node[0], length + 1)
        tabulate(table + entries // 2, node[1], length + 1)
    else:
        value = node if type(node) is int else PASS if node == "p" else HORIZONTAL if node == "h" else BAD
        for i in range(entries):
            table[i] = Code(value, length)


tabulate(MODES, CCITTG4Parser.MODE, 0)
tabulate(RUNS[0], CCITTG4Parser.WHITE, 0)
tabulate(RUNS[1], CCITTG4Parser.BLACK, 0)


cdef inline int read(Bits* bits, const Code* table) noexcept nogil:
    cdef uint32_t ahead = 0
    cdef Py_ssize_t i
    for i in range(bits.position >> 3, (bits.position >> 3) + 3):
        ahead = ahead << 8 | (bits.data[i] if i < bits.size else 0)
    cdef Code code = table[ahead >> (24 - LONGEST_CODE - (bits.position & 7)) & ((1 << LONGEST_CODE) - 1)]
    bits.position += code.length
    return code.value if bits.position <= 8 * bits.size else BAD


cdef inline Py_ssize_t read_run(Bits* bits, int colour) noexcept nogil:
    """Negative if the data is corrupt."""
    cdef Py_ssize_t total = 0, length = LONGEST_FINAL_RUN + 1
    while length > LONGEST_FINAL_RUN:
        length = read(bits, RUNS[colour])
        total += length
    return total if length >= 0 else BAD


cdef inline void change_at(FaxRow* row, Py_ssize_t x) noexcept nogil:
    if row.count and row.changes[row.count - 1] == x:
        row.count -= 1
    elif x < row.width:
        row.changes[row.count] = x
        row.count += 1


cdef inline Py_ssize_t change(const FaxRow* row, Py_ssize_t index) noexcept nogil:
    return row.changes[index] if index < row.count else row.width


cdef bint read_row(Bits* bits, const FaxRow* above, FaxRow* row) noexcept nogil:
    """False if the data is corrupt."""
    cdef Py_ssize_t x = -1, passed = 0, ahead, run
    cdef int mode, colour, second
    row.count = 0
    while x < row.width:
        while change(above, passed) <= x:
            passed += 1
        ahead = passed + ((passed ^ row.count) & 1)  # where the row above next leaves the present colour
        mode = read(bits, MODES)
        if mode == PASS:
            x = change(above, ahead + 1)
        elif mode == HORIZONTAL:
            x, colour = max(x, 0), row.count & 1
            for second in range(2):
                run = read_run(bits, (colour + second) & 1)
                if run < 0:
                    return False
                x += run
                change_at(row, x)
        elif mode == BAD or change(above, ahead) + mode < max(x, 0):
            return False
        else:
            x = change(above, ahead) + mode
            change_at(row, x)
    return True


def decode_fax(bytes data not None, Py_ssize_t width, Py_ssize_t height, bint byte_aligned):
    cdef cnp.ndarray pixels = np.zeros((height, width), bool), changes = np.empty((2, width), np.intp)
    cdef uint8_t* out = <uint8_t*>cnp.PyArray_DATA(pixels)
    cdef FaxRow above = FaxRow(<Py_ssize_t*>cnp.PyArray_DATA(changes), 0, width)
    cdef FaxRow row = FaxRow(above.changes + width, 0, width)
    cdef Bits bits = Bits(data, len(data), 0)
    cdef Py_ssize_t y, i
    for y in range(height if width else 0):
        if not read_row(&bits, &above, &row):
            raise ValueError("the fax data is corrupt")
        for i in range(0, row.count, 2):
            memset(out + y * width + row.changes[i], 1, change(&row, i + 1) - row.changes[i])
        if byte_aligned:
            bits.position = (bits.position + 7) // 8 * 8
        above, row = row, above
    return pixels
