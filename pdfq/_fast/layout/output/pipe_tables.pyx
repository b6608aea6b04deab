# cython: nonecheck=True
"""Writes a table as Markdown, and packs its cells, which are only unpacked if they are asked for."""

from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_FromStringAndSize
from libc.stdint cimport int32_t

from pdfq._fast.layout.blocks.clusters cimport around
from pdfq._fast.layout.frames cimport Frame, Rectangle
from pdfq._fast.layout.output.buffer cimport TextBuffer, put_string, take
from pdfq._fast.layout.output.inline cimport NOTHING, Run
from pdfq._fast.layout.output.plain_text cimport MarkedText, end_pieces, put_piece
from pdfq._fast.layout.parts cimport MONOSPACE, STRONG, Entry, Line, Lines, line_at
from pdfq._fast.layout.words cimport trailing_dots

from pdfq.model import Box

cdef Py_ssize_t SHORTEST_LEADER = 4

cdef struct PackedCell:
    int32_t row, column, rows, columns
    int32_t start, stop  # in the text of all the cells
    Rectangle box


cdef Rectangle box_of(Lines lines) noexcept:
    cdef Rectangle box = Rectangle(1e30, 1e30, -1e30, -1e30)
    cdef Line line
    cdef Py_ssize_t i
    for i in range(lines.count):
        line = line_at(lines, i)
        box = around(box, Rectangle(line.x0, line.top, line.x1, line.bottom))
    return box


cdef void drop_leader(InlineWriter writer) noexcept:
    """A leader at the end of a cell only leads the eye to the next."""
    cdef Run* run = &writer.runs[writer.count - 1]
    cdef Py_ssize_t stop = run.stop
    while stop > run.start and <Py_UCS4> writer.plain.text[stop - 1] in ". …·․‥":
        stop -= 1
    if run.stop - stop >= SHORTEST_LEADER and (stop > run.start or writer.count > 1):
        run.stop = stop
        writer.count -= stop == run.start


cdef PackedCell put_cell(InlineWriter writer, TextBuffer texts, const Entry* entry, int styles) except *:
    """As Markdown, and as plain text in `texts`."""
    cdef MarkedText marked = MarkedText(-1, 0, 0)
    cdef Py_ssize_t start = texts.length
    cdef Run* run
    writer.read(entry.lines, styles, False, False)
    if writer.count and trailing_dots(line_at(entry.lines, entry.lines.count - 1).last):
        drop_leader(writer)
    writer.write(False, False)
    for run in writer.runs[:writer.count]:
        spaced = run > writer.runs and run.before != NOTHING
        put_piece(texts, &marked, spaced, writer.plain.text + run.start, run.stop - run.start, run.style)
    end_pieces(texts, &marked)
    texts.strip(start)
    return PackedCell(
        entry.row, entry.column, entry.last_row - entry.row + 1, entry.last_column - entry.column + 1,
        start, texts.length, box_of(entry.lines)
    )


cdef tuple write_table(InlineWriter writer, LineBlock table, int styles):
    """Its counts of rows and columns, its Markdown, its packed cells, their text, and the cells that span."""
    cdef Entry* entry
    cdef Py_ssize_t row, column, rows = 0, columns = 0
    for entry in table.entries[:table.entry_count]:
        rows, columns = max(rows, entry.last_row + 1), max(columns, entry.last_column + 1)
    cdef TextBuffer out = writer.out, texts = TextBuffer()
    cdef bytes packed = PyBytes_FromStringAndSize(NULL, table.entry_count * sizeof(PackedCell))
    cdef PackedCell* cell = <PackedCell*> PyBytes_AS_STRING(packed)
    cdef Entry* end = table.entries + table.entry_count
    cdef list spans = []
    entry, styles = table.entries, styles & ~(table.style & MONOSPACE)
    for row in range(0 if table.header_rows else -1, rows):  # a pipe table must have a header
        is_header = row == (0 if table.header_rows else -1)
        for column in range(columns):
            put_string(out, " | " if column else "| " if is_header else "\n| ")
            while entry < end and entry.row == row and entry.column == column:
                if entry > table.entries and (entry - 1).row == row and (entry - 1).column == column:
                    put_string(out, " ")
                # A header is bold wherever Markdown is shown.
                cell[0] = put_cell(writer, texts, entry, styles & ~STRONG if is_header else styles)
                if cell.rows + cell.columns > 2:
                    spans.append((cell.row, cell.column, cell.rows, cell.columns))
                entry, cell = entry + 1, cell + 1
        put_string(out, " |\n|" + " --- |" * columns if is_header else " |")
    return rows, columns, take(out, 0), packed, take(texts, 0), spans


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
    return [as_box(frame.to_page(cell.box)) for cell in cell_at(packed, 0)[:len(packed) // sizeof(PackedCell)]]


def row_boxes(bytes packed not None, Frame frame not None):
    """For each row in which a cell starts, the box of those cells."""
    cdef dict boxes = {}
    cdef Rectangle box, own
    cdef Py_ssize_t i, count = len(packed) // sizeof(PackedCell)
    for i in range(count):
        own = frame.to_page(cell_at(packed, i).box)
        box = around(box, own) if i and cell_at(packed, i - 1).row == cell_at(packed, i).row else own
        if i + 1 == count or cell_at(packed, i + 1).row != cell_at(packed, i).row:
            boxes[cell_at(packed, i).row] = as_box(box)
    return boxes
