"""Cuts a document into chunks of Markdown, for search and for language models."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, groupby
from operator import itemgetter
from typing import Any, NamedTuple

from pdfq._fast.layout.output.written import WrittenBlock, markdown_of_blocks
from pdfq._fast.layout.parts import CAPTION, CODE, FORMULA, HEADING
from pdfq.errors import UsageError
from pdfq.layout.output.cutting import cut_text
from pdfq.layout.output.document import joined_blocks
from pdfq.layout.page_layout import PageLayout
from pdfq.lexicon import names_figure
from pdfq.model import Box

MAX_CHARACTERS = 2000
LEAST_ROOM = 0.25
"""The share of a chunk that its headings must leave for text. Longer ones get a chunk to themselves."""

_TABLE_ROW = re.compile(r"^(?:\||<tr>)", re.MULTILINE)


class PageBox(NamedTuple):
    """A box on a page.

    >>> doc = pdfq.process_pdf("examples/example.pdf", ocr="off")
    >>> page, box = doc.chunks()[0].boxes[0]
    >>> page
    1
    """

    page: int
    box: Box


@dataclass(frozen=True, slots=True)
class Chunk:
    """Some Markdown from one section of a document, and where it stands.

    >>> doc = pdfq.process_pdf("examples/example.pdf", ocr="off")
    >>> doc.chunks()[0].pages
    [1]
    """

    markdown: str
    headings: list[str]
    """Those of the sections that it is in, from the outermost."""
    pages: list[int]
    boxes: list[PageBox]
    """One for each block in each column. Where it has only some of a table's rows, the box is theirs."""

    def to_dict(self) -> dict[str, Any]:
        """Plain values, ready for JSON."""
        boxes = [{"page": page, "box": [round(edge, 2) for edge in box]} for page, box in self.boxes]
        return {"markdown": self.markdown, "headings": self.headings, "pages": self.pages, "boxes": boxes}


class _Passage(NamedTuple):
    """What goes into a chunk whole: a block with its continuations, or a piece of one."""

    separator: str
    markdown: str
    boxes: list[PageBox]
    leads: bool = False
    """Whether it belongs with what follows, as a heading does."""


def chunks_of(layouts: Iterable[PageLayout], max_characters: int = MAX_CHARACTERS) -> Iterator[Chunk]:
    """The chunks of some pages, made as the pages come."""
    if isinstance(max_characters, bool) or not isinstance(max_characters, int) or max_characters < 1:
        raise UsageError(f"max_characters must be a whole number above 0, not {max_characters!r}")
    return _Chunker(max_characters).chunks(_with_continuations(chain.from_iterable(joined_blocks(layouts))))


def _with_continuations(blocks: Iterable[WrittenBlock]) -> Iterator[list[WrittenBlock]]:
    parts: list[WrittenBlock] = []
    for block in blocks:
        if block.markdown:
            if parts and not block.continues:
                yield parts
                parts = []
            parts.append(block)
    if parts:
        yield parts


class _Chunker:
    def __init__(self, max_characters: int) -> None:
        self._most = max_characters
        self._sections: list[WrittenBlock] = []
        self._passages: list[_Passage] = []
        self._length = 0

    def chunks(self, blocks: Iterable[list[WrittenBlock]]) -> Iterator[Chunk]:
        after_heading = False
        for parts in blocks:
            first = parts[0]
            if first.kind == HEADING:
                if not (after_heading and self._sections[-1].level < first.level):
                    yield from self._finish(len(self._passages))
                self._sections = [*(outer for outer in self._sections if outer.level < first.level), first]
            after_heading = first.kind == HEADING
            yield from self._add(parts)
        yield from self._finish(len(self._passages))

    def _add(self, parts: list[WrittenBlock]) -> Iterator[Chunk]:
        first = parts[0]
        markdown = markdown_of_blocks(parts)[len(first.separator) :]
        passages = [
            _Passage(first.separator, markdown, [box for part in parts for box in _boxes_of(part)], _leads(first))
        ]
        if len(markdown) > self._room(first.separator):
            led = len(self._passages)
            while led and self._passages[led - 1].leads:
                led -= 1
            yield from self._finish(led)
            if self._room(first.separator) < min(len(markdown), LEAST_ROOM * self._most):
                yield from self._finish(len(self._passages))
            if len(markdown) > self._room(first.separator) and first.kind != FORMULA:
                cut = _cut_table if first.table else _cut_code if first.kind == CODE else _cut_prose
                passages = list(cut(parts, markdown, self._room(first.separator), self._most))
        for index, passage in enumerate(passages):
            if index or len(passage.markdown) > self._room(passage.separator):
                yield from self._finish(len(self._passages))
            self._append(passage)

    def _room(self, separator: str) -> int:
        return self._most - self._length - (len(separator) if self._passages else 0)

    def _append(self, passage: _Passage) -> None:
        self._length += len(passage.markdown) + (len(passage.separator) if self._passages else 0)
        self._passages.append(passage)

    def _finish(self, count: int) -> Iterator[Chunk]:
        """Make a chunk of the first `count` passages. The others start the next."""
        if not count:
            return
        done, others = self._passages[:count], self._passages[count:]
        self._passages, self._length = [], 0
        for passage in others:
            self._append(passage)
        boxes = [box for passage in done for box in passage.boxes]
        headings = [" ".join(section.text.split()) for section in self._sections]
        yield Chunk(_outdented(done), headings, sorted({page for page, _ in boxes}), boxes)


def _outdented(passages: list[_Passage]) -> str:
    """A chunk that starts deep in a list is moved out to the margin, or its items would be taken for code."""
    texts, indent = [], len(passages[0].separator)
    for passage in passages:
        indent = min(indent, passage.separator.count(" "))
        texts.append((passage.separator + passage.markdown).replace("\n" + " " * indent, "\n"))
    return "".join(texts).lstrip("\n")


def _leads(block: WrittenBlock) -> bool:
    """A figure's caption mostly stands under it, and a table's over it."""
    return block.kind == HEADING or (block.kind == CAPTION and not names_figure(block.text))


def _boxes_of(block: WrittenBlock) -> list[PageBox]:
    return [PageBox(block.page, box) for box in block.boxes]


def _cut_prose(parts: list[WrittenBlock], markdown: str, first_room: int, room: int) -> Iterator[_Passage]:
    starts, ends, end = [], [], -len(parts[0].separator)
    for part in parts:
        starts.append(end + len(part.separator))
        ends.append(end := starts[-1] + len(part.markdown))
    for piece, start, stop in cut_text(markdown, first_room, room):
        own = parts[bisect_right(ends, start) : bisect_left(starts, stop)]
        boxes = [box for part in own for box in _boxes_of(part)]
        yield _Passage("\n\n" if start else parts[0].separator, piece, boxes)


def _cut_code(parts: list[WrittenBlock], markdown: str, first_room: int, room: int) -> Iterator[_Passage]:
    fence, *lines, _ = markdown.split("\n")
    frame = 2 * len(fence) + 1
    width = max(room - frame - 1, 1)
    lines = [line[start : start + width] for line in lines for start in range(0, len(line) or 1, width)]
    for some in _batches(lines, first_room - frame, room - frame):
        yield _Passage("\n\n", "\n".join([fence, *lines[some], fence]), _boxes_of(parts[0]))


def _cut_table(parts: list[WrittenBlock], markdown: str, first_room: int, room: int) -> Iterator[_Passage]:
    """Each piece is a pipe table, in which a label that spans rows is repeated, so that it can stand alone."""
    header, rows = "", []
    places: list[tuple[int, Box]] = []
    for part, table in [(part, part.table) for part in parts if part.table]:
        if part.continues:
            count = len(_TABLE_ROW.findall(part.markdown))
        else:
            count = max(1, table.row_count - table.header_rows)
            header = "\n".join(table.markdown.split("\n")[:-count])
        rows += table.pipe_rows(repeat_spans=True)[-count:]
        places += [(table.page, box) for box in table.row_boxes[-count:]]
    for some in _batches(rows, first_room - len(header), room - len(header)):
        boxes = [PageBox(page, _around(box for _, box in own)) for page, own in groupby(places[some], itemgetter(0))]
        yield _Passage("\n\n", "\n".join([header, *rows[some]]), boxes)


def _around(boxes: Iterable[Box]) -> Box:
    x0, top, x1, bottom = zip(*boxes, strict=True)
    return Box(min(x0), min(top), max(x1), max(bottom))


def _batches(lines: list[str], first_room: int, room: int) -> Iterator[slice]:
    """As many lines as fit, with a line feed each, and at least one."""
    start, left = 0, first_room
    for index, line in enumerate(lines):
        if len(line) >= left and index > start:
            yield slice(start, index)
            start, left = index, room
        left -= len(line) + 1
    yield slice(start, len(lines))
