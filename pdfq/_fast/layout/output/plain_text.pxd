cdef str raised(str text, str before)
cdef str lowered(str text, str before)
cdef str marked(list pieces)
