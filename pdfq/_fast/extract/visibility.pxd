from libc.stdint cimport uint32_t

from pdfq._fast.columns cimport Glyph
from pdfq._fast.extract.paint_log cimport PaintLog


cdef object find_hidden(PaintLog log, const Glyph *glyphs, Py_ssize_t count, const uint32_t *text, limits)
