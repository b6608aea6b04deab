"""Measures the text that a page shows but its text layer lacks. Geometry comes first, since pixels cost far more."""

import math

import numpy as np
from numpy.typing import NDArray

from pdfq._fast.ocr.ink import survey
from pdfq.errors import ContentError, LimitError
from pdfq.model import Box, PageContent, PageText, Records
from pdfq.ocr.blobs import Blobs, centres, find_blobs, ink_mask, letter_height, letter_sized, text_direction
from pdfq.ocr.cover import Cover, around, edges
from pdfq.ocr.lines import find_lines, looks_like_writing, on_plain_ground
from pdfq.ocr.picture import Picture
from pdfq.ocr.render import Renderer
from pdfq.quality.ink import Ink

NOTHING = Ink()

# A picture is looked at if it could hold more text than the page has, or is large in any case.
SMALLEST_PICTURE = 0.03
PICTURE_TO_TEXT = 1.5
LARGE_PICTURE = 0.33

LOOK_SCALE = 1.6
"""Pixels to the point: the least at which the letters of small print stay apart."""
LOOK_PIXELS = 1_500_000
GLANCE_PIXELS = 500_000
MAX_IMAGE_PIXELS = 100_000_000
MAX_SHAPES = 5000
"""A page with more than these is slow to render, and hardly blank."""
VISIBLE_CONTRAST = 24

PROSE_LETTERS = 25
PATH_PROSE_LETTERS = 20
LETTER_WIDTH = 0.7
"""With its share of the spaces, in ascents."""
PATH_MARGIN = 8.0


def measure_ink(content: PageContent, text: PageText, renderer: Renderer) -> Ink:
    """What a page draws besides its text. It is rendered only where its geometry leaves doubt."""
    characters = len(text.text)
    if characters and not len(content.images) and not len(content.shapes):
        return NOTHING
    text_share, picture_share, doubtful_share, doubtful, runs = survey(
        text.spans, content.shapes, content.images, content.width, content.height
    )
    path_letters = sum(run[4] for run in runs)
    regions = [around(np.array(runs), content, PATH_MARGIN)] if runs else []
    letters = prose = 0
    ink_share = 0.0
    if not characters:
        ink_share = _ink_share(content, renderer)
        regions = [Box(0.0, 0.0, content.width, content.height)]
    elif doubtful_share >= min(max(PICTURE_TO_TEXT * text_share, SMALLEST_PICTURE), LARGE_PICTURE):
        pictures = content.images[doubtful]
        lengths = _line_lengths_in(pictures, content, text, renderer)
        letters, prose = int(lengths.sum()), int(lengths[lengths >= PROSE_LETTERS].sum())
        if letters:
            regions.append(around(edges(pictures), content))
    return Ink(
        picture_share=picture_share,
        picture_letters=letters,
        picture_letter_share=letters / (letters + characters or 1),
        picture_prose=prose,
        picture_prose_share=prose / (prose + characters or 1),
        path_letters=path_letters,
        path_letter_share=path_letters / (path_letters + characters or 1),
        path_prose=sum(run[4] for run in runs if run[4] >= PATH_PROSE_LETTERS),
        ink_share=ink_share,
        regions=tuple(regions),
    )


def _render(content: PageContent, renderer: Renderer, box: Box, scale: float, pixels: int) -> Picture | None:
    """None if PDFium cannot read the page, which is no reason to lose the text that we could."""
    area = max((box.x1 - box.x0) * (box.bottom - box.top), 1)
    try:
        return renderer.render(content, box, min(scale, math.sqrt(pixels / area)))
    except LimitError:
        raise
    except ContentError:
        return None


def _ink_share(content: PageContent, renderer: Renderer) -> float:
    images = content.images
    if len(content.shapes) > MAX_SHAPES or images["width"].astype(float) @ images["height"] > MAX_IMAGE_PIXELS:
        return 1.0
    picture = _render(content, renderer, Box(0.0, 0.0, content.width, content.height), 1.0, GLANCE_PIXELS)
    if picture is None:
        return float(bool(len(images) or len(content.shapes)))
    background = _background(picture)
    marked = (picture.pixels < background - VISIBLE_CONTRAST) | (picture.pixels > background + VISIBLE_CONTRAST)
    return np.count_nonzero(marked) / marked.size


def _background(picture: Picture) -> int:
    sample = np.sort(picture.pixels[::11, ::11], axis=None, kind="stable")
    return int(sample[len(sample) // 2])


def _line_lengths_in(pictures: Records, content: PageContent, text: PageText, renderer: Renderer) -> NDArray[np.int_]:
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
    letters = letter_sized(blobs, height)
    if lengths.sum() < len(letters) / 2 and len(letters) >= 2 * PROSE_LETTERS:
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
