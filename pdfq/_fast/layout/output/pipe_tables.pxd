from libc.stdint cimport int32_t

from pdfq._fast.layout.boxes cimport Rectangle
from pdfq._fast.layout.output.buffer cimport TextBuffer
from pdfq._fast.layout.output.inline cimport InlineWriter
from pdfq._fast.layout.parts cimport LineBlock


cdef struct PackedCell:
    int32_t row, column, rows, columns
    int32_t start, stop  # in the text of all the cells
    Rectangle box

cdef struct PackedTable:
    PackedCell* cells  # one for each entry
    Py_ssize_t rows, columns
    Py_ssize_t start, stop  # of the text of all the cells


cdef PackedTable* put_pipe_table(InlineWriter writer, TextBuffer texts, LineBlock table, int styles) except NULL nogil
cdef tuple unpack(const PackedTable* table, Py_ssize_t count, TextBuffer texts, str markdown)
