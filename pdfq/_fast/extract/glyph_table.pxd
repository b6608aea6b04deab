cimport cython
from libc.stdint cimport int32_t, uint8_t, uint16_t, uint32_t

from pdfq._fast.extract.cmaps cimport CMapFile
from pdfq._fast.extract.code_table cimport CodeTable
from pdfq._fast.growth cimport Vector


# Lengths are in text space, at a font size of 1.
cdef struct Metrics:
    double width
    double vertical_advance, vertical_origin_x
    uint32_t text_start, text_length  # into GlyphTable.text
    uint16_t flags


@cython.final
cdef class GlyphTable:
    cdef CodeTable known  # code -> index into metrics
    cdef Vector metrics
    cdef Vector text  # uint32
    cdef public object font
    cdef readonly list codes  # every code shown so far
    cdef int32_t index
    cdef int fixed_length  # of every code in bytes, or 0 if the CMaps decide
    cdef CMapFile cmap
    cdef dict trie
    cdef double descent, em
    cdef bint vertical, drawn_by_procedures
    cdef readonly bint mirrored

    cdef int code_length(self, const uint8_t *data, Py_ssize_t size) except -1
    cdef int32_t learn(self, uint32_t code) except -1
