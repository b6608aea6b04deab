"""Writes each block of a page as text and as Markdown."""

from functools import reduce

from pdfq._fast.layout.output.boxes import boxes_of
from pdfq._fast.layout.output.plain_text import listing_of, spans_of, text_of
from pdfq._fast.layout.parts import (
    CODE,
    LINE_NUMBERS,
    RUNNING_HEAD,
    SCANNED,
    TABLE,
    UNREAD,
    WATERMARK,
    LineBlock,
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

_WRITERS = {CODE: listing_of}
"""Of plain text, for the kinds that `text_of` does not suit."""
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
        number, has_formula, needs_moving = content.number, False, bool(content.skew or sheet.large_gaps)
        for frame, blocks in sheet.flows:
            for block in blocks:
                kind, formula, table = block.kind, block.formula, None
                if kind == TABLE:
                    table = Table.from_block(block, frame, number, styles, hyphens)
                    as_html = self._options.html_tables and table.needs_html
                    separator, markdown, level = markdown_writer.verbatim(table.html if as_html else table.markdown)
                elif formula:
                    (separator, markdown, level), has_formula = markdown_writer.verbatim(formula.markdown), True
                elif kind in _FURNITURE and not self._keeps(block):
                    separator, markdown, level = LEFT_OUT
                else:
                    separator, markdown, level = markdown_writer.write(block)
                text = formula.numbered_text if formula else _WRITERS.get(kind, text_of)(block, False)
                boxes = boxes_of(block, frame)
                if needs_moving:
                    boxes = [_as_shown(Box(*edges), block, sheet) for edges in boxes]
                places[block] = len(written)
                written.append(
                    WrittenBlock(block.kind, level, text, separator, markdown, number, boxes, table, formula)
                )
        main = sheet.frames[0]
        _, top, _, bottom = main.inside(0, 0, content.width, content.height)
        page = WrittenPage(content.number, main.angle, top, bottom, sheet.main_flow, places, written)
        continuation = find_continuation(self._last, page, hyphens)
        self._last = page._replace(continuation=continuation) if continuation else page
        order, differs = spans_of(list(places), len(sheet.text.spans))
        return PageLayout(written, claimed_text_of(sheet) if differs or has_formula else None, order, continuation)

    def _keeps(self, furniture: LineBlock) -> bool:
        """A watermark says something of the text, so it is written where it first appears."""
        if self._options.keep_running_heads or furniture.kind != WATERMARK:
            return self._options.keep_running_heads
        text = text_of(furniture, False)
        return not (self._last and any(block.kind == WATERMARK and block.text == text for block in self._last.written))


def claimed_text_of(sheet: Sheet) -> str:
    texts = [_WRITERS.get(block.kind, text_of)(block, True) for _, blocks in sheet.flows for block in blocks]
    return "\n\n".join(filter(None, texts))


def _as_shown(box: Box, block: LineBlock, sheet: Sheet) -> Edges:
    """Only the corner of a large gap holds its place, and the text of a skewed scan has been straightened."""
    if block.style & UNREAD:
        gaps = (gap.box for gap in sheet.large_gaps)
        return reduce(Box.union, [gap for gap in gaps if abs(gap.top - box.top) < 1 and gap.x0 <= box.x0 < gap.x1], box)
    return as_displayed(box, sheet.content) if block.style & SCANNED else box
