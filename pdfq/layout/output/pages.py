"""Writes each block of a page as text and as Markdown."""

from pdfq._fast.layout.frames import Frame
from pdfq._fast.layout.output.plain_text import listing_of, spans_of, text_of
from pdfq._fast.layout.parts import CODE, LINE_NUMBERS, RUNNING_HEAD, SCANNED, TABLE, LineBlock
from pdfq.layout.blocks.page_breaks import WrittenPage, find_continuation
from pdfq.layout.blocks.sheet import Sheet
from pdfq.layout.markdown_options import MarkdownOptions
from pdfq.layout.output.hyphens import Hyphens
from pdfq.layout.output.markdown import LEFT_OUT, MarkdownWriter
from pdfq.layout.page_layout import PageLayout, WrittenBlock
from pdfq.layout.tables.table import Table
from pdfq.model import Box, PageContent
from pdfq.render.geometry import as_displayed

_FURNITURE = (RUNNING_HEAD, LINE_NUMBERS)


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
                elif block.kind in _FURNITURE and not self._options.keep_running_heads:
                    separator, markdown, level = LEFT_OUT
                else:
                    separator, markdown, level = markdown_writer.write(block)
                text, edges = _text_of(block, claimed=False), _edges_of(block, frame, content)
                places[block] = len(written)
                written.append(WrittenBlock(block.kind, level, text, separator, markdown, content.number, edges, table))
        main = sheet.frames[0]
        _, top, _, bottom = main.inside(0, 0, content.width, content.height)
        page = WrittenPage(content.number, main.angle, top, bottom, sheet.main_flow, places, written)
        continuation = find_continuation(self._last, page, hyphens)
        self._last = page._replace(continuation=continuation) if continuation else page
        order, differs = spans_of(list(places), len(sheet.text.spans))
        return PageLayout(written, claimed_text_of(sheet) if differs else None, order, continuation)


def claimed_text_of(sheet: Sheet) -> str:
    texts = [_text_of(block, claimed=True) for _, blocks in sheet.flows for block in blocks]
    return "\n\n".join(filter(None, texts))


def _text_of(block: LineBlock, claimed: bool) -> str:
    return (listing_of if block.kind == CODE else text_of)(block, claimed)


def _edges_of(block: LineBlock, frame: Frame, content: PageContent) -> tuple[float, float, float, float]:
    edges = frame.outside(block.x0, block.top, block.x1, block.bottom)
    return as_displayed(Box(*edges), content) if content.skew and block.style & SCANNED else edges
