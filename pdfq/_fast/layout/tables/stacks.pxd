from pdfq._fast.layout.boxes cimport Rectangle
from pdfq._fast.layout.memory cimport Memory
from pdfq._fast.layout.parts cimport Lines
from pdfq._fast.layout.ruling_lines cimport RuleList
from pdfq._fast.layout.tables.meeting_rules cimport GridList


cdef struct RuledArea:
    Rectangle box
    Lines lines

cdef struct AreaList:
    RuledArea* items
    Py_ssize_t count


cdef AreaList* find_stacks(Lines lines, RuleList level, GridList grids, Memory memory) except NULL nogil
