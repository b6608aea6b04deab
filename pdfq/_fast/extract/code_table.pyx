"""A sparse map from character codes to small numbers, for CMaps and widths."""

cimport cython
from libc.stdint cimport int32_t, uint32_t
from libc.stdlib cimport free
from libc.string cimport memset

from pdfq._fast.growth cimport extend


@cython.final
cdef class CodeTable:
    def __cinit__(self, limits):
        self.high_blocks = {}
        self.limits = limits
        self.room = limits.range_entries

    def __dealloc__(self):
        free(self.values.items)

    cdef int fill(self, uint32_t first, uint32_t last, int32_t value) except -1:
        """Give a value, not negative, to the codes from `first` to `last`."""
        cdef long long code
        cdef Py_ssize_t block
        self.room -= max(<long long>last - first + 1, 0)
        for code in range(first, <long long>last + 1):
            if self.room < 0:
                raise self.limits.exceeded("range_entries")
            block = block_of(self, code)
            if not block:
                memset(extend(&self.values, 256, sizeof(int32_t)), 255, 256 * sizeof(int32_t))
                block = self.values.count // 256
                if code < 65536:
                    self.low_blocks[code >> 8] = block
                else:
                    self.high_blocks[code >> 8] = block
                    self.room -= 64  # scattered long codes cost a block each
            (<int32_t *>self.values.items)[(block - 1) * 256 + (code & 255)] = value
        return 0
