cimport cython

from pdfq._fast.layout.parts cimport Line


@cython.final
cdef class Columns:
    cdef list edges  # the x between each column and the next
    cdef list ruled  # for each edge, whether a rule runs along some of it

    cdef Py_ssize_t at(self, float x) noexcept
    cdef Py_ssize_t first_of(self, Line phrase) noexcept
    cdef Py_ssize_t last_of(self, Line phrase) noexcept


# The gap that parts two phrases, in hundredths of an em: in any text, and in what is known to be a table.
cdef enum:
    PHRASE_GAP = 62
    CELL_GAP = 50


cdef list phrases_of(list row, list upright, int gap=*)
cdef Columns find_columns(list rows, list upright)
