from pdfq._fast.layout.parts cimport Line, LineBlock


cdef bint is_like(LineBlock earlier, LineBlock block) noexcept nogil
cdef bint carries_over(LineBlock block, Line line) noexcept nogil
