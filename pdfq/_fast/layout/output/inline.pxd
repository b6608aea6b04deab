cimport cython
from cpython.object cimport PyObject

from pdfq._fast.layout.memory cimport Memory
from pdfq._fast.layout.output.buffer cimport TextBuffer
from pdfq._fast.layout.parts cimport Lines


# What parts a run from the one before.
cdef enum Parting:
    NOTHING
    SPACE
    HARD_BREAK

# Words in one style.
cdef struct Run:
    Py_ssize_t start, stop  # of its text
    int style
    Parting before
    PyObject* link  # or the reason for a gap, or a formula's LaTeX, or NULL


@cython.final
@cython.no_gc
cdef class InlineWriter:
    cdef TextBuffer plain, out  # the text of the runs, and the Markdown
    cdef TextBuffer spare
    cdef Memory memory
    cdef Run* runs
    cdef Py_ssize_t count, room
    cdef bint among_dollars

    cdef int read(self, Lines lines, int styles, bint breaks, bint skip_marker) except -1 nogil
    cdef int write(self, bint as_block, bint may_go_on) except -1 nogil
