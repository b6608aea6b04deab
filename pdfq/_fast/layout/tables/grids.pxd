from pdfq._fast.layout.frames cimport Frame
from pdfq._fast.layout.parts cimport Lines


cdef int take_ruled_tables(Frame frame, Lines turned) except -1 nogil
