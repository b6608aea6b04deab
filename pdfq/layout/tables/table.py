"""A table, as users get it."""

import struct
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

from pdfq._fast.layout.frames import Frame
from pdfq._fast.layout.output.pipe_tables import CELL_FORMAT
from pdfq.errors import require
from pdfq.layout.tables import html
from pdfq.lexicon import names_date
from pdfq.model import Box

if TYPE_CHECKING:
    import pandas

CellRecord = tuple[int, int, int, int, str, float, float, float, float]
CellSpan = tuple[int, int, int, int]
"""A cell's row and column, and how many of each it has."""
WrittenTable = tuple[int, int, str, bytes, str, list[CellSpan]]


class TableCell(NamedTuple):
    """A cell that has text. Rows and columns count from 0, in reading order. The box is that of the text.

    >>> doc = pdfq.process_pdf("examples/example.pdf", ocr="off")
    >>> cell = doc.pages[0].tables[0].cells[3]
    >>> cell.row, cell.column, cell.text
    (1, 0, 'Mackerel')
    """

    row: int
    column: int
    row_span: int
    column_span: int
    text: str
    box: Box


@dataclass(frozen=True)
class Table:
    """A table on one page.

    >>> doc = pdfq.process_pdf("examples/example.pdf", ocr="off")
    >>> doc.pages[0].tables[0].rows[:2]
    [['Species', 'Tonnes', 'Change'], ['Mackerel', '2,140', '+21%']]
    """

    page: int
    box: Box
    row_count: int
    column_count: int
    header_rows: int
    """How many rows at the top label the columns."""
    markdown: str = field(repr=False)
    _packed: bytes = field(repr=False)
    _texts: str = field(repr=False)
    _spans: list[CellSpan] = field(repr=False)
    _frame: tuple[int, bool] = field(repr=False)

    @property
    def _records(self) -> list[CellRecord]:
        texts, cells = self._texts, struct.iter_unpack(CELL_FORMAT, self._packed)
        return [(*cell[:4], texts[cell[4] : cell[5]], *cell[6:]) for cell in cells]

    @property
    def cells(self) -> list[TableCell]:
        """The cells that have text, row by row."""
        frame = Frame(*self._frame)
        return [TableCell(*record[:5], Box(*frame.outside(*record[5:]))) for record in self._records]

    @property
    def rows(self) -> list[list[str]]:
        """The text as a full grid. A cell that spans has its text in its first place only."""
        return self._grid(repeat_spans=False)

    @property
    def html(self) -> str:
        """The table in HTML, with its spans, and a line for each row."""
        return html.START + "\n".join(self.html_rows()) + html.END

    @property
    def needs_html(self) -> bool:
        """Whether a pipe table would leave it unclear which rows or columns a label belongs to."""
        if not self._spans:
            return False
        groups = sum(row < self.header_rows - 1 and columns > 1 for row, _, _, columns in self._spans)
        last = self.column_count - 1
        return (groups > 1 and not self._is_headed_by_dates()) or any(
            (rows > 1 and column < last) or columns > last or (column == 1 and columns == last > 2)
            for row, column, rows, columns in self._spans
            if row >= self.header_rows
        )

    def _is_headed_by_dates(self) -> bool:
        """The years of a financial statement repeat under each group, and so show where it starts."""
        dates = [names_date(cell[4]) for cell in self._records if cell[0] == self.header_rows - 1 and cell[1]]
        return 2 * sum(dates) >= len(dates) > 0

    def html_rows(self, with_header: bool = True) -> list[str]:
        """A line of HTML for each row."""
        return html.html_rows(self._markdown_rows(), self._spans, self.header_rows * with_header)

    def pipe_rows(self, repeat_spans: bool = False) -> list[str]:
        """A line of the pipe table for each row. A cell that spans rows of the body may be repeated in them."""
        grid = [line[2:-2].split(" | ") for line in self._markdown_rows()]
        for row, column, row_span, _ in self._spans if repeat_spans else ():
            for cells in grid[row + 1 : row + row_span] if row >= self.header_rows else ():
                cells[column] = grid[row][column]
        return [f"| {' | '.join(cells)} |" for cells in grid]

    def _markdown_rows(self) -> list[str]:
        """A bar in a cell is always escaped, so they can be split at " | "."""
        first, _, *others = self.markdown.split("\n")
        return [first, *others] if self.header_rows else others

    @property
    def row_boxes(self) -> list[Box]:
        """For each row, the box of the text that starts in it."""
        boxes: dict[int, Box] = {}
        for cell in self.cells:
            boxes[cell.row] = cell.box.union(boxes.get(cell.row, cell.box))
        return [boxes.get(row, self.box) for row in range(self.row_count)]

    def _grid(self, repeat_spans: bool) -> list[list[str]]:
        grid = [[""] * self.column_count for _ in range(self.row_count)]
        for row, column, row_span, column_span, text, *_ in self._records:
            width = column_span if repeat_spans and row < self.header_rows else 1
            for cells in grid[row : row + (row_span if repeat_spans and row >= self.header_rows else 1)]:
                cells[column : column + width] = [text] * width
        return grid

    def to_pandas(self) -> "pandas.DataFrame":
        """The body as strings, under the header. A cell that spans rows is repeated in each of them.

        Several header rows give a MultiIndex, in which a header that spans columns labels each of them.
        """
        pandas = require("pandas", "notebook")
        grid = self._grid(repeat_spans=True)
        header, body = grid[: self.header_rows], grid[self.header_rows :]
        columns = pandas.MultiIndex.from_arrays(header) if len(header) > 1 else header[0] if header else None
        return pandas.DataFrame(body, columns=columns)

    def to_dict(self) -> dict[str, Any]:
        """Plain values, ready for JSON."""
        return {
            "page": self.page,
            "box": _rounded(self.box),
            "row_count": self.row_count,
            "column_count": self.column_count,
            "header_rows": self.header_rows,
            "cells": [cell._asdict() | {"box": _rounded(cell.box)} for cell in self.cells],
        }


def _rounded(box: Box) -> list[float]:
    return [round(value, 2) for value in box]
