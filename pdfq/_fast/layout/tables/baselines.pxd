from pdfq._fast.layout.memory cimport Memory
from pdfq._fast.layout.parts cimport Lines
from pdfq._fast.layout.ruling_lines cimport Ruled
from pdfq._fast.layout.tables.columns cimport Columns


cdef list find_tiers(Lines lines, Ruled rules, int gap, bint in_grid, Columns* columns, Memory memory, Memory owner)
