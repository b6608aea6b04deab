cimport cython
from libc.stdint cimport uint8_t, uint32_t

from pdfq._fast.extract.code_table cimport CodeTable
from pdfq._fast.growth cimport Vector
from pdfq._fast.extract.objects cimport ObjectParser
from pdfq._fast.extract.scanner cimport Token


cdef enum:
    MAX_CODE_SPACES = 100

cdef struct CodeSpace:
    int length
    uint32_t low, high


@cython.final
cdef class CMapFile:
    cdef ObjectParser parser
    cdef CodeTable table  # code -> index into targets
    cdef Vector targets
    cdef CodeSpace[MAX_CODE_SPACES] spaces
    cdef int space_count
    cdef readonly str parent
    cdef readonly bint vertical

    cdef int parse(self) except -1
    cdef int read_spaces(self) except -1
    cdef int read_mappings(self, bint ranges) except -1
    cdef int add(self, uint32_t first, uint32_t last, Token kind) except -1
    cpdef object get(self, uint32_t code)
    cdef int code_length(self, const uint8_t *data, Py_ssize_t size) noexcept
