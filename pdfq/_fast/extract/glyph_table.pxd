cimport cython
from libc.stdint cimport int32_t, uint8_t, uint16_t, uint32_t

from pdfq._fast.extract.code_table cimport CodeTable, value_in
from pdfq._fast.extract.font_tables cimport FontTables
from pdfq._fast.extract.gil cimport Gil, hold
from pdfq._fast.growth cimport Vector


# Lengths are in text space, at a font size of 1.
cdef struct Metrics:
    double width
    double vertical_advance, vertical_origin_x
    uint32_t text_start, text_length  # into GlyphTable.text
    uint32_t initial  # the text's first character
    uint16_t flags

cdef struct CodeSpace:
    int length
    uint32_t low, high


@cython.final
cdef class GlyphTable:
    cdef CodeTable known  # code -> index into metrics
    cdef Vector metrics
    cdef Vector text  # uint32
    cdef public FontTables font
    cdef readonly list codes  # every code shown so far
    cdef int32_t index
    cdef int fixed_length  # of every code in bytes, or 0 if they differ
    cdef Vector spaces
    cdef double descent, em
    cdef bint vertical, drawn_by_procedures, has_own_colors
    cdef readonly bint mirrored

    cdef int code_length(self, const uint8_t *data, Py_ssize_t size) noexcept nogil
    cdef int32_t learn(self, uint32_t code) except -1 with gil


cdef inline const Metrics *metrics_of(GlyphTable font, uint32_t code, Gil *gil) except NULL nogil:
    """The pointer dies with the next call."""
    cdef int32_t index = value_in(font.known, font.known.low_blocks[code >> 8], code) if code < 65536 else -1
    if index < 0:
        hold(gil)
        index = font.learn(code)
    return <Metrics *>font.metrics.items + index


cdef inline int read_code(GlyphTable font, const uint8_t *data, Py_ssize_t size, uint32_t *code) noexcept nogil:
    """Store the code that starts a string of at least one byte, and return its length: 0 if it is cut short."""
    cdef int i, length = font.fixed_length or font.code_length(data, size)
    if length > size:
        return 0
    code[0] = data[0]
    for i in range(1, length):
        code[0] = code[0] << 8 | data[i]
    return length
