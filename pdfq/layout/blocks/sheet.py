"""One page on its way from lines to blocks in reading order."""

from collections.abc import Sequence
from itertools import chain
from operator import attrgetter
from typing import TYPE_CHECKING

from pdfq._fast.layout.blocks.figures import take_figures
from pdfq._fast.layout.blocks.notes import mark_captions_and_footnotes, with_footnotes_last
from pdfq._fast.layout.blocks.outer_rows import OuterRow, outer_rows, set_aside
from pdfq._fast.layout.blocks.paragraphs import find_blocks
from pdfq._fast.layout.frames import Frame, read_frames
from pdfq._fast.layout.parts import TABLE, Line, LineBlock
from pdfq._fast.layout.ruling_lines import find_rules
from pdfq._fast.layout.tables.carried import take_carried_row
from pdfq._fast.layout.tables.grids import take_ruled_tables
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
FEWEST_CELLS = 3
"""A frame with fewer lines, such as a stamp in the margin, has no use for the page's rules."""
COLUMN_FLOW = 0.5
"""Up to this `boxes_flow`, either way, columns are followed. Beyond it, blocks are sorted by position."""


class Sheet:
    """Making one finds the page's ruled tables, figures and outer rows. `arrange` and `finish` do the rest."""

    def __init__(
        self,
        content: PageContent,
        text: GroupedText,
        gaps: Sequence[Gap],
        laparams: "LAParams",
        formulas: FormulaFinder | None = None,
    ) -> None:
        self.content, self.text, self._laparams = content, text, laparams
        self.fingerprint = hash(text.string)
        self.frames = read_frames(content, text, safe_links(content.links))
        main = self.frames[0]
        _, self.top, _, self.bottom = main.inside(0, 0, content.width, content.height)
        self.size = main.usual_size or USUAL_SIZE
        self.large_gaps = [gap for gap in gaps if gap.box.bottom - gap.box.top > 3 * self.size]
        self.watermarks = take_watermarks(self.frames, self.size)
        self._line_numbers = take_line_numbers(main)
        for gap in gaps:
            main.add_gap(gap.box, gap.reason, self.size)
        self._rules = [
            find_rules(
                content.shapes if frame is main or len(frame.lines) >= FEWEST_CELLS else content.shapes[:0], frame
            )
            for frame in self.frames
        ]
        for index, frame in enumerate(self.frames):
            frame.lines, displayed = formulas.take_formulas(frame, content, text) if formulas else (frame.lines, [])
            parts = [formula.block.lines for formula in displayed if formula.block]
            frame.lines += chain.from_iterable(parts)
            self._take_ruled_tables(index)
            if displayed:
                frame.lines = _with_formulas(frame.lines, displayed, parts)
        self._figures = take_figures(content, self.frames, self._rules[0], self.size)
        upright = next((frame for frame in self.frames if frame.angle == 0), main)
        self.outer_rows = outer_rows(upright, content)
        self._upright = upright
        self.heads: list[LineBlock] = []
        self.body: list[tuple[Frame, list[LineBlock]]] = []
        self.feet: list[LineBlock] = []

    def _take_ruled_tables(self, index: int) -> None:
        """A table also takes the text within it that runs in other directions, as column headers often do."""
        frame, rules = self.frames[index], self._rules[index]
        if not rules.may_mark_table:
            return
        others = self.frames[index + 1 :]
        turned = {frame.adopt(line, other): line for other in others for line in other.lines}
        frame.lines = take_ruled_tables(frame.lines, list(turned), rules)
        if turned:
            taken = {turned.get(line) for held in frame.lines if held.block for line in held.block.lines}
            for other in others:
                other.lines = [line for line in other.lines if line not in taken]

    def arrange(self, running: list[OuterRow], typewritten: bool, open_table: LineBlock | None = None) -> None:
        """Set the `running` rows aside, and put the rest in reading order. `open_table` ended the page before."""
        if running:
            self.heads, self.feet = set_aside(self._upright, running)
        for frame, rules in zip(self.frames, self._rules, strict=True):
            if frame.lines:
                blocks = find_blocks(frame.lines, rules, self._laparams.line_margin, typewritten)
                if open_table and frame is self.frames[0] and min(blocks, key=attrgetter("top")).kind != TABLE:
                    lines = take_carried_row(frame.lines, rules, open_table)
                    if lines is not frame.lines:
                        blocks = find_blocks(lines, rules, self._laparams.line_margin, typewritten)
                self.body.append((frame, _in_flow(blocks, self._laparams.boxes_flow, self.size)))
        self._put_title_first()

    def open_table(self) -> LineBlock | None:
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

    def finish(self) -> None:
        """Once the headings are known, name the captions and footnotes, and put the figures in their places."""
        for frame, blocks in self.body:
            _, top, _, bottom = frame.inside(0, 0, self.content.width, self.content.height)
            mark_captions_and_footnotes(blocks, self.size, (top + bottom) / 2)
        if self._figures or len(self.body) > 1:
            self._place_floats()

    def _place_floats(self) -> None:
        main = self.frames[0]
        if not any(frame is main for frame, _ in self.body):
            self.body.append((main, []))
        at = next(index for index, (frame, _) in enumerate(self.body) if frame is main)
        blocks = self.body[at][1]
        for figure in sorted(self._figures, key=lambda figure: (figure.top, figure.x0)):
            blocks.insert(place_among(blocks, Box(figure.x0, figure.top, figure.x1, figure.bottom)), figure)
        for index, (frame, others) in enumerate(self.body[at + 1 :], at + 1):
            if table := next((block for block in others if block.kind == TABLE), None):
                box = Box(*main.inside(*frame.outside(table.x0, table.top, table.x1, table.bottom)))
                place = place_among(blocks, box)
                self.body[at : at + 1] = [(main, blocks[:place]), self.body.pop(index), (main, blocks[place:])]
                return

    def flows(self) -> list[tuple[Frame, list[LineBlock]]]:
        """All the blocks in reading order, in runs that share a frame."""
        heads, feet = (self._upright, self.heads), (self._upright, self.feet)
        return [heads, *self.watermarks, *self.body, (self.frames[0], self._line_numbers), feet]

    def main_flow(self) -> list[LineBlock]:
        """The body, less any text in other directions that follows it, such as a stamp in the margin."""
        flow: list[LineBlock] = []
        end = 0
        for frame, blocks in self.body:
            flow += blocks
            end = len(flow) if frame is self.frames[0] else end
        return flow[:end]


def _with_formulas(lines: list[Line], formulas: list[Line], parts: list[list[Line]]) -> list[Line]:
    """Put each formula in the place of its lines, unless a table took them: a rule can pass for a fraction bar."""
    free = set(lines)
    kept = {formula: own for formula, own in zip(formulas, parts, strict=True) if free.issuperset(own)}
    replaced = set(chain.from_iterable(kept.values()))
    return [*(line for line in lines if line not in replaced), *kept]


def _in_flow(blocks: list[LineBlock], flow: float | None, body_size: float) -> list[LineBlock]:
    if flow is None:
        return sorted(blocks, key=lambda block: (block.bottom, block.x0))
    if abs(flow) > COLUMN_FLOW:
        return sorted(blocks, key=lambda block: ((1 - flow) * block.x0 + (1 + flow) * block.top, block.top, block.x0))
    return with_footnotes_last(blocks, body_size)
