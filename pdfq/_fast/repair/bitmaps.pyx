"""What the sizing of bitmap fonts has to do for every glyph of a page."""

cimport numpy as cnp
from libc.math cimport M_PI, cosf, sinf
from libc.stdint cimport int32_t

from pdfq._fast.arrays cimport rows_of
from pdfq._fast.columns cimport Glyph

import numpy as np

from pdfq.model import GLYPH

cpdef enum:
    CODES = 256
    UNPLACED = -1
    DROPPED = -2

cdef struct PlacementRecord:
    int32_t face, turn
    float x, y, em, advance

PLACEMENT = np.dtype([("face", "i4"), ("turn", "i4"), ("x", "f4"), ("y", "f4"), ("em", "f4"), ("advance", "f4")])


cdef inline Py_ssize_t key_of(const Glyph *glyph, Py_ssize_t keys) noexcept nogil:
    """-1 if it is not below `keys`."""
    cdef Py_ssize_t key = <Py_ssize_t>glyph.font * CODES + glyph.code
    return key if glyph.code < CODES and 0 <= key < keys else -1


cdef void move(Glyph *glyph, const PlacementRecord *placement, double descent) noexcept nogil:
    glyph.angle = ((glyph.angle + placement.turn) % 360 + 360) % 360
    cdef float radians = glyph.angle * <float>(M_PI / 180), cos = 1, sin = 0
    if radians:
        cos, sin = cosf(radians), sinf(radians)
    cdef float x = placement.x * glyph.size, y = placement.y * glyph.size, advance = placement.advance * glyph.size
    glyph.x += x * cos - y * sin
    glyph.y -= x * sin + y * cos
    glyph.size, glyph.advance, glyph.font = placement.em * glyph.size, advance, placement.face
    cdef float low = <float>descent * glyph.size, high = <float>(1 + descent) * glyph.size, zero = 0
    glyph.x0 = glyph.x + min(advance * cos, zero) + min(-low * sin, -high * sin)
    glyph.x1 = glyph.x + max(advance * cos, zero) + max(-low * sin, -high * sin)
    glyph.top = glyph.y + min(-advance * sin, zero) + min(-low * cos, -high * cos)
    glyph.bottom = glyph.y + max(-advance * sin, zero) + max(-low * cos, -high * cos)


def placed(cnp.ndarray records not None, cnp.ndarray placements not None, double descent):
    cdef const Glyph *glyphs = <const Glyph *>rows_of(records, sizeof(Glyph))
    cdef const PlacementRecord *table = <const PlacementRecord *>rows_of(placements, sizeof(PlacementRecord))
    cdef Py_ssize_t i, key, count = len(records), keys = len(placements), kept = 0
    for i in range(count):
        if (key := key_of(&glyphs[i], keys)) >= 0 and table[key].face != UNPLACED:
            break
    else:
        return records
    result = np.empty(count, records.dtype)
    cdef Glyph *moved = <Glyph *>rows_of(result, sizeof(Glyph))
    for i in range(count):
        moved[kept], key = glyphs[i], key_of(&glyphs[i], keys)
        if key >= 0 and table[key].face >= 0:
            move(&moved[kept], &table[key], descent)
        kept += key < 0 or table[key].face != DROPPED
    return result[:kept]


cdef inline Py_ssize_t wanted_key(const Glyph *glyph, const char *is_wanted, Py_ssize_t keys) noexcept:
    cdef Py_ssize_t key = key_of(glyph, keys)
    return key if key >= 0 and is_wanted[key] else -1


def beside_bitmaps(pages, bytearray is_wanted not None):
    cdef Py_ssize_t i, count, room = sum(map(len, pages)), kept = 0, run = 0, limit = len(is_wanted), key, following
    records, keys, runs = np.empty(room, GLYPH), np.empty(room, np.intp), np.empty(room, np.intp)
    cdef Glyph *copies = <Glyph *>rows_of(records, sizeof(Glyph))
    cdef Py_ssize_t[::1] key_at = keys, run_at = runs
    cdef const char *wanted = is_wanted
    cdef const Glyph *glyphs
    cdef bint after_wanted
    cdef float size = -1
    cdef set sizes = set()
    for page in pages:
        glyphs, count, after_wanted, run = <const Glyph *>rows_of(page, sizeof(Glyph)), len(page), False, run + 1
        following = wanted_key(glyphs, wanted, limit) if count else -1
        for i in range(count):
            key, following = following, wanted_key(&glyphs[i + 1], wanted, limit) if i + 1 < count else -1
            if key < 0 and glyphs[i].size != size:
                size = glyphs[i].size
                sizes.add(size)
            if key >= 0 or following >= 0 or after_wanted:
                copies[kept], key_at[kept], run_at[kept] = glyphs[i], key, run
                kept += 1
            else:
                run += 1
            after_wanted = key >= 0
    return records[:kept], keys[:kept], runs[:kept], sizes


cdef bint stands_over(const Glyph *mark, const float *box, const Glyph *letter, float lowest, float highest) noexcept:
    cdef float left = box[0] * mark.size, right = box[2] * mark.size, start = letter.x - mark.x
    cdef float height = letter.y - mark.y + box[1] * mark.size
    return (
        min(right, start + letter.advance) - max(left, start) > min(right - left, letter.advance) / 2
        and lowest * letter.size < height < highest * letter.size and mark.angle == 0
    )


def over_letters(pages, dict boxes not None, bytes is_letter not None, (float, float) heights):
    cdef Py_ssize_t i, other, count, numbered = len(is_letter)
    cdef bytes is_mark = bytes([i in boxes for i in range(numbered)])
    cdef dict leads = dict.fromkeys(boxes, 0)
    cdef const Glyph *glyphs
    cdef const int32_t *numbers
    cdef float[4] box
    cdef bint is_above
    for records, drawn in pages:
        glyphs, numbers = <const Glyph *>rows_of(records, sizeof(Glyph)), <int32_t *>rows_of(drawn, sizeof(int32_t))
        count = min(len(records), len(drawn))
        for i in range(count):
            if not (0 <= numbers[i] < numbered and is_mark[numbers[i]]):
                continue
            box, is_above = boxes[numbers[i]], False
            for other in (i - 1, i + 1):
                if 0 <= other < count and 0 <= numbers[other] < numbered and is_letter[numbers[other]]:
                    is_above |= stands_over(&glyphs[i], box, &glyphs[other], heights[0], heights[1])
            leads[numbers[i]] += 1 if is_above else -1
    return [number for number, lead in leads.items() if lead > 0]
