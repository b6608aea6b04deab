"""Grey pixels that know where on the page they lie."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pdfq._fast.render import pixels as kernels
from pdfq.render.geometry import Points, corners, rotation

Grey = NDArray[np.uint8]
"""Rows of pixels, from 0 for black to 255 for white."""


def inked(line: Grey) -> NDArray[np.bool_]:
    """The dark pixels of an image that is small enough to have one shade of paper."""
    return line < 0.42 * int(line.min()) + 0.58 * int(line.max())


class Picture(NamedTuple):
    pixels: Grey
    placement: NDArray[np.float64]
    """The 2 x 3 matrix from (column, row, 1) to points on the page."""

    @property
    def scale(self) -> float:
        """Pixels to the point."""
        return 1 / math.hypot(*self.placement[:, 0])

    @property
    def angle(self) -> float:
        """The direction of its rows on the page, in degrees anticlockwise."""
        return math.degrees(math.atan2(-self.placement[1, 0], self.placement[0, 0])) % 360

    def to_page(self, points: Points) -> Points:
        return points @ self.placement[:, :2].T + self.placement[:, 2]

    def from_page(self, points: Points) -> Points:
        return (points - self.placement[:, 2]) @ np.linalg.inv(self.placement[:, :2]).T

    def cut(self, origin: Points, degrees: float, size: tuple[float, float], zoom: float = 1.0) -> "Picture":
        """The rectangle of `size` pixels with its top left at `origin` and its rows running at `degrees`."""
        source = np.column_stack([rotation(degrees) / zoom, origin])
        columns, rows = (max(1, round(side * zoom)) for side in size)
        placement = self.placement @ np.vstack([source, [0, 0, 1]])
        return Picture(kernels.resample(self.pixels, source, rows, columns), placement)

    def turned(self, degrees: float) -> "Picture":
        """The whole picture, turned so that lines which ran at `degrees` are level."""
        if not degrees:
            return self
        rows, columns = self.pixels.shape
        outline = corners(0, 0, columns, rows) @ rotation(degrees)
        width, height = np.ptp(outline, axis=0)
        return self.cut(rotation(degrees) @ outline.min(axis=0), degrees, (width, height))

    def inverted(self) -> "Picture":
        return Picture(~self.pixels, self.placement)
