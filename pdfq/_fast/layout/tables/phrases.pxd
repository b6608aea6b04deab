from pdfq._fast.layout.memory cimport Memory
from pdfq._fast.layout.parts cimport Line, Lines, count_words, room_for
from pdfq._fast.layout.ruling_lines cimport RuleList


# The gap that parts two phrases, in hundredths of an em: in any text, and in what is known to be a table.
cdef enum:
    PHRASE_GAP = 62
    CELL_GAP = 50


cdef int add_phrases(Lines* phrases, Lines row, RuleList upright, int gap, Memory memory) except -1 nogil
cdef Lines* phrases_of(Lines row, int gap, Memory memory) except NULL nogil


cdef inline Line* room_for_phrases(Lines lines, Memory memory) except NULL nogil:
    return room_for(count_words(lines) + lines.count, memory)
