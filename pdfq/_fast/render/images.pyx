"""Turns an image's samples into grey pixels of the size at which a page shows them."""

import numpy as np

from libc.math cimport ceil
from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from pdfq._fast.vectorised cimport vectorised

cdef enum:
    WHOLE = 256  # what the weights of a pixel's sources add up to
    LANES = 4  # 16-bit numbers in one word


cdef inline uint32_t _luma(uint32_t red, uint32_t green, uint32_t blue) noexcept nogil:
    return (77 * red + 151 * green + 28 * blue) >> 8


cdef vectorised _fill_grey(const uint8_t* samples, Py_ssize_t count, int layout, uint8_t flip,
                           uint8_t* grey) noexcept nogil:
    cdef Py_ssize_t i
    cdef uint16_t light
    if layout == 0:
        for i in range(count):
            grey[i] = _luma(samples[3 * i], samples[3 * i + 1], samples[3 * i + 2]) ^ flip
    elif layout == 1:
        for i in range(count):
            grey[i] = _luma(samples[4 * i + 2], samples[4 * i + 1], samples[4 * i]) ^ flip
    else:
        for i in range(count):
            light = <uint8_t>(~_luma(samples[4 * i], samples[4 * i + 1], samples[4 * i + 2]) ^ flip)
            grey[i] = <uint16_t>(light * <uint8_t>(~samples[4 * i + 3] ^ flip) + 255) >> 8
    return 0


def to_grey(const uint8_t[::1] samples not None, str layout, bint inverted=False):
    """The luma of each pixel, whose bytes are "RGB", "BGRA" or "CMYK". With `inverted`, each runs from 255 to 0."""
    cdef int kind = ("RGB", "BGRA", "CMYK").index(layout)
    result = np.empty(samples.shape[0] // len(layout), np.uint8)
    cdef uint8_t[::1] grey = result
    if grey.shape[0]:
        with nogil:
            _fill_grey(&samples[0], grey.shape[0], kind, 255 * inverted, &grey[0])
    return result


cdef Py_ssize_t _weigh(double middle, double width, Py_ssize_t size, uint16_t* weights, Py_ssize_t taps,
                       Py_ssize_t order) noexcept nogil:
    """How much of a window each of `taps` pixels in a line of `size` fills. Returns the first of those pixels."""
    cdef double start = middle - width / 2
    start = min(start, size - width) if start > 0 else 0
    cdef Py_ssize_t first = <Py_ssize_t>start, i, given = 0, total
    for i in range(taps):
        total = <Py_ssize_t>(WHOLE * min((first + i + 1 - start) / width, 1) + 0.5)
        weights[i ^ order], given = total - given, total
    return first


cdef inline double _window(double step, Py_ssize_t size) noexcept nogil:
    """One that is a pixel wide blends two neighbours, which is what enlarging needs."""
    return min(step, <double>size) if step > 1 else 1


cdef vectorised _blend_rows(const uint8_t* pixels, Py_ssize_t stride, Py_ssize_t count, const uint16_t* weights,
                            Py_ssize_t taps, uint16_t* blend) noexcept nogil:
    cdef Py_ssize_t i, tap
    cdef uint16_t weight
    memset(blend, 0, count * sizeof(uint16_t))
    for tap in range(taps):
        weight = weights[tap]
        for i in range(count if weight else 0):
            blend[i] += weight * pixels[tap * stride + i]
    for i in range(count):
        blend[i] = <uint16_t>(blend[i] + WHOLE // 2) >> 8
    return 0


cdef inline void _blend_columns(const uint16_t* line, const Py_ssize_t* firsts, const uint64_t* weights,
                                Py_ssize_t words, uint8_t* out, Py_ssize_t count) noexcept nogil:
    """Where one word has its lanes reversed, the top lane of the product of two is the sum of the lanes' products."""
    cdef Py_ssize_t i, word
    cdef uint64_t lanes, total
    for i in range(count):
        total = <uint64_t>(WHOLE // 2) << 48
        for word in range(words):
            memcpy(&lanes, line + firsts[i] + LANES * word, sizeof(lanes))
            total += lanes * weights[i * words + word]
        out[i] = total >> 56


def stretch(const uint8_t[:, :] pixels not None, tuple part, Py_ssize_t rows, Py_ssize_t columns):
    """The `part` (x0, top, x1, bottom) of `pixels` at another size. Each new pixel is the mean of what it covers."""
    cdef Py_ssize_t height = pixels.shape[0], width = pixels.shape[1], i, first
    if min(height, width, rows, columns) < 1 or (width > 1 and pixels.strides[1] != 1):
        raise ValueError("stretch needs some pixels, in contiguous rows")
    cdef double x0, top, x1, bottom
    x0, top, x1, bottom = part
    cdef double step_x = (x1 - x0) / columns, step_y = (bottom - top) / rows
    cdef double across = _window(step_x, width), down = _window(step_y, height)
    cdef Py_ssize_t words = <Py_ssize_t>ceil(across) // LANES + 1, taps = <Py_ssize_t>ceil(down) + 1
    result = np.empty((rows, columns), np.uint8)
    cdef uint8_t[:, ::1] out = result
    cdef Py_ssize_t[::1] firsts = np.empty(columns, np.intp)
    cdef uint16_t[::1] memory = np.zeros(LANES * words * (columns + 1) + width + taps, np.uint16)
    cdef uint16_t* column_weights = &memory[0]
    cdef uint16_t* row_weights = column_weights + LANES * words * columns
    cdef uint16_t* line = row_weights + taps
    with nogil:
        for i in range(columns):
            firsts[i] = _weigh(x0 + (i + 0.5) * step_x, across, width, column_weights + LANES * words * i,
                               LANES * words, LANES - 1)
        for i in range(rows):
            first = _weigh(top + (i + 0.5) * step_y, down, height, row_weights, taps, 0)
            _blend_rows(&pixels[first, 0], pixels.strides[0], width, row_weights, min(taps, height - first), line)
            if words == 1:  # the usual case, for which the compiler can drop a loop
                _blend_columns(line, &firsts[0], <uint64_t*>column_weights, 1, &out[i, 0], columns)
            else:
                _blend_columns(line, &firsts[0], <uint64_t*>column_weights, words, &out[i, 0], columns)
    return result
