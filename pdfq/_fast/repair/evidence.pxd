cimport cython
cimport numpy as cnp

cdef enum:
    KINDS_OF_CLAIM = 5

cdef struct GlyphCounts:
    int glyphs, confirmed, contradicted, junk, illegible, letters, foreign, symbols
    double doubt


@cython.final
cdef class GlyphEvidence:
    cdef public str claim, table, layout, origin
    cdef public dict chances
    cdef public object support
    cdef public double exact, certainty, symbol, foreign, width
    cdef public int layout_support
    cdef public bint claim_is_code, passed, blank, missing
    cdef bint is_letter  # of one that passed; or a digit
    cdef cnp.ndarray alone

    cpdef double fit(self, str text) except -1


@cython.final
cdef class FontTally:
    cdef GlyphCounts total
    cdef GlyphCounts by_kind[KINDS_OF_CLAIM]
    cdef readonly int blanks, strays
    cdef readonly list false_glyphs
    cdef readonly dict unpassed

    cdef int count_others(self, GlyphEvidence glyph, GlyphCounts *others, GlyphCounts *of_its_kind) except -1
