"""Corrects a page's blocks by its author's tags, as far as those agree with what the page shows.

Many files are tagged by machine, one line to a paragraph or one page to a paragraph. So the blocks are found from the
geometry first, and each kind of correction has its own test.
"""

from itertools import groupby, pairwise
from typing import NamedTuple

from pdfq._fast.layout.handles import BlockHandle, LineHandle
from pdfq._fast.layout.parts import CODE, HEADING, ITEM, PARAGRAPH, TABLE
from pdfq._fast.layout.tables.entries import table_of_cells
from pdfq.extract.structure import HEADING_LEVELS, CellPlace, Element, PageTags, StructureTree

TAGGED_SHARE = 0.8
"""Of a page's text, below which its tags are ignored."""
LONGEST_HEADING = 250
MOST_STRAY_CELLS = 0.02
"""The share of a table's cells that may stand wholly in a neighbouring column."""
LONGEST_CELL = 1000
"""Characters. A table with more in one cell only lays out the page."""

_PARAGRAPHS = frozenset({"P", "Caption", "LI", *HEADING_LEVELS})


class Piece(NamedTuple):
    block: BlockHandle
    element: Element | None


def follow_tags(blocks: list[BlockHandle], tags: PageTags, tree: StructureTree) -> list[BlockHandle]:
    """The blocks in the author's order. Those tagged as headings are marked so, with level 0 if none is given."""
    pieces = [piece for block in blocks for piece in _split(block, tags)]
    tagged = sum(piece.block.length for piece in pieces if piece.element)
    if tagged < TAGGED_SHARE * sum(block.length for block in blocks):
        return blocks
    pieces = _joined(_in_order(_with_tables(pieces, tags, tree)))
    for block, element in pieces:
        if element and block.kind in (PARAGRAPH, ITEM):
            if element.role in HEADING_LEVELS and block.length <= LONGEST_HEADING and block.first_line.length:
                block.kind, block.level = HEADING, HEADING_LEVELS[element.role]
            elif element.role == "LI" and block.kind == PARAGRAPH:
                block.make_item()
    return [piece.block for piece in pieces]


def _split(block: BlockHandle, tags: PageTags) -> list[Piece]:
    """Cut a block where its tag changes, unless a sentence plainly runs on."""
    first, last = block.end_mcids
    element = tags(first)
    if block.kind in (TABLE, CODE) or last == first or tags(last) is element:
        return [Piece(block, element)]
    lines = block.lines
    starts = [(0, element)]
    for index, (above, line) in enumerate(pairwise(lines), 1):
        below = tags(line.mcid)
        if element and below and below is not element:
            runs_on = above.wraps and (line.starts_lower or not above.ends_sentence)
            if below.role != element.role or below.cell != element.cell or not runs_on:
                starts.append((index, below))
        element = below or element
    if len(starts) == 1:
        return [Piece(block, starts[0][1])]
    stops = [start for start, _ in starts[1:]] + [len(lines)]
    return [Piece(block.part(start, stop), element) for (start, element), stop in zip(starts, stops, strict=True)]


def _joined(pieces: list[Piece]) -> list[Piece]:
    """Join a heading that was found in parts, and a sentence that was broken off."""
    result: list[Piece] = []
    for block, element in pieces:
        if result and element and element is result[-1].element and element.role in _PARAGRAPHS:
            before = result[-1].block
            last = before.last_line
            is_heading = element.role in HEADING_LEVELS and before.length + block.length <= LONGEST_HEADING
            runs_on = block.first_line.starts_lower and not last.ends_sentence
            if before.kind in (PARAGRAPH, ITEM) and block.kind == PARAGRAPH and (is_heading or runs_on):
                before.run_on(block)
                continue
        result.append(Piece(block, element))
    return result


def _in_order(pieces: list[Piece]) -> list[Piece]:
    """The author's order, unless it reads up a column or zigzags between columns. Untagged blocks follow along."""
    places: list[tuple[int, ...]] = []
    for piece in pieces:
        places.append(piece.element.place if piece.element else places[-1] if places else ())
    order = sorted(range(len(pieces)), key=places.__getitem__)
    jumps = [(pieces[a].block, pieces[b].block) for a, b in pairwise(order) if b != a + 1]
    upwards = any(
        after.bottom < before.top and min(before.x1, after.x1) - max(before.x0, after.x0) > (after.x1 - after.x0) / 2
        for before, after in jumps
        if before.x1 - before.x0 < 1.5 * (after.x1 - after.x0)
    )
    return pieces if upwards or len(jumps) > 4 + len(pieces) // 4 else [pieces[index] for index in order]


def _with_tables(pieces: list[Piece], tags: PageTags, tree: StructureTree) -> list[Piece]:
    """Build from its tags each table that the geometry missed, in whole or in part."""
    members: dict[int, list[Piece]] = {}
    for piece in pieces:
        if piece.element and piece.element.table is not None and piece.element.cell is not None:
            members.setdefault(piece.element.table, []).append(piece)
    replacements: dict[BlockHandle, Piece | None] = {}
    for number, parts in members.items():
        if any(part.block.kind != TABLE for part in parts):
            table = _table([part.block for part in parts], tags, tree.cells(number))
            if table:
                replacements |= {part.block: None for part in parts} | {parts[0].block: Piece(table, parts[0].element)}
    kept = [replacements.get(piece.block, piece) for piece in pieces]
    return [piece for piece in kept if piece]


def _table(blocks: list[BlockHandle], tags: PageTags, places: dict[int, CellPlace]) -> BlockHandle | None:
    """None unless every word has a cell, and the cells make rows and columns."""

    def place_of(mcid: int) -> CellPlace | None:
        element = tags(mcid)
        return places.get(element.cell) if element and element.cell is not None else None

    cells: dict[CellPlace, list[LineHandle]] = {}
    for block in blocks:
        for line in [line for *_, lines in block.cells() for line in lines] or block.lines:
            stop = 0
            for place, words in groupby(line.mcids, place_of):
                if place is None:
                    return None
                start, stop = stop, stop + len(list(words))
                cells.setdefault(place, []).append(line.part(start, stop))
    divided = [row for row, group in groupby(sorted(cells), lambda place: place.row) if len(list(group)) > 1]
    rows = {place.row for place in cells}
    if len(divided) < max(2, len(rows) / 2) or any(
        sum(line.length for line in c) > LONGEST_CELL for c in cells.values()
    ):
        return None
    if not _stand_in_columns(cells):
        return None
    body = min((place.row for place in cells if not place.is_header), default=min(rows) + 1)
    header_rows = max(1, sum(row < body for row in rows))
    return table_of_cells([(*place[:4], cells[place]) for place in sorted(cells)], header_rows)


def _stand_in_columns(cells: dict[CellPlace, list[LineHandle]]) -> bool:
    """Spreadsheets may leave empty cells out of the tags, which moves the rest of a row into the wrong columns."""
    columns: dict[int, list[tuple[float, float]]] = {}
    for place, lines in cells.items():
        if place.column_span == 1:
            extent = min(line.x0 for line in lines), max(line.x1 for line in lines)
            columns.setdefault(place.column, []).append(extent)
    strays = 0
    for left, right in pairwise(columns[column] for column in sorted(columns)):
        end, start = sorted(x1 for _, x1 in left)[len(left) // 2], sorted(x0 for x0, _ in right)[len(right) // 2]
        strays += sum(x0 >= start for x0, _ in left) + sum(x1 <= end for _, x1 in right)
    return strays <= MOST_STRAY_CELLS * len(cells)
