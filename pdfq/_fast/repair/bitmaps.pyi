from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from pdfq.model import Records

CODES: int
"""A bitmap's key is its font's index times this, plus its code."""
UNPLACED: int
DROPPED: int
PLACEMENT: np.dtype[np.void]
"""`face` is the index of a `BitmapFace`, `UNPLACED` or `DROPPED`. The other fields are those of `Placement`."""

def placed(records: Records, placements: Records, descent: float) -> Records:
    """With each bitmap moved as the placement at its key says. The same array if none is moved or dropped."""

def beside_bitmaps(
    pages: Sequence[Records], is_wanted: bytearray
) -> tuple[Records, NDArray[np.intp], NDArray[np.intp], set[float]]:
    """The glyphs whose keys are wanted, and those drawn just before and after them.

    Then their keys, or -1 if unwanted; a number that is the same for neighbours; and the sizes of all unwanted glyphs.
    """

def over_letters(
    pages: Sequence[tuple[Records, NDArray[np.int32]]],
    boxes: dict[int, list[float]],
    is_letter: bytes,
    heights: tuple[float, float],
) -> list[int]:
    """Of the numbers that have boxes, those that are mostly drawn above the letter before or after them.

    Their ink covers over half of the narrower of the two, and starts within `heights` ems of the letter's baseline.
    """
