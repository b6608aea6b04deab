from pdfq._fast.layout.memory cimport Memory
from pdfq._fast.layout.parts cimport Lines
from pdfq._fast.layout.ruling_lines cimport Ruled
from pdfq._fast.layout.tables.columns cimport Columns
from pdfq._fast.layout.tables.tiers cimport Tiers


cdef int find_tiers(
    Lines lines, Ruled rules, int gap, bint in_grid, Memory memory, Columns* columns, Tiers* tiers
) except -1 nogil
