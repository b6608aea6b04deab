from pdfq._fast.layout.output.inline cimport InlineWriter
from pdfq._fast.layout.parts cimport LineBlock


cdef tuple write_table(InlineWriter writer, LineBlock table, int styles)
