cimport cython

from pdfq._fast.layout.output.inline cimport InlineWriter
from pdfq._fast.layout.output.written cimport WrittenBlock
from pdfq._fast.layout.parts cimport LineBlock


@cython.final
cdef class MarkdownWriter:
    cdef list items  # those that are open
    cdef str last

    cdef int write(self, LineBlock block, str text, WrittenBlock written) except -1
    cdef int write_verbatim(self, str markdown, WrittenBlock written) except -1
    cdef int write_paragraph(self, LineBlock block, str text, WrittenBlock written) except -1
    cdef int write_item(self, LineBlock block, str text, WrittenBlock written) except -1


cdef int put_inline(InlineWriter runs, LineBlock block, int styles) except -1 nogil
