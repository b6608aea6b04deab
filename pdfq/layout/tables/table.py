"""A table, as users get it."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

from pdfq._fast.layout.frames import Frame
from pdfq._fast.layout.output.inline import write_table
from pdfq._fast.layout.parts import LineBlock
from pdfq.errors import require
from pdfq.layout.output.hyphens import Hyphens
from pdfq.model import Box

if TYPE_CHECKING:
    import pandas

CellRecord = tuple[int, int, int, int, str, float, float, float, float]


class TableCell(NamedTuple):
    """A cell that has text. Rows and columns count from 0, in reading order. The box is that of the text."""

    row: int
    column: int
    row_span: int
    column_span: int
    text: str
    box: Box


@dataclass(frozen=True)
class Table:
    """A table on one page."""

    page: int
    box: Box
    row_count: int
    column_count: int
    header_rows: int
    """How many rows at the top label the columns."""
    markdown: str = field(repr=False)
    _records: list[CellRecord] = field(repr=False)
    _frame: tuple[int, bool] = field(repr=False)

    @classmethod
    def from_block(cls, block: LineBlock, frame: Frame, page: int, styles: int, hyphens: Hyphens) -> "Table":
        rows, columns, markdown, records = write_table(block, styles, hyphens.keeps)
        box = Box(*frame.outside(block.x0, block.top, block.x1, block.bottom))
        return cls(page, box, rows, columns, block.header_rows, markdown, records, (frame.angle, frame.mirrored))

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
