from libc.stdint cimport uint32_t

from pdfq._fast.extract.cmaps cimport CMapFile


cdef class FontTables:
    cdef public CMapFile to_unicode
    cdef public dict names
    cdef public list widths
    cdef public object first_code, cid_widths
    cdef public bint codes_are_cids
    cdef public double default_width, width_unit, em

    cdef str text_of(self, uint32_t code, bint *guessed)
    cdef str text_by_encoding(self, uint32_t code, bint *guessed)
    cdef double advance(self, uint32_t code) except? -1
