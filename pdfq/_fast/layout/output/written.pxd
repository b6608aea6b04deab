cimport cython

from pdfq._fast.layout.boxes cimport Rectangle


@cython.final
@cython.no_gc
cdef class WrittenBlock:
    cdef readonly int kind, level
    cdef readonly Py_ssize_t page
    cdef readonly str text
    cdef readonly str separator  # the white space between the Markdown of the block before and this one's
    cdef readonly str markdown
    cdef Rectangle edges
    cdef list columns  # its boxes, unless it has just `edges`
    cdef readonly object table, formula
    cdef readonly bint continues
