"""Numbers and orders the entries of a finished table."""

from libc.string cimport memcpy

from pdfq._fast.layout.handles cimport LineHandle, block_handle, lines_in_list
from pdfq._fast.layout.memory cimport Memory
from pdfq._fast.layout.ordering cimport ORDER, sort_lines
from pdfq._fast.layout.parts cimport TABLE, TURNED, Entry, LineBlock, Lines, line_at, new_block, some_of
from pdfq._fast.layout.sorting cimport Ranked, sort_ranked


cdef int sort_entries(LineBlock table, Memory memory) except -1 nogil:
    """Row by row."""
    cdef Py_ssize_t i, count = table.entry_count
    cdef Ranked* ranks = <Ranked*> memory.take(count, sizeof(Ranked))
    cdef Entry* unsorted = <Entry*> memcpy(memory.take(count, sizeof(Entry)), table.entries, count * sizeof(Entry))
    for i in range(count):
        ranks[i] = Ranked(unsorted[i].column, i)
    sort_ranked(ranks, count)
    for i in range(count):
        ranks[i].key = unsorted[ranks[i].index].row
    sort_ranked(ranks, count)
    for i in range(count):
        table.entries[i] = unsorted[ranks[i].index]
    return 0


cdef int close_up(LineBlock table, Memory memory) except -1 nogil:
    """Number a table's rows and columns afresh, leaving out those in which no entry starts."""
    cdef Entry* entry
    cdef Entry* before = NULL
    cdef bint shuffled = False
    cdef Py_ssize_t i, most = table.header_rows
    for entry in table.entries[:table.entry_count]:
        most = max(most, entry.last_row, entry.last_column)
    # How many that are kept there are up to each.
    cdef int* rows = <int*> memory.zeros(most + 1, sizeof(int))
    cdef int* columns = <int*> memory.zeros(most + 1, sizeof(int))
    for entry in table.entries[:table.entry_count]:
        rows[entry.row] = columns[entry.column] = 1
    for i in range(most):
        rows[i + 1] += rows[i]
        columns[i + 1] += columns[i]
    table.header_rows = rows[table.header_rows - 1] if table.header_rows else 0
    for entry in table.entries[:table.entry_count]:
        entry.row, entry.last_row = rows[entry.row] - 1, rows[entry.last_row] - 1
        entry.column, entry.last_column = columns[entry.column] - 1, columns[entry.last_column] - 1
        if line_at(entry.lines, 0).style & TURNED:
            sort_lines(entry.lines, ORDER, memory)
        shuffled |= before != NULL and (
            entry.column < before.column if entry.row == before.row else entry.row < before.row
        )
        before = entry
    return sort_entries(table, memory) if shuffled else 0


def table_of_cells(list cells not None, int header_rows):
    """A table from each cell's row, column, row span, column span and lines."""
    cdef list held = [line for cell in cells for line in cell[4]]
    cdef Memory memory = (<LineHandle?> next(iter(held), None)).memory
    cdef Lines lines = lines_in_list(held, memory)
    cdef LineBlock table = new_block(TABLE, lines, memory)
    cdef int row, column, rows, columns
    cdef Py_ssize_t start = 0
    table.entries = <Entry*> memory.hold(len(cells), sizeof(Entry))
    for row, column, rows, columns, own in cells:
        if min(row, column) < 0 or min(rows, columns, len(own)) < 1:
            raise ValueError("a cell must have a place and a line")
        table.entries[table.entry_count] = Entry(
            some_of(lines, start, start + len(own)), row, row + rows - 1, column, column + columns - 1
        )
        table.entry_count, start = table.entry_count + 1, start + len(own)
    close_up(table, memory)
    table.header_rows = header_rows
    return block_handle(table, memory)
