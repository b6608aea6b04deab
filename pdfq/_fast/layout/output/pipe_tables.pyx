# cython: nonecheck=True
"""Writes a table as Markdown, and packs its cells, which are only unpacked if they are asked for."""

from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_FromStringAndSize

from pdfq._fast.layout.boxes cimport Rectangle, around, to_page
from pdfq._fast.layout.frames cimport Frame
from pdfq._fast.layout.output.buffer cimport TextBuffer, put_string, string_in
from pdfq._fast.layout.output.inline cimport NOTHING, InlineWriter, Run
from pdfq._fast.layout.output.plain_text cimport MarkedText, end_pieces, put_piece
from pdfq._fast.layout.parts cimport MONOSPACE, STRONG, Entry, Line, LineBlock, Lines, line_at
from pdfq._fast.layout.words cimport trailing_dots

from pdfq.model import Box

cdef Py_ssize_t SHORTEST_LEADER = 4


cdef Rectangle box_of(Lines lines) noexcept nogil:
    cdef Rectangle box = Rectangle(1e30, 1e30, -1e30, -1e30)
    cdef Line line
    cdef Py_ssize_t i
    for i in range(lines.count):
        line = line_at(lines, i)
        box = around(box, Rectangle(line.x0, line.top, line.x1, line.bottom))
    return box


cdef void drop_leader(InlineWriter writer) noexcept nogil:
    """A leader at the end of a cell only leads the eye to the next."""
    cdef Run* run = &writer.runs[writer.count - 1]
    cdef Py_ssize_t stop = run.stop
    while stop > run.start and <Py_UCS4> writer.plain.text[stop - 1] in ". …·․‥":
        stop -= 1
    if run.stop - stop >= SHORTEST_LEADER and (stop > run.start or writer.count > 1):
        run.stop = stop
        writer.count = writer.count - (stop == run.start)


cdef int put_cell(InlineWriter writer, TextBuffer texts, const Entry* entry, int styles) except -1 nogil:
    """As Markdown, and as plain text in `texts`."""
    cdef MarkedText marked = MarkedText(-1, 0, 0)
    cdef Py_ssize_t start = texts.length
    cdef Run* run
    cdef bint spaced
    writer.read(entry.lines, styles, False, False)
    if writer.count and trailing_dots(line_at(entry.lines, entry.lines.count - 1).last):
        drop_leader(writer)
    writer.write(False, False)
    for run in writer.runs[:writer.count]:
        spaced = run > writer.runs and run.before != NOTHING
        put_piece(texts, &marked, spaced, writer.plain.text + run.start, run.stop - run.start, run.style)
    end_pieces(texts, &marked)
    texts.strip(start)
    return 0


cdef PackedTable* put_pipe_table(InlineWriter writer, TextBuffer texts, LineBlock table, int styles) except NULL nogil:
    """Add its Markdown to the writer's, and the text of its cells to `texts`."""
    cdef PackedTable* packed = <PackedTable*> writer.memory.take(1, sizeof(PackedTable))
    cdef PackedCell* cell = <PackedCell*> writer.memory.take(table.entry_count, sizeof(PackedCell))
    cdef Entry* entry
    cdef Entry* end = table.entries + table.entry_count
    cdef Py_ssize_t row, column, start
    cdef bint is_header
    packed[0] = PackedTable(cell, 0, 0, texts.length, 0)
    for entry in table.entries[:table.entry_count]:
        packed.rows, packed.columns = max(packed.rows, entry.last_row + 1), max(packed.columns, entry.last_column + 1)
    entry, styles = table.entries, styles & ~(table.style & MONOSPACE)
    for row in range(0 if table.header_rows else -1, packed.rows):  # a pipe table must have a header
        is_header = row == (0 if table.header_rows else -1)
        for column in range(packed.columns):
            put_string(writer.out, " | " if column else "| " if is_header else "\n| ")
            while entry < end and entry.row == row and entry.column == column:
                if entry > table.entries and (entry - 1).row == row and (entry - 1).column == column:
                    put_string(writer.out, " ")
                start = texts.length
                put_cell(writer, texts, entry, styles & ~STRONG if is_header else styles)  # a header is bold anyway
                cell[0] = PackedCell(
                    row, column, entry.last_row - row + 1, entry.last_column - column + 1,
                    start - packed.start, texts.length - packed.start, box_of(entry.lines)
                )
                entry, cell = entry + 1, cell + 1
        put_string(writer.out, " |\n|" if is_header else " |")
        for _ in range(packed.columns if is_header else 0):
            put_string(writer.out, " --- |")
    packed.stop = texts.length
    return packed


cdef tuple unpack(const PackedTable* table, Py_ssize_t count, TextBuffer texts, str markdown):
    """Its counts of rows and columns, its Markdown, its packed cells, their text, and the cells that span."""
    cdef PackedCell* cell
    cdef list spans = [
        (cell.row, cell.column, cell.rows, cell.columns) for cell in table.cells[:count] if cell.rows + cell.columns > 2
    ]
    cdef bytes packed = PyBytes_FromStringAndSize(<char*> table.cells, count * sizeof(PackedCell))
    return table.rows, table.columns, markdown, packed, string_in(texts, table.start, table.stop), spans


cdef inline const PackedCell* cell_at(bytes packed, Py_ssize_t index) noexcept:
    return <const PackedCell*> PyBytes_AS_STRING(packed) + index


cdef inline object as_box(Rectangle box):
    return tuple.__new__(Box, (box.x0, box.top, box.x1, box.bottom))


def cell_texts(bytes packed not None, str texts not None, Py_ssize_t rows):
    """The row, column, row span, column span and text of each cell in the first `rows`."""
    cdef const PackedCell* cell
    return [
        (cell.row, cell.column, cell.rows, cell.columns, texts[cell.start:cell.stop])
        for cell in cell_at(packed, 0)[:len(packed) // sizeof(PackedCell)] if cell.row < rows
    ]


def cell_boxes(bytes packed not None, Frame frame not None):
    cdef const PackedCell* cell
    return [as_box(to_page(frame.turn, cell.box)) for cell in cell_at(packed, 0)[:len(packed) // sizeof(PackedCell)]]


def row_boxes(bytes packed not None, Frame frame not None):
    """For each row in which a cell starts, the box of those cells."""
    cdef dict boxes = {}
    cdef Rectangle box, own
    cdef Py_ssize_t i, count = len(packed) // sizeof(PackedCell)
    for i in range(count):
        own = to_page(frame.turn, cell_at(packed, i).box)
        box = around(box, own) if i and cell_at(packed, i - 1).row == cell_at(packed, i).row else own
        if i + 1 == count or cell_at(packed, i + 1).row != cell_at(packed, i).row:
            boxes[cell_at(packed, i).row] = as_box(box)
    return boxes
