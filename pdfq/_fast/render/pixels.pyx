"""Loops over the pixels of a grey picture, or of a mask of its ink."""

import numpy as np

from libc.math cimport ceil, fabs, hypot
from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t
from libc.string cimport memcpy

from pdfq._fast.vectorised cimport vectorised

cdef enum:
    MAX_SAMPLES = 6  # along each side of a pixel, when shrinking
    ENOUGH_ROWS = 24  # to find the shades of a line
    OUTSIDE = 256  # the shade of what lies beyond a picture
    SUBPIXEL_BITS = 20
    SUBPIXELS = 1 << SUBPIXEL_BITS


cdef inline double _clamp(double value, double high) noexcept nogil:
    return (value if value < high else high) if value > 0 else 0  # NaN gives 0


cdef inline int64_t _sample(const uint8_t* pixels, Py_ssize_t rows, Py_ssize_t columns, double x,
                            double y) noexcept nogil:
    """In units of 1 / SUBPIXELS ** 2 of a grey level."""
    cdef int64_t fine_x = <int64_t>(_clamp(x - 0.5, columns - 1) * SUBPIXELS + 0.5)
    cdef int64_t fine_y = <int64_t>(_clamp(y - 0.5, rows - 1) * SUBPIXELS + 0.5)
    cdef int64_t across = fine_x & (SUBPIXELS - 1), down = fine_y & (SUBPIXELS - 1)
    cdef const uint8_t* upper = pixels + (fine_y >> SUBPIXEL_BITS) * columns + (fine_x >> SUBPIXEL_BITS)
    cdef const uint8_t* lower = upper + (down > 0) * columns
    cdef int64_t above = upper[0] * (SUBPIXELS - across) + upper[across > 0] * across
    cdef int64_t below = lower[0] * (SUBPIXELS - across) + lower[across > 0] * across
    return above * (SUBPIXELS - down) + below * down


cdef void _resample_row(const uint8_t* pixels, Py_ssize_t rows, Py_ssize_t columns, uint8_t* out, Py_ssize_t count,
                        double x, double y, double step_x, double step_y) noexcept nogil:
    """One sample for each pixel, stepping in fixed point. Only those at the picture's edge need clamping."""
    cdef double unit = 2.0 ** 32
    cdef int64_t fine_x = <int64_t>((x - 0.5) * unit), fine_y = <int64_t>((y - 0.5) * unit)
    cdef int64_t fine_step_x = <int64_t>(step_x * unit), fine_step_y = <int64_t>(step_y * unit)
    cdef int64_t across, down, above, below, total
    cdef const uint8_t* upper
    cdef Py_ssize_t i
    for i in range(count):
        if <uint64_t>(fine_x >> 32) < <uint64_t>(columns - 1) and <uint64_t>(fine_y >> 32) < <uint64_t>(rows - 1):
            across = (fine_x >> (32 - SUBPIXEL_BITS)) & (SUBPIXELS - 1)
            down = (fine_y >> (32 - SUBPIXEL_BITS)) & (SUBPIXELS - 1)
            upper = pixels + (fine_y >> 32) * columns + (fine_x >> 32)
            above = upper[0] * SUBPIXELS + (upper[1] - upper[0]) * across
            below = upper[columns] * SUBPIXELS + (upper[columns + 1] - upper[columns]) * across
            total = above * SUBPIXELS + (below - above) * down
        else:
            total = _sample(pixels, rows, columns, x + i * step_x, y + i * step_y)
        out[i] = <uint8_t>(((total >> (2 * SUBPIXEL_BITS - 1)) + 1) >> 1)
        fine_x += fine_step_x
        fine_y += fine_step_y


def resample(const uint8_t[:, ::1] pixels, const double[:, :] source, Py_ssize_t rows, Py_ssize_t columns):
    """A new picture, whose point (x, y) shows `source @ (x, y, 1)` of `pixels`. Edges extend outwards."""
    if pixels.shape[0] == 0 or pixels.shape[1] == 0 or source.shape[0] != 2 or source.shape[1] != 3:
        raise ValueError("resample needs some pixels and a 2 x 3 matrix")
    result = np.empty((rows, columns), np.uint8)
    cdef uint8_t[:, ::1] out = result
    cdef double xx = source[0, 0], xy = source[0, 1], x0 = source[0, 2]
    cdef double yx = source[1, 0], yy = source[1, 1], y0 = source[1, 2]
    cdef int across = 1 + <int>_clamp(ceil(hypot(xx, yx) - 1.25), MAX_SAMPLES - 1)
    cdef int down = 1 + <int>_clamp(ceil(hypot(xy, yy) - 1.25), MAX_SAMPLES - 1)
    cdef double step_x = 1.0 / across, step_y = 1.0 / down, share = step_x * step_y / SUBPIXELS / SUBPIXELS, x, y
    cdef int64_t[::1] totals = np.empty(columns, np.int64)
    cdef const uint8_t* first = &pixels[0, 0]
    cdef Py_ssize_t row, column, i, j
    with nogil:
        for row in range(rows if columns else 0):
            x, y = 0.5 * xx + (row + 0.5) * xy + x0, 0.5 * yx + (row + 0.5) * yy + y0
            if across == 1 and down == 1 and fabs(x) + fabs(y) + columns * (fabs(xx) + fabs(yx)) < 1e9:
                _resample_row(first, pixels.shape[0], pixels.shape[1], &out[row, 0], columns, x, y, xx, yx)
                continue
            totals[:] = 0
            for i in range(down):
                y = row + (i + 0.5) * step_y
                for j in range(across):
                    for column in range(columns):
                        x = column + (j + 0.5) * step_x
                        totals[column] += _sample(first, pixels.shape[0], pixels.shape[1],
                                                  xx * x + (xy * y + x0), yx * x + (yy * y + y0))
            for column in range(columns):
                out[row, column] = <uint8_t>(totals[column] * share + 0.5)
    return result


def dark_share_around(const uint8_t[:, ::1] pixels, int x0, int top, int x1, int bottom, double cos, double sin):
    """Of the pixels just above and below a box, the share that are nearer its darkest shade than paper would be.

    The box is in a frame that is turned by the angle of `cos` and `sin`. Nothing beyond the picture is dark, since
    pictures are often cut close to their text.
    """
    cdef int x, y, ink = 255, paper = 0, shade, dark = 0
    cdef int step = max((bottom - top) // ENOUGH_ROWS, 1)
    if x1 <= x0:
        raise ValueError("a box needs some pixels")
    for y in range((bottom - top) // step):
        for x in range((x1 - x0 + step - 1) // step):
            shade = _nearest(pixels, x0 + step * x, top + step * y, cos, sin)
            ink, paper = min(ink, shade), max(paper, shade if shade != OUTSIDE else 0)
    for x in range(x0, x1):
        dark += _nearest(pixels, x, top - 2, cos, sin) < (ink + 2 * paper) // 3
        dark += _nearest(pixels, x, bottom + 1, cos, sin) < (ink + 2 * paper) // 3
    return dark / (2.0 * (x1 - x0))


cdef inline int _nearest(const uint8_t[:, ::1] pixels, int x, int y, double cos, double sin) noexcept nogil:
    cdef double column = (x + 0.5) * cos + (y + 0.5) * sin, row = (y + 0.5) * cos - (x + 0.5) * sin
    if not (0 <= row < pixels.shape[0] and 0 <= column < pixels.shape[1]):
        return OUTSIDE
    return pixels[<Py_ssize_t>row, <Py_ssize_t>column]


cdef vectorised _count_runs(const uint8_t* row, Py_ssize_t columns) noexcept nogil:
    cdef int count = row[0] != 0
    cdef Py_ssize_t column
    for column in range(1, columns):
        count += (row[column] != 0) & (row[column - 1] == 0)
    return count


def runs(const uint8_t[:, ::1] mask):
    """Each level run of set pixels as (row, start, end), from the top left."""
    cdef Py_ssize_t rows = mask.shape[0], columns = mask.shape[1], row, column, count = 0
    with nogil:
        for row in range(rows if columns else 0):
            count += _count_runs(&mask[row, 0], columns)
    result = np.empty((count, 3), np.int32)
    cdef int32_t[:, ::1] out = result
    cdef Py_ssize_t found = 0
    cdef uint64_t eight
    with nogil:
        for row in range(rows):
            column = 0
            while column < columns and found < count:
                while column + 8 < columns:  # most of a mask is empty
                    memcpy(&eight, &mask[row, column], 8)
                    if eight:
                        break
                    column += 8
                while column + 1 < columns and not mask[row, column]:
                    column += 1
                if mask[row, column]:
                    out[found, 0], out[found, 1] = row, column
                    while column < columns and mask[row, column]:
                        column += 1
                    out[found, 2] = column
                    found += 1
                column += 1
    return result


def paint(uint8_t[:, ::1] pixels, const int32_t[:, ::1] strokes, uint8_t value):
    """Set the pixels of each (row, start, end)."""
    if strokes.shape[1] != 3:
        raise ValueError("a run is (row, start, end)")
    cdef Py_ssize_t i, column
    with nogil:
        for i in range(strokes.shape[0]):
            if 0 <= strokes[i, 0] < pixels.shape[0]:
                for column in range(max(strokes[i, 1], 0), min(strokes[i, 2], pixels.shape[1])):
                    pixels[strokes[i, 0], column] = value


cdef inline int32_t _root(int32_t* parent, int32_t i) noexcept nogil:
    while parent[i] != i:
        parent[i] = parent[parent[i]]
        i = parent[i]
    return i


def blobs(const int32_t[:, ::1] strokes):
    """Join the runs that touch, corners included.

    Gives (x0, top, x1, bottom, area) for each blob, and for each run the index of its blob.
    """
    if strokes.shape[1] != 3:
        raise ValueError("a run is (row, start, end)")
    cdef Py_ssize_t count = strokes.shape[0], i, above = 0, j
    labels = np.arange(count, dtype=np.int32)
    boxes = np.empty((count, 5), np.int32)
    cdef int32_t[::1] parent = labels
    cdef int32_t[:, ::1] out = boxes
    cdef int32_t row, a, b, found = 0
    with nogil:
        for i in range(count):
            row = strokes[i, 0]
            while above < i and (strokes[above, 0] < row - 1
                                 or strokes[above, 0] == row - 1 and strokes[above, 2] < strokes[i, 1]):
                above += 1
            j = above
            while j < i and strokes[j, 0] == row - 1 and strokes[j, 1] <= strokes[i, 2]:
                a, b = _root(&parent[0], i), _root(&parent[0], j)
                parent[max(a, b)] = min(a, b)
                j += 1
        # A run's parent comes before it, so it already holds its blob's index.
        for i in range(count):
            if parent[i] == i:
                a = found
                found += 1
                out[a, 0], out[a, 1], out[a, 2], out[a, 4] = strokes[i, 1], strokes[i, 0], strokes[i, 2], 0
            else:
                a = parent[parent[i]]
            parent[i] = a
            out[a, 0] = min(out[a, 0], strokes[i, 1])
            out[a, 2] = max(out[a, 2], strokes[i, 2])
            out[a, 3] = strokes[i, 0] + 1
            out[a, 4] += strokes[i, 2] - strokes[i, 1]
    return boxes[:found].copy(), labels
