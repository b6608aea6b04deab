from pdfq._fast.extract.scanner cimport Scanner, Token


cdef class ObjectParser:
    cdef Scanner scanner
    cdef Py_buffer view
    cdef object weak_document
    cdef int tokens_left

    cpdef seek(self, Py_ssize_t position)
    cdef object stream(self, dict attributes, Py_ssize_t start)
    cdef str name(self, Py_ssize_t start, Py_ssize_t end)
    cdef bytes string(self, Token kind)
    cdef object value(self, Token token, int depth)
    cdef object integer_or_reference(self)
    cdef list array(self, int depth)
    cdef dict dictionary(self, int depth, const char *closer)
