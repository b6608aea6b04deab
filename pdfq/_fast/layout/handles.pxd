cimport cython

from pdfq._fast.layout.memory cimport Memory
from pdfq._fast.layout.parts cimport Line, LineBlock, Lines


@cython.final
@cython.no_gc
cdef class LineHandle:
    cdef Line record
    cdef Memory memory
    cdef readonly float x0, x1, baseline, size
    cdef readonly int word_count, order, style, length, letters, digits
    cdef readonly unsigned int color
    cdef readonly bint is_numeric, starts_lower, may_go_on, ends_sentence, wraps


@cython.final
@cython.no_gc
cdef class BlockHandle:
    cdef LineBlock record
    cdef Memory memory
    cdef readonly int place  # its index among its page's blocks, once they are written


cdef LineHandle line_handle(Line line, Memory memory)
cdef list line_handles(Lines lines, Memory memory)
cdef Lines lines_in_list(list handles, Memory memory) except *


cdef inline BlockHandle block_handle(LineBlock block, Memory memory):
    cdef BlockHandle handle = BlockHandle.__new__(BlockHandle)
    handle.record, handle.memory = block, memory
    return handle


cdef inline LineBlock block_in(handle) except NULL:
    return (<BlockHandle?> handle).record
