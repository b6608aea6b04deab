from pdfq._fast.layout.parts cimport Line, Lines
from pdfq._fast.layout.ruling_lines cimport Rules
from pdfq._fast.layout.words cimport Word


cdef const Word* marker_of(Line line) noexcept nogil
cdef void mark_drawn_bullets(Lines lines, const Rules* rules) noexcept nogil
cdef void mark_typed_bullets(Lines lines) noexcept nogil
cdef bint ends_in_leader(Line line) noexcept nogil
cdef bint is_full(Line line, Line below, float margin) noexcept nogil
cdef bint names_part(Line line) noexcept nogil
