"""Decodes Group 4 fax images, in which Ghostscript stores the bitmap glyphs of TeX fonts.

The code tables are pdfminer's. Its own decoder takes milliseconds for one glyph.
"""

from libc.stdint cimport uint8_t

import numpy as np
from pdfminer.ccitt import CCITTG4Parser

cdef enum:
    LONGEST_FINAL_RUN = 63

cdef list MODES = CCITTG4Parser.MODE
cdef tuple RUNS = (CCITTG4Parser.WHITE, CCITTG4Parser.BLACK)


cdef class Bits:
    cdef const uint8_t[::1] data
    cdef Py_ssize_t position

    cdef object read(self, list tree):
        """The value at the leaf that the next bits lead to. None if they lead nowhere, or run out."""
        cdef object node = tree
        while type(node) is list:
            if self.position >= 8 * self.data.shape[0]:
                return None
            node = (<list>node)[self.data[self.position >> 3] >> (7 - (self.position & 7)) & 1]
            self.position += 1
        return node

    cdef Py_ssize_t read_run(self, int colour) except -1:
        cdef Py_ssize_t total = 0, length = LONGEST_FINAL_RUN + 1
        while length > LONGEST_FINAL_RUN:
            code = self.read(RUNS[colour])
            if code is None:
                raise ValueError("a bad run length")
            length = code
            total += length
        return total


cdef Py_ssize_t next_change(const uint8_t[::1] above, Py_ssize_t after, int colour) noexcept:
    """Where the row above next turns from `colour` to the other."""
    cdef Py_ssize_t x
    for x in range(after + 1, above.shape[0]):
        if above[x] != colour and (above[x - 1] if x else 0) == colour:
            return x
    return above.shape[0]


cdef Py_ssize_t paint(uint8_t[::1] row, Py_ssize_t start, Py_ssize_t end, int colour) except -1:
    """Returns where the run ends."""
    cdef Py_ssize_t x
    if end < max(start, 0):
        raise ValueError("a run goes backwards")
    for x in range(max(start, 0), min(end, row.shape[0])):
        row[x] = colour
    return end


cdef int read_row(Bits bits, const uint8_t[::1] above, uint8_t[::1] row) except -1:
    cdef Py_ssize_t x = -1
    cdef int colour = 0
    while x < row.shape[0]:
        mode = bits.read(MODES)
        if type(mode) is int:
            x = paint(row, x, next_change(above, x, colour) + <int>mode, colour)
            colour = 1 - colour
        elif mode == "p":
            x = paint(row, x, next_change(above, next_change(above, x, colour), 1 - colour), colour)
        elif mode == "h":
            x = paint(row, x, max(x, 0) + bits.read_run(colour), colour)
            x = paint(row, x, x + bits.read_run(1 - colour), 1 - colour)
        else:
            raise ValueError("a bad mode")
    return 0


def decode_fax(const uint8_t[::1] data not None, Py_ssize_t width, Py_ssize_t height, bint byte_aligned):
    # The first row is the white one that is imagined above the image.
    pixels = np.zeros((height + 1, width), np.uint8)
    cdef uint8_t[:, ::1] rows = pixels
    cdef Bits bits = Bits()
    cdef Py_ssize_t y
    bits.data = data
    for y in range(height if width else 0):
        read_row(bits, rows[y], rows[y + 1])
        if byte_aligned:
            bits.position = (bits.position + 7) // 8 * 8
    return pixels[1:].view(bool)
