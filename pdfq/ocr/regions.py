"""Renders a region of a page at a resolution that suits its text, in tiles if it is large, and reads it."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from pdfq.model import Box, PageContent
from pdfq.ocr.recogniser import Recogniser
from pdfq.ocr.scan import Scan, read_picture
from pdfq.render.geometry import area, edges, tiles
from pdfq.render.picture import Picture
from pdfq.render.renderer import Renderer
from pdfq.segment.blobs import find_blobs, ink_mask, letter_height
from pdfq.segment.cover import Cover

USUAL_SCALE = 200 / 72
FINE_SCALE = 300 / 72
FINEST_SCALE = 900 / 72
# The heights of a typical letter, in pixels, that are read as they are; any other is rendered again at the ideal.
SMALLEST_LETTER = 11
IDEAL_LETTER = 18
LARGEST_LETTER = 60

TILE_SIDE = 3400
TILE_MARGIN = 300
"""In pixels: over half the longest word, so that each word is whole in the tile that holds its middle."""
MAX_PIXELS = 9_000_000

EVERYWHERE = Box(-math.inf, -math.inf, math.inf, math.inf)


class Part(NamedTuple):
    scan: Scan
    core: Box
    """Words whose middles lie outside this belong to another tile."""


def read_region(
    content: PageContent, box: Box, known: Cover, renderer: Renderer, recogniser: Recogniser, with_text: bool
) -> list[Part]:
    """Read what `known` does not cover."""
    detail = _finest_detail(content)
    usual = min(max(detail, USUAL_SCALE), FINE_SCALE)
    first = renderer.render(content, box, min(usual, math.sqrt(MAX_PIXELS / area(box))), with_text=with_text)
    mask = ink_mask(first)
    scale = _suitable_scale(first.scale, letter_height(find_blobs(mask)), detail)
    scale = min(scale, math.sqrt(renderer.limits.rendered_pixels / 2 / area(box)))
    if 0.8 < scale / first.scale < 1.2:
        return [Part(read_picture(first, known, recogniser, mask), EVERYWHERE)]
    parts = []
    for tile, core in _tiles(box, scale):
        if _has_ink(Picture(mask, first.placement), tile):
            picture = renderer.render(content, tile, scale, with_text=with_text)
            parts.append(Part(read_picture(picture, known, recogniser), core))
    return parts


def _suitable_scale(scale: float, height: float, detail: float) -> float:
    if not height:
        return max(scale, USUAL_SCALE)
    if SMALLEST_LETTER <= height <= LARGEST_LETTER:
        return scale
    if height > LARGEST_LETTER:
        return scale * LARGEST_LETTER / 2 / height
    return min(scale * IDEAL_LETTER / height, min(max(1.5 * detail, USUAL_SCALE), FINEST_SCALE))


def _finest_detail(content: PageContent) -> float:
    """The scale beyond which the page has nothing more to show."""
    if len(content.shapes) or not len(content.images):
        return FINEST_SCALE
    boxes = edges(content.images)
    areas = np.maximum(np.prod(boxes[:, 2:] - boxes[:, :2], axis=1), 1)
    largest = content.images[areas.argmax()]
    return math.sqrt(abs(float(largest["width"]) * largest["height"]) / areas.max())


def _tiles(box: Box, scale: float) -> Iterator[tuple[Box, Box]]:
    if area(box) * scale**2 <= MAX_PIXELS:
        yield box, EVERYWHERE
        return
    width, height = math.ceil((box.x1 - box.x0) * scale), math.ceil((box.bottom - box.top) * scale)
    for pair in tiles(max(width, 1), max(height, 1), TILE_SIDE, TILE_MARGIN):
        tile, core = (np.array(pair) / scale + [box.x0, box.top] * 2).tolist()
        yield Box(*tile), Box(*core)


def _has_ink(mask: Picture, box: Box) -> bool:
    (x0, top), (x1, bottom) = np.maximum(mask.from_page(np.reshape(box, (2, 2))), 0).astype(int)
    return bool(mask.pixels[top : bottom + 1, x0 : x1 + 1].any())
