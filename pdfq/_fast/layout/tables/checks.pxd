from pdfq._fast.layout.memory cimport Memory
from pdfq._fast.layout.parts cimport Line, LineBlock
from pdfq._fast.layout.ruling_lines cimport RuleList


cdef bint is_marker(Line line) noexcept nogil
cdef bint is_sound_grid(LineBlock table, RuleList upright, Py_ssize_t drawings, Memory memory) except -1 nogil
cdef bint is_sound_alignment(
    LineBlock table, Py_ssize_t level_rules, Py_ssize_t drawings, Memory memory
) except -1 nogil
