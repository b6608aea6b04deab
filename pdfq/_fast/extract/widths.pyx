"""The /W and /W2 arrays of a CID font."""

cimport cython
from libc.stdint cimport int32_t, uint32_t
from libc.stdlib cimport free

from pdfq._fast.extract.code_table cimport CodeTable, look_up
from pdfq._fast.growth cimport Vector, extend

cdef struct Stretch:
    uint32_t first_cid
    bint shared  # one set of numbers serves every CID


cdef inline bint is_cid(value) except -1:
    return type(value) in (int, float) and 0 <= value < 2 ** 32


@cython.final
cdef class CidMetrics:
    """Each CID has `count` numbers: 1 in /W, 3 in /W2. `resolve` follows references."""

    cdef CodeTable table  # CID -> index into stretches and numbers
    cdef Vector stretches
    cdef list numbers
    cdef Py_ssize_t count

    def __cinit__(self, list array not None, Py_ssize_t count, resolve, limits):
        cdef Py_ssize_t i = 0
        self.table = CodeTable(limits)
        self.numbers = []
        self.count = max(count, 1)
        while i + 1 < len(array):
            first, second = array[i], array[i + 1]
            if type(first) is not int or type(second) not in (int, list):
                first, second = resolve(first), resolve(second)
            if not is_cid(first):
                i += 1
            elif type(second) is list:
                if len(second) >= self.count:
                    self.add(int(first), min(int(first) + len(second) // self.count, 2 ** 32) - 1, second, False)
                i += 2
            else:
                if is_cid(second) and i + 2 + self.count <= len(array):
                    self.add(int(first), int(second), array[i + 2:i + 2 + self.count], True)
                i += 2 + self.count

    def __dealloc__(self):
        free(self.stretches.items)

    cdef add(self, uint32_t first, uint32_t last, list numbers, bint shared):
        (<Stretch *>extend(&self.stretches, 1, sizeof(Stretch)))[0] = Stretch(first, shared)
        self.numbers.append(numbers)
        self.table.fill(first, last, self.stretches.count - 1)

    @property
    def nbytes(self):
        return self.table.values.count * 4

    def get(self, uint32_t cid):
        """The CID's numbers as they stand in the file, or None."""
        cdef int32_t index = look_up(self.table, cid)
        if index < 0:
            return None
        cdef Stretch stretch = (<Stretch *>self.stretches.items)[index]
        cdef Py_ssize_t start = 0 if stretch.shared else (cid - stretch.first_cid) * self.count
        return self.numbers[index][start:start + self.count]
