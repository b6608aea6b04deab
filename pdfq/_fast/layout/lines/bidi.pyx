"""Runs the Unicode bidirectional algorithm backwards: from the order on the page to the order of reading."""

from unicodedata import bidirectional

import numpy as np

from libc.stdint cimport int32_t, uint8_t

from pdfq._fast.layout.lines.cells cimport MARK, Cell


cdef enum:
    NEUTRAL, LEFT, RIGHT, DIGIT, SEPARATOR, UNIT

cdef dict CLASSES = {
    "L": LEFT, "R": RIGHT, "AL": RIGHT, "EN": DIGIT, "AN": DIGIT, "CS": SEPARATOR, "ES": SEPARATOR, "ET": UNIT
}
cdef str OPENING = "([{<«‹"
cdef str CLOSING = ")]}>»›"
cdef dict MIRRORS = str.maketrans(OPENING + CLOSING, CLOSING + OPENING)


cdef uint8_t[::1] classify(const Cell[::1] cells, const int32_t[::1] tokens):
    """Each token's class, with the separators and units of a number counted as its digits."""
    cdef Py_ssize_t i, count = tokens.shape[0]
    cdef uint8_t[::1] classes = np.zeros(count, np.uint8)
    for i in range(count):
        if tokens[i] >= 0 and cells[tokens[i]].kind == MARK and i:
            classes[i] = classes[i - 1]
        elif tokens[i] >= 0 and cells[tokens[i]].letter <= 0x10FFFF:
            classes[i] = CLASSES.get(bidirectional(chr(cells[tokens[i]].letter)), NEUTRAL)
    for i in range(count):
        before, after = i > 0 and classes[i - 1] == DIGIT, i + 1 < count and classes[i + 1] == DIGIT
        if classes[i] == SEPARATOR or classes[i] == UNIT:
            classes[i] = DIGIT if (before and after) or (classes[i] == UNIT and (before or after)) else NEUTRAL
    return classes


cdef void join_runs(uint8_t[::1] classes, uint8_t inner, uint8_t outer) noexcept:
    """Give the class `inner` to whatever lies between two of its letters, and to the numbers that follow one."""
    cdef Py_ssize_t step, i, last = -1, count = classes.shape[0]
    for step in range(count):
        i = step if inner == LEFT else count - 1 - step
        if classes[i] == outer:
            last = -1
        elif classes[i] == inner or (classes[i] == DIGIT and last >= 0):
            if last >= 0:
                fill_between(classes, min(last, i), max(last, i), inner)
            last = i


cdef inline void fill_between(uint8_t[::1] classes, Py_ssize_t first, Py_ssize_t last, uint8_t kind) noexcept:
    cdef Py_ssize_t i
    for i in range(first, last + 1):
        if kind == LEFT or classes[i] != DIGIT:
            classes[i] = kind


cdef void close_brackets(const Cell[::1] cells, const int32_t[::1] tokens, uint8_t[::1] classes) noexcept:
    """A bracket opened inside left-to-right text, as in f(x), closes inside it."""
    cdef Py_ssize_t i, depth = 0
    for i in range(tokens.shape[0]):
        if classes[i] == RIGHT:
            depth = 0
        elif tokens[i] >= 0 and cells[tokens[i]].letter == 0x28 and classes[i] == LEFT:
            depth += 1
        elif tokens[i] >= 0 and cells[tokens[i]].letter == 0x29 and depth and classes[i - 1] == LEFT:
            classes[i], depth = LEFT, depth - 1


cdef void reverse(int32_t[::1] tokens, uint8_t[::1] classes, Py_ssize_t first, Py_ssize_t last) noexcept:
    while first < last:
        tokens[first], tokens[last] = tokens[last], tokens[first]
        classes[first], classes[last] = classes[last], classes[first]
        first, last = first + 1, last - 1


cdef void reverse_runs(int32_t[::1] tokens, uint8_t[::1] classes, uint8_t kind, uint8_t other_kind) noexcept:
    cdef Py_ssize_t i, first = 0
    for i in range(tokens.shape[0] + 1):
        if i == tokens.shape[0] or (classes[i] != kind and classes[i] != other_kind):
            reverse(tokens, classes, first, i - 1)
            first = i + 1


cdef void reverse_clusters(const Cell[::1] cells, int32_t[::1] tokens, uint8_t[::1] classes) noexcept:
    """Put marks before their right-to-left letters, so that they follow them once the run is reversed."""
    cdef Py_ssize_t i, first = 0
    for i in range(1, tokens.shape[0] + 1):
        if i == tokens.shape[0] or tokens[i] < 0 or cells[tokens[i]].kind != MARK:
            if classes[first] == RIGHT:
                reverse(tokens, classes, first, i - 1)
            first = i


cdef int mirror_brackets(Cell[::1] cells, const int32_t[::1] tokens, const uint8_t[::1] classes) except -1:
    """Some fonts name a mirrored bracket by its shape and some by its meaning. The spaces around it tell which."""
    cdef Py_ssize_t i, facing_inwards = 0
    cdef list brackets = []
    for i in range(tokens.shape[0]):
        if tokens[i] >= 0 and classes[i] != LEFT and cells[tokens[i]].letter in MIRRORS:
            brackets.append(tokens[i])
            opens = (i == 0 or tokens[i - 1] < 0) - (i + 1 == tokens.shape[0] or tokens[i + 1] < 0)
            facing_inwards += opens if chr(cells[tokens[i]].letter) in OPENING else -opens
    if facing_inwards <= 0:
        for i in brackets:
            cells[i].letter = MIRRORS[cells[i].letter]
    return 0


cdef bint reads_leftwards(const uint8_t[::1] classes, bint right_to_left_page) noexcept:
    """A line's own direction: that of its page, unless its letters lean well the other way."""
    cdef Py_ssize_t i, left = 0, right = 0
    cdef uint8_t first = NEUTRAL, last = NEUTRAL
    for i in range(classes.shape[0]):
        if classes[i] == LEFT or classes[i] == RIGHT:
            first, last = first or classes[i], classes[i]
            left += classes[i] == LEFT
            right += classes[i] == RIGHT
    if right_to_left_page:
        return last == RIGHT or 4 * right >= left
    return first == last == RIGHT or right > 2 * left


cdef int put_in_logical_order(Cell[::1] cells, int32_t[::1] tokens, bint right_to_left_page) except -1:
    """Reorder the tokens of a line that holds right-to-left letters, and mirror its brackets."""
    cdef uint8_t[::1] classes = classify(cells, tokens)
    cdef Py_ssize_t i
    reverse_clusters(cells, tokens, classes)
    if reads_leftwards(classes, right_to_left_page):
        join_runs(classes, LEFT, RIGHT)
        close_brackets(cells, tokens, classes)
        reverse_runs(tokens, classes, LEFT, DIGIT)
        reverse(tokens, classes, 0, tokens.shape[0] - 1)
    else:
        join_runs(classes, RIGHT, LEFT)
        reverse_runs(tokens, classes, DIGIT, DIGIT)
        reverse_runs(tokens, classes, RIGHT, DIGIT)
        for i in range(tokens.shape[0]):
            if classes[i] == NEUTRAL:
                classes[i] = LEFT
    return mirror_brackets(cells, tokens, classes)
