"""Finds the shades that vary slowly over a picture, in square blocks of its pixels."""

cimport numpy as cnp
from libc.stdint cimport uint8_t
from libc.string cimport memcpy

import numpy as np

from pdfq._fast.vectorised cimport vectorised

cnp.import_array()


cdef cnp.ndarray _grey(pixels):
    return cnp.PyArray_FROMANY(pixels, cnp.NPY_UINT8, 2, 2, cnp.NPY_ARRAY_CARRAY_RO)


cdef inline uint8_t* _first(cnp.ndarray pixels) noexcept:
    return <uint8_t*>cnp.PyArray_DATA(pixels)


cdef vectorised _shrink_row(const uint8_t* pixels, Py_ssize_t rows, Py_ssize_t columns, Py_ssize_t block,
                            uint8_t* line, uint8_t* out) noexcept nogil:
    """`line` has room for whole blocks, and zeros past `columns`."""
    cdef Py_ssize_t count = (columns + block - 1) // block, i, j
    cdef uint8_t most
    memcpy(line, pixels, columns)
    for j in range(1, rows):
        for i in range(columns):
            line[i] = max(line[i], pixels[j * columns + i])
    if block == 2:  # the usual size, which is quick only if the compiler knows it
        for i in range(count):
            out[i] = max(line[2 * i], line[2 * i + 1])
        return 0
    for i in range(count):
        most = 0
        for j in range(block):
            most = max(most, line[block * i + j])
        out[i] = most
    return 0


def shrunk(picture, Py_ssize_t block):
    """The maximum of each block."""
    cdef cnp.ndarray given = _grey(picture)
    cdef Py_ssize_t rows = given.shape[0], columns = given.shape[1], row
    cdef Py_ssize_t count = len(range(0, columns, block))
    result, room = np.empty((len(range(0, rows, block)), count), np.uint8), np.zeros(count * block, np.uint8)
    cdef uint8_t* pixels = _first(given)
    cdef uint8_t* out = _first(result)
    cdef uint8_t* line = _first(room)
    with nogil:
        for row in range((rows + block - 1) // block):
            _shrink_row(pixels + row * block * columns, min(block, rows - row * block), columns, block, line,
                        out + row * count)
    return result


cdef vectorised _enlarge_row(const uint8_t* blocks, Py_ssize_t block, uint8_t* out, Py_ssize_t columns) noexcept nogil:
    cdef Py_ssize_t i, j
    if block == 2:
        for i in range(columns // 2):
            out[2 * i] = out[2 * i + 1] = blocks[i]
    else:
        for j in range(block):
            for i in range(columns // block):
                out[block * i + j] = blocks[i]
    for i in range(columns - columns % block, columns):
        out[i] = blocks[columns // block]
    return 0


def enlarged(blocks, Py_ssize_t block, tuple shape):
    """A picture of `shape`, in which each pixel has the value of its block."""
    cdef cnp.ndarray given = _grey(blocks)
    cdef Py_ssize_t rows = shape[0], columns = shape[1], count = given.shape[1], row
    if given.shape[0] * block < rows or count * block < columns or block < 1:
        raise ValueError("the blocks do not cover the picture")
    result = np.empty(shape, np.uint8)
    cdef uint8_t* pixels = _first(given)
    cdef uint8_t* out = _first(result)
    with nogil:
        for row in range(rows):
            if row % block:
                memcpy(out + row * columns, out + (row - 1) * columns, columns)
            else:
                _enlarge_row(pixels + row // block * count, block, out + row * columns, columns)
    return result


cdef vectorised _spread_once(uint8_t* pixels, Py_ssize_t rows, Py_ssize_t columns, Py_ssize_t step,
                             uint8_t* spare) noexcept nogil:
    """Each pixel becomes the maximum of itself and of the eight that are `step` away. Edges extend outwards."""
    cdef Py_ssize_t row, i, inner = min(step, columns)
    cdef uint8_t* line
    cdef uint8_t* out
    cdef uint8_t* above
    cdef uint8_t* below
    for row in range(rows):
        line, out = pixels + row * columns, spare + row * columns
        for i in range(inner):
            out[i] = max(line[0], line[i], line[min(i + step, columns - 1)])
        for i in range(inner, columns - step):
            out[i] = max(line[i - step], line[i], line[i + step])
        for i in range(max(inner, columns - step), columns):
            out[i] = max(line[i - step], line[i], line[columns - 1])
    for row in range(rows):
        above, below = spare + max(row - step, 0) * columns, spare + min(row + step, rows - 1) * columns
        line, out = spare + row * columns, pixels + row * columns
        for i in range(columns):
            out[i] = max(above[i], line[i], below[i])
    return 0


def spread(picture, Py_ssize_t reach):
    """The maximum within `reach` of each pixel, in a number of steps that grows with its logarithm."""
    cdef cnp.ndarray result = _grey(picture).copy(), room = np.empty_like(result)
    cdef Py_ssize_t rows = result.shape[0], columns = result.shape[1], covered = 0, step
    cdef uint8_t* pixels = _first(result)
    cdef uint8_t* spare = _first(room)
    with nogil:
        while covered < reach:
            step = min(2 * covered + 1, reach - covered)
            _spread_once(pixels, rows, columns, step, spare)
            covered += step
    return result
