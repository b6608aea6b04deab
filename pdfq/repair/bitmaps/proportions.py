"""What the shape of a bitmap says of the type that it was set in."""

from typing import NamedTuple

import numpy as np

from pdfq._fast.fonts.raster import describe
from pdfq.fonts import Outlines
from pdfq.repair.audit.network import Floats, network, unit_boxes

LEAST_SPREAD = 0.01


class Proportions(NamedTuple):
    """Each has a row for each glyph. A spread is the error to expect, which is large for `o` and for a comma."""

    boxes: Floats
    """Of the ink, as traced."""
    log_em: Floats
    """The log of the em, in the units of `boxes`."""
    em_spread: Floats
    depth: Floats
    """Ems from the baseline up to the lowest ink."""
    depth_spread: Floats
    bearings: Floats
    """Ems of space to the left and right of the ink."""
    styles: Floats
    """The log odds of bold, italic and monospace."""


def proportions_of(outlines: Outlines) -> Proportions:
    """The glyphs must all have ink."""
    features, boxes = describe(outlines.edges, outlines.starts)
    told = network("proportions").scores(features, unit_boxes(boxes))
    longer_side = (boxes[:, 2:] - boxes[:, :2]).max(axis=1)
    spreads = np.exp(told[:, 7:9]).clip(LEAST_SPREAD, 1)
    log_em = told[:, 0] + np.log(longer_side)
    return Proportions(boxes, log_em, spreads[:, 0], told[:, 1], spreads[:, 1], told[:, 2:4], told[:, 4:7])
