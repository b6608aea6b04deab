from pdfq._fast.layout.memory cimport Memory
from pdfq._fast.layout.parts cimport LineBlock, Lines
from pdfq._fast.layout.ruling_lines cimport Ruled


# What marks out a table's area. Where rules do, there is no doubt that it is one, and finer signs can be trusted.
cdef enum Ruling:
    ALIGNMENT
    LEVEL_RULES
    GRID


cdef LineBlock build_table(Lines lines, Ruled rules, Ruling ruling, Memory memory) except NULL nogil
