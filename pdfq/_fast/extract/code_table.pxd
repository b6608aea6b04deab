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

    cdef int fill(self, uint32_t first, uint32_t last, int32_t value) except -1


cdef inline int32_t block_of(CodeTable table, uint32_t code) except -1:
    return table.low_blocks[code >> 8] if code < 65536 else table.high_blocks.get(code >> 8, 0)


cdef inline int32_t value_in(CodeTable table, Py_ssize_t block, uint32_t code) noexcept nogil:
    return (<int32_t *>table.values.items)[(block - 1) * 256 + (code & 255)] if block else -1


cdef inline int32_t look_up(CodeTable table, uint32_t code) except -2:
    """The code's value, or -1."""
    return value_in(table, block_of(table, code), code)
