from pdfq._fast.layout.parts cimport Block, Line


cdef bint is_marker(Line line) except -1
cdef bint is_sound_grid(Block table, list upright, Py_ssize_t drawings) except -1
cdef bint is_sound_alignment(Block table, Py_ssize_t level_rules, Py_ssize_t drawings) except -1
