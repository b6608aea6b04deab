"""Sorts lines, and gathers them into rows. They are kept in C arrays, since a page would need a thousand lists."""

from libc.string cimport memcpy

from pdfq._fast.layout.memory cimport new_memory
from pdfq._fast.layout.parts cimport line_at, view_of
from pdfq._fast.layout.sorting cimport Ranked, sort_ranked


cdef enum:
    FEW = 256  # as many lines are sorted on the stack


cdef Lines room_for(Py_ssize_t count, Memory memory) except *:
    """None yet, to `append` to."""
    return Lines(<PyObject**> memory.take(count, sizeof(PyObject*)), 0)


cdef inline float place_of(Line line, Edge edge) noexcept:
    return line.x0 if edge == LEFT else line.top if edge == TOP else line.baseline if edge == BASELINE else line.order


cdef int sort_lines(Lines lines, Edge edge) except -1:
    """In place. Lines that tie keep their order."""
    if lines.count < 2:
        return 0
    cdef Ranked[FEW] few_ranks
    cdef PyObject* few_lines[FEW]
    cdef Memory memory = new_memory() if lines.count > FEW else None
    cdef Ranked* ranks = &few_ranks[0] if memory is None else <Ranked*> memory.take(lines.count, sizeof(Ranked))
    cdef PyObject** unsorted = &few_lines[0] if memory is None else room_for(lines.count, memory).items
    cdef Py_ssize_t i
    for i in range(lines.count):
        ranks[i], unsorted[i] = Ranked(place_of(<Line> lines.items[i], edge), i), lines.items[i]
    sort_ranked(ranks, lines.count)
    for i in range(lines.count):
        lines.items[i] = unsorted[ranks[i].index]
    return 0


cdef Lines in_order(Lines lines, Edge edge, Memory memory) except *:
    """A sorted copy."""
    cdef Lines copy = Lines(room_for(lines.count, memory).items, lines.count)
    if lines.count:
        memcpy(copy.items, lines.items, lines.count * sizeof(PyObject*))
    sort_lines(copy, edge)
    return copy


cdef LineRows rows_of(Lines lines, Memory memory) except *:
    cdef int* starts = <int*> memory.take(lines.count + 1, sizeof(int))
    cdef LineRows rows = LineRows(in_order(lines, BASELINE, memory), starts, 0)
    cdef Line line, main = None
    cdef Py_ssize_t i
    for i in range(lines.count):
        line = line_at(rows.lines, i)
        if (
            main is None or line.block is not None or main.block is not None
            or line.baseline - main.baseline > 0.45 * min(max(line.size, main.size), 1.5 * min(line.size, main.size))
        ):
            rows.starts[rows.count], main = i, line
            rows.count += 1
        elif line.size > 1.1 * main.size:
            main = line
    rows.starts[rows.count] = lines.count
    for i in range(rows.count):
        sort_lines(row_at(rows, i), LEFT)
    return rows


def count_rows(list lines not None):
    cdef Memory memory = new_memory()
    return rows_of(view_of(lines), memory).count


cdef Py_ssize_t count_above(Lines lines, double height) noexcept:
    """How many of `lines`, which are from the top down, have their baselines above a height."""
    cdef Py_ssize_t low = 0, high = lines.count, middle
    while low < high:
        middle = (low + high) >> 1
        if (<Line> lines.items[middle]).baseline < height:
            low = middle + 1
        else:
            high = middle
    return low


cdef list list_of(Lines lines):
    return [line_at(lines, i) for i in range(lines.count)]
