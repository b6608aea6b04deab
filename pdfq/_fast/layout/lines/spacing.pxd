# A line is spelt as tokens: the index of a cell, INFERRED_SPACE, or DRAWN_SPACE less the index of a space glyph.

from libc.stdint cimport int32_t

from pdfq._fast.layout.lines.cells cimport Cell
from pdfq._fast.layout.sorting cimport Ranked


cdef enum:
    INFERRED_SPACE = -1
    DRAWN_SPACE = -2

# One line, and room to work on it.
cdef struct Spacer:
    Cell* cells
    int32_t* order  # the line's cells
    Py_ssize_t count
    float* gaps  # the ems before each
    Ranked* ranks
    float word_margin
    bint has_marks


cdef int seat_marks(const Spacer* line) except -1 nogil
cdef Py_ssize_t spell(const Spacer* line, int32_t* tokens) except -1 nogil
