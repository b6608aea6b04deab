"""One page on its way from lines to blocks in reading order."""

from collections.abc import Sequence
from operator import attrgetter
from typing import TYPE_CHECKING

from pdfq._fast.layout.blocks.notes import mark_captions_and_footnotes, with_footnotes_last
from pdfq._fast.layout.blocks.paragraphs import Setter
from pdfq._fast.layout.blocks.survey import PageSurvey
from pdfq._fast.layout.frame_reader import FrameReader
from pdfq._fast.layout.frames import Frame
from pdfq._fast.layout.handles import BlockHandle
from pdfq._fast.layout.parts import TABLE
from pdfq._fast.layout.steps import run_steps
from pdfq._fast.layout.tables.carried import take_carried_row
from pdfq.extract.structure import StructureTree
from pdfq.layout.blocks.floats import place_among
from pdfq.layout.blocks.line_numbers import take_line_numbers
from pdfq.layout.blocks.page_breaks import ends_low
from pdfq.layout.blocks.tagged import follow_tags
from pdfq.layout.blocks.watermarks import take_watermarks
from pdfq.layout.formulas.finder import FormulaFinder
from pdfq.layout.lines.grouping import GroupedText
from pdfq.layout.output.links import safe_links
from pdfq.model import Box, Gap, PageContent

if TYPE_CHECKING:
    from pdfminer.layout import LAParams

USUAL_SIZE = 10.0
COLUMN_FLOW = 0.5
"""Up to this `boxes_flow`, either way, columns are followed. Beyond it, blocks are sorted by position."""


class Sheet:
    """`read_sheets` finds its lines, formulas, ruled tables and figures. `arrange` and `finish` do the rest."""

    def __init__(
        self, content: PageContent, text: GroupedText, frames: list[Frame], gaps: Sequence[Gap], laparams: "LAParams"
    ) -> None:
        self.content, self.text, self._laparams = content, text, laparams
        self.frames, main = frames, frames[0]
        _, self.top, _, self.bottom = main.inside(0, 0, content.width, content.height)
        self.size = main.usual_size or USUAL_SIZE
        self.large_gaps = [gap for gap in gaps if gap.box.bottom - gap.box.top > 3 * self.size]
        self.watermarks = take_watermarks(self.frames, self.size)
        self._line_numbers = take_line_numbers(main)
        for gap in gaps:
            main.add_gap(gap.box, gap.reason, self.size)
        self._upright = main if main.angle == 0 else next((frame for frame in frames if frame.angle == 0), main)
        self.survey = PageSurvey(content, text.string, frames, self._upright, self.size)
        self.heads: list[BlockHandle] = []
        self.body: list[tuple[Frame, list[BlockHandle]]] = []
        self.feet: list[BlockHandle] = []

    def setters(self, typewritten: bool) -> list[Setter]:
        return [Setter(frame, self._laparams.line_margin, typewritten) for frame in self.frames]

    def arrange(self, setters: list[Setter], open_table: BlockHandle | None = None) -> None:
        """Take the blocks from its `setters`, which have run. `open_table` ended the page before."""
        for frame, setter in zip(self.frames, setters, strict=True):
            if blocks := setter.result():
                if (
                    open_table
                    and frame is self.frames[0]
                    and min(blocks, key=attrgetter("top")).kind != TABLE
                    and take_carried_row(frame, open_table)
                ):
                    blocks = run_steps([setter])[0].result()
                self.body.append((frame, _in_flow(blocks, self._laparams.boxes_flow, self.size)))
        self._put_title_first()

    def open_table(self) -> BlockHandle | None:
        """A table that the end of the page may have cut off."""
        flow = self.main_flow()
        return flow[-1] if flow and flow[-1].kind == TABLE and ends_low(flow, self.top, self.bottom) else None

    def follow_tags(self, tree: StructureTree) -> None:
        if self._laparams.boxes_flow is None or abs(self._laparams.boxes_flow) > COLUMN_FLOW:
            return
        if tags := tree.page_tags(self.content.number):
            self.body = [(frame, follow_tags(blocks, tags, tree)) for frame, blocks in self.body]

    def _put_title_first(self) -> None:
        """Upright text above a sideways table, or above vertical writing, is read before it."""
        for index, (frame, blocks) in enumerate(self.body):
            if index and frame.angle == 0:
                main, others = self.body[0]
                top = min(main.outside(block.x0, block.top, block.x1, block.bottom)[1] for block in others)
                self.body[index] = frame, [block for block in blocks if block.bottom > top]
                self.body.insert(0, (frame, [block for block in blocks if block.bottom <= top]))
                return

    def finish(self) -> list[tuple[Frame, list[BlockHandle]]]:
        """Once the headings are known, name the captions and footnotes, place the figures, and give the `flows`."""
        for frame, blocks in self.body:
            _, top, _, bottom = frame.inside(0, 0, self.content.width, self.content.height)
            mark_captions_and_footnotes(blocks, self.size, (top + bottom) / 2)
        if (figures := self.survey.figures()) or len(self.body) > 1:
            self._place_floats(figures)
        return self.flows()

    def _place_floats(self, figures: list[BlockHandle]) -> None:
        main = self.frames[0]
        if not any(frame is main for frame, _ in self.body):
            self.body.append((main, []))
        at = next(index for index, (frame, _) in enumerate(self.body) if frame is main)
        blocks = self.body[at][1]
        for figure in sorted(figures, key=lambda figure: (figure.top, figure.x0)):
            blocks.insert(place_among(blocks, Box(figure.x0, figure.top, figure.x1, figure.bottom)), figure)
        for index, (frame, others) in enumerate(self.body[at + 1 :], at + 1):
            if table := next((block for block in others if block.kind == TABLE), None):
                box = Box(*main.inside(*frame.outside(table.x0, table.top, table.x1, table.bottom)))
                place = place_among(blocks, box)
                self.body[at : at + 1] = [(main, blocks[:place]), self.body.pop(index), (main, blocks[place:])]
                return

    def flows(self) -> list[tuple[Frame, list[BlockHandle]]]:
        """All the blocks in reading order, in runs that share a frame."""
        heads, feet = (self._upright, self.heads), (self._upright, self.feet)
        return [heads, *self.watermarks, *self.body, (self.frames[0], self._line_numbers), feet]

    def main_flow(self) -> list[BlockHandle]:
        """The body, less any text in other directions that follows it, such as a stamp in the margin."""
        flow: list[BlockHandle] = []
        end = 0
        for frame, blocks in self.body:
            flow += blocks
            end = len(flow) if frame is self.frames[0] else end
        return flow[:end]


def read_sheets(
    pages: Sequence[tuple[PageContent, GroupedText, Sequence[Gap]]],
    laparams: "LAParams",
    formulas: FormulaFinder | None = None,
) -> list[Sheet]:
    readers = run_steps(FrameReader(content, text) for content, text, _ in pages)
    sheets = [
        Sheet(content, text, reader.frames(safe_links(content.links)), gaps, laparams)
        for (content, text, gaps), reader in zip(pages, readers, strict=True)
    ]
    if formulas:
        for sheet in sheets:
            for frame in sheet.frames:
                formulas.take_formulas(frame, sheet.content, sheet.text)
    run_steps([sheet.survey for sheet in sheets])
    return sheets


def _in_flow(blocks: list[BlockHandle], flow: float | None, body_size: float) -> list[BlockHandle]:
    if flow is None:
        return sorted(blocks, key=lambda block: (block.bottom, block.x0))
    if abs(flow) > COLUMN_FLOW:
        return sorted(blocks, key=lambda block: ((1 - flow) * block.x0 + (1 + flow) * block.top, block.top, block.x0))
    return with_footnotes_last(blocks, body_size)
