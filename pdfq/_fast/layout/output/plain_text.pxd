cdef str raised(str text, str before)
cdef str lowered(str text, str before)
cdef str marked(list pieces)
cdef Py_ssize_t stretch_end(list words, Py_ssize_t start) except -1
cdef str stretch_text(list words, Py_ssize_t start, Py_ssize_t stop)
