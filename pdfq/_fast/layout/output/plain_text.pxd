from libc.stdint cimport uint32_t

from pdfq._fast.layout.output.buffer cimport TextBuffer
from pdfq._fast.layout.parts cimport Line, LineBlock


# Plain text that is being written in pieces, with its scripts and struck words marked.
cdef struct MarkedText:
    Py_ssize_t start  # of the pieces that have the latest style, or -1 before the first piece
    int style
    Py_UCS4 touched  # the character that they follow with no space, or 0


cdef Py_UCS4 raised(Py_UCS4 c) noexcept nogil
cdef Py_UCS4 lowered(Py_UCS4 c) noexcept nogil
cdef int put_piece(
    TextBuffer out, MarkedText* marked, bint spaced, const uint32_t* text, Py_ssize_t length, int style
) except -1 nogil
cdef int end_pieces(TextBuffer out, MarkedText* marked) except -1 nogil
cdef bint has_marks(Line line) noexcept nogil
cdef Py_ssize_t stretch_end(Line line, Py_ssize_t start) noexcept nogil
cdef int put_block(TextBuffer out, LineBlock block, bint claimed) except -1 nogil
