"""The glyphs that an engine has read so far, by which others that look the same are named."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pdfq._fast.segment.shapes import THUMBNAIL_SHAPE, look_alikes
from pdfq.segment.glyphs import LineGlyphs

MOST_SPECIMENS = 4000
"""Each glyph is compared with them all, so the oldest give way."""
SIZE_SLACK = (1.5, 1.5, 2.0, 2.5)
"""In cells, for a glyph's width, its height, its depth below the baseline and its line's ascent."""

# How far any cell of two thumbnails may differ, of 255.
LEAST_TOLERANCE, GREATEST_TOLERANCE = 30, 70
USUAL_DIFFERENCES = 4
SAMPLE_GLYPHS = 100

VOTERS = 5
MIN_WEIGHT = 1.0
MIN_MAJORITY = 0.75
MOST_BROKEN = 0.4
MIN_SURENESS = 0.8
UNNAMED = ""
MAYBE_BROKEN = " "
"""The name of each glyph of a word that has more glyphs than characters. It counts against any other name."""


class NamedGlyphs(NamedTuple):
    """What is known of each glyph of a line."""

    names: list[str]
    """Letters that touch have one name between them."""
    sureness: NDArray[np.float64]
    weights: NDArray[np.float64]
    """How far each name can be relied on, where 1 is enough."""
    bearings: NDArray[np.float64]
    """How much more paper than usual it has on its left and on its right within a word, in ascents, or NaN."""


class Specimens:
    def __init__(self, cell: float) -> None:
        self.cell = cell
        """The pixels across a cell of their thumbnails."""
        self._slack = np.ceil(np.multiply(SIZE_SLACK, cell)).astype(np.int32)
        self._thumbnails = np.empty((0, *THUMBNAIL_SHAPE), np.uint8)
        self._sizes = np.empty((0, len(SIZE_SLACK)), np.int32)
        self._names: list[str] = []
        self._measures = np.empty((0, 4))

    def tolerance(self, lines: Sequence[LineGlyphs]) -> int:
        """How far two prints of a letter may differ. A grey scan shows them more exactly than a black-and-white one."""
        pictures, sizes = np.concatenate([each.thumbnails for each in lines]), np.vstack([each.sizes for each in lines])
        if len(pictures) < 2 * SAMPLE_GLYPHS:
            return LEAST_TOLERANCE
        is_sample = np.arange(len(pictures)) % (len(pictures) // SAMPLE_GLYPHS) == 0
        sample, others = pictures[is_sample], pictures[~is_sample]
        nearest = look_alikes(sample, sizes[is_sample], others, sizes[~is_sample], self._slack, 255, 1)[:, 0]
        differences = np.abs(sample.astype(int) - others[nearest]).max(axis=(1, 2))
        return int(np.clip(USUAL_DIFFERENCES * np.median(differences), LEAST_TOLERANCE, GREATEST_TOLERANCE))

    def add(self, glyphs: LineGlyphs, read: NamedGlyphs) -> None:
        chosen = np.flatnonzero(glyphs.is_whole & np.array([name != UNNAMED for name in read.names], bool))
        kept = slice(-MOST_SPECIMENS, None)
        self._thumbnails = np.concatenate([self._thumbnails[kept], glyphs.thumbnails[chosen]])
        self._sizes = np.concatenate([self._sizes[kept], glyphs.sizes[chosen]])
        self._names = self._names[kept] + [read.names[index] for index in chosen.tolist()]
        self._measures = np.concatenate([self._measures[kept], np.column_stack(read[1:])[chosen]])

    def name(self, glyphs: LineGlyphs, tolerance: int) -> NamedGlyphs:
        """A glyph is named only if the specimens that look the same were read alike and surely."""
        known = (self._thumbnails, self._sizes)
        voters = look_alikes(glyphs.thumbnails, glyphs.sizes, *known, self._slack, tolerance, VOTERS)
        voters[~glyphs.is_whole] = -1
        measures = np.vstack([self._measures, np.full(4, np.nan)])[voters]
        sums = np.nansum(measures, axis=1)
        with np.errstate(invalid="ignore"):
            means = sums / np.isfinite(measures).sum(axis=1)
        are_sure = (means[:, 0] >= MIN_SURENESS) & (sums[:, 1] >= MIN_WEIGHT)
        names = [
            _elected([self._names[voter] for voter in row if voter >= 0]) if is_sure else UNNAMED
            for row, is_sure in zip(voters.tolist(), are_sure.tolist(), strict=True)
        ]
        return NamedGlyphs(names, means[:, 0], sums[:, 1], means[:, 2:])


def _elected(votes: list[str]) -> str:
    name, broken = max(votes, key=votes.count), votes.count(MAYBE_BROKEN)
    is_agreed = votes.count(name) >= MIN_MAJORITY * (len(votes) - broken)
    return name if is_agreed and broken <= MOST_BROKEN * len(votes) else UNNAMED
