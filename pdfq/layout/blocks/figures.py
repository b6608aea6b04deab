"""Finds pictures and charts, and takes their labels out of the text.

A label that is left in the text does less harm than text that is taken for a label, so each doubt goes that way.
"""

from dataclasses import dataclass, field

from pdfq._fast.layout.blocks.clusters import captions_among, find_clusters
from pdfq._fast.layout.blocks.text_map import PlacedLine, TextMap
from pdfq._fast.layout.frames import Frame
from pdfq._fast.layout.parts import (
    FIGURE,
    MONOSPACE,
    SCANNED,
    STRONG,
    UNREAD,
    Line,
    LineBlock,
    block_of,
    joined,
    rows_of,
)
from pdfq._fast.layout.ruling_lines import Rules
from pdfq.layout.blocks.axes import has_axis
from pdfq.layout.blocks.notes import SMALL_PRINT, reads_as_caption
from pdfq.lexicon import names_figure
from pdfq.model import Box, PageContent
from pdfq.render.geometry import area

FEWEST_MARKS = 3
"""Curves, slanting lines or bars, from which a cluster is a drawing."""
MANY_MARKS = 10
SMALLEST = 48
"""Points each way. A smaller picture with no caption is an icon."""
MARGIN = 0.13
"""The share of a page's height, at the top and at the bottom, in which a picture with no caption is a logo."""
BACKGROUND = 0.75
"""The share of a page from which a picture with text on it is a background."""
DENSEST = 0.2
"""The share of a figure that its labels may cover."""
# In ems of the body.
REACH = 1.6
FARTHEST_CAPTION = 7
SHORTEST_TITLE = 15

LONGEST_LABEL = 6
"""Words in a line that stands outside the drawing."""
MOST_TITLES = 2
"""Long lines within a drawing that has a caption."""
MOST_ROUNDS = 6
MOST_CLUSTERS = 60


@dataclass(eq=False)
class _Candidate:
    box: Box
    marks: int
    picture_area: float
    caption: Line | None = None
    labels: list[PlacedLine] = field(default_factory=list)

    @property
    def is_drawn(self) -> bool:
        return self.marks >= FEWEST_MARKS

    @property
    def is_picture(self) -> bool:
        return self.picture_area > area(self.box) / 2


def take_figures(content: PageContent, frames: list[Frame], rules: Rules, body_size: float) -> list[LineBlock]:
    """The page's figures, in the first frame. Their labels are removed from the frames' lines."""
    main = frames[0]
    clusters = find_clusters(content, main, rules)
    if not clusters:
        return []
    captions, page = captions_among(main.lines), Box(*main.inside(0, 0, content.width, content.height))
    candidates = [_Candidate(Box(*box), marks, picture_area) for box, marks, picture_area in clusters]
    is_promising = any((one.is_drawn or one.is_picture) and not _is_in_margin(one.box, page) for one in candidates)
    if not is_promising and not any(map(_captions_figure, captions)):
        return []
    finder = _FigureFinder(frames, captions, body_size, page)
    figures = finder.figures(candidates)
    if any(one.picture_area and one not in figures for one in candidates):  # it may share a frame with some text
        boxes = [Box(*main.inside(*edges)) for edges in content.images[list(Box._fields)][:MOST_CLUSTERS].tolist()]
        free = [box for box in boxes if all(box.gap(figure.box) >= 0 for figure in figures)]
        figures += finder.figures([_Candidate(box, 0, area(box)) for box in free])
    taken = {text.line for figure in figures for text in figure.labels}
    for frame in frames if taken else ():
        frame.lines = [line for line in frame.lines if line not in taken]
    return [_block_of(figure, main, body_size) for figure in figures]


class _FigureFinder:
    def __init__(self, frames: list[Frame], captions: list[Line], body_size: float, page: Box) -> None:
        self._main, self._size, self._page = frames[0], body_size, page
        self._captions = list(filter(_captions_figure, captions))
        self._text = TextMap(frames, captions)

    def figures(self, candidates: list[_Candidate]) -> list[_Candidate]:
        """The largest takes in its neighbours first, so that a figure's panels become one."""
        waiting = sorted(candidates, key=lambda candidate: -area(candidate.box))[:MOST_CLUSTERS]
        for candidate in waiting:
            candidate.caption = self._caption_of(candidate.box)
        figures: list[_Candidate] = []
        for candidate in waiting.copy():
            if candidate in waiting and (candidate.caption or candidate.is_drawn or candidate.is_picture):
                waiting.remove(candidate)
                if self._take_tables(candidate):
                    self._grow(candidate, waiting)
                    if self._owns_its_text(candidate):
                        candidate.labels = [text for text in candidate.labels if not _has_gap(text.line)]
                        self._text.remove(candidate.labels)
                        figures.append(candidate)
                    elif self._is_figure_under_text(candidate):
                        candidate.labels = []
                        figures.append(candidate)
        return self._with_one_for_each_caption(figures)

    def _caption_of(self, box: Box) -> Line | None:
        """The nearest one over or under a box, with no running text between."""
        near = []
        for line in self._captions:
            top, bottom = (box.bottom, line.top) if line.baseline > box.top else (line.bottom, box.top)
            x1 = line.x1 + SHORTEST_TITLE * self._size * (len(line.words) == 2)  # its title is set apart
            between = Box(max(box.x0, line.x0), top + self._size, min(box.x1, x1), bottom - self._size)
            is_near = between.x0 < between.x1 and bottom - top < FARTHEST_CAPTION * self._size
            if is_near and (line.baseline < box.top or self._text.is_clear(between)):
                near.append((bottom - top, line))
        return min(near, key=lambda pair: pair[0])[1] if near else None

    def _take_tables(self, candidate: _Candidate) -> bool:
        """The grid lines of a chart with a caption may have passed for a table. False if it holds running text."""
        box, caption = candidate.box, candidate.caption
        if caption and box.top + box.bottom < 2 * caption.top < 2 * box.bottom:  # one frame is round both
            candidate.box = box._replace(bottom=caption.top)
        inside = [text for text in self._text.running_within(candidate.box) if text.line is not caption]
        candidate.labels = [text for text in inside if text.line.block]
        return not inside or (caption is not None and len(inside) - len(candidate.labels) <= MOST_TITLES)

    def _grow(self, candidate: _Candidate, waiting: list[_Candidate]) -> None:
        """Take in the labels and the other clusters that are near, for as long as that meets no running text."""
        reach = REACH * self._size
        for _ in range(MOST_ROUNDS):
            start = candidate.box
            for other in [other for other in waiting if other.box.gap(start) < reach]:
                captions = {candidate.caption, other.caption} - {None}
                if len(captions) < 2 and self._widen(candidate, other.box):
                    waiting.remove(other)
                    candidate.marks += other.marks
                    candidate.picture_area += other.picture_area
                    candidate.caption = candidate.caption or other.caption
            for text in self._text.loose_around(start, reach):
                if self._may_label(text, candidate):
                    self._widen(candidate, text.box)
            if candidate.box == start:
                break
            candidate.caption = candidate.caption or self._caption_of(candidate.box)
        candidate.labels += self._text.loose_within(candidate.box)

    def _widen(self, candidate: _Candidate, box: tuple[float, float, float, float]) -> bool:
        if wider := self._text.widened(candidate.box, box):
            candidate.box = Box(*wider)
        return wider is not None

    def _may_label(self, text: PlacedLine, candidate: _Candidate) -> bool:
        """Whether a line outside a drawing is a tick, an axis's title or a key, and not a heading or a note."""
        line, caption = text.line, candidate.caption
        if not (caption or candidate.is_drawn) or len(line.words) > LONGEST_LABEL + line.digits:
            return False
        if text.frame is not self._main or line.is_numeric():
            return True
        if line.words[0].text.endswith(":") or line.size > self._size / SMALL_PRINT:
            return False
        if line.size < SMALL_PRINT * self._size or (caption and candidate.box.top < line.baseline < caption.top):
            return True
        return candidate.is_drawn and not line.style & STRONG and 2 * len(line.words) <= LONGEST_LABEL

    def _owns_its_text(self, candidate: _Candidate) -> bool:
        """Whether it is a figure, and the text in and around it is its labels."""
        lines = [line for text in candidate.labels for line in _lines_of(text.line)]
        if not _is_sparse(candidate):
            return False
        if candidate.caption:
            if any(text.line.block for text in candidate.labels):
                return candidate.marks >= MANY_MARKS or has_axis(lines)
            is_framed_text = 3 * sum(line.is_numeric() or bool(line.style & MONOSPACE) for line in lines) > len(lines)
            return candidate.is_drawn or candidate.picture_area > 0 or not is_framed_text or has_axis(lines)
        if self._is_decoration(candidate.box) or any(line.style & (SCANNED | UNREAD) for line in lines):
            return False
        if not lines or (candidate.is_drawn and has_axis(lines)):
            return True
        is_small_print = all(line.size < SMALL_PRINT * self._size for line in lines)
        return (
            is_small_print and candidate.marks >= max(FEWEST_MARKS, len(lines) / 2) and not self._fills_page(candidate)
        )

    def _is_figure_under_text(self, candidate: _Candidate) -> bool:
        """Whether it is a figure all the same, though its text may be more than labels."""
        if any(text.line.block or text.line.style & (UNREAD | SCANNED) for text in candidate.labels):
            return False
        if self._is_decoration(candidate.box) or self._fills_page(candidate) or not _is_sparse(candidate):
            return False
        return candidate.is_picture or candidate.marks >= max(MANY_MARKS, len(candidate.labels))

    def _fills_page(self, candidate: _Candidate) -> bool:
        return area(candidate.box) > BACKGROUND * area(self._page)

    def _is_decoration(self, box: Box) -> bool:
        return min(box.x1 - box.x0, box.bottom - box.top) < SMALLEST or _is_in_margin(box, self._page)

    def _with_one_for_each_caption(self, figures: list[_Candidate]) -> list[_Candidate]:
        kept: list[_Candidate] = []
        for figure in figures:
            first = next((other for other in kept if figure.caption and other.caption is figure.caption), None)
            if first and self._widen(first, figure.box):
                first.labels += figure.labels
            else:
                kept.append(figure)
        return kept


def _captions_figure(line: Line) -> bool:
    return names_figure(line.text) and reads_as_caption(line)


def _is_in_margin(box: Box, page: Box) -> bool:
    margin = MARGIN * (page.bottom - page.top)
    return box.bottom < page.top + margin or box.top > page.bottom - margin


def _lines_of(line: Line) -> list[Line]:
    return line.block.lines if line.block else [line]


def _has_gap(line: Line) -> bool:
    """The mark of unread text must stay in the Markdown."""
    return any(inner.style & UNREAD for inner in _lines_of(line))


def _is_sparse(candidate: _Candidate) -> bool:
    lines = (line for text in candidate.labels for line in _lines_of(text.line))
    return sum((line.x1 - line.x0) * line.size for line in lines) < DENSEST * area(candidate.box)


def _block_of(figure: _Candidate, main: Frame, size: float) -> LineBlock:
    level = [line for text in figure.labels if text.frame is main for line in _lines_of(text.line)]
    turned = [main.adopt(text.line, text.frame) for text in figure.labels if text.frame is not main]
    block = block_of(FIGURE, [*map(joined, rows_of(level)), *turned])
    block.cover(*figure.box, size)
    return block
