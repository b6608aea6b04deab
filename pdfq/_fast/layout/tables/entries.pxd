from pdfq._fast.layout.memory cimport Memory
from pdfq._fast.layout.parts cimport LineBlock


cdef int close_up(LineBlock table, Memory memory) except -1 nogil
