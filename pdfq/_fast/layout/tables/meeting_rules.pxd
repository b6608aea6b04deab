from pdfq._fast.layout.boxes cimport Rectangle
from pdfq._fast.layout.memory cimport Memory
from pdfq._fast.layout.parts cimport Line, Lines
from pdfq._fast.layout.ruling_lines cimport Ruled


cdef struct Grid:
    Rectangle box
    Ruled rules
    bint is_framed, has_inner_rule

cdef struct GridList:
    Grid* items
    Py_ssize_t count


cdef GridList* find_grids(Ruled rules, Lines lines, Memory memory) except NULL nogil
cdef Lines centred_between(Lines lines, float x0, float x1, Line* room) noexcept nogil
