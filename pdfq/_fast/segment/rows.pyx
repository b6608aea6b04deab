"""Chains blobs of ink into level rows of text, and measures those rows."""

import numpy as np

from libc.math cimport INFINITY, M_PI, cos, sin
from libc.stdint cimport INT32_MAX, int32_t, int64_t

cdef double MAX_GAP = 1.4  # between neighbours, in heights of the row
cdef double MIN_OVERLAP = 0.55  # of the shorter of a letter and its row
cdef double MARK_REACH = 0.35  # how far above or below its row an accent or comma may lie, in heights
cdef double MARK_GAP = 0.8

cdef enum:
    MEMORY = 8  # a row's band follows about this many letters
    MAX_NEIGHBOURS = 2000  # several rows of the widest tile


cdef struct BlobRow:
    double top, bottom  # a running mean of its letters', so that it can follow a slight slope
    double height  # of its tall letters
    double start, end
    int32_t letters


cdef inline bint _is_punctuation(const BlobRow* row, double width, double height, double min_height) noexcept nogil:
    """Beside a tall stroke that is no word, such as a chart's bar, real letters look small too."""
    cdef bint is_word = row.end - row.start > 1.5 * row.height
    return height < 0.55 * (row.bottom - row.top) and width < 0.6 * row.height and (is_word or height < 2 * min_height)


cdef inline double _misfit(const BlobRow* row, double x0, double top, double bottom, bint mark,
                           double max_ratio) noexcept nogil:
    """How badly a blob continues a row: infinity if it cannot."""
    cdef double height = bottom - top, band = row.bottom - row.top, gap = max(x0 - row.end, 0)
    cdef double overlap = min(bottom, row.bottom) - max(top, row.top)
    if mark:
        if overlap < -MARK_REACH * row.height or gap > MARK_GAP * row.height:
            return INFINITY
    elif (max(height, band) > max_ratio * min(height, band) or overlap < MIN_OVERLAP * min(height, band)
          or gap > MAX_GAP * max(row.height, height)):
        return INFINITY
    return 1.5 * abs(top + bottom - row.top - row.bottom) + gap


cdef inline void _add_letter(BlobRow* row, double top, double bottom) noexcept nogil:
    row.letters = min(row.letters + 1, <int32_t>MEMORY)
    row.top += (top - row.top) / row.letters
    row.bottom += (bottom - row.bottom) / row.letters
    row.height = min(max(row.height, bottom - top), 1.6 * (row.bottom - row.top))


def chain(const int32_t[:, ::1] boxes, double min_height, double max_ratio, bint take_marks):
    """For each (x0, top, x1, bottom, ...), in order of x0, the index of its row.

    Neighbours' heights differ by at most `max_ratio`. A blob under `min_height` never starts a row, and gets -1 if it
    joins none. With `take_marks`, a row also takes in whatever is small beside it.
    """
    if boxes.shape[1] < 4:
        raise ValueError("a box is (x0, top, x1, bottom)")
    cdef Py_ssize_t count = boxes.shape[0], i, y
    result = np.full(count, -1, np.int32)
    if count == 0:
        return result
    cdef Py_ssize_t depth = max(np.asarray(boxes)[:, 3].max(), 1), reach
    cdef unsigned char[::1] storage = np.zeros(count * sizeof(BlobRow), np.uint8)
    cdef BlobRow* rows = <BlobRow*>&storage[0]
    cdef int32_t[::1] row_of = result
    cdef int32_t[::1] latest = np.full(depth, -1, np.int32)  # the last row seen at each y
    cdef int32_t found = 0, best, candidate
    cdef double width, height, misfit, least
    cdef bint mark, joins_as_mark
    cdef BlobRow* row
    with nogil:
        for i in range(count):
            width, height = <double>boxes[i, 2] - boxes[i, 0], <double>boxes[i, 3] - boxes[i, 1]
            reach = 2 * <Py_ssize_t>height + 2
            best, least, candidate, joins_as_mark = -1, INFINITY, -1, False
            for y in range(max(boxes[i, 1] - reach, 0), min(boxes[i, 3] + reach, depth)):
                if latest[y] != candidate and latest[y] >= 0:
                    candidate = latest[y]
                    mark = height < min_height or (
                        take_marks and _is_punctuation(&rows[candidate], width, height, min_height))
                    misfit = _misfit(&rows[candidate], boxes[i, 0], boxes[i, 1], boxes[i, 3], mark, max_ratio)
                    if misfit < least:
                        best, least, joins_as_mark = candidate, misfit, mark
            if best < 0:
                if height < min_height:
                    continue
                best = found
                found += 1
                rows[best].start = rows[best].end = boxes[i, 0]
            row = &rows[best]
            row_of[i] = best
            if not joins_as_mark:
                _add_letter(row, boxes[i, 1], boxes[i, 3])
                for y in range(max(<Py_ssize_t>row.top, 0), min(<Py_ssize_t>row.bottom, depth)):
                    latest[y] = best
                row.end = max(row.end, boxes[i, 2])
            elif 2 * height <= width < 2 * row.height:
                row.end = max(row.end, boxes[i, 2])  # a dash carries its row on; a dot leader does not
    return result


def nearest(const int32_t[:, ::1] boxes):
    """For each (x0, top, x1, bottom, ...), in order of top, the gap to its nearest neighbour and that one's index."""
    if boxes.shape[1] < 4:
        raise ValueError("a box is (x0, top, x1, bottom)")
    cdef Py_ssize_t count = boxes.shape[0], i, j
    gaps, neighbours = np.full(count, np.inf), np.arange(count, dtype=np.int32)
    cdef double[::1] least = gaps
    cdef int32_t[::1] neighbour = neighbours
    cdef double gap, reach
    with nogil:
        for i in range(count):
            reach = 2.0 * boxes[i, 3] - boxes[i, 1]
            for j in range(i + 1, min(count, i + MAX_NEIGHBOURS)):
                if boxes[j, 1] > reach:
                    break
                gap = max(<double>boxes[j, 0] - boxes[i, 2], <double>boxes[i, 0] - boxes[j, 2],
                          <double>boxes[j, 1] - boxes[i, 3])
                if gap < least[i]:
                    least[i], neighbour[i] = gap, j
                if gap < least[j]:
                    least[j], neighbour[j] = gap, i
    return gaps, neighbours


cdef Py_ssize_t _group_count(const int32_t[::1] group_of, Py_ssize_t members) except -1:
    cdef int32_t last = -1
    cdef Py_ssize_t i
    if group_of.shape[0] != members:
        raise ValueError("each member needs a group")
    for i in range(members):
        if group_of[i] < 0:
            raise ValueError("groups are numbered from 0")
        last = max(last, group_of[i])
    return <Py_ssize_t>last + 1


def extents(const int32_t[:, :] boxes, const int32_t[::1] group_of):
    """The box around each group of (x0, top, x1, bottom, ...). Groups are numbered from 0, and none is empty."""
    if boxes.shape[1] < 4:
        raise ValueError("a box is (x0, top, x1, bottom)")
    result = np.empty((_group_count(group_of, boxes.shape[0]), 4), np.int32)
    cdef int32_t[:, ::1] out = result
    cdef Py_ssize_t i, axis
    for i in range(out.shape[0]):
        out[i, 0] = out[i, 1] = INT32_MAX
        out[i, 2] = out[i, 3] = -INT32_MAX
    for i in range(boxes.shape[0]):
        for axis in range(2):
            out[group_of[i], axis] = min(out[group_of[i], axis], boxes[i, axis])
            out[group_of[i], axis + 2] = max(out[group_of[i], axis + 2], boxes[i, axis + 2])
    return result


def sharpness(const double[:, :] points, const double[::1] angles, double height):
    """For each direction in degrees, how closely the (x, y) of letters `height` tall bunch into lines that way."""
    cdef Py_ssize_t count = points.shape[0], i, turn, bins
    if points.shape[1] != 2 or not count or not height >= 1 or not np.abs(points).max() < 1e6:
        raise ValueError("sharpness needs some points of a picture, and a height")
    result = np.zeros(angles.shape[0])
    cdef double[::1] out = result, offsets = np.empty(count)
    cdef int64_t[::1] counts = np.zeros(int(np.ptp(points, axis=0).sum() * 8 / height) + 12, np.int64)
    cdef double across, down, least, most
    cdef int64_t near
    with nogil:
        for turn in range(angles.shape[0]):
            across, down = 8 * sin(angles[turn] * (M_PI / 180)) / height, 8 * cos(angles[turn] * (M_PI / 180)) / height
            least, most = INFINITY, -INFINITY
            for i in range(count):
                offsets[i] = points[i, 0] * across + points[i, 1] * down
                least, most = min(least, offsets[i]), max(most, offsets[i])
            if not least <= most:  # the angle is not a number
                continue
            for i in range(count):
                counts[5 + <Py_ssize_t>(offsets[i] - least)] += 1
            bins = <Py_ssize_t>(most - least) + 1
            for i in range(bins + 5):
                near = counts[i] + counts[i + 5] + 2 * (counts[i + 1] + counts[i + 4])
                near += 3 * (counts[i + 2] + counts[i + 3])
                out[turn] += near * near
                counts[i] = 0
    return result
