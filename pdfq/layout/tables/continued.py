"""Tells the rest of a table, on the next page, from another table."""

from itertools import takewhile
from typing import NamedTuple

from pdfq._fast.layout.handles import BlockHandle, LineHandle
from pdfq._fast.layout.parts import STRONG
from pdfq.layout.tables.table import Table
from pdfq.lexicon import YEARS

SAMPLED_CELLS = 200
OUT_OF_LINE = 1.0
"""Ems by which a column's left edge, right edge or middle may move from one page to the next."""


class _CellLook(NamedTuple):
    bold: bool
    numeric: bool
    year: bool


def first_new_row(earlier: BlockHandle, earlier_table: Table, later: BlockHandle, later_table: Table) -> int | None:
    """The row from which `later` carries on `earlier`, after any repeated header. None if it is another table."""
    if earlier_table.column_count != later_table.column_count:
        return None
    fewest, most = sorted([earlier.header_rows, later.header_rows])
    pairs = zip(earlier_table.first_rows(most), later_table.first_rows(most), strict=False)
    repeated = len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))
    if repeated:
        is_same_table = fewest <= repeated < later_table.row_count
    else:
        is_same_table = _columns_line_up(earlier, later) and not _has_own_header(earlier, later)
    return repeated if is_same_table else None


def _columns_line_up(earlier: BlockHandle, later: BlockHandle) -> bool:
    """Facing pages have different margins, so the whole table may have moved."""
    old, new = _extents(earlier), _extents(later)
    moves = [(new[column][0] - x0, new[column][1] - x1) for column, (x0, x1) in old.items() if column in new]
    slack = OUT_OF_LINE * later.size
    return len(moves) > 1 and any(
        all(min(abs(move - shift) for move in (left, right, (left + right) / 2)) < slack for left, right in moves)
        for shift in (0, moves[0][0])
    )


def _extents(table: BlockHandle) -> dict[int, tuple[float, float]]:
    extents: dict[int, tuple[float, float]] = {}
    for row, column, last_column, (line, *_) in table.cells(-SAMPLED_CELLS):
        if column == last_column and row >= table.header_rows:
            x0, x1 = extents.get(column, (line.x0, line.x1))
            extents[column] = min(x0, line.x0), max(x1, line.x1)
    return extents


def _has_own_header(earlier: BlockHandle, later: BlockHandle) -> bool:
    """Whether the later table's first row has a cell of a look that its column lacks in the earlier one's body."""
    if not later.header_rows:
        return False
    cells = earlier.cells(-SAMPLED_CELLS)
    looks = {(column, _look_of(lines[0])) for row, column, _, lines in cells if row >= earlier.header_rows}
    first_row = takewhile(lambda cell: cell[0] == 0, later.cells(0, SAMPLED_CELLS))
    return any((column, _look_of(lines[0])) not in looks for _, column, _, lines in first_row)


def _look_of(line: LineHandle) -> _CellLook:
    is_year = line.digits == line.length == 4 and int(line.text.replace(" ", "")) in YEARS
    return _CellLook(bool(line.style & STRONG), line.is_numeric, is_year)
