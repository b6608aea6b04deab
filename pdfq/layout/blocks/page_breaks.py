"""Finds the paragraph or the table that runs on from one page to the next."""

import re
from dataclasses import dataclass

from pdfq._fast.layout.blocks.run_on import halves_of_paragraph, join_halves
from pdfq._fast.layout.handles import BlockHandle
from pdfq._fast.layout.output.hyphens import Hyphens
from pdfq._fast.layout.output.written import WrittenBlock
from pdfq._fast.layout.parts import FOOTNOTE, TABLE
from pdfq.layout.page_layout import Continuation
from pdfq.layout.tables.continued import first_new_row
from pdfq.layout.tables.table import HTML_END
from pdfq.lexicon import CONTINUED

LOWEST_END = 0.6
"""The share of its page's height that a table must reach, to have been cut off by the page's end."""
LONGEST_REMARK = 200
"""Characters in a line such as "Table 3 (continued)"."""

_WORD = re.compile(r"[\w'’]+")


@dataclass(slots=True)
class WrittenPage:
    """A page's main flow of blocks, and what was written of it."""

    number: int
    angle: int
    top: float
    bottom: float
    flow: list[BlockHandle]
    written: list[WrittenBlock]
    has_table: bool
    continuation: Continuation | None = None


def find_continuation(before: WrittenPage | None, page: WrittenPage, hyphens: Hyphens) -> Continuation | None:
    if before is None or before.number + 1 != page.number or before.angle != page.angle:
        return None
    table = _rest_of_table(before, page) if before.has_table and page.has_table else None
    return table or _rest_of_paragraph(before, page, hyphens)


def ends_low(flow: list[BlockHandle], top: float, bottom: float) -> bool:
    return flow[-1].bottom - top >= LOWEST_END * (bottom - top)


def _rest_of_table(before: WrittenPage, page: WrittenPage) -> Continuation | None:
    later = next((block for block in page.flow if not _says_continued(block)), None)
    if later is None or later.kind != TABLE:
        return None
    earlier = next((b for b in reversed(before.flow) if b.kind != FOOTNOTE and not _says_continued(b)), None)
    if earlier is None or earlier.kind != TABLE:
        return None
    if not ends_low(before.flow, before.top, before.bottom):
        return None
    start, table = before.written[earlier.place], page.written[later.place].table
    first = first_new_row(earlier, start.table, later, table) if start.table and table else None
    if first is None or table is None:
        return None
    # The rest is written as the table began, which may have been some pages back.
    link = before.continuation
    if (link if link and link.later_index == earlier.place else start).markdown.endswith(HTML_END):
        cut, rest = len(HTML_END), "\n".join(table.html_rows(with_header=False)[first:]) + HTML_END
    else:
        cut, rest = 0, "\n".join(table.pipe_rows(repeat_spans=True)[first:])
    return Continuation(earlier.place, cut, later.place, "\n", rest)


def _says_continued(block: BlockHandle) -> bool:
    if block.length > LONGEST_REMARK or block.kind == TABLE:
        return False
    return any(not CONTINUED.isdisjoint(_WORD.findall(line.text.lower())) for line in block.lines)


def _rest_of_paragraph(before: WrittenPage, page: WrittenPage, hyphens: Hyphens) -> Continuation | None:
    halves = halves_of_paragraph(before.flow, page.flow)
    if halves is None:
        return None
    earlier, later = halves
    start, rest = before.written[earlier.place].markdown, page.written[later.place].markdown
    if not (start and rest):
        return None
    cut, separator = join_halves(earlier, start, later, rest, hyphens)
    return Continuation(earlier.place, cut, later.place, separator, rest)
