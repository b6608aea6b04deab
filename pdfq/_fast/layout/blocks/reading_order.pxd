from pdfq._fast.layout.memory cimport Memory
from pdfq._fast.layout.parts cimport Lines
from pdfq._fast.layout.ruling_lines cimport Rules


cdef struct Regions:
    Lines* items
    Py_ssize_t count


cdef Regions* find_regions(Lines lines, const Rules* rules, bint prose_only, Memory memory) except NULL nogil
