"""Sorts lines, and gathers them into rows."""

from libc.string cimport memcpy

from pdfq._fast.layout.handles cimport LineHandle, lines_in_list
from pdfq._fast.layout.memory cimport Heaps, Memory
from pdfq._fast.layout.parts cimport Line, Lines, append, line_at, room_for, some_of
from pdfq._fast.layout.sorting cimport Ranked, sort_ranked


cdef inline float place_of(Line line, Edge edge) noexcept nogil:
    return line.x0 if edge == LEFT else line.top if edge == TOP else line.baseline if edge == BASELINE else line.order


cdef int sort_lines(Lines lines, Edge edge, Memory memory) except -1 nogil:
    """In place. Lines that tie keep their order."""
    cdef Py_ssize_t i
    for i in range(1, lines.count):
        if place_of(lines.items[i], edge) < place_of(lines.items[i - 1], edge):
            break
    else:
        return 0
    cdef Heaps mark = memory.used
    cdef Ranked* ranks = <Ranked*> memory.take(lines.count, sizeof(Ranked))
    cdef Line* unsorted = room_for(lines.count, memory)
    for i in range(lines.count):
        ranks[i], unsorted[i] = Ranked(place_of(lines.items[i], edge), i), lines.items[i]
    sort_ranked(ranks, lines.count)
    for i in range(lines.count):
        lines.items[i] = unsorted[ranks[i].index]
    memory.rewind(mark)
    return 0


cdef Line* in_order(Lines lines, Edge edge, Memory memory) except NULL nogil:
    """A sorted copy."""
    cdef Line* copy = room_for(lines.count, memory)
    if lines.count:
        memcpy(copy, lines.items, lines.count * sizeof(Line))
    sort_lines(Lines(copy, lines.count), edge, memory)
    return copy


cdef LineRows* rows_of(Lines lines, Memory memory) except NULL nogil:
    cdef LineRows* rows = <LineRows*> memory.take(1, sizeof(LineRows) + (lines.count + 1) * sizeof(int))
    rows[0] = LineRows(Lines(in_order(lines, BASELINE, memory), lines.count), <int*> (rows + 1), 0)
    cdef Line line, main = NULL
    cdef Py_ssize_t i
    for i in range(lines.count):
        line = line_at(rows.lines, i)
        if (
            main == NULL or line.block != NULL or main.block != NULL
            or line.baseline - main.baseline > 0.45 * min(max(line.size, main.size), 1.5 * min(line.size, main.size))
        ):
            rows.starts[rows.count], main = i, line
            rows.count += 1
        elif line.size > 1.1 * main.size:
            main = line
    rows.starts[rows.count] = lines.count
    for i in range(rows.count):
        sort_lines(row_at(rows, i), LEFT, memory)
    return rows


def count_rows(list lines not None):
    if not lines:
        return 0
    cdef Memory memory = (<LineHandle?> lines[0]).memory
    cdef Heaps mark = memory.used
    cdef Py_ssize_t count = rows_of(lines_in_list(lines, memory), memory).count
    memory.undo(mark)
    return count


cdef Py_ssize_t count_above(Lines lines, double height) noexcept nogil:
    """How many of `lines`, which are from the top down, have their baselines above a height."""
    cdef Py_ssize_t low = 0, high = lines.count, middle
    while low < high:
        middle = (low + high) >> 1
        if lines.items[middle].baseline < height:
            low = middle + 1
        else:
            high = middle
    return low


cdef void mark_taken(Lines lines) noexcept nogil:
    cdef Line line
    for line in lines.items[:lines.count]:
        line.is_taken = True


cdef Lines without_taken(Lines lines) noexcept nogil:
    """Closed up in place. Those that are left out lose their mark."""
    cdef Lines kept = some_of(lines, 0, 0)
    cdef Line line
    for line in lines.items[:lines.count]:
        if not line.is_taken:
            append(&kept, line)
        line.is_taken = False
    return kept
