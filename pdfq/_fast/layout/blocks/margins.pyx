# cython: boundscheck=True, nonecheck=True
"""Finds columns of numbers that count the lines beside them."""

from cpython.unicode cimport Py_UNICODE_TODECIMAL

from pdfq._fast.layout.memory cimport Memory, new_memory
from pdfq._fast.layout.ordering cimport BASELINE, append, room_for, sort_lines
from pdfq._fast.layout.parts cimport Line, Lines, line_at, view_of
from pdfq._fast.layout.words cimport Word

# In ems.
cdef float NUMBER_GAP = 0.5
cdef float LONG_LINE = 8
cdef Py_ssize_t MOST_OPEN_RUNS = 8

cdef struct NumberRun:
    Word* last
    int value, step  # the step is 0 until there are two numbers
    int first, end, count  # its first and last line, and how many it has


cdef inline bint starts_with_number(Line line) noexcept:
    if not (line.digits and 0 < line.first.digits == line.first.length <= 5):
        return False
    return line.word_count == 1 or line.words[1].x0 - line.first.x1 > NUMBER_GAP * line.size


cdef int value_of(const Word* number) noexcept:
    cdef int value = 0
    cdef Py_ssize_t i
    for i in range(number.length):
        value = 10 * value + Py_UNICODE_TODECIMAL(number.text[i])
    return value


def counting_lines(list lines not None, tuple steps not None, Py_ssize_t fewest):
    """Lists of lines, from the top down, whose first words stand in one column and count up by one of `steps`."""
    cdef Memory memory = new_memory()
    cdef Lines every = view_of(lines), numbered = room_for(every.count, memory)
    cdef Py_ssize_t i, j, count = 0
    for i in range(every.count):
        if starts_with_number(line_at(every, i)):
            append(&numbered, line_at(every, i))
    sort_lines(numbered, BASELINE)
    cdef NumberRun* runs = <NumberRun*> memory.take(numbered.count, sizeof(NumberRun))
    cdef int* following = <int*> memory.take(numbered.count, sizeof(int))
    cdef NumberRun* run
    cdef Word* word
    cdef int value, step
    for i in range(numbered.count):
        word = line_at(numbered, i).first
        value, following[i] = value_of(word), -1
        for j in range(count - 1, max(0, count - MOST_OPEN_RUNS) - 1, -1):
            run, step = &runs[j], value - runs[j].value
            if run.last.x0 < word.x1 and word.x0 < run.last.x1 and (step == run.step if run.step else step in steps):
                following[run.end] = i
                run[0] = NumberRun(word, value, step, run.first, i, run.count + 1)
                break
        else:
            runs[count], count = NumberRun(word, value, 0, i, i, 1), count + 1
    cdef list found = []
    for run in runs[:count]:
        if run.count >= fewest:
            members, i = [], run.first
            while i >= 0:
                members.append(line_at(numbered, i))
                i = following[i]
            found += [members] if stands_clear(members, lines) else []
    return found


cdef bint stands_clear(list members, list lines) except -1:
    """Whether no other line lies in the numbers' column, and some line beside them is long enough for prose."""
    cdef Line line, first = members[0], last = members[len(members) - 1]
    cdef float x0 = min(first.first.x0, last.first.x0), x1 = max(first.first.x1, last.first.x1)
    cdef set own = set(members)
    cdef bint has_long_line = False
    for line in lines:
        if first.top < line.baseline < last.bottom:
            if line.x0 < x1 and x0 < line.x1 and line not in own:
                return False
            has_long_line |= line.x1 - line.x0 > LONG_LINE * line.size
    return has_long_line
