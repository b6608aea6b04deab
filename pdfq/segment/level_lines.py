"""The level lines of a picture, each cut out with its own ink and no other's."""

import numpy as np
from numpy.typing import NDArray

from pdfq._fast.render import pixels as kernels
from pdfq.render.picture import Grey, Picture
from pdfq.segment.blobs import Blobs, bullet_like, centres
from pdfq.segment.cover import Cover
from pdfq.segment.lines import NO_LINE, Lines, assign_lines
from pdfq.segment.strips import ABOVE, BELOW, BESIDE, Strip, blank_margins, erase
from pdfq.segment.touching import parted

KNOWN = -2
"""In place of a line's number, for ink whose text is already known."""


class LevelLines:
    def __init__(self, picture: Picture, mask: Grey, height: float, known: Cover) -> None:
        """`mask` is the picture's ink, whose typical letter is `height` pixels tall."""
        self.picture = picture
        self._runs, blobs, blob_of = parted(kernels.runs(mask), height)
        is_known = known.holds(picture.to_page(centres(blobs)))
        is_bullet = np.zeros(len(blobs), bool)
        is_bullet[~is_known] = bullet_like(blobs[~is_known], height)
        is_letter = ~is_known & ~is_bullet
        self.bullets: Blobs = blobs[is_bullet]
        line_of = np.where(is_known, KNOWN, NO_LINE)
        self.lines, line_of[is_letter] = assign_lines(blobs[is_letter], height, picture.scale)
        self._line_of_run = line_of[blob_of]
        self._rows = np.ascontiguousarray(self._runs[:, 0])

    def strips(self, lines: Lines) -> list[Strip]:
        strips = []
        for x0, top, x1, bottom, baseline, ascent, _, _, number in lines.tolist():
            # A line that sags or slopes, or has marks above and below, needs more room than its letters alone.
            top = round(min(baseline - ABOVE * ascent, max(top - 0.1 * ascent, baseline - 1.7 * ascent)))
            bottom = round(max(baseline + BELOW * ascent, min(bottom + 0.1 * ascent, baseline + 1.0 * ascent)))
            margin = round(BESIDE * ascent)
            cut = self.picture.cut(np.array([x0 - margin, top]), 0, (x1 - x0 + 2 * margin, bottom - top))
            near = slice(*np.searchsorted(self._rows, [top, bottom]))
            runs, owners = (
                self._runs[near] - np.array([top, x0 - margin, x0 - margin], np.int32),
                self._line_of_run[near],
            )
            strip = Strip(cut, baseline - top, ascent).with_overruns(margin - 2)
            erase(cut.pixels, _within(runs, (owners != number) & (owners != NO_LINE), cut), runs[owners == number])
            blank_margins(cut, margin - 2)
            strips.append(strip)
        return strips


def _within(runs: NDArray[np.int32], chosen: NDArray[np.bool_], cut: Picture) -> NDArray[np.int32]:
    return runs[chosen & (runs[:, 2] > 0) & (runs[:, 1] < cut.pixels.shape[1])]
