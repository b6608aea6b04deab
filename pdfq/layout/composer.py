"""Lays out a document's pages: reading order, text, tables and Markdown."""

from collections.abc import Sequence
from itertools import chain
from typing import TYPE_CHECKING

from pdfq._fast.layout.blocks.running_heads import RunningHeads
from pdfq._fast.layout.handles import BlockHandle
from pdfq._fast.layout.output.blocks import BlockWriter, claimed_text_of
from pdfq._fast.layout.output.hyphens import Hyphens
from pdfq._fast.layout.parts import EMPHASIS, MONOSPACE, STRONG, SUBSCRIPT, SUPERSCRIPT
from pdfq._fast.layout.steps import run_steps
from pdfq.extract.structure import StructureTree
from pdfq.layout.blocks.headings import HeadingLevels
from pdfq.layout.blocks.outline import OutlineTitles
from pdfq.layout.blocks.sheet import USUAL_SIZE, Sheet, read_sheets
from pdfq.layout.formulas.finder import FormulaFinder
from pdfq.layout.lines.grouping import GroupedText
from pdfq.layout.markdown_options import MarkdownOptions
from pdfq.layout.output.english import is_english
from pdfq.layout.output.pages import PageWriter
from pdfq.layout.page_layout import PageLayout
from pdfq.model import Gap, OutlineEntry, PageContent

if TYPE_CHECKING:
    from pdfminer.layout import LAParams

TYPEWRITTEN_SHARE = 0.7
"""The share of monospaced text from which that font is the document's own, and no sign of code."""
PAGES_AT_ONCE = 8
"""That take a step together: enough to be worth releasing the GIL for, and few enough for the processor's cache."""


class Composer:
    """One for each document. It remembers the body's size, the heading levels and the running heads."""

    def __init__(
        self,
        laparams: "LAParams",
        structure: StructureTree | None = None,
        options: MarkdownOptions | None = None,
        outline: Sequence[OutlineEntry] = (),
        formulas: FormulaFinder | None = None,
    ) -> None:
        self._laparams, self._structure, self._formulas = laparams, structure, formulas
        self._running_heads = RunningHeads()
        self._levels, self._outline = HeadingLevels(), OutlineTitles(outline)
        self._writer = PageWriter(options or MarkdownOptions())
        self._sizes: dict[float, int] = {}
        self._monospaced = 0
        self._open_tables: dict[tuple[int, int], BlockHandle | None] = {}
        """The last page's, under the number and the angle of a page that could carry it on."""

    def compose(self, pages: Sequence[tuple[PageContent, GroupedText, Sequence[Gap]]]) -> list[PageLayout]:
        """Lay out some pages. Each is judged with the others, and with those of earlier calls."""
        sheets: list[Sheet] = []
        for start in range(0, len(pages), PAGES_AT_ONCE):
            sheets += read_sheets(pages[start : start + PAGES_AT_ONCE], self._laparams, self._formulas)
        if not sheets:
            return []
        for sheet in sheets:
            for size, length in sheet.frames[0].sizes.items():
                self._sizes[size] = self._sizes.get(size, 0) + length
            self._monospaced += sheet.frames[0].monospaced
        body_size = max(self._sizes, key=self._sizes.__getitem__, default=0) or USUAL_SIZE
        typewritten = self._monospaced > TYPEWRITTEN_SHARE * sum(self._sizes.values())
        self._arrange(sheets, body_size, typewritten)
        hyphens = Hyphens([sheet.text.text for sheet in sheets], is_english)
        styles = STRONG | EMPHASIS | SUPERSCRIPT | SUBSCRIPT | (0 if typewritten else MONOSPACE)
        layouts: list[PageLayout] = []
        while sheets:  # each is freed while its words are still in the processor's cache
            some, sheets = sheets[:PAGES_AT_ONCE], sheets[PAGES_AT_ONCE:]
            writers = run_steps(BlockWriter(sheet.finish(), styles, hyphens, sheet.text) for sheet in some)
            layouts += [self._writer.write(*pair, hyphens) for pair in zip(some, writers, strict=True)]
        return layouts

    def _arrange(self, sheets: list[Sheet], body_size: float, typewritten: bool) -> None:
        running = self._running_heads.take_from([sheet.survey for sheet in sheets], body_size)
        for sheet, (heads, feet) in zip(sheets, running, strict=True):
            sheet.heads, sheet.feet = heads, feet
        setters = [sheet.setters(typewritten) for sheet in sheets]
        run_steps(chain.from_iterable(setters))
        for sheet, own in zip(sheets, setters, strict=True):
            place = sheet.content.number, sheet.frames[0].angle
            sheet.arrange(own, self._open_tables.get(place))
            self._open_tables = {(place[0] + 1, place[1]): sheet.open_table()}
            if self._structure:
                sheet.follow_tags(self._structure)
        flows = [(sheet.content.number, blocks) for sheet in sheets for _, blocks in sheet.body]
        listed = {block: depth for flow in flows for block, depth in self._outline.depths(*flow).items()}
        self._levels.mark_headings([blocks for _, blocks in flows], body_size, listed)


def claimed_text(content: PageContent, text: GroupedText, laparams: "LAParams") -> str:
    """A page's text in reading order as its fonts claim it, without the cost of Markdown."""
    (sheet,) = read_sheets([(content, text, ())], laparams)
    sheet.arrange(run_steps(sheet.setters(typewritten=True)))
    return claimed_text_of(sheet.finish())
