# The records of model.py, field for field.

from libc.stdint cimport int16_t, int32_t, uint8_t, uint16_t, uint32_t


cdef enum:
    INVISIBLE = 1
    BOLD = 2
    VERTICAL = 4
    ACTUAL_TEXT = 8
    GUESSED = 16
    ARTIFACT = 32
    ANNOTATION = 64
    REPAIRED = 128
    OCR = 256
    DRAWN = 2048

cdef enum:
    LINE = 0
    RECTANGLE = 1
    OUTLINE = 2

# Invariant: text_start + text_length never passes the end of the page's text.
cdef struct Glyph:
    float x0, top, x1, bottom
    float x, y, advance, size, agreement, confidence
    int32_t font
    uint32_t code, text_start, text_length
    int32_t mcid
    uint32_t color
    uint16_t flags
    int16_t angle

cdef struct Shape:
    float x0, top, x1, bottom
    uint32_t color
    uint16_t segments, curves
    uint8_t kind, filled, stroked

cdef struct Image:
    float x0, top, x1, bottom
    int32_t width, height, bits, stored_bytes, glyphs_before

cdef struct Span:
    float x0, top, x1, bottom
    int32_t start, end, font, line
    float size, confidence
    uint16_t flags
    int16_t angle
