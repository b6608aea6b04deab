"""The parts of a page whose text is already known."""

import numpy as np
from numpy.typing import NDArray

from pdfq.model import GlyphFlag, PageContent, Records
from pdfq.render.geometry import Points, edges

MAX_CELLS = 2000
"""Along a side. A cell is one point across, unless the page is huge."""
SLACK = 0.15
"""In ems: an invisible layer lies only roughly over the letters that it stands for."""
WATERMARK_SIZE = 40.0
"""In points. Type this large may lie across other text, and covers nothing."""


class Cover:
    def __init__(self, content: PageContent) -> None:
        self._scale = min(1.0, MAX_CELLS / max(content.width, content.height))
        self._size = np.ceil([content.width * self._scale, content.height * self._scale]).astype(int) + 1
        self._cells = np.zeros(self._size[::-1], bool)

    def add(self, boxes: NDArray[np.float64]) -> None:
        for x0, top, x1, bottom in self._cell(boxes.reshape(-1, 2)).reshape(-1, 4).tolist():
            self._cells[top : bottom + 1, x0 : x1 + 1] = True

    def add_all_but(self, boxes: NDArray[np.float64]) -> None:
        covered, self._cells = self._cells, np.zeros_like(self._cells)
        self.add(boxes)
        self._cells = covered | ~self._cells

    def add_text(self, spans: Records) -> None:
        spans = spans[(spans["size"] < WATERMARK_SIZE) | (spans["flags"] & GlyphFlag.INVISIBLE != 0)]
        self.add(edges(spans) + np.outer(np.nan_to_num(spans["size"]), [-SLACK, -SLACK, SLACK, SLACK]))

    def holds(self, points: Points) -> NDArray[np.bool_]:
        columns, rows = self._cell(points).T
        return self._cells[rows, columns]

    def holds_most(self, boxes: NDArray[np.float64]) -> bool:
        return bool(self.holds(boxes.reshape(-1, 2, 2).mean(axis=1)).mean() >= 0.5)

    def _cell(self, points: Points) -> NDArray[np.int_]:
        return np.clip(points * self._scale, 0, self._size - 1).astype(int)
