# cython: boundscheck=True, nonecheck=True
"""Finds columns of numbers that count the lines beside them."""

from pdfq._fast.layout.frames cimport Frame
from pdfq._fast.layout.handles cimport line_handles
from pdfq._fast.layout.memory cimport Memory, new_memory
from pdfq._fast.layout.ordering cimport BASELINE, mark_taken, sort_lines
from pdfq._fast.layout.parts cimport Line, Lines, append, line_at, room_for
from pdfq._fast.layout.words cimport Word, number_in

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


def counting_lines(Frame frame not None, Py_ssize_t fewest):
    """Lists of lines, from the top down, whose first words stand in one column and count up by 1, 5 or 10."""
    cdef Memory memory = new_memory()
    cdef Lines every = frame.lines, numbered = Lines(room_for(every.count, memory), 0)
    cdef Py_ssize_t i, j, count = 0
    for i in range(every.count):
        if starts_with_number(line_at(every, i)):
            append(&numbered, line_at(every, i))
    sort_lines(numbered, BASELINE, memory)
    cdef NumberRun* runs = <NumberRun*> memory.take(numbered.count, sizeof(NumberRun))
    cdef int* following = <int*> memory.take(numbered.count, sizeof(int))
    cdef NumberRun* run
    cdef Word* word
    cdef int value, step
    cdef bint keeps_step
    for i in range(numbered.count):
        word = line_at(numbered, i).first
        value, following[i] = number_in(word.text, word.length), -1
        for j in range(count - 1, max(0, count - MOST_OPEN_RUNS) - 1, -1):
            run, step = &runs[j], value - runs[j].value
            keeps_step = step == run.step if run.step else step in (1, 5, 10)
            if keeps_step and run.last.x0 < word.x1 and word.x0 < run.last.x1:
                following[run.end] = i
                run[0] = NumberRun(word, value, step, run.first, i, run.count + 1)
                break
        else:
            runs[count], count = NumberRun(word, value, 0, i, i, 1), count + 1
    cdef list found = []
    cdef Lines members = Lines(room_for(numbered.count, memory), 0)
    for run in runs[:count]:
        if run.count >= fewest:
            members.count, i = 0, run.first
            while i >= 0:
                append(&members, line_at(numbered, i))
                i = following[i]
            found += [line_handles(members, frame.memory)] if stands_clear(members, every) else []
    return found


cdef bint stands_clear(Lines members, Lines lines) noexcept:
    """Whether no other line lies in the numbers' column, and some line beside them is long enough for prose."""
    cdef Line line, first = line_at(members, 0), last = line_at(members, members.count - 1)
    cdef float x0 = min(first.first.x0, last.first.x0), x1 = max(first.first.x1, last.first.x1)
    cdef bint has_long_line = False, is_clear = True
    mark_taken(members)
    for line in lines.items[:lines.count]:
        if first.top < line.baseline < last.bottom:
            is_clear &= line.is_taken or not (line.x0 < x1 and x0 < line.x1)
            has_long_line |= line.x1 - line.x0 > LONG_LINE * line.size
        line.is_taken = False
    return is_clear and has_long_line
