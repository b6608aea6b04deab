from pdfq._fast.columns cimport Glyph
from pdfq._fast.layout.lines.cells cimport Cell


cdef int mark_struck(Cell[::1] cells, const Glyph[::1] glyphs, page_shapes) except -1
