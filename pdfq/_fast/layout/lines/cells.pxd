# A cell is a glyph in its line's own frame: `start` and `end` run along the line, and `baseline` grows towards the
# next line. Invariant: every number is finite, size is positive, and start <= end.

from libc.stdint cimport int32_t, uint32_t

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
    int32_t angle, kind
    uint32_t letter  # the first character of its text, or 0 if it has none
    uint32_t flags
    bint struck  # whether a line is drawn through it

cdef struct PageGlyphs:
    const Glyph* glyphs
    Py_ssize_t count
    const uint32_t* text  # what they claim

cdef struct Cells:
    Cell* items
    Py_ssize_t count
    uint32_t highest  # of their letters
    bint has_marks

cdef struct Direction:
    float cos, sin

cdef Direction direction(int angle) noexcept nogil
cdef int place(PageGlyphs drawn, int32_t* original, Memory memory, Cells* placed) except -1 nogil


cdef inline bint is_arabic(uint32_t c) noexcept nogil:
    return c >= FIRST_ARABIC and (c <= 0x77F or 0xFB50 <= c <= 0xFDFF or 0xFE70 <= c <= 0xFEFC)


cdef inline bint lies_over(const Cell* mark, const Cell* letter) noexcept nogil:
    cdef float middle = (mark.start + mark.end) / 2
    return (
        mark.angle == letter.angle and letter.start < middle < letter.end
        and -letter.size < mark.baseline - letter.baseline < letter.size / 2
    )
