cimport cython

from pdfq._fast.layout.output.vocabulary cimport Vocabulary
from pdfq._fast.layout.parts cimport Line


# How two lines that wrap are joined.
cdef enum Joint:
    SPACED
    TOUCHING
    MENDED  # without the hyphen that ends the first


@cython.final
cdef class Hyphens:
    cdef list texts
    cdef object is_english
    cdef Vocabulary known
    cdef bint is_in_english

    cdef int joint(self, Line above, Line below) except -1
    cdef int judge(self, str first, str second, bint is_soft) except -1
    cdef bint is_part(self, str word) except -1
