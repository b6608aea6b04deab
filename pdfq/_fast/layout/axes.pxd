from pdfq._fast.layout.parts cimport Lines


cdef bint has_axis(Lines lines) except -1 nogil
cdef bint count_down(Lines labels) except -1 nogil
