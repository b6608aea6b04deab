from pdfq._fast.layout.parts cimport LineBlock


cdef int close_up(LineBlock table) except -1
