cimport cython
from libc.stdint cimport int32_t, uint32_t

from pdfq._fast.growth cimport Vector


@cython.final
cdef class CodeTable:
    cdef Vector values  # int32, in blocks of 256 codes
    cdef int32_t[256] low_blocks  # for codes below 65,536: one more than the block's index, or 0
    cdef dict high_blocks
    cdef long long room
    cdef object limits

    cdef int32_t block(self, uint32_t code) except -1
    cdef int32_t get(self, uint32_t code) except -2
    cdef int fill(self, uint32_t first, uint32_t last, int32_t value) except -1
