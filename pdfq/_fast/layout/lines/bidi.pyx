"""Runs the Unicode bidirectional algorithm backwards: from the order on the page to the order of reading."""

from libc.stdint cimport uint8_t, uint32_t

from pdfq._fast.layout.lines.cells cimport MARK
from pdfq._fast.layout.lines.traits cimport DIGIT, LEFT, NEUTRAL, RIGHT, SEPARATOR, UNIT, bidi_class

cdef enum:
    PAIRS = 6

cdef uint32_t[2 * PAIRS] BRACKETS = [ord(bracket) for bracket in "()[]{}<>«»‹›"]


cdef inline uint32_t letter_at(Tokens line, Py_ssize_t i) noexcept nogil:
    return line.cells[line.items[i]].letter if line.items[i] >= 0 else ord(" ")


cdef inline bint is_mark_at(Tokens line, Py_ssize_t i) noexcept nogil:
    return line.items[i] >= 0 and line.cells[line.items[i]].kind == MARK


cdef void classify(Tokens line) noexcept nogil:
    """Each token's class, with the separators and units of a number counted as its digits."""
    cdef Py_ssize_t i
    cdef uint8_t* classes = line.classes
    cdef bint before, after
    for i in range(line.count):
        classes[i] = classes[i - 1] if i and is_mark_at(line, i) else bidi_class(letter_at(line, i))
    for i in range(line.count):
        before, after = i > 0 and classes[i - 1] == DIGIT, i + 1 < line.count and classes[i + 1] == DIGIT
        if classes[i] == SEPARATOR or classes[i] == UNIT:
            classes[i] = DIGIT if (before and after) or (classes[i] == UNIT and (before or after)) else NEUTRAL


cdef void join_runs(Tokens line, uint8_t inner, uint8_t outer) noexcept nogil:
    """Give the class `inner` to whatever lies between two of its letters, and to the numbers that follow one."""
    cdef Py_ssize_t step, i, last = -1, count = line.count
    for step in range(count):
        i = step if inner == LEFT else count - 1 - step
        if line.classes[i] == outer:
            last = -1
        elif line.classes[i] == inner or (line.classes[i] == DIGIT and last >= 0):
            if last >= 0:
                fill_between(line, min(last, i), max(last, i), inner)
            last = i


cdef inline void fill_between(Tokens line, Py_ssize_t first, Py_ssize_t last, uint8_t kind) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(first, last + 1):
        if kind == LEFT or line.classes[i] != DIGIT:
            line.classes[i] = kind


cdef void close_brackets(Tokens line) noexcept nogil:
    """A bracket opened inside left-to-right text, as in f(x), closes inside it."""
    cdef Py_ssize_t i, depth = 0
    for i in range(line.count):
        if line.classes[i] == RIGHT:
            depth = 0
        elif letter_at(line, i) == 0x28 and line.classes[i] == LEFT:
            depth += 1
        elif letter_at(line, i) == 0x29 and depth and line.classes[i - 1] == LEFT:
            line.classes[i], depth = LEFT, depth - 1


cdef void reverse(Tokens line, Py_ssize_t first, Py_ssize_t last) noexcept nogil:
    while first < last:
        line.items[first], line.items[last] = line.items[last], line.items[first]
        line.classes[first], line.classes[last] = line.classes[last], line.classes[first]
        first, last = first + 1, last - 1


cdef void reverse_runs(Tokens line, uint8_t kind, uint8_t other_kind) noexcept nogil:
    cdef Py_ssize_t i, first = 0
    for i in range(line.count + 1):
        if i == line.count or (line.classes[i] != kind and line.classes[i] != other_kind):
            reverse(line, first, i - 1)
            first = i + 1


cdef void reverse_clusters(Tokens line) noexcept nogil:
    """Put marks before their right-to-left letters, so that they follow them once the run is reversed."""
    cdef Py_ssize_t i, first = 0
    for i in range(1, line.count + 1):
        if i == line.count or not is_mark_at(line, i):
            if line.classes[first] == RIGHT:
                reverse(line, first, i - 1)
            first = i


cdef int bracket_at(Tokens line, Py_ssize_t i) noexcept nogil:
    """Its place in BRACKETS, or -1 if it is none that could be mirrored."""
    cdef int bracket
    for bracket in range(0 if line.classes[i] == LEFT else 2 * PAIRS):
        if BRACKETS[bracket] == letter_at(line, i):
            return bracket
    return -1


cdef void mirror_brackets(Tokens line) noexcept nogil:
    """Some fonts name a mirrored bracket by its shape and some by its meaning. The spaces around it tell which,
    and failing those, whether the first opens and the last closes."""
    cdef Py_ssize_t i, facing_inwards = 0
    cdef int bracket, opens, first = -1, last = -1
    for i in range(line.count):
        bracket = bracket_at(line, i)
        if bracket >= 0:
            opens = (i == 0 or line.items[i - 1] < 0) - (i + 1 == line.count or line.items[i + 1] < 0)
            facing_inwards += -opens if bracket & 1 else opens
            first, last = bracket if first < 0 else first, bracket
    facing_inwards = facing_inwards or (not first & 1 and last & 1)
    for i in range(line.count if facing_inwards <= 0 else 0):
        bracket = bracket_at(line, i)
        if bracket >= 0:
            line.cells[line.items[i]].letter = BRACKETS[bracket ^ 1]


cdef bint reads_leftwards(Tokens line, bint right_to_left_page) noexcept nogil:
    """A line's own direction: that of its page, unless its letters lean well the other way."""
    cdef Py_ssize_t i, left = 0, right = 0
    cdef uint8_t first = NEUTRAL, last = NEUTRAL
    for i in range(line.count):
        if line.classes[i] == LEFT or line.classes[i] == RIGHT:
            first, last = first or line.classes[i], line.classes[i]
            left += line.classes[i] == LEFT
            right += line.classes[i] == RIGHT
    if right_to_left_page:
        return last == RIGHT or 4 * right >= left
    return first == last == RIGHT or right > 2 * left


cdef void put_in_logical_order(Tokens line, bint right_to_left_page) noexcept nogil:
    """Reorder the tokens of a line that holds right-to-left letters, and mirror its brackets."""
    cdef Py_ssize_t i
    classify(line)
    reverse_clusters(line)
    if reads_leftwards(line, right_to_left_page):
        join_runs(line, LEFT, RIGHT)
        close_brackets(line)
        reverse_runs(line, LEFT, DIGIT)
        reverse(line, 0, line.count - 1)
    else:
        join_runs(line, RIGHT, LEFT)
        reverse_runs(line, DIGIT, DIGIT)
        reverse_runs(line, RIGHT, DIGIT)
        for i in range(line.count):
            if line.classes[i] == NEUTRAL:
                line.classes[i] = LEFT
    mirror_brackets(line)
