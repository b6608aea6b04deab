# A cell is a glyph in its line's own frame: `start` and `end` run along the line, and `baseline` grows towards the
# next line. Invariant: every number is finite, size is positive, and start <= end.

from libc.stdint cimport int16_t, int32_t, uint8_t, uint16_t, uint32_t

from pdfq._fast.columns cimport Glyph
from pdfq._fast.layout.memory cimport Memory


cdef enum:
    PLAIN = 0
    MARK = 1  # a combining mark, or an accent drawn over a letter: it takes no room in the line
    ACCENT = 2  # a spacing accent that stands alone, unless a letter drawn at another time lies under it

cdef enum:
    FIRST_ARABIC = 0x600

cdef struct Cell:
    float start, end, baseline, size
    int32_t glyph, font
    int32_t space  # the space glyph that was drawn just before it, or -1
    uint32_t letter  # the first character of its text, or 0 if it has none
    uint16_t flags
    int16_t angle
    uint8_t kind
    uint8_t struck  # whether a line is drawn through it
    uint8_t is_usual  # whether it is one plain character, set just as the plain cell before it and on its baseline

cdef struct PageGlyphs:
    const Glyph* glyphs
    Py_ssize_t count
    const uint32_t* text  # what they claim
    Py_ssize_t invisible  # how many of them are

cdef struct Cells:
    Cell* items
    Py_ssize_t count
    bint has_marks, has_right_to_left

cdef struct Direction:
    float cos, sin

cdef Direction direction(int angle) noexcept nogil
cdef int place(PageGlyphs drawn, int32_t* original, Memory memory, Cells* placed) except -1 nogil


cdef inline bint has_copies(const int32_t* original, int32_t count) noexcept nogil:
    cdef int32_t i, found = 0
    for i in range(count):  # with no branch, it takes several at a time
        found |= original[i] ^ i
    return found != 0


cdef inline bint is_arabic(uint32_t c) noexcept nogil:
    return c >= FIRST_ARABIC and (c <= 0x77F or 0xFB50 <= c <= 0xFDFF or 0xFE70 <= c <= 0xFEFC)


cdef inline bint lies_over(const Cell* mark, const Cell* letter) noexcept nogil:
    cdef float middle = (mark.start + mark.end) / 2
    return (
        mark.angle == letter.angle and letter.start < middle < letter.end
        and -letter.size < mark.baseline - letter.baseline < letter.size / 2
    )
