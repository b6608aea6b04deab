# cython: boundscheck=True, nonecheck=True
"""Tells the ticks of a chart's axis from other numbers."""

import re

from libc.math cimport rint

from pdfq._fast.layout.parts cimport Line, Lines, line_at, text_of
from pdfq._fast.layout.words cimport Word, spelling

from pdfq.lexicon import YEARS

cdef Py_ssize_t FEWEST_TICKS = 4
cdef double SAME_PLACE = 3  # points
cdef object NUMBER = re.compile(r"[$€£]?(-?(?:\d{1,12}(?:\.\d+)?|\.\d+))[%kKM€£]?").fullmatch


cdef object value_of(str text):
    number = NUMBER(text.replace(",", "").replace(" ", "").replace("−", "-"))
    return None if number is None else float(number[1])


cdef inline bint are_even(double first, double second, double third, double tolerance) noexcept:
    """Whether they rise by one step, twice."""
    return abs(third - second - (second - first)) < tolerance * (second - first)


cdef bint rise_evenly(list ticks) except -1:
    """Each tick is its place and its value."""
    cdef Py_ssize_t i, run = 0
    ticks.sort()
    for i in range(2, len(ticks)):
        a, b, c = ticks[i - 2], ticks[i - 1], ticks[i]
        run = run + 1 if are_even(a[1], b[1], c[1], 0.01) and are_even(a[0], b[0], c[0], 0.1) else 0
        if run >= FEWEST_TICKS - 2:
            return True
    return False


cdef inline bint may_be_tick(const Word* word) noexcept nogil:
    return word.digits > 0 and word.letters < 2


cdef bint has_axis(Lines lines) except -1 nogil:
    """Whether some numbers rise in even steps up a column, or along a row. A list's numbers rise downwards."""
    cdef Line line
    cdef Word* word
    cdef Py_ssize_t count = 0
    for line in lines.items[:lines.count]:
        for word in line.words[:line.word_count]:
            count += may_be_tick(word)
    return count >= FEWEST_TICKS and has_rising_ticks(lines)


cdef bint has_rising_ticks(Lines lines) except -1 with gil:
    cdef dict columns = {}, rows = {}
    cdef Line line
    cdef Word* word
    cdef Py_ssize_t i
    for i in range(lines.count):
        line = line_at(lines, i)
        for word in line.words[:line.word_count]:
            if may_be_tick(word) and (value := value_of(spelling(word))) is not None:
                columns.setdefault(rint(word.x1 / SAME_PLACE), []).append((-word.baseline, value))
                rows.setdefault(rint(word.baseline / SAME_PLACE), []).append(((word.x0 + word.x1) / 2, value))
    for ticks in (*columns.values(), *rows.values()):
        if rise_evenly(ticks):
            return True
    return False


cdef bint count_down(Lines labels) except -1 nogil:
    """Whether most of the numbers among a table's row labels fall in even steps, and are no years."""
    cdef Line line
    cdef Py_ssize_t numbers = 0
    for line in labels.items[:labels.count]:
        numbers += line.digits > 0 and not line.letters
    return numbers >= FEWEST_TICKS and fall_evenly(labels)


cdef bint fall_evenly(Lines labels) except -1 with gil:
    cdef Line line
    cdef list values = []
    cdef Py_ssize_t i, even = 0
    for i in range(labels.count):
        line = line_at(labels, i)
        if line.digits and not line.letters and (value := value_of(text_of(line))) is not None:
            values.append(value)
    for i in range(2, len(values)):
        even += are_even(values[i], values[i - 1], values[i - 2], 0.01) and not YEARS.start <= values[i] < YEARS.stop
    return even >= FEWEST_TICKS - 2 and 2 * even >= len(values) - 2
