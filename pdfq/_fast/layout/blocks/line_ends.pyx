# cython: boundscheck=True, nonecheck=True
"""What a line's two ends say: whether it starts a list item, and whether it runs on into the next line."""

import re

from pdfq._fast.layout.characters cimport is_unspaced
from pdfq._fast.layout.parts cimport BULLETED, STRONG, SUPERSCRIPT, Line
from pdfq._fast.layout.ruling_lines cimport Spot
from pdfq._fast.layout.sorting cimport count_below
from pdfq._fast.layout.words cimport Word, WordSet, is_bullet, is_enumerator, sole, spelling, trailing_dots

from pdfq.lexicon import PART_NAMES

cdef WordSet PARTS = WordSet(PART_NAMES)
cdef object PART_NUMBER = re.compile(r"(?:\d{1,2}|[IVX]{1,4}|[A-Z])[.:]?").fullmatch
# In ems.
cdef float BEFORE_PAGE_NUMBER = 3
cdef float RAGGED = 1.5  # room that a line may leave unused, beyond what the next word needs


cdef str marker_of(Line line):
    """The bullet or number that a list item starts with, or an empty string."""
    if line.first.style & BULLETED:
        return spelling(line.first) if is_bullet(line.first) else "•"
    if line.word_count < 2:
        return ""
    cdef Word* first = line.words[0]
    cdef Word* second = line.words[1]
    if is_bullet(first):
        if first.initial in "*—":  # with just a space after them, they mark a note and a line of dialogue
            return spelling(first) if second.x0 - first.x1 > 0.5 * line.size and not first.style & SUPERSCRIPT else ""
        return spelling(first) if second.spaced or first.initial not in "-–−" else ""
    if sole(first) == "o" and second.x0 - first.x1 > 0.5 * line.size:
        return spelling(first)
    if second.spaced and is_enumerator(first):
        # An initial is followed by just a space, where a list's letter has a tab.
        if not (first.length == 2 and spelling(first).isupper() and second.x0 - first.x1 < 0.45 * line.size):
            return spelling(first)
    return ""


cdef int mark_drawn_bullets(list lines, Rules rules) except -1:
    """Browsers, among others, draw a list's bullets as shapes."""
    cdef Line line
    cdef Spot dot
    cdef Py_ssize_t i, count = rules.dot_count
    for line in lines if count else ():
        for i in range(count_below(rules.dot_heights, count, line.baseline - 0.6 * line.size), count):
            dot = rules.dots[rules.dot_heights[i].index]
            if not line.letters or dot.y >= line.baseline - 1:
                break
            if 0.2 * line.size < line.x0 - dot.x < 1.6 * line.size and 0.18 * line.size < dot.width < 0.5 * line.size:
                line.first.style |= BULLETED
    return 0


cdef int mark_typed_bullets(list lines) except -1:
    """One line that starts with a star is a note, and several are a list."""
    cdef Line line
    cdef list starred = [line for line in lines if line.word_count > 1 and sole(line.first) == "*"]
    for line in starred if len(starred) > 1 else ():
        line.first.style |= 0 if line.first.style & SUPERSCRIPT else BULLETED
    return 0


cdef bint ends_in_leader(Line line) noexcept:
    """Whether it is an entry of a contents page."""
    cdef Py_ssize_t count = line.word_count
    cdef Word* last = line.last
    if count < 2 or not last.digits or last.length > 6:
        return last.digits > 0 and last.length - last.digits - last.letters >= 4 and "...." in spelling(last)
    cdef Word* before = line.words[count - 2]
    if last.x0 - before.x1 > BEFORE_PAGE_NUMBER * line.size:
        return True
    return trailing_dots(before) >= min(3, before.length)


cdef bint is_full(Line line, Line below, float margin) noexcept:
    """Whether the first word of the line below would not have fitted on `line`."""
    cdef Word* word = below.first
    cdef float needed = word.x1 - word.x0
    if is_unspaced(word.initial):
        needed = min(needed, 2 * below.size)
    return line.x1 + needed + max(RAGGED * line.size, 0.06 * (margin - line.x0)) > margin and not ends_in_leader(line)


cdef bint names_part(Line line) except -1:
    """Whether it starts with a bold label such as "Part II" or "Section B"."""
    if line.word_count < 2 or not line.first.style & STRONG:
        return False
    return PARTS.holds(line.first.text, line.first.length) and PART_NUMBER(spelling(line.words[1])) is not None
