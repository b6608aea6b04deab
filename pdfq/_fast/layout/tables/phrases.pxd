from pdfq._fast.layout.parts cimport Lines
from pdfq._fast.layout.ruling_lines cimport RuleList


# The gap that parts two phrases, in hundredths of an em: in any text, and in what is known to be a table.
cdef enum:
    PHRASE_GAP = 62
    CELL_GAP = 50


cdef int add_phrases(list phrases, Lines row, RuleList upright, int gap) except -1
cdef list phrases_of(Lines row, int gap)
