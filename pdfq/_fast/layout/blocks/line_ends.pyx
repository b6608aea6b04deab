"""What a line's two ends say: whether it starts a list item, and whether it runs on into the next line."""

from pdfq._fast.layout.characters cimport is_unspaced, is_upper
from pdfq._fast.layout.parts cimport BULLETED, STRONG, SUPERSCRIPT, Line, Lines, drawn_bullet
from pdfq._fast.layout.ruling_lines cimport Rules, Spot
from pdfq._fast.layout.sorting cimport count_below
from pdfq._fast.layout.words cimport Word, WordSet, character, is_bullet, is_enumerator, number_in, sole, trailing_dots

from pdfq.lexicon import PART_NAMES

cdef WordSet PARTS = WordSet(PART_NAMES, in_any_case=True)
# In ems.
cdef float BEFORE_PAGE_NUMBER = 3
cdef float RAGGED = 1.5  # room that a line may leave unused, beyond what the next word needs


cdef const Word* marker_of(Line line) noexcept nogil:
    """The bullet or number that a list item starts with, or NULL."""
    if line.first.style & BULLETED:
        return <const Word*> line.first if is_bullet(line.first) else drawn_bullet()
    if line.word_count < 2:
        return NULL
    cdef Word* first = line.words[0]
    cdef Word* second = line.words[1]
    cdef bint may_be_text
    if is_bullet(first):
        if first.initial in "*—":  # with just a space after them, they mark a note and a line of dialogue
            return first if second.x0 - first.x1 > 0.5 * line.size and not first.style & SUPERSCRIPT else NULL
        return first if second.spaced or first.initial not in "-–−" else NULL
    if sole(first) == "o" and second.x0 - first.x1 > 0.5 * line.size:
        return first
    if second.spaced and is_enumerator(first):
        # An initial or a citation is followed by just a space, where a list's letter or key has a tab.
        may_be_text = (first.length == 2 and is_upper(first.initial)) or (first.initial == "[" and first.letters > 0)
        if not may_be_text or second.x0 - first.x1 >= 0.45 * line.size:
            return first
    return NULL


cdef void mark_drawn_bullets(Lines lines, const Rules* rules) noexcept nogil:
    """Browsers, among others, draw a list's bullets as shapes."""
    cdef Line line
    cdef Spot dot
    cdef Py_ssize_t i, count = rules.dot_count
    for line in lines.items[:lines.count if count else 0]:
        for i in range(count_below(rules.dot_heights, count, line.baseline - 0.6 * line.size), count):
            dot = rules.dots[rules.dot_heights[i].index]
            if not line.letters or dot.y >= line.baseline - 1:
                break
            if 0.2 * line.size < line.x0 - dot.x < 1.6 * line.size and 0.18 * line.size < dot.width < 0.5 * line.size:
                line.first.style |= BULLETED


cdef inline bint is_starred(Line line) noexcept nogil:
    return line.word_count > 1 and sole(line.first) == "*"


cdef void mark_typed_bullets(Lines lines) noexcept nogil:
    """One line that starts with a star is a note, and several are a list."""
    cdef Line line
    cdef Py_ssize_t starred = 0
    for line in lines.items[:lines.count]:
        starred += is_starred(line)
    for line in lines.items[:lines.count if starred > 1 else 0]:
        if is_starred(line) and not line.first.style & SUPERSCRIPT:
            line.first.style |= BULLETED


cdef bint holds_four_dots(const Word* word) noexcept nogil:
    cdef Py_ssize_t i, dots = 0
    for i in range(word.length):
        dots = dots + 1 if character(word, i) == "." else 0
        if dots == 4:
            return True
    return False


cdef bint ends_in_leader(Line line) noexcept nogil:
    """Whether it is an entry of a contents page."""
    cdef Py_ssize_t count = line.word_count
    cdef Word* last = line.last
    if count < 2 or not last.digits or last.length > 6:
        return last.digits > 0 and last.length - last.digits - last.letters >= 4 and holds_four_dots(last)
    cdef Word* before = line.words[count - 2]
    if last.x0 - before.x1 > BEFORE_PAGE_NUMBER * line.size:
        return True
    return trailing_dots(before) >= min(3, before.length)


cdef bint is_full(Line line, Line below, float margin) noexcept nogil:
    """Whether the first word of the line below would not have fitted on `line`."""
    cdef Word* word = below.first
    cdef float needed = word.x1 - word.x0
    if is_unspaced(word.initial):
        needed = min(needed, 2 * below.size)
    return line.x1 + needed + max(RAGGED * line.size, 0.06 * (margin - line.x0)) > margin and not ends_in_leader(line)


cdef bint numbers_part(const Word* word) noexcept nogil:
    """Whether it is like 12, B or IV, with or without a full stop or a colon."""
    cdef Py_ssize_t i, length = word.length - (word.final in ".:")
    if (length == 1 and "A" <= word.initial <= "Z") or (length <= 2 and number_in(word.text, length) >= 0):
        return True
    for i in range(length):
        if character(word, i) not in "IVX":
            return False
    return 0 < length <= 4


cdef bint names_part(Line line) noexcept nogil:
    """Whether it starts with a bold label such as "Part II" or "Section B"."""
    if line.word_count < 2 or not line.first.style & STRONG:
        return False
    return PARTS.holds(line.first.text, line.first.length) and numbers_part(line.words[1])
