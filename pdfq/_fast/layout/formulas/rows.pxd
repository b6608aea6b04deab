cimport cython

from pdfq._fast.layout.formulas.atoms cimport ACCENT, Atom


@cython.final
@cython.no_gc
cdef class TextRow:
    cdef readonly list atoms  # in the order drawn
    cdef readonly float x0, top, x1, bottom, size
    cdef readonly float baseline  # of its prose, or else of its first glyph in full size
    # Counts of glyphs.
    cdef readonly int count, prose, scripts, maths, variables, relations, bold, monospaced
    cdef readonly int words, wide_gaps
    cdef readonly bint is_stacked  # whether any glyph stands over another, or is enlarged
    cdef readonly bint is_wordy  # whether it is mostly prose
    cdef readonly bint has_maths
    cdef readonly str number  # if the row is nothing but a number in brackets


cdef inline bint is_stacked_on(Atom last, Atom atom) noexcept:
    return atom.middle < last.x1 and abs(atom.baseline - last.baseline) > 0.4 * atom.size and last.role != ACCENT
