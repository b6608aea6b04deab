"""Writes a document's pages, one after another."""

from functools import reduce

from pdfq._fast.layout.frames import Frame
from pdfq._fast.layout.handles import BlockHandle
from pdfq._fast.layout.output.blocks import BlockWriter
from pdfq._fast.layout.output.hyphens import Hyphens
from pdfq._fast.layout.parts import SCANNED, UNREAD, WATERMARK
from pdfq.layout.blocks.page_breaks import WrittenPage, find_continuation
from pdfq.layout.blocks.sheet import Sheet
from pdfq.layout.markdown_options import MarkdownOptions
from pdfq.layout.page_layout import PageLayout
from pdfq.layout.tables.table import Table, WrittenTable
from pdfq.model import Box
from pdfq.render.geometry import as_displayed


class PageWriter:
    """It remembers the last page, which the next may carry on."""

    def __init__(self, options: MarkdownOptions) -> None:
        self._options = options
        self._last: WrittenPage | None = None
        self._has_table = False

    def write(self, sheet: Sheet, writer: BlockWriter, hyphens: Hyphens) -> PageLayout:
        content, self._has_table = sheet.content, False
        written = writer.written(content.number, self._table, self._keeps)
        if content.skew or sheet.large_gaps:
            written = [
                own.replaced(boxes=[_as_shown(box, block, sheet) for box in own.boxes])
                for own, block in zip(written, (block for _, blocks in sheet.flows() for block in blocks), strict=True)
            ]
        angle, flow = sheet.frames[0].angle, sheet.main_flow()
        page = WrittenPage(content.number, angle, sheet.top, sheet.bottom, flow, written, self._has_table)
        page.continuation, self._last = find_continuation(self._last, page, hyphens), page
        return PageLayout(written, writer.claimed_text(), writer.span_order(), page.continuation)

    def _table(self, cells: WrittenTable, block: BlockHandle, frame: Frame, page: int) -> tuple[Table, str]:
        box, self._has_table = Box(*frame.outside(block.x0, block.top, block.x1, block.bottom)), True
        rows, columns, markdown, packed, texts, spans = cells
        turn = frame.angle, frame.mirrored
        table = Table(page, box, rows, columns, block.header_rows, markdown, packed, texts, spans, turn)
        return table, table.html if self._options.html_tables and table.needs_html else table.markdown

    def _keeps(self, kind: int, text: str) -> bool:
        """A watermark says something of the text, so it is written where it first appears."""
        if self._options.keep_running_heads or kind != WATERMARK:
            return self._options.keep_running_heads
        return not (self._last and any(block.kind == WATERMARK and block.text == text for block in self._last.written))


def _as_shown(box: Box, block: BlockHandle, sheet: Sheet) -> Box:
    """Only the corner of a large gap holds its place, and the text of a skewed scan has been straightened."""
    if block.style & UNREAD:
        gaps = (gap.box for gap in sheet.large_gaps)
        return reduce(Box.union, [gap for gap in gaps if abs(gap.top - box.top) < 1 and gap.x0 <= box.x0 < gap.x1], box)
    return as_displayed(box, sheet.content) if block.style & SCANNED else box
