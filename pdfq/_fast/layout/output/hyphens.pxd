cimport cython

from pdfq._fast.layout.characters cimport is_letter, is_unspaced
from pdfq._fast.layout.output.vocabulary cimport Vocabulary
from pdfq._fast.layout.parts cimport Line
from pdfq._fast.layout.words cimport Word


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

    cdef int prepare(self, Line above, Line below) except -1
    cdef int judge(self, str first, str second, bint is_soft) except -1
    cdef bint is_part(self, str word) except -1


cdef inline bint needs_judging(Line above, Line below) noexcept nogil:
    return above.ends_in_hyphen and is_letter(below.first.initial) and (above.last.length > 1 or not above.last.spaced)


cdef inline int joint_of(Line above, Line below) noexcept nogil:
    """`Hyphens` must have prepared them."""
    cdef Word* end = above.last
    if needs_judging(above, below):
        return above.joint
    if not end.length or not below.first.length:
        return SPACED
    if is_unspaced(end.final) and is_unspaced(below.first.initial):
        return TOUCHING
    return SPACED if end.final not in "-‐–—/" or (end.length == 1 and end.spaced) else TOUCHING
