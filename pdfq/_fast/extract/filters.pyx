"""The stream filters whose pdfminer versions loop over bytes in Python, or have no bound on their output."""

from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_FromStringAndSize
from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.stdlib cimport abs, free
from libc.string cimport memcpy, memset

from pdfq._fast.growth cimport Vector, extend
from pdfq._fast.extract.scanner cimport is_space

from pdfq.errors import ContentError

cdef enum:
    LZW_CLEAR = 256
    LZW_END = 257
    LZW_CODES = 4096


def lzw(const uint8_t[::1] data, Py_ssize_t most, bint early_change):
    """Stops once the output is longer than `most` bytes."""
    cdef Vector out = Vector(NULL, 0, 0)
    # Each entry is a stretch of the output so far.
    cdef Py_ssize_t[LZW_CODES] starts, lengths
    cdef Py_ssize_t i, j, previous = -1, written
    cdef uint32_t bits = 0, code, count = LZW_END + 1
    cdef int held = 0, width = 9
    try:
        for i in range(data.shape[0]):
            bits = bits << 8 | data[i]
            held += 8
            if held < width:
                continue
            held -= width
            code = bits >> held & ((1 << width) - 1)
            if code == LZW_END or out.count > most:
                break
            if code == LZW_CLEAR:
                count, width, previous = LZW_END + 1, 9, -1
                continue
            written = out.count
            if previous >= 0 and count < LZW_CODES:
                starts[count], lengths[count] = previous, written - previous + 1
                count += 1
            if code < LZW_CLEAR:
                (<uint8_t *>extend(&out, 1, 1))[0] = code
            elif code < count:
                extend(&out, lengths[code], 1)
                for j in range(lengths[code]):  # byte by byte, since the entry may end inside its own copy
                    out.items[written + j] = out.items[starts[code] + j]
            else:
                raise ContentError("an LZW stream is corrupt")
            previous = written
            if width < 12 and count + early_change >= 1u << width:
                width += 1
        return PyBytes_FromStringAndSize(out.items, out.count)
    finally:
        free(out.items)


def run_length(const uint8_t[::1] data, Py_ssize_t most):
    """Stops once the output is longer than `most` bytes."""
    cdef Vector out = Vector(NULL, 0, 0)
    cdef Py_ssize_t i = 0, count
    try:
        while i + 1 < data.shape[0] and data[i] != 128 and out.count <= most:
            if data[i] < 128:
                count = min(data[i] + 1, data.shape[0] - i - 1)
                memcpy(extend(&out, count, 1), &data[i + 1], count)
                i += count + 1
            else:
                memset(extend(&out, 257 - data[i], 1), data[i + 1], 257 - data[i])
                i += 2
        return PyBytes_FromStringAndSize(out.items, out.count)
    finally:
        free(out.items)


def ascii85(const uint8_t[::1] data, Py_ssize_t most):
    """Stops once the output is longer than `most` bytes."""
    cdef Vector out = Vector(NULL, 0, 0)
    cdef Py_ssize_t i = 2 if data.shape[0] > 1 and data[0] == b"<" and data[1] == b"~" else 0
    cdef uint64_t group = 0
    cdef int digits = 0
    try:
        while i < data.shape[0] and data[i] != b"~" and out.count <= most:
            if data[i] == b"z" and not digits:
                digits = 5
            elif 33 <= data[i] <= 117:
                group = group * 85 + data[i] - 33
                digits += 1
            elif not is_space(data[i]):
                raise ContentError("an ASCII85 stream is corrupt")
            if digits == 5:
                write_group(&out, group, 4)
                group = digits = 0
            i += 1
        if digits:
            for _ in range(digits, 5):
                group = group * 85 + 84
            write_group(&out, group, digits - 1)
        return PyBytes_FromStringAndSize(out.items, out.count)
    finally:
        free(out.items)


cdef int write_group(Vector *out, uint64_t group, int count) except -1:
    cdef uint8_t *target = <uint8_t *>extend(out, count, 1)
    cdef int i
    for i in range(count):
        target[i] = group >> (24 - 8 * i) & 255
    return 0


def undo_png_prediction(const uint8_t[::1] data, Py_ssize_t row_size, Py_ssize_t pixel_size):
    """Each row is a byte that names its predictor, then `row_size` bytes."""
    if not (0 < row_size < 2 ** 40 and pixel_size > 0):
        raise ContentError("a stream's predictor has impossible dimensions")
    cdef Py_ssize_t rows = (data.shape[0] + row_size) // (row_size + 1), row, at
    cdef bytes result = PyBytes_FromStringAndSize(NULL, data.shape[0] - rows)
    cdef uint8_t *out = <uint8_t *>PyBytes_AS_STRING(result)
    with nogil:
        for row in range(rows):
            at = row * (row_size + 1)
            undo_row(&data[at] + 1, min(row_size, data.shape[0] - at - 1), data[at], pixel_size, out + row * row_size,
                     out + (row - 1) * row_size if row else NULL)
    return result


cdef void undo_row(const uint8_t *data, Py_ssize_t size, int kind, Py_ssize_t pixel_size, uint8_t *out,
                   const uint8_t *above) noexcept nogil:
    """`above` is NULL for the first row."""
    cdef Py_ssize_t i, first
    cdef int left, up, corner
    if kind == 2 and above:
        for i in range(size):
            out[i] = data[i] + above[i]
    elif kind in (1, 3, 4):
        for first in range(min(pixel_size, size)):  # a component at a time, so that its neighbours stay in registers
            i, left, corner = first, 0, 0
            while i < size:
                up = above[i] if above else 0
                left = <uint8_t>(data[i] + (left if kind == 1 else (left + up) >> 1 if kind == 3 else
                                            paeth(left, up, corner)))
                out[i], corner = left, up
                i += pixel_size
    else:
        memcpy(out, data, size)


cdef inline int paeth(int left, int above, int corner) noexcept nogil:
    cdef int to_left = abs(above - corner), to_above = abs(left - corner), to_corner = abs(left + above - 2 * corner)
    return left if to_left <= to_above and to_left <= to_corner else above if to_above <= to_corner else corner


def rc4(const uint8_t[::1] key, const uint8_t[::1] data):
    if not key.shape[0]:
        raise ContentError("the encryption key is empty")
    cdef bytes result = PyBytes_FromStringAndSize(NULL, data.shape[0])
    cdef uint8_t *out = <uint8_t *>PyBytes_AS_STRING(result)
    cdef uint32_t[256] state
    cdef uint32_t a = 0, b = 0
    cdef Py_ssize_t i
    for i in range(256):
        state[i] = i
    for i in range(256):
        b = (b + state[i] + key[i % key.shape[0]]) & 255
        state[i], state[b] = state[b], state[i]
    b = 0
    for i in range(data.shape[0]):
        a = (a + 1) & 255
        b = (b + state[a]) & 255
        state[a], state[b] = state[b], state[a]
        out[i] = data[i] ^ state[(state[a] + state[b]) & 255]
    return result
