from pdfq._fast.columns cimport Glyph, Shape
from pdfq._fast.layout.lines.cells cimport Cells
from pdfq._fast.layout.memory cimport Memory


cdef int mark_struck(
    Cells cells, const Glyph* glyphs, const Shape* shapes, Py_ssize_t shape_count, Memory memory
) except -1 nogil
