"""Small, blurred pictures of glyphs, and the search for those that look the same."""

import numpy as np

from libc.math cimport floor
from libc.stdint cimport int32_t, uint8_t
from libc.stdlib cimport abs

cdef enum:
    ROWS = 20
    COLUMNS = 32
    CELLS = ROWS * COLUMNS
    NOBODY = -1

THUMBNAIL_SHAPE = (ROWS, COLUMNS)


cdef inline Py_ssize_t _spline(double place, float* weights) noexcept nogil:
    """Shares a pixel among three cells, so that where the grid falls hardly matters. Returns the first cell."""
    cdef double nearest = floor(place + 0.5), offset = place - nearest
    weights[0] = 0.5 * (0.5 - offset) * (0.5 - offset)
    weights[1] = 0.75 - offset * offset
    weights[2] = 0.5 * (0.5 + offset) * (0.5 + offset)
    return <Py_ssize_t>nearest - 1


cdef void _mark_owners(int32_t[:, ::1] owners, const int32_t[:, ::1] runs, const int32_t[::1] glyph_of,
                       int reach) noexcept nogil:
    cdef Py_ssize_t index, row, column
    for index in range(runs.shape[0]):
        for row in range(max(runs[index, 0] - reach, 0), min(runs[index, 0] + reach + 1, owners.shape[0])):
            for column in range(max(runs[index, 1] - reach, 0), min(runs[index, 2] + reach, owners.shape[1])):
                owners[row, column] = glyph_of[index]


def thumbnails(const uint8_t[:, ::1] darkness, const int32_t[:, ::1] runs, const int32_t[::1] glyph_of,
               Py_ssize_t count, double step):
    """Each glyph's own ink with its grey fringe, about its centre of mass, in cells that are `step` pixels across."""
    if glyph_of.shape[0] != runs.shape[0] or not step >= 1 or np.max(glyph_of, initial=NOBODY) >= count:
        raise ValueError("each run needs a glyph below the count, and a cell must hold a pixel")
    cdef int32_t[:, ::1] owners = np.full((darkness.shape[0], darkness.shape[1]), NOBODY, np.int32)
    cdef double[:, ::1] moments = np.zeros((count, 3))
    result = np.zeros((count, ROWS, COLUMNS), np.float32)
    cdef float[:, :, ::1] cells = result
    cdef float[3] down, across
    cdef float share
    cdef Py_ssize_t row, column, glyph, top, left, i, j
    with nogil:
        _mark_owners(owners, runs, glyph_of, 1)
        _mark_owners(owners, runs, glyph_of, 0)
        for row in range(darkness.shape[0]):
            for column in range(darkness.shape[1]):
                glyph = owners[row, column]
                if glyph >= 0:
                    moments[glyph, 0] += darkness[row, column]
                    moments[glyph, 1] += darkness[row, column] * row
                    moments[glyph, 2] += darkness[row, column] * column
        for row in range(darkness.shape[0]):
            for column in range(darkness.shape[1]):
                glyph = owners[row, column]
                if glyph < 0 or not darkness[row, column]:
                    continue
                top = _spline((row - moments[glyph, 1] / moments[glyph, 0]) / step + ROWS // 2, down)
                left = _spline((column - moments[glyph, 2] / moments[glyph, 0]) / step + COLUMNS // 2, across)
                if 0 <= top <= ROWS - 3 and 0 <= left <= COLUMNS - 3:
                    share = darkness[row, column] / (step * step)
                    for i in range(3):
                        for j in range(3):
                            cells[glyph, top + i, left + j] += share * down[i] * across[j]
    return result.clip(max=255, out=result).astype(np.uint8)


cdef inline int _greatest_difference(const uint8_t* first, const uint8_t* second) noexcept nogil:
    cdef uint8_t greatest = 0
    cdef Py_ssize_t cell
    for cell in range(CELLS):
        greatest = max(greatest, <uint8_t>(max(first[cell], second[cell]) - min(first[cell], second[cell])))
    return greatest


cdef _check(const uint8_t[:, :, ::1] pictures, const int32_t[:, ::1] sizes, Py_ssize_t count):
    if pictures.shape[1] * pictures.shape[2] != CELLS or sizes.shape[0] != pictures.shape[0] or sizes.shape[1] != count:
        raise ValueError("each thumbnail needs a size for each slack")


def look_alikes(const uint8_t[:, :, ::1] sought, const int32_t[:, ::1] sought_sizes,
                const uint8_t[:, :, ::1] known, const int32_t[:, ::1] known_sizes,
                const int32_t[::1] slack, int limit, Py_ssize_t most):
    """For each thumbnail that is sought, the indices of the `most` known ones that are nearest, and then -1.

    No cell of one may differ by more than `limit`, nor any of its sizes by more than that size's `slack`.
    """
    _check(sought, sought_sizes, slack.shape[0])
    _check(known, known_sizes, slack.shape[0])
    result = np.full((sought.shape[0], most), NOBODY, np.int32)
    cdef int32_t[:, ::1] nearest = result
    cdef int32_t[:, ::1] distances = np.full((sought.shape[0], most), limit + 1, np.int32)
    cdef Py_ssize_t one, other, size, place
    cdef int distance
    with nogil:
        for one in range(sought.shape[0]):
            for other in range(known.shape[0]):
                for size in range(slack.shape[0]):
                    if abs(sought_sizes[one, size] - known_sizes[other, size]) > slack[size]:
                        break
                else:
                    distance = _greatest_difference(&sought[one, 0, 0], &known[other, 0, 0])
                    place = most
                    while place and distance < distances[one, place - 1]:
                        place -= 1
                        if place + 1 < most:
                            distances[one, place + 1] = distances[one, place]
                            nearest[one, place + 1] = nearest[one, place]
                    if place < most:
                        distances[one, place], nearest[one, place] = distance, other
    return result
