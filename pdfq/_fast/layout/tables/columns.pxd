cimport cython

from pdfq._fast.layout.parts cimport Line


@cython.final
cdef class Columns:
    cdef list edges  # the x between each column and the next
    cdef list ruled  # for each edge, whether a rule runs along some of it

    cdef Py_ssize_t at(self, float x) noexcept
    cdef Py_ssize_t first_of(self, Line phrase) noexcept
    cdef Py_ssize_t last_of(self, Line phrase) noexcept


cdef list phrases_of(list row, list upright, float phrase_gap=*)
cdef Columns find_columns(list rows, list upright)
