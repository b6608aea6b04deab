"""Reads lines in rounds, so that each round can use the specimens of those before."""

from collections.abc import Callable, Sequence

import numpy as np

from pdfq.ocr.engines.protocol import Reading
from pdfq.ocr.engines.repeats.specimens import Specimens
from pdfq.ocr.engines.repeats.spelt_lines import SpeltLine
from pdfq.render.picture import Grey
from pdfq.segment.glyphs import glyphs_of

FIRST_ROUND = 3
"""In lines. Later rounds are larger, so that threads have work to share."""
ROUND_GROWTH = 0.2
CELLS_IN_LINE = 24
"""From its top to its bottom."""
SAME_SCALE = 1.3
NOTHING = Reading("", 0.0)


class SparingReader:
    """For one document, in one language."""

    def __init__(self) -> None:
        self._specimens: list[Specimens] = []
        """A set for each scale of type."""

    def read(self, lines: Sequence[Grey], engine: Callable[[list[Grey]], list[Reading]]) -> list[Reading]:
        specimens = self._specimens_for(lines)
        glyphs = [glyphs_of(line, specimens.cell) for line in lines]
        tolerance, readings = specimens.tolerance(glyphs), list[Reading]()
        while waiting := range(len(readings), len(lines))[: max(FIRST_ROUND, int(ROUND_GROWTH * len(readings)))]:
            begun = [SpeltLine(lines[i], glyphs[i], specimens.name(glyphs[i], tolerance)) for i in waiting]
            rests = iter(engine([line.rest for line in begun if line.rest is not None]))
            for line in begun:
                reading, named = line.finished(NOTHING if line.rest is None else next(rests))
                specimens.add(line.glyphs, named)
                readings.append(reading)
        return readings

    def _specimens_for(self, lines: Sequence[Grey]) -> Specimens:
        heights, widths = np.array([line.shape for line in lines]).T
        cell = max(float(np.median(heights.repeat(1 + widths // heights))) / CELLS_IN_LINE, 1.0)
        for specimens in self._specimens:
            if 1 / SAME_SCALE <= cell / specimens.cell <= SAME_SCALE:
                return specimens
        self._specimens.append(Specimens(cell))
        return self._specimens[-1]
