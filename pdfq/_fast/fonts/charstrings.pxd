from pdfq._fast.fonts.cff cimport CffTables
from pdfq._fast.fonts.pen cimport OutlinePen

ctypedef long (*GetFontValue)(void *, int, unsigned int, void *, long) noexcept nogil

cdef struct Charstrings:
    # A Type 1 program's are asked of FreeType, which has deciphered them. Otherwise `get_value` is NULL.
    GetFontValue get_value
    void *face
    CffTables cff

cdef bint run_charstring(const Charstrings *font, unsigned int glyph, OutlinePen *pen) noexcept nogil
