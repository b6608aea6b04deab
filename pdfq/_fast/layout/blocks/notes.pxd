from pdfq._fast.layout.parts cimport Line


cdef bint reads_as_caption(Line line) noexcept nogil
cdef bint is_smaller(double size, double body_size) noexcept nogil
