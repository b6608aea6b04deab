"""Finds the paragraph or the table that runs on from one page to the next."""

import re
from typing import NamedTuple

from pdfq._fast.layout.blocks.paragraphs import carries_over, is_like
from pdfq._fast.layout.output.inline import joint
from pdfq._fast.layout.parts import CAPTION, FIGURE, FOOTNOTE, PARAGRAPH, TABLE, UNREAD, LineBlock
from pdfq.layout.blocks.notes import SMALL_PRINT
from pdfq.layout.output.hyphens import Hyphens
from pdfq.layout.page_layout import Continuation, WrittenBlock
from pdfq.layout.tables import html
from pdfq.layout.tables.continued import first_new_row
from pdfq.lexicon import CONTINUED

LOWEST_END = 0.6
"""The share of its page's height that a table must reach, to have been cut off by the page's end."""
LONGEST_REMARK = 200
"""Characters in a line such as "Table 3 (continued)"."""

_FLOATS = (TABLE, FIGURE, CAPTION, FOOTNOTE)
_MARKUP = re.compile(r"[&<*`~\]]")
_WORD = re.compile(r"[\w'’]+")


class WrittenPage(NamedTuple):
    """A page's main flow of blocks, and what was written of it."""

    number: int
    angle: int
    top: float
    bottom: float
    flow: list[LineBlock]
    places: dict[LineBlock, int]
    """Each block's index in `written`."""
    written: list[WrittenBlock]
    continuation: Continuation | None = None

    def written_of(self, block: LineBlock) -> WrittenBlock:
        return self.written[self.places[block]]


def find_continuation(before: WrittenPage | None, page: WrittenPage, hyphens: Hyphens) -> Continuation | None:
    if before is None or before.number + 1 != page.number or before.angle != page.angle:
        return None
    return _rest_of_table(before, page) or _rest_of_paragraph(before, page, hyphens)


def _rest_of_table(before: WrittenPage, page: WrittenPage) -> Continuation | None:
    later = next((block for block in page.flow if not _says_continued(block)), None)
    if later is None or later.kind != TABLE:
        return None
    earlier = next((b for b in reversed(before.flow) if b.kind != FOOTNOTE and not _says_continued(b)), None)
    if earlier is None or earlier.kind != TABLE:
        return None
    if before.flow[-1].bottom - before.top < LOWEST_END * (before.bottom - before.top):
        return None
    start, table = before.written_of(earlier), page.written_of(later).table
    first = first_new_row(earlier, start.table, later, table) if start.table and table else None
    if first is None or table is None:
        return None
    # The rest is written as the table began, which may have been some pages back.
    link = before.continuation
    if (link if link and link.later_index == before.places[earlier] else start).markdown.endswith(html.END):
        cut, rest = len(html.END), "\n".join(table.html_rows(with_header=False)[first:]) + html.END
    else:
        cut, rest = 0, "\n".join(table.pipe_rows(repeat_spans=True)[first:])
    return Continuation(before.places[earlier], cut, page.places[later], "\n", rest)


def _says_continued(block: LineBlock) -> bool:
    if block.length > LONGEST_REMARK or block.kind == TABLE:
        return False
    return any(not CONTINUED.isdisjoint(_WORD.findall(line.text.lower())) for line in block.lines)


def _rest_of_paragraph(before: WrittenPage, page: WrittenPage, hyphens: Hyphens) -> Continuation | None:
    """Figures, tables and small print may stand between the two halves."""
    later = next((block for block in page.flow if block.kind not in _FLOATS), None)
    if later is None or later.kind != PARAGRAPH:
        return None
    earlier = next((block for block in reversed(before.flow) if not _may_intervene(block, later)), None)
    if earlier is None or not is_like(earlier, later) or not carries_over(earlier, later.lines[0]):
        return None
    above, below = earlier.lines[-1], later.lines[0]
    if (above.words[-1].style | below.words[0].style) & UNREAD:
        return None
    start, rest = before.written_of(earlier).markdown, page.written_of(later).markdown
    if not (start and rest):
        return None
    kept, separator = [start], " "
    # The halves were escaped apart, so they may touch only where no markup could come of it.
    if rest[0].isalnum() and not _MARKUP.search(start, start.rfind(" ") + 1):
        separator = joint(above, below, hyphens.keeps, kept)
    return Continuation(before.places[earlier], len(start) - len(kept[0]), page.places[later], separator, rest)


def _may_intervene(block: LineBlock, rest: LineBlock) -> bool:
    return block.kind in _FLOATS or (block.size < SMALL_PRINT * rest.size and not block.style & UNREAD)
