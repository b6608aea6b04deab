from pdfq._fast.layout.parts cimport LineBlock, Line
from pdfq._fast.layout.ruling_lines cimport RuleList


cdef bint is_marker(Line line) except -1
cdef bint is_sound_grid(LineBlock table, RuleList upright, Py_ssize_t drawings) except -1
cdef bint is_sound_alignment(LineBlock table, Py_ssize_t level_rules, Py_ssize_t drawings) except -1
