cimport cython

from pdfq._fast.layout.parts cimport Line
from pdfq._fast.layout.ruling_lines cimport Rules


@cython.final
@cython.no_gc
cdef class Band:
    cdef list lines  # from the left
    cdef float x0, top, x1, bottom, size
    cdef int earliest, latest  # in the order drawn

    cdef bint flows_round(self, Line line) noexcept


@cython.final
@cython.no_gc
cdef class Gutter:
    cdef float x0, x1
    cdef Py_ssize_t first, stop  # bands

    cdef bint passes(self, Band band) noexcept
    cdef list rules_across(self, Rules rules, float top, float bottom)
    cdef bint is_headed_by(self, Band band) noexcept
    cdef bint divides(self, Band band) noexcept


cdef list bands_of(list lines)
cdef list find_gutters(list bands)
cdef float gap_above(list bands, Py_ssize_t i) noexcept
cdef void trim(Gutter gutter, list bands) noexcept
cdef list sections_of(Gutter gutter, list bands, Rules rules)
