"""The pictures, curves and upright rules round what may be a formula."""

import numpy as np
from numpy.typing import NDArray

from pdfq.model import Box, Records, ShapeKind

FRAME_SEGMENTS = 12
"""A shape with no more than these, round a formula, is its background."""
# In ems.
FRAME_GAP = 0.7
OVERHANG = 0.3
SPECK = 0.4


class Drawings:
    """Those of one page, whose text has the given size."""

    def __init__(self, shapes: Records, images: Records, size: float) -> None:
        self._size, self._count = size, len(shapes) + len(images)
        if self._count:
            self._x0, self._top, self._x1, self._bottom = (
                np.concatenate([shapes[edge], images[edge]]) for edge in Box._fields
            )
            is_plain = (shapes["kind"] == ShapeKind.RECTANGLE) | (shapes["segments"] <= FRAME_SEGMENTS)
            self._may_be_background = np.concatenate([is_plain, np.ones(len(images), bool)])

    def any_near(self, box: Box, ems: float) -> bool:
        """Whether any comes this close to a box from outside it, other than its background or its frame."""
        if not self._count or self.is_framed(box):
            return False
        behind = (self._x0 < box.x0) & (self._x1 > box.x1) & (self._top < box.top) & (self._bottom > box.bottom)
        return bool((self._touching(box, ems) & ~self._inside(box) & ~(behind & self._may_be_background)).any())

    def any_within(self, box: Box) -> bool:
        if not self._count:
            return False
        is_speck = np.maximum(self._x1 - self._x0, self._bottom - self._top) < SPECK * self._size
        return bool((self._inside(box) & self._touching(box, 0) & ~is_speck).any())

    def is_framed(self, box: Box) -> bool:
        """Whether an upright rule stands close on each side of it, and no other drawing is near."""
        if self._count < 2:
            return False
        near = self._touching(box, 2 * FRAME_GAP)
        if np.count_nonzero(near) != 2:
            return False
        left, right = sorted(self._x0[near].tolist())
        height = (self._bottom - self._top)[near].max() - (box.bottom - box.top)
        gaps = box.x0 - left, right - box.x1, height / 2
        return left < box.x0 and right > box.x1 and max(gaps) < FRAME_GAP * self._size

    def _touching(self, box: Box, ems: float) -> NDArray[np.bool_]:
        reach = ems * self._size
        level = (self._top < box.bottom + reach) & (self._bottom > box.top - reach)
        return np.asarray(level & (self._x0 < box.x1 + reach) & (self._x1 > box.x0 - reach))

    def _inside(self, box: Box) -> NDArray[np.bool_]:
        reach = OVERHANG * self._size
        level = (self._top > box.top - reach) & (self._bottom < box.bottom + reach)
        return np.asarray(level & (self._x0 > box.x0 - reach) & (self._x1 < box.x1 + reach))
