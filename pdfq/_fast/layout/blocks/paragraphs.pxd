from pdfq._fast.layout.parts cimport Line, LineBlock


cdef bint is_like(LineBlock earlier, LineBlock block) except -1
cdef bint carries_over(LineBlock block, Line line) except -1
