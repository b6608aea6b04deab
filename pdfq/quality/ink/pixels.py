"""A quick look at a page's pixels, with no OCR engine, to see whether they hold text."""

import math

import numpy as np
from numpy.typing import NDArray

from pdfq.errors import ContentError, LimitError
from pdfq.model import Box, PageContent, PageText, Records
from pdfq.render.geometry import area, around, edges, whole_page
from pdfq.render.picture import Picture
from pdfq.render.renderer import DeadlineError, Renderer
from pdfq.segment.blobs import (
    Blobs,
    centres,
    find_blobs,
    in_words,
    ink_mask,
    letter_height,
    letter_sized,
    text_direction,
)
from pdfq.segment.cover import Cover
from pdfq.segment.lines import find_lines, looks_like_writing, on_plain_ground

LOOK_SCALE = 1.6
"""Pixels to the point: the least at which the letters of small print stay apart."""
LOOK_PIXELS = 1_500_000
INK_SHARE_PIXELS = 500_000
MAX_IMAGE_PIXELS = 100_000_000
MAX_SHAPES = 5000
MAX_SECONDS = 1.0
"""A page with more pixels or shapes than these, or that takes longer to render, is hardly blank."""
VISIBLE_CONTRAST = 24

LETTER_WIDTH = 0.7
"""With its share of the spaces, in ascents."""
MIN_LETTERS_TO_TURN = 50


def _render(
    content: PageContent, renderer: Renderer, box: Box, scale: float, pixels: int, seconds: float = math.inf
) -> Picture | None:
    """None if PDFium cannot read the page, which is no reason to lose the text that we could."""
    try:
        return renderer.render(content, box, min(scale, math.sqrt(pixels / area(box))), seconds=seconds)
    except LimitError:
        raise
    except ContentError:
        return None


def ink_share(content: PageContent, renderer: Renderer) -> float:
    images = content.images
    if len(content.shapes) > MAX_SHAPES or images["width"].astype(float) @ images["height"] > MAX_IMAGE_PIXELS:
        return 1.0
    try:
        picture = _render(content, renderer, whole_page(content), 1.0, INK_SHARE_PIXELS, MAX_SECONDS)
    except DeadlineError:
        return 1.0
    if picture is None:
        return float(bool(len(images) or len(content.shapes)))
    background = _background(picture)
    marked = (picture.pixels < background - VISIBLE_CONTRAST) | (picture.pixels > background + VISIBLE_CONTRAST)
    return float(np.count_nonzero(marked) / marked.size)


def _background(picture: Picture) -> int:
    sample = np.sort(picture.pixels[::11, ::11], axis=None, kind="stable")
    return int(sample[len(sample) // 2])


def line_lengths_in(pictures: Records, content: PageContent, text: PageText, renderer: Renderer) -> NDArray[np.int_]:
    """About how many letters each line of text has that the pictures show and the text layer lacks."""
    identity = edges(pictures).tobytes() + pictures["stored_bytes"].tobytes()
    if identity in renderer.wordless_pictures:
        return np.zeros(0, int)
    picture = _render(content, renderer, around(edges(pictures), content), LOOK_SCALE, LOOK_PIXELS)
    if picture is None:
        return np.zeros(0, int)
    if _background(picture) < 100:
        picture = picture.inverted()
    known = Cover(content)
    known.add_text(text.spans)
    lengths, blobs, height = _level_lines(picture, known)
    letters = in_words(letter_sized(blobs, height))
    if lengths.sum() < len(letters) / 2 and len(letters) >= MIN_LETTERS_TO_TURN:
        turned = picture.turned(text_direction(letters, height))
        if turned is not picture:
            lengths = max(lengths, _level_lines(turned, known)[0], key=np.sum)
    if not len(lengths):
        renderer.wordless_pictures.add(identity)
    return lengths


def _level_lines(picture: Picture, known: Cover) -> tuple[NDArray[np.int_], Blobs, float]:
    blobs = find_blobs(ink_mask(picture))
    blobs = blobs[~known.holds(picture.to_page(centres(blobs)))]
    height = letter_height(blobs)
    lines = find_lines(blobs, height, picture.scale)
    lines = lines[looks_like_writing(lines)]
    lines = lines[on_plain_ground(lines, picture.pixels)]
    return ((lines["x1"] - lines["x0"]) / (LETTER_WIDTH * lines["ascent"])).astype(int), blobs, height
