"""Writes each block of a page as text and as Markdown."""

from functools import reduce
from itertools import pairwise

from pdfq._fast.layout.frames import Frame
from pdfq._fast.layout.output.plain_text import listing_of, spans_of, text_of
from pdfq._fast.layout.parts import (
    CODE,
    ITEM,
    LINE_NUMBERS,
    PARAGRAPH,
    RUNNING_HEAD,
    SCANNED,
    TABLE,
    UNREAD,
    WATERMARK,
    LineBlock,
    block_of,
)
from pdfq.layout.blocks.page_breaks import WrittenPage, find_continuation
from pdfq.layout.blocks.sheet import Sheet
from pdfq.layout.markdown_options import MarkdownOptions
from pdfq.layout.output.hyphens import Hyphens
from pdfq.layout.output.markdown import LEFT_OUT, MarkdownWriter
from pdfq.layout.page_layout import Edges, PageLayout, WrittenBlock
from pdfq.layout.tables.table import Table
from pdfq.model import Box
from pdfq.render.geometry import as_displayed

_PROSE = (PARAGRAPH, ITEM)
_FURNITURE = (RUNNING_HEAD, LINE_NUMBERS, WATERMARK)


class PageWriter:
    """Takes a document's pages in order, and remembers the last, which the next may carry on."""

    def __init__(self, options: MarkdownOptions) -> None:
        self._options = options
        self._last: WrittenPage | None = None

    def write(self, sheet: Sheet, styles: int, hyphens: Hyphens) -> PageLayout:
        content, markdown_writer = sheet.content, MarkdownWriter(styles, hyphens)
        written: list[WrittenBlock] = []
        places: dict[LineBlock, int] = {}
        for frame, blocks in sheet.flows:
            for block in blocks:
                table = None
                if block.kind == TABLE:
                    table = Table.from_block(block, frame, content.number, styles, hyphens)
                    as_html = self._options.html_tables and table.needs_html
                    separator, markdown, level = markdown_writer.verbatim(table.html if as_html else table.markdown)
                elif block.formula:
                    separator, markdown, level = markdown_writer.verbatim(block.formula.markdown)
                elif block.kind in _FURNITURE and not self._keeps(block):
                    separator, markdown, level = LEFT_OUT
                else:
                    separator, markdown, level = markdown_writer.write(block)
                text, boxes = _text_of(block, claimed=False), _boxes_of(block, frame, sheet)
                places[block] = len(written)
                fields = block.kind, level, text, separator, markdown, content.number, boxes, table
                written.append(WrittenBlock(*fields, formula=block.formula))
        main = sheet.frames[0]
        _, top, _, bottom = main.inside(0, 0, content.width, content.height)
        page = WrittenPage(content.number, main.angle, top, bottom, sheet.main_flow, places, written)
        continuation = find_continuation(self._last, page, hyphens)
        self._last = page._replace(continuation=continuation) if continuation else page
        order, differs = spans_of(list(places), len(sheet.text.spans))
        differs = differs or any(block.formula for block in places)
        return PageLayout(written, claimed_text_of(sheet) if differs else None, order, continuation)

    def _keeps(self, furniture: LineBlock) -> bool:
        """A watermark says something of the text, so it is written where it first appears."""
        if self._options.keep_running_heads or furniture.kind != WATERMARK:
            return self._options.keep_running_heads
        text = text_of(furniture, False)
        return not (self._last and any(block.kind == WATERMARK and block.text == text for block in self._last.written))


def claimed_text_of(sheet: Sheet) -> str:
    texts = [_text_of(block, claimed=True) for _, blocks in sheet.flows for block in blocks]
    return "\n\n".join(filter(None, texts))


def _text_of(block: LineBlock, claimed: bool) -> str:
    if block.formula and not claimed:
        return block.formula.numbered_text
    return (listing_of if block.kind == CODE else text_of)(block, claimed)


def _boxes_of(block: LineBlock, frame: Frame, sheet: Sheet) -> list[Edges]:
    if block.kind not in _PROSE or block.lines[-1].x0 <= block.lines[0].x1:
        return [_edges_of(block, frame, sheet)]
    lines = block.lines
    starts = [index for index in range(1, len(lines)) if lines[index].baseline < lines[index - 1].top]
    return [_edges_of(block_of(block.kind, lines[a:b]), frame, sheet) for a, b in pairwise([0, *starts, len(lines)])]


def _edges_of(block: LineBlock, frame: Frame, sheet: Sheet) -> Edges:
    edges = frame.outside(block.x0, block.top, block.x1, block.bottom)
    if block.style & UNREAD:  # only the corner of a large gap holds its place
        box = Box(*edges)
        corners = [
            gap.box for gap in sheet.large_gaps if abs(gap.box.top - box.top) < 1 and gap.box.x0 <= box.x0 < gap.box.x1
        ]
        return reduce(Box.union, corners, box)
    return as_displayed(Box(*edges), sheet.content) if sheet.content.skew and block.style & SCANNED else edges
