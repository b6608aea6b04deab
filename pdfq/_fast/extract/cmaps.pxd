cimport cython
from libc.stdint cimport uint32_t

from pdfq._fast.extract.code_table cimport CodeTable
from pdfq._fast.growth cimport Vector
from pdfq._fast.extract.objects cimport ObjectParser
from pdfq._fast.extract.scanner cimport Token


@cython.final
cdef class CMapFile:
    cdef ObjectParser parser
    cdef CodeTable table  # code -> index into targets
    cdef Vector targets
    cdef readonly list code_spaces  # the length in bytes, lowest code and highest code of each
    cdef readonly str parent
    cdef readonly bint vertical

    cdef int parse(self) except -1
    cdef int read_spaces(self) except -1
    cdef int read_mappings(self, bint ranges) except -1
    cdef int add(self, uint32_t first, uint32_t last, Token kind) except -1
    cpdef object get(self, uint32_t code)
