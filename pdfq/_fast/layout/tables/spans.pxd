from pdfq._fast.layout.parts cimport Entry, LineBlock
from pdfq._fast.layout.ruling_lines cimport Rules
from pdfq._fast.layout.tables.columns cimport Columns
from pdfq._fast.layout.tables.tiers cimport Tier


cdef int widen_to_rules(Tier tier, Columns columns, list upright) except -1
cdef int widen_over_columns(Tier tier, Tier below, Columns columns, Rules rules) except -1
cdef int widen_across_table(Entry entry, Columns columns, LineBlock table, float values_start, bint ruled) except -1
cdef int span_rows(LineBlock table, list rows, list bounds, Rules rules) except -1
