from libc.stdint cimport uint32_t

from pdfq._fast.layout.output.buffer cimport TextBuffer


# What stands around some text.
cdef enum:
    RUNS_ON = 1  # more text touches its end, and could complete some markup
    AFTER_BRACKET = 2
    AMONG_DOLLARS = 4  # a dollar sign in it could pair with another, and so start a formula
    IN_LINK = 8


cdef int put_escaped(
    TextBuffer out, const uint32_t* text, Py_ssize_t length, int context, TextBuffer spare
) except -1 nogil
cdef int guard_start(TextBuffer out, Py_ssize_t start) except -1 nogil
