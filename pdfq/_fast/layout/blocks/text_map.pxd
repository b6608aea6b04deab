from cpython.object cimport PyObject

from pdfq._fast.layout.boxes cimport Rectangle
from pdfq._fast.layout.frames cimport Frame
from pdfq._fast.layout.parts cimport Line


# A line from any frame.
cdef struct PlacedLine:
    Line line
    PyObject* frame
    Rectangle edges

cdef struct PlacedLines:
    PlacedLine* items
    Py_ssize_t count

# Running text is prose, captions, tables and the fields of forms, with the short lines that end their paragraphs.
# The rest is loose, and may be a figure's labels.
cdef struct TextMap:
    PlacedLines running, loose


cdef void add_frame(TextMap* text, Frame frame, Frame main) noexcept nogil
cdef bint is_clear(const TextMap* text, Rectangle box) noexcept nogil
cdef bint widen(const TextMap* text, Rectangle* box, Rectangle other) noexcept nogil
cdef void drop_taken(PlacedLines* lines) noexcept nogil
cdef void add_within(PlacedLines* found, PlacedLines lines, Rectangle box) noexcept nogil


cdef inline void add_placed(PlacedLines* lines, PlacedLine placed) noexcept nogil:
    """There must be room."""
    lines.items[lines.count] = placed
    lines.count += 1
