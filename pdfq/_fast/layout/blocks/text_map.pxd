cimport cython

from pdfq._fast.layout.boxes cimport Rectangle
from pdfq._fast.layout.frames cimport Frame
from pdfq._fast.layout.parts cimport Line


@cython.final
@cython.no_gc
cdef class PlacedLine:
    cdef Line line
    cdef Frame frame
    cdef Rectangle edges


@cython.final
cdef class TextMap:
    cdef list running, loose

    cdef list loose_around(self, Rectangle box, float reach)
    cdef bint is_clear(self, Rectangle box) except -1
    cdef bint widen(self, Rectangle* box, Rectangle other) except -1
    cdef int remove(self, list taken) except -1


cdef list within(list lines, Rectangle box)
