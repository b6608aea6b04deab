from pdfq._fast.layout.parts cimport Line
from pdfq._fast.layout.ruling_lines cimport Rules


cdef str marker_of(Line line)
cdef int mark_drawn_bullets(list lines, Rules rules) except -1
cdef int mark_typed_bullets(list lines) except -1
cdef bint ends_in_leader(Line line) noexcept
cdef bint is_full(Line line, Line below, float margin) noexcept
cdef bint names_part(Line line) except -1
