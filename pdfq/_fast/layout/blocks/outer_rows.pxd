cimport cython

from pdfq._fast.layout.memory cimport Memory
from pdfq._fast.layout.parts cimport Lines


@cython.final
cdef class OuterRow:
    cdef Lines lines
    cdef Memory memory  # of its page
    cdef list texts, keys  # of its first few lines
    cdef list numberings
    cdef str label  # its page's
    cdef Py_ssize_t page
    cdef readonly bint at_top
    cdef bint in_outer_margin, is_centred
    cdef double depth  # points from the page's edge


cdef enum:
    MOST_PARTS = 4
    LONGEST_PART = 90  # characters in one that changes from page to page


cdef bint is_data(str text) except -1
