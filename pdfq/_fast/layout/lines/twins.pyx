"""Finds text that is on the page twice: drawn again for bold or a shadow, or repeated by an invisible layer."""

import numpy as np

cimport cython
from libc.math cimport fabs
from libc.stdint cimport int32_t, uint32_t

from pdfq._fast.columns cimport INVISIBLE, Glyph
from pdfq._fast.layout.lines.cells cimport Direction, bounded, direction
from pdfq._fast.layout.characters cimport is_space


cdef enum:
    STRIPS = 512

cdef float STRIP = 2  # points; the height of the strips in which `may_overlap` remembers text
cdef float SQUARE = 16  # points; the side of the grid's squares
cdef int MOST_PROBES = 24
cdef float SHADOW = 0.15  # ems by which a second copy may be displaced
cdef float LEAST_SHADOW = 0.05  # for marks, which have no width to be measured by
cdef float LAYER_ALONG = 1.2  # ems by which an invisible layer may miss the letters that it repeats
cdef float LAYER_ACROSS = 0.6
cdef float REPEATED_SHARE = 0.7


cdef inline uint32_t square(float position) noexcept nogil:
    return <uint32_t> ((position + <float> 2e6) * (1 / SQUARE))


cdef inline bint within(const Glyph* a, const Glyph* b, float along, float across) noexcept nogil:
    cdef float dx = b.x - a.x, dy = b.y - a.y
    if fabs(dx) + fabs(dy) > 1.5 * (along + across):
        return False
    cdef Direction line = direction(a.angle)
    return fabs(dx * line.cos - dy * line.sin) < along and fabs(dx * line.sin + dy * line.cos) < across


@cython.final
cdef class GlyphGrid:
    """The glyphs seen so far, hashed by their letter and their place."""

    cdef const Glyph[::1] glyphs
    cdef const uint32_t[::1] text
    cdef int32_t[::1] newest, older
    cdef uint32_t mask

    def __init__(self, glyphs, text):
        self.glyphs, self.text = glyphs, text
        self.mask = (2 << len(glyphs).bit_length()) - 1
        self.newest = np.full(self.mask + 1, -1, np.int32)
        self.older = np.empty(len(glyphs), np.int32)

    cdef inline uint32_t letter(self, Py_ssize_t i) noexcept:
        return self.text[self.glyphs[i].text_start] if self.glyphs[i].text_length else 0

    cdef inline uint32_t bucket(self, uint32_t letter, uint32_t column, uint32_t row) noexcept:
        return (letter * 0x9E3779B1U + column * 0x85EBCA6BU + row * 0xC2B2AE35U) >> 7 & self.mask

    cdef inline void add(self, Py_ssize_t i) noexcept:
        cdef const Glyph* glyph = &self.glyphs[i]
        cdef uint32_t bucket = self.bucket(self.letter(i), square(bounded(glyph.x)), square(bounded(glyph.y)))
        self.older[i] = self.newest[bucket]
        self.newest[bucket] = i

    cdef inline bint are_alike(self, Py_ssize_t i, Py_ssize_t j) noexcept:
        cdef const Glyph* a = &self.glyphs[i]
        cdef const Glyph* b = &self.glyphs[j]
        return (
            self.letter(i) == self.letter(j) and a.text_length == b.text_length and a.angle == b.angle
            and (a.code == b.code or a.font != b.font) and fabs(a.size - b.size) <= 0.1 * a.size
        )

    cdef inline int32_t find(self, Py_ssize_t i, float along, float across, bint alike) noexcept:
        """A glyph with the same letter as glyph `i`, no further from it than `along` and `across`; or -1."""
        cdef const Glyph* glyph = &self.glyphs[i]
        cdef float x = bounded(glyph.x), y = bounded(glyph.y), reach = min(2 * SQUARE, bounded(max(along, across)))
        cdef uint32_t letter = self.letter(i), column, row
        cdef int32_t j, _probe
        for column in range(square(x - reach), square(x + reach) + 1):
            for row in range(square(y - reach), square(y + reach) + 1):
                j = self.newest[self.bucket(letter, column, row)]
                for _probe in range(MOST_PROBES):
                    if j < 0:
                        break
                    if (
                        within(glyph, &self.glyphs[j], along, across) and self.letter(j) == letter
                        and (not alike or self.are_alike(i, j))
                    ):
                        return j
                    j = self.older[j]
        return -1

    cdef bint keeps_step(self, Py_ssize_t i, Py_ssize_t j, Py_ssize_t step) noexcept:
        """Whether the neighbours of copy `i` and its original `j` are a copy and its original too."""
        cdef const Glyph* copy = &self.glyphs[i + step]
        cdef const Glyph* source = &self.glyphs[j + step]
        cdef float dx = self.glyphs[i].x - self.glyphs[j].x, dy = self.glyphs[i].y - self.glyphs[j].y
        return (
            fabs(copy.x - source.x - dx) + fabs(copy.y - source.y - dy) < 0.02 * copy.size
            and self.are_alike(i + step, j + step)
        )

    cdef bint touches(self, Py_ssize_t i, Py_ssize_t j) noexcept:
        """Whether the glyphs drawn one after the other at `i` and `j` are letters of one word."""
        return (
            0 <= i and j < self.glyphs.shape[0] and not is_space(self.letter(i)) and not is_space(self.letter(j))
            and within(&self.glyphs[i], &self.glyphs[j], 1.2 * self.glyphs[i].advance, 0.1 * self.glyphs[i].size)
        )


cdef bint may_overlap(const Glyph[::1] glyphs) noexcept:
    """A quick test that most pages fail: whether a run of level text lies where an earlier one does."""
    cdef float[STRIPS] left, right
    cdef Py_ssize_t i, first = 0
    cdef const Glyph* glyph
    cdef int strip, own, reach
    for strip in range(STRIPS):
        left[strip], right[strip] = 1e30, -1e30
    for i in range(glyphs.shape[0]):
        glyph = &glyphs[i]
        if glyph.angle or glyph.flags & INVISIBLE:
            return True
        if i + 1 < glyphs.shape[0] and glyph[1].y == glyph.y and glyph[1].x >= glyph.x + glyph.advance / 2:
            continue
        own = <int> (bounded(glyph.y) / STRIP) + 1_000_000
        reach = 1 + <int> min(fabs(bounded(SHADOW * glyph.size)) / STRIP, 16)
        for strip in range(own - reach, own + reach + 1):
            if glyphs[first].x - glyphs[first].advance / 2 < right[strip % STRIPS]:
                if left[strip % STRIPS] < glyph.x + glyph.advance / 2:
                    return True
        strip = own % STRIPS
        left[strip], right[strip], first = min(left[strip], glyphs[first].x), max(right[strip], glyph.x), i + 1
    return False


cdef void find_copies(GlyphGrid grid, int32_t[::1] original, int layer) noexcept:
    """Among the glyphs whose INVISIBLE flag is `layer`."""
    cdef Py_ssize_t i, j, back
    cdef const Glyph* glyph
    for i in range(original.shape[0]):
        glyph = &grid.glyphs[i]
        if glyph.flags & INVISIBLE != layer or original[i] != i:
            continue
        # A narrow letter's shadow is as far off as its neighbour is, so it is known by keeping step with wider ones.
        j = original[i - 1] if i else -1
        if 0 <= j < i - 2 and original[j + 1] == j + 1 and grid.keeps_step(i - 1, j, 1):
            original[i] = j + 1
            continue
        if grid.letter(i) == 0 or grid.letter(i) == 0x20:
            continue
        shadow = SHADOW * glyph.size
        j = grid.find(i, min(max(glyph.advance / 2, LEAST_SHADOW * glyph.size), shadow), shadow, True)
        if j < 0 or original[j] != j:
            grid.add(i)
            continue
        original[i], back = j, i
        while 0 < j < back - 1 and original[back - 1] == back - 1 and grid.keeps_step(back, j, -1):
            back, j = back - 1, j - 1
            original[back] = j


cdef void spare_coincidences(GlyphGrid grid, int32_t[::1] original) noexcept:
    """Where two different words overlap, one letter may fall on the same letter by chance."""
    cdef Py_ssize_t i, count = original.shape[0]
    for i in range(1, count):
        if 0 <= original[i] < i - 1 and original[i - 1] == i - 1 and (i + 1 == count or original[i + 1] == i + 1):
            if grid.touches(i - 1, i) or grid.touches(i, i + 1):
                original[i] = i


cdef void drop_repeating_layer(GlyphGrid grid, int32_t[::1] original) noexcept:
    """Line by line, so that an invisible layer stays wherever it says something that the visible text does not."""
    cdef Py_ssize_t first = 0, i, letters = 0, repeated = 0, count = original.shape[0]
    cdef const Glyph* glyph
    for i in range(count):
        glyph = &grid.glyphs[i]
        if not glyph.flags & INVISIBLE:
            first = i + 1
            continue
        if not is_space(grid.letter(i)):
            letters += 1
            repeated += grid.find(i, LAYER_ALONG * glyph.size, LAYER_ACROSS * glyph.size, False) >= 0
        if i + 1 < count and glyph[1].flags & INVISIBLE and within(glyph, glyph + 1, 3 * glyph.size, glyph.size / 2):
            continue
        if repeated and repeated >= REPEATED_SHARE * letters:
            original[first:i + 1] = -1
        first, letters, repeated = i + 1, 0, 0


cdef int32_t[::1] find_originals(const Glyph[::1] glyphs, const uint32_t[::1] text):
    """For each glyph, the glyph that it copies, or else itself; -1 in an invisible layer that repeats visible text."""
    cdef int32_t[::1] original = np.arange(glyphs.shape[0], dtype=np.int32)
    if not may_overlap(glyphs):
        return original
    cdef GlyphGrid grid = GlyphGrid(glyphs, text)
    cdef Py_ssize_t i, invisible = 0
    for i in range(glyphs.shape[0]):
        invisible += glyphs[i].flags & INVISIBLE
    find_copies(grid, original, 0)
    if 0 < invisible < glyphs.shape[0]:
        drop_repeating_layer(grid, original)
    if invisible:
        find_copies(grid, original, INVISIBLE)
    spare_coincidences(grid, original)
    return original
