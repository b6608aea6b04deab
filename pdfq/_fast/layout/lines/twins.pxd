from libc.stdint cimport int32_t, uint32_t

from pdfq._fast.columns cimport Glyph


cdef int32_t[::1] find_originals(const Glyph[::1] glyphs, const uint32_t[::1] text)
