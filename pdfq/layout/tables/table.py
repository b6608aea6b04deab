"""A table, as users get it."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

from pdfq._fast.layout.frames import Frame
from pdfq._fast.layout.output.html import html_rows
from pdfq._fast.layout.output.pipe_tables import cell_boxes, cell_texts, row_boxes
from pdfq.errors import require
from pdfq.lexicon import names_date
from pdfq.model import Box

if TYPE_CHECKING:
    import pandas

HTML_START, HTML_END = "<table>\n", "\n</table>"

CellSpan = tuple[int, int, int, int]
"""A cell's row and column, and how many of each it has."""
WrittenTable = tuple[int, int, str, bytes, str, list[CellSpan]]
"""Its counts of rows and columns, its Markdown, its packed cells, their text, and the cells that span."""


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
    def cells(self) -> list[TableCell]:
        """The cells that have text, row by row."""
        cells = cell_texts(self._packed, self._texts, self.row_count)
        boxes = cell_boxes(self._packed, Frame(*self._frame))
        return [TableCell._make((*cell, box)) for cell, box in zip(cells, boxes, strict=True)]

    @property
    def rows(self) -> list[list[str]]:
        """The text as a full grid. A cell that spans has its text in its first place only."""
        return self.first_rows(self.row_count)

    def first_rows(self, count: int) -> list[list[str]]:
        """The start of `rows`."""
        grid = [[""] * self.column_count for _ in range(min(count, self.row_count))]
        for row, column, _, _, text in cell_texts(self._packed, self._texts, count):
            grid[row][column] = text
        return grid

    @property
    def html(self) -> str:
        """The table in HTML, with its spans, and a line for each row."""
        return HTML_START + "\n".join(self.html_rows()) + HTML_END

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
        header = cell_texts(self._packed, self._texts, self.header_rows)
        dates = [names_date(cell[4]) for cell in header if cell[0] == self.header_rows - 1 and cell[1]]
        return 2 * sum(dates) >= len(dates) > 0

    def html_rows(self, with_header: bool = True) -> list[str]:
        """A line of HTML for each row."""
        return html_rows(self._markdown_rows(), self._spans, self.header_rows * with_header)

    def pipe_rows(self, repeat_spans: bool = False) -> list[str]:
        """A line of the pipe table for each row. A cell that spans rows of the body may be repeated in them."""
        if not (repeat_spans and self._spans):
            return self._markdown_rows()
        grid = [line[2:-2].split(" | ") for line in self._markdown_rows()]
        for row, column, row_span, _ in self._spans:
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
        boxes = row_boxes(self._packed, Frame(*self._frame))
        return [boxes.get(row, self.box) for row in range(self.row_count)]

    def to_pandas(self) -> "pandas.DataFrame":
        """The body as strings, under the header. A cell that spans rows is repeated in each of them.

        Several header rows give a MultiIndex, in which a header that spans columns labels each of them.
        """
        pandas = require("pandas", "notebook")
        grid = self.rows
        for row, column, row_span, column_span in self._spans:
            text, (rows, width) = grid[row][column], (1, column_span) if row < self.header_rows else (row_span, 1)
            for cells in grid[row : row + rows]:
                cells[column : column + width] = [text] * width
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
