# cython: boundscheck=True, nonecheck=True
"""Finds columns of numbers that count the lines beside them."""

from pdfq._fast.layout.parts cimport BASELINE, Line, in_order
from pdfq._fast.layout.words cimport Word, spelling

# In ems.
cdef float NUMBER_GAP = 0.5
cdef float LONG_LINE = 8
cdef Py_ssize_t MOST_OPEN_RUNS = 8


cdef bint starts_with_number(Line line) noexcept:
    cdef Word first = line.first
    if first is None or not 0 < first.digits == first.length <= 5:
        return False
    return len(line.words) == 1 or (<Word> line.words[1]).x0 - first.x1 > NUMBER_GAP * line.size


def counting_lines(list lines not None, tuple steps not None, Py_ssize_t fewest):
    """Lists of lines, from the top down, whose first words stand in one column and count up by one of `steps`."""
    cdef Line line
    cdef Word above
    cdef list runs = [], run
    for line in in_order([line for line in lines if starts_with_number(line)], BASELINE):
        value = int(spelling(line.first))
        for run in reversed(runs[max(0, len(runs) - MOST_OPEN_RUNS):]):
            last_value, step, above, members = run
            if above.x0 < line.first.x1 and line.first.x0 < above.x1:
                if value - last_value == step or (step is None and value - last_value in steps):
                    run[:3] = value, value - last_value, line.first
                    members.append(line)
                    break
        else:
            runs.append([value, None, line.first, [line]])
    return [run[3] for run in runs if len(run[3]) >= fewest and stands_clear(run[3], lines)]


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
