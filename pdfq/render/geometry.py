"""Boxes, turns and tiles."""

import math
from collections.abc import Iterator
from itertools import pairwise, product

import numpy as np
from numpy.typing import NDArray

from pdfq.model import Box, PageContent, Records

Points = NDArray[np.float64]
"""An array whose last axis is (x, y)."""
Edges = tuple[int, int, int, int]


def rotation(degrees: float) -> NDArray[np.float64]:
    """The matrix that turns a direction anticlockwise, as seen on a page whose y runs down."""
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return np.array([[cos, sin], [-sin, cos]]).round(12)


def corners(x0: float, top: float, x1: float, bottom: float) -> Points:
    return np.array([[x0, top], [x1, top], [x1, bottom], [x0, bottom]], float)


def edges(records: Records) -> NDArray[np.float64]:
    """The boxes of glyphs, spans, shapes or images, as rows of (x0, top, x1, bottom)."""
    boxes = np.array([records[name] for name in Box._fields]).T
    return (boxes if np.isfinite(boxes).all() else np.nan_to_num(boxes)).astype(float, order="C")


def around(boxes: NDArray[np.float64], content: PageContent, margin: float = 0.0) -> Box:
    """The box that holds all of `boxes` and a margin, within the page."""
    (x0, top, *_), (_, _, x1, bottom, *_) = boxes.min(axis=0).tolist(), boxes.max(axis=0).tolist()
    x0, x1 = (min(max(x, 0.0), float(content.width)) for x in (x0 - margin, x1 + margin))
    top, bottom = (min(max(y, 0.0), float(content.height)) for y in (top - margin, bottom + margin))
    return Box(x0, top, x1, bottom)


def area(box: Box) -> float:
    """At least 1, so that it can divide."""
    return max((box.x1 - box.x0) * (box.bottom - box.top), 1.0)


def pixel_edges(box: Box, scale: float) -> Edges:
    """At `scale` pixels to the point. They hold at least one pixel."""
    left, top = math.floor(box.x0 * scale), math.floor(box.top * scale)
    return left, top, max(round(box.x1 * scale), left + 1), max(round(box.bottom * scale), top + 1)


def whole_page(content: PageContent) -> Box:
    return Box(0.0, 0.0, content.width, content.height)


def foot_of(content: PageContent) -> Box:
    """The place for a gap that is nowhere in particular."""
    return Box(0.0, content.height, content.width, content.height)


def about_centre(points: Points, degrees: float, content: PageContent) -> Points:
    centre = np.array([content.width, content.height]) / 2
    return (points - centre) @ rotation(degrees).T + centre


def as_displayed(box: Box, content: PageContent) -> Box:
    """Where a box around OCR glyphs is on the page, given that a skewed scan's are stored straightened."""
    if not content.skew:
        return box
    points = about_centre(corners(*box), content.skew, content)
    return Box(*points.min(axis=0).tolist(), *points.max(axis=0).tolist())


def tiles(width: int, height: int, side: int, margin: int, step: int = 1) -> Iterator[tuple[Edges, Edges]]:
    """Overlapping tiles of at most `side`, each with its core. The cores' edges are multiples of `step`."""

    def cuts(length: int) -> list[int]:
        count = 1 if length <= side else math.ceil(length / (side - 2 * margin))
        return [*range(0, length, math.ceil(length / count / step) * step), length]

    for (top, bottom), (x0, x1) in product(pairwise(cuts(height)), pairwise(cuts(width))):
        tile = max(x0 - margin, 0), max(top - margin, 0), min(x1 + margin, width), min(bottom + margin, height)
        yield tile, (x0, top, x1, bottom)
