# cython: boundscheck=True, nonecheck=True
"""What a line's two ends say: whether it starts a list item, and whether it runs on into the next line."""

from bisect import bisect

from pdfq._fast.layout.characters cimport is_unspaced
from pdfq._fast.layout.parts cimport BULLETED, SUPERSCRIPT, Line, Word, is_bullet, is_enumerator, trailing_dots

# In ems.
cdef float BEFORE_PAGE_NUMBER = 3
cdef float RAGGED = 1.5  # room that a line may leave unused, beyond what the next word needs


cdef str marker_of(Line line):
    """The bullet or number that a list item starts with, or an empty string."""
    if line.first().style & BULLETED:
        return line.first().text if is_bullet(line.first().text) else "•"
    if len(line.words) < 2:
        return ""
    cdef Word first = line.words[0], second = line.words[1]
    if is_bullet(first.text):
        if first.text in "*—":  # with just a space after them, they mark a note and a line of dialogue
            return first.text if second.x0 - first.x1 > 0.5 * line.size and not first.style & SUPERSCRIPT else ""
        return first.text if second.spaced or first.text not in "-–−" else ""
    if first.text == "o" and second.x0 - first.x1 > 0.5 * line.size:
        return first.text
    if second.spaced and is_enumerator(first.text):
        # An initial is followed by just a space, where a list's letter has a tab.
        if not (len(first.text) == 2 and first.text.isupper() and second.x0 - first.x1 < 0.45 * line.size):
            return first.text
    return ""


cdef int mark_drawn_bullets(list lines, list dots) except -1:
    """Browsers, among others, draw a list's bullets as shapes."""
    cdef Line line
    cdef Word first
    cdef float x, width
    for line in lines if dots else ():
        if not line.letters:
            continue
        first = line.first()
        for _, x, width in dots[bisect(dots, (line.baseline - 0.6 * line.size,)):bisect(dots, (line.baseline - 1,))]:
            if 0.2 * line.size < line.x0 - x < 1.6 * line.size and 0.18 * line.size < width < 0.5 * line.size:
                first.style |= BULLETED
    return 0


cdef int mark_typed_bullets(list lines) except -1:
    """One line that starts with a star is a note, and several are a list."""
    cdef Line line
    cdef Word word
    cdef list stars = [line.first() for line in lines if len(line.words) > 1 and line.first().text == "*"]
    for word in stars if len(stars) > 1 else ():
        word.style |= 0 if word.style & SUPERSCRIPT else BULLETED
    return 0


cdef bint ends_in_leader(Line line) noexcept:
    """Whether it is an entry of a contents page."""
    cdef Py_ssize_t count = len(line.words)
    cdef Word last = line.last(), before
    if count < 2 or not last.digits or len(last.text) > 6:
        return last.digits > 0 and "...." in last.text
    before = line.words[count - 2]
    if last.x0 - before.x1 > BEFORE_PAGE_NUMBER * line.size:
        return True
    return trailing_dots(before.text) >= min(3, len(before.text))


cdef bint is_full(Line line, Line below, float margin) noexcept:
    """Whether the first word of the line below would not have fitted on `line`."""
    cdef Word word = below.first()
    cdef float needed = word.x1 - word.x0
    if word.text and is_unspaced(word.text[0]):
        needed = min(needed, 2 * below.size)
    return line.x1 + needed + max(RAGGED * line.size, 0.06 * (margin - line.x0)) > margin and not ends_in_leader(line)
