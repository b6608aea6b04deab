"""Turns what a Type3 glyph paints into edges like those of any other font."""

from itertools import chain, pairwise
from math import hypot
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from pdfminer.utils import Matrix

from pdfq._fast.fonts.masks import mask_edges

Edges = NDArray[np.float32]
Polygon = list[tuple[float, float]]

STROKE_WIDTH = 0.07
"""In ems. A letter is the same letter in any weight."""
MOST_NESTED_POLYGONS = 64
MOST_EDGES = 8192
FARTHEST = 1e6


class Drawing(NamedTuple):
    """What a glyph paints, in ems, with y running up from the baseline."""

    outlines: list[Polygon]
    """Filled subpaths, with curves flattened."""
    even_odd: bool
    strokes: list[Polygon]
    """Subpaths that are only stroked."""
    masks: list[tuple[Matrix, NDArray[np.bool_]]]
    """Each matrix places the unit square, whose top edge is the first row. True is ink."""
    traced: Edges | None = None
    """Its edges, if they are known already."""


def edges_of(drawing: Drawing) -> Edges | None:
    """None for a picture too intricate to be a character."""
    if drawing.traced is not None:
        return drawing.traced
    polygons = _by_nesting(drawing.outlines) if drawing.even_odd else drawing.outlines
    polygons = polygons + [_widened(*segment) for stroke in drawing.strokes for segment in pairwise(stroke)]
    rows = [(*polygon[i - 1], *point) for polygon in polygons for i, point in enumerate(polygon)]
    # A mask's edges stay within the square that its matrix places.
    lengths = chain(*rows, *(matrix for matrix, _ in drawing.masks))
    if len(rows) > MOST_EDGES or not all(map(FARTHEST.__gt__, map(abs, lengths))):
        return None
    edges = np.array(rows, np.float32).reshape(-1, 4)
    for (a, b, c, d, e, f), mask in drawing.masks:
        height, width = mask.shape
        traced = mask_edges(mask, (a / width, b / width, -c / height, -d / height, c + e, d + f))
        if len(edges := np.concatenate([edges, traced]) if len(edges) else traced) > MOST_EDGES:
            return None
    return edges


def _widened(start: tuple[float, float], end: tuple[float, float]) -> Polygon:
    (x0, y0), (x1, y1) = start, end
    scale = STROKE_WIDTH / 2 / (hypot(x1 - x0, y1 - y0) or 1)
    dx, dy = (y0 - y1) * scale, (x1 - x0) * scale
    return [(x0 + dx, y0 + dy), (x1 + dx, y1 + dy), (x1 - dx, y1 - dy), (x0 - dx, y0 - dy)]


def _by_nesting(polygons: list[Polygon]) -> list[Polygon]:
    """Under the even-odd rule a hole may run either way. Turn each polygon against the one around it."""
    if len(polygons) > MOST_NESTED_POLYGONS:
        return polygons
    boxes = [(*map(min, zip(*polygon, strict=True)), *map(max, zip(*polygon, strict=True))) for polygon in polygons]
    turned = []
    for polygon, (left, bottom, right, top) in zip(polygons, boxes, strict=True):
        depth = sum(box[0] < left and box[1] < bottom and box[2] > right and box[3] > top for box in boxes)
        area = sum((x1 - x0) * (y1 + y0) for (x0, y0), (x1, y1) in pairwise([*polygon, polygon[0]]))
        turned.append(polygon if (area > 0) == (depth % 2 == 0) else polygon[::-1])
    return turned
