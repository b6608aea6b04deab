cimport cython
from cpython.object cimport PyObject

from pdfq._fast.layout.boxes cimport Turn
from pdfq._fast.layout.memory cimport Memory
from pdfq._fast.layout.parts cimport Line, Lines
from pdfq._fast.layout.ruling_lines cimport Rules


@cython.final
@cython.no_gc
cdef class Frame:
    cdef readonly int angle
    cdef readonly bint mirrored
    cdef Turn turn
    cdef Memory memory  # its page's
    cdef Lines lines
    cdef Py_ssize_t room  # for lines, while they are added one by one
    cdef Lines formulas  # the stand-ins of those that are displayed, until the ruled tables are known
    cdef Rules rules
    cdef readonly Py_ssize_t length, monospaced  # in characters
    cdef readonly dict sizes  # characters by size, to the nearest half point
    cdef readonly float usual_size, largest_size  # of those; 0 if it has no text

    cdef int add(self, Line line) except -1 nogil
    cdef Line adopt(self, Line line, Frame home) except NULL nogil


# Those of one page, the main one first.
cdef struct Frames:
    PyObject** items
    Py_ssize_t count
