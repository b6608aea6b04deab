"""Finds a page's words by where the ink is, since a false map says nothing about spaces; and joins outlines."""

cimport cython
from libc.math cimport cos, fabs, sin
from libc.stdint cimport int32_t, int64_t

from pdfq._fast.columns cimport ACTUAL_TEXT, Glyph

import numpy as np

cdef enum:
    BLANK = -2  # in place of a shape's number; -1 is a glyph of any other font
    LONGEST = 48  # glyphs in a word
    OPEN_START = 1
    OPEN_END = 2

cdef float RADIANS = 0.017453293
# In ems.
cdef float PEN_GAP = 0.13
cdef float INK_GAP = 0.07  # legacy fonts step over a letter's overhang with blank glyphs, which leave none
cdef float LINE_STEP = 0.55
cdef float STEP_BACK = 1.6


cdef inline bint touches(const Glyph *first, const Glyph *second) noexcept:
    return first.x1 + PEN_GAP * first.size > second.x0 and fabs(first.y - second.y) < LINE_STEP * first.size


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
        cdef Py_ssize_t members[LONGEST]
        cdef float x[LONGEST]
        cdef float y[LONGEST]
        cdef Py_ssize_t i = 0, k, count, start
        cdef int edges
        while i < glyphs.shape[0]:
            if shapes[i] < 0:
                i += 1
                continue
            count = self.follow(glyphs, shapes, i, members, x, y)
            k = members[count - 1] + 1
            edges = OPEN_START * (i > 0 and self.is_spelt_out(glyphs, i - 1) and touches(&glyphs[i - 1], &glyphs[i]))
            if k < glyphs.shape[0] and self.is_spelt_out(glyphs, k) and touches(&glyphs[k - 1], &glyphs[k]):
                edges |= OPEN_END
            word = [shapes[members[k]] for k in range(count)]
            start = self.starts_by_word.setdefault((edges, *word), len(self.shapes))
            if start == len(self.shapes):
                self.shapes += word
                self.x += [x[k] for k in range(count)]
                self.y += [y[k] for k in range(count)]
                self.starts.append(len(self.shapes))
                self.open_edges.append(edges)
            for k in range(count):
                place_of[members[k]] = start + k
            for k in range(i, members[count - 1] + 1):
                word_of[k] = i
            i = members[count - 1] + 1
        return places, words

    cdef inline bint is_spelt_out(self, const Glyph[::1] glyphs, Py_ssize_t i) noexcept:
        return glyphs[i].flags & ACTUAL_TEXT != 0

    @cython.boundscheck(True)
    cdef Py_ssize_t follow(
        self, const Glyph[::1] glyphs, const int32_t[::1] shapes, Py_ssize_t first, Py_ssize_t *members, float *x,
        float *y,
    ) except -1:
        """List the inked glyphs of the word that starts at `first`, and their places in ems. Returns how many."""
        cdef const Glyph *origin = &glyphs[first]
        cdef const Glyph *glyph
        cdef float cosine = cos(origin.angle * RADIANS), sine = sin(origin.angle * RADIANS), along, up
        cdef float pen = 0, ink = 0, em = max(origin.size, <float>1e-3), wide_em = em
        cdef Py_ssize_t i, count = 0
        cdef bint spaced = False
        for i in range(first, min(glyphs.shape[0], first + 2 * LONGEST)):
            glyph = &glyphs[i]
            if shapes[i] == BLANK:
                spaced |= glyph.code == 32
                continue
            if shapes[i] < 0 or count == LONGEST or glyph.angle != origin.angle:
                break
            if count == 0 and self.widths[shapes[i]] > 0.1 and glyph.advance > 0.02 * em:
                wide_em = glyph.advance / self.widths[shapes[i]]  # the text may be condensed
            along = ((glyph.x - origin.x) * cosine + (origin.y - glyph.y) * sine) / wide_em
            up = ((origin.y - glyph.y) * cosine - (glyph.x - origin.x) * sine) / em
            if count and not (fabs(up) < LINE_STEP and along > pen - STEP_BACK):
                break
            if count and along - pen > PEN_GAP and (spaced or along + self.boxes[shapes[i], 0] - ink > INK_GAP):
                break
            members[count], x[count], y[count] = i, along if count else 0, up if count else 0
            pen = max(pen, along + glyph.advance / wide_em) if glyph.advance > 0.02 * em else pen
            ink = max(ink, along + self.boxes[shapes[i], 2])
            count, spaced = count + 1, False
        if count == 0:
            members[0], x[0], y[0] = first, 0, 0
        return max(count, 1)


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
