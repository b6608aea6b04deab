from pdfq._fast.layout.memory cimport Memory
from pdfq._fast.layout.parts cimport LineBlock
from pdfq._fast.layout.ruling_lines cimport Ruled, RuleList
from pdfq._fast.layout.tables.columns cimport Columns
from pdfq._fast.layout.tables.tiers cimport Draft, Tier


cdef struct DraftRow:
    Draft** entries  # from the left
    Py_ssize_t count
    double above, top  # the range of y between it and the row above
    bint is_ruled_off  # whether a grid's rule lies there

cdef struct DraftTable:
    DraftRow* rows
    Py_ssize_t row_count, column_count, header_rows
    RuleList level


cdef int widen_to_rules(Tier tier, Columns columns, RuleList upright) except -1 nogil
cdef int widen_over_columns(Tier tier, Tier below, Columns columns, Ruled rules, Memory memory) except -1 nogil
cdef int widen_across_table(
    Draft* entry, Columns columns, LineBlock table, float values_start, bint ruled
) except -1 nogil
cdef int span_rows(const DraftTable* table, Memory memory) except -1 nogil
