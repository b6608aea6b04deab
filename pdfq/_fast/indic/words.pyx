"""Finds a page's words by where the ink is, since a false map says nothing about spaces; and joins outlines."""

cimport cython
from libc.math cimport cos, fabs, sin
from libc.stdint cimport int32_t, int64_t

from pdfq._fast.columns cimport ACTUAL_TEXT, Glyph

import numpy as np

cdef enum:
    # In place of a shape's number. -1 is a glyph that is not to be read.
    BLANK = -2
    SPACE = -3

cdef float RADIANS = 0.017453293
# In ems.
cdef float PEN_GAP = 0.13
cdef float TIGHTEST_SPACE = 0.05  # justified text may squeeze its spaces
cdef float INK_GAP = 0.07  # legacy fonts step over a letter's overhang with blank glyphs, which leave none
cdef float LINE_STEP = 0.55
cdef float STEP_BACK = 1.6
cdef float OVERDRAWN = 0.06
cdef float NO_ADVANCE = 0.02


cdef struct DrawnWord:
    int count
    int32_t shapes[LONGEST]
    float x[LONGEST]
    float y[LONGEST]


cdef inline bint touch(const Glyph *pair) noexcept:
    return pair[0].x1 + PEN_GAP * pair[0].size > pair[1].x0 and fabs(pair[0].y - pair[1].y) < LINE_STEP * pair[0].size


cdef inline int place_in(DrawnWord *word, int32_t shape, float x, float y) noexcept:
    """Adds a glyph, unless it is drawn over itself, as some producers do for bold type."""
    cdef int i
    for i in range(word.count):
        if word.shapes[i] == shape and fabs(word.x[i] - x) < OVERDRAWN and fabs(word.y[i] - y) < OVERDRAWN:
            return i
    word.shapes[word.count], word.x[word.count], word.y[word.count] = shape, x, y
    word.count += 1
    return word.count - 1


@cython.final
cdef class DrawnWords:
    """The distinct words of some pages, end to end, each as it was first drawn."""

    cdef const float[:, ::1] boxes
    cdef const float[::1] widths
    cdef dict starts_by_word
    cdef readonly list shapes, x, y, starts, open_edges

    def __init__(self, const float[:, ::1] boxes not None, const float[::1] widths not None):
        self.boxes, self.widths, self.starts_by_word = boxes, widths, {}
        self.shapes, self.x, self.y, self.starts, self.open_edges = [], [], [], [0], []

    @cython.boundscheck(True)
    def add(self, const Glyph[::1] glyphs not None, const int32_t[::1] shapes not None):
        places, words = np.full(glyphs.shape[0], -1, np.int32), np.full(glyphs.shape[0], -1, np.int32)
        cdef int32_t[::1] place_of = places, word_of = words
        cdef DrawnWord word
        cdef Py_ssize_t first = 0, stop, i, start
        cdef int edges
        while first < glyphs.shape[0]:
            if shapes[first] < 0:
                first += 1
                continue
            stop = self.follow(glyphs, shapes, first, &word, place_of)
            edges = 0
            if first > 0 and glyphs[first - 1].flags & ACTUAL_TEXT and touch(&glyphs[first - 1]):
                edges |= OPEN_START
            if stop < glyphs.shape[0] and glyphs[stop].flags & ACTUAL_TEXT and touch(&glyphs[stop - 1]):
                edges |= OPEN_END
            members = [word.shapes[i] for i in range(word.count)]
            start = self.starts_by_word.setdefault((edges, *members), len(self.shapes))
            if start == len(self.shapes):
                self.shapes += members
                self.x += [word.x[i] for i in range(word.count)]
                self.y += [word.y[i] for i in range(word.count)]
                self.starts.append(len(self.shapes))
                self.open_edges.append(edges)
            for i in range(first, stop):
                place_of[i] += start if place_of[i] >= 0 else 0
                word_of[i] = first
            first = stop
        return places, words

    @cython.boundscheck(True)
    cdef Py_ssize_t follow(
        self, const Glyph[::1] glyphs, const int32_t[::1] shapes, Py_ssize_t first, DrawnWord *word, int32_t[::1] places
    ) except -1:
        """Fill in the word that starts at `first`, and its glyphs' places in it. Returns where it stops."""
        cdef const Glyph *origin = &glyphs[first]
        cdef const Glyph *glyph
        cdef float cosine = cos(origin.angle * RADIANS), sine = sin(origin.angle * RADIANS), along, up, gap, ink_gap
        cdef float em = max(origin.size, <float>1e-3), wide_em = em, pen, ink = self.boxes[shapes[first], 2]
        cdef Py_ssize_t i, stop = first + 1
        cdef bint spaced = False
        if self.widths[shapes[first]] > 0.1 and origin.advance > NO_ADVANCE * em:
            wide_em = origin.advance / self.widths[shapes[first]]  # the text may be condensed
        pen, places[first] = origin.advance / wide_em, 0
        word.count, word.shapes[0], word.x[0], word.y[0] = 1, shapes[first], 0, 0
        for i in range(first + 1, glyphs.shape[0]):
            glyph = &glyphs[i]
            if shapes[i] <= BLANK and i < stop + LONGEST:
                spaced |= shapes[i] == SPACE
                continue
            if shapes[i] < 0 or word.count == LONGEST or glyph.angle != origin.angle:
                break
            along = ((glyph.x - origin.x) * cosine + (origin.y - glyph.y) * sine) / wide_em
            up = ((origin.y - glyph.y) * cosine - (glyph.x - origin.x) * sine) / em
            if not (fabs(up) < LINE_STEP and along > pen - STEP_BACK):
                break
            gap, ink_gap = along - pen, along + self.boxes[shapes[i], 0] - ink
            if (gap > PEN_GAP and (spaced or ink_gap > INK_GAP)) or (spaced and min(gap, ink_gap) > TIGHTEST_SPACE):
                break
            places[i] = place_in(word, shapes[i], along, up)
            pen = max(pen, along + glyph.advance / wide_em) if glyph.advance > NO_ADVANCE * em else pen
            ink, spaced, stop = max(ink, along + self.boxes[shapes[i], 2]), False, i + 1
        return stop


@cython.boundscheck(True)
def join_outlines(
    const float[:, ::1] edges not None,
    const int64_t[::1] starts not None,
    const int32_t[:, ::1] shapes not None,
    const float[:, ::1] x not None,
    const float[:, ::1] y not None,
):
    cdef Py_ssize_t group, member, i, count = 0
    cdef float dx, dy
    cdef const float *source
    cdef float *target
    joined_starts = np.zeros(shapes.shape[0] + 1, np.int64)
    cdef int64_t[::1] ends = joined_starts
    for group in range(shapes.shape[0]):
        for member in range(shapes.shape[1]):
            count += starts[shapes[group, member] + 1] - starts[shapes[group, member]]
        ends[group + 1] = count
    if edges.shape[1] != 4 or starts[starts.shape[0] - 1] > edges.shape[0]:
        raise ValueError("edges need four columns, and starts must stay within them")
    joined = np.empty((count + 1, 4), np.float32)
    cdef float[:, ::1] rows = joined
    target = &rows[0, 0]
    for group in range(shapes.shape[0]):
        for member in range(shapes.shape[1]):
            source, dx, dy = &edges[starts[shapes[group, member]], 0], x[group, member], y[group, member]
            for i in range(2 * (starts[shapes[group, member] + 1] - starts[shapes[group, member]])):
                target[0], target[1] = source[2 * i] + dx, source[2 * i + 1] + dy
                target += 2
    return joined[:count], joined_starts
