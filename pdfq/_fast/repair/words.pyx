"""Finds the words in which some glyphs are drawn.

Only positions count, since a font that lies about its letters may lie about its spaces.
"""

cimport cython
cimport numpy as cnp
from libc.math cimport cos, fabs, sin
from libc.stdint cimport int32_t, uint8_t

from pdfq._fast.arrays cimport rows_of
from pdfq._fast.columns cimport Glyph

import numpy as np

cdef enum:
    REACH = 16  # longer runs of glyphs, as in Chinese, are cut into words of this many
    WORDS_PER_GLYPH = 16
    TRIES_PER_GLYPH = 3 * WORDS_PER_GLYPH

cdef enum Join:
    NEW_LINE, AFTER_GAP, SAME_WORD

cdef float RADIANS = 0.017453293
# In ems. A wider gap ends a word, and a larger step sideways or backwards a line.
cdef float WORD_GAP = 0.15
cdef float LINE_STEP = 0.45
cdef float LINE_GAP = 3
cdef float RAISED = 0.35


cdef Join join_of(const Glyph *last, const Glyph *glyph) noexcept:
    cdef float cosine, sine, dx = glyph.x - last.x, dy = last.y - glyph.y, em = max(glyph.size, last.size)
    cosine, sine = (cos(glyph.angle * RADIANS), sin(glyph.angle * RADIANS)) if glyph.angle else (1.0, 0.0)
    cdef float along = dx * cosine + dy * sine
    cdef float gap = along - last.advance if along >= 0 else -along - glyph.advance
    if glyph.angle == last.angle and fabs(dy * cosine - dx * sine) < LINE_STEP * em and gap < LINE_GAP * em:
        return SAME_WORD if gap < WORD_GAP * em else AFTER_GAP
    return NEW_LINE


def joins(const Glyph[::1] glyphs not None):
    result = np.zeros(glyphs.shape[0], np.int32)
    cdef int32_t[::1] kinds = result
    cdef Py_ssize_t i
    for i in range(1, glyphs.shape[0]):
        kinds[i] = join_of(&glyphs[i - 1], &glyphs[i])
    return result


@cython.boundscheck(True)
cdef inline bint starts_word(const Glyph *glyphs, const int32_t *numbers, bytes spaces, Py_ssize_t i) except -1:
    if i == 0 or numbers[i] < 0 or numbers[i - 1] < 0 or spaces[numbers[i]] or spaces[numbers[i - 1]]:
        return True
    return join_of(&glyphs[i - 1], &glyphs[i]) != SAME_WORD


cdef int add_words(cnp.ndarray records, cnp.ndarray drawn, bytes spaces, uint8_t *tries, dict words) except -1:
    """Each time that a page draws a glyph uses one of its `tries`."""
    cdef const Glyph *glyphs = <const Glyph *>rows_of(records, sizeof(Glyph))
    cdef const int32_t *numbers = <const int32_t *>rows_of(drawn, sizeof(int32_t))
    cdef Py_ssize_t count = len(drawn), numbered = len(spaces), place, i, first = 0, searched = 0, start, stop
    if len(records) != count:
        raise ValueError("each glyph needs a number")
    cdef list own, members
    for place in range(count):
        if not (0 <= numbers[place] < numbered and tries[numbers[place]]):
            continue
        for i in range(place, searched, -1):
            if starts_word(glyphs, numbers, spaces, i):
                first = i
                break
        searched, start, stop = place, place - (place - first) % REACH, place + 1
        while stop < min(start + REACH, count) and not starts_word(glyphs, numbers, spaces, stop):
            stop += 1
        members = [numbers[i] for i in range(start, stop)]
        if glyphs[start].angle == 0 and glyphs[stop - 1].x < glyphs[start].x:
            members.reverse()
        own, word = words[numbers[place]], tuple(members)
        if word not in own:
            own.append(word)
        tries[numbers[place]] = tries[numbers[place]] - 1 if len(own) < WORDS_PER_GLYPH else 0
    return 0


@cython.boundscheck(True)
def find_words(pages, wanted, bytes spaces not None, dict known=None):
    cdef dict words = {number: list(known.get(number, ())) if known else [] for number in wanted}
    cdef bytearray tries = bytearray(len(spaces))
    for number, own in words.items():
        tries[number] = TRIES_PER_GLYPH * (len(own) < WORDS_PER_GLYPH)
    for content, numbers in pages:
        if tries.count(0) < len(tries):
            add_words(content.glyphs, numbers, spaces, tries, words)
    return words


cdef inline bint is_raised(const Glyph *glyph, const Glyph *beside) noexcept:
    return RAISED * glyph.size < beside.y - glyph.y < glyph.size


def is_always_raised(pages, int32_t number):
    cdef const Glyph *glyphs
    cdef const int32_t *numbers
    cdef Py_ssize_t i, last
    cdef bint is_drawn = False
    for content, drawn in pages:
        glyphs = <const Glyph *>rows_of(content.glyphs, sizeof(Glyph))
        numbers, last = <const int32_t *>rows_of(drawn, sizeof(int32_t)), min(len(drawn), len(content.glyphs)) - 1
        for i in range(last + 1):
            if numbers[i] != number:
                continue
            if not (is_raised(&glyphs[i], &glyphs[max(i - 1, 0)]) or is_raised(&glyphs[i], &glyphs[min(i + 1, last)])):
                return False
            is_drawn = True
    return is_drawn
