"""Mends the widths that a PDF states falsely, which would split words (`Softw are`) or join them.

A writer that knows the true widths still puts each glyph in its place, so the page looks right.
"""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from pdfq._fast.fonts.raster import boxes_of
from pdfq.fonts import Outlines
from pdfq.model import Records

FALSE_BY = 0.12
"""In ems. It is about the narrowest space."""
OVERHANG = 0.15
"""How far the right edge of a glyph's ink may be from the end of a width that is to be believed."""


def false_widths(own: list[float], stated: list[float], outlines: Outlines, first: int) -> dict[int, float]:
    """For the place of each glyph whose own program and outline tell another width: true over stated.

    The glyphs' outlines begin at `first`.
    """
    places = [i for i, width in enumerate(own) if FALSE_BY < abs(width - stated[i]) < min(width, stated[i]) * 4]
    if not places:
        return {}
    ink_ends = boxes_of(*outlines.select([first + i for i in places]))[:, 2].tolist()
    return {
        i: own[i] / stated[i]
        for i, end in zip(places, ink_ends, strict=True)
        if abs(end - own[i]) < OVERHANG or (not end and own[i] < stated[i])
    }


def mend_widths(glyphs: Records, numbers: NDArray[np.int32], ratios: Mapping[int, float]) -> None:
    """Level glyphs get their true widths. One that is set as widely as its stated width keeps that."""
    places = np.flatnonzero(np.isin(numbers, list(ratios)) & (glyphs["angle"] == 0))
    stated = glyphs["advance"][places]
    true = stated * np.array([ratios[number] for number in numbers[places].tolist()], np.float32)
    step = glyphs["x"].take(places + 1, mode="clip") - glyphs["x"][places]
    widths = np.maximum(true, np.where(step > 0, np.minimum(step, stated), stated))
    glyphs["advance"][places] = widths
    glyphs["x1"][places] += widths - stated
