"""A quick look at a page's pixels, with no OCR engine, to see whether they hold text."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from pdfq._fast.render import pixels as kernels
from pdfq.errors import ContentError, LimitError
from pdfq.extract.pictures import fingerprint
from pdfq.model import Box, PageContent, PageText
from pdfq.render.collage import collage
from pdfq.render.geometry import area, around, edges, rotation, whole_page
from pdfq.render.picture import Picture
from pdfq.render.renderer import DeadlineError, Renderer
from pdfq.segment.blobs import (
    Blobs,
    centres,
    in_words,
    ink_mask,
    letter_height,
    letter_sized,
    text_direction,
    turned_blobs,
)
from pdfq.segment.cover import Cover
from pdfq.segment.lines import NO_TURN, Lines, find_lines, looks_like_writing, on_plain_ground

LOOK_SCALE = 1.6
"""Pixels to the point: the least at which the letters of small print stay apart."""
LOOK_PIXELS = 1_500_000
INK_SHARE_PIXELS = 500_000
MAX_IMAGE_PIXELS = 100_000_000
MAX_SHAPES = 5000
MAX_SECONDS = 1.0
"""A page with more pixels or shapes than these, or that takes longer to render, is hardly blank."""
VISIBLE_CONTRAST = 24
DARK_GROUND = 100

LETTER_WIDTH = 0.7
"""With its share of the spaces, in ascents."""
MIN_LETTERS_TO_TURN = 50
LEAST_SLOPE = 2
"""In pixels, across the whole picture. Lines that fall by less are level already."""
FEW_PATH_LETTERS = 20
"""With as many drawn over them, pictures are rendered with the rest of the page."""

ROW_PIXELS = 40
MOST_ROW_INK = 0.4
"""Type leaves most of its paper bare, and a row of photographs does not."""
# In heights of a row of pictures.
ROW_MARGIN = 0.15
LEAST_ASCENT = 0.3


def _pixels(
    content: PageContent, renderer: Renderer, box: Box, scale: float, pictures_suffice: bool, seconds: float = math.inf
) -> Picture | None:
    """None if PDFium cannot read the page, which is no reason to lose the text that we could."""
    if pictures_suffice and (picture := collage(content, box, scale, renderer.limits)):
        return picture
    try:
        return renderer.render(content, box, scale, seconds=seconds)
    except LimitError:
        raise
    except ContentError:
        return None


def ink_share(content: PageContent, renderer: Renderer) -> float:
    images = content.images
    if len(content.shapes) > MAX_SHAPES or images["width"].astype(float) @ images["height"] > MAX_IMAGE_PIXELS:
        return 1.0
    page, has_more = whole_page(content), len(content.shapes) or len(content.glyphs) or content.has_annotations
    try:
        scale = min(1.0, math.sqrt(INK_SHARE_PIXELS / area(page)))
        picture = _pixels(content, renderer, page, scale, len(images) > 0 and not has_more, MAX_SECONDS)
    except DeadlineError:
        return 1.0
    if picture is None:
        return float(bool(len(images) or len(content.shapes)))
    return _marked_share(picture)


def _marked_share(picture: Picture) -> float:
    background = _background(picture)
    marked = (picture.pixels < background - VISIBLE_CONTRAST) | (picture.pixels > background + VISIBLE_CONTRAST)
    return float(np.count_nonzero(marked) / marked.size)


def _background(picture: Picture) -> int:
    sample = np.sort(picture.pixels[::11, ::11], axis=None, kind="stable")
    return int(sample[len(sample) // 2])


def line_lengths_in(
    chosen: list[int], content: PageContent, text: PageText, renderer: Renderer, path_runs: Sequence[Sequence[float]]
) -> NDArray[np.int_]:
    """About how many letters each line of text has that the chosen images show and the text layer lacks."""
    identity, seen = _identity(chosen, content), renderer.lines_in_pictures
    if identity in seen:
        return seen[identity]
    box = around(edges(content.images[chosen]), content)
    path_letters = sum(run[4] for run in path_runs if box.gap(Box(*run[:4])) < 0)
    scale = min(LOOK_SCALE, math.sqrt(LOOK_PIXELS / area(box)))
    picture = _pixels(content, renderer, box, scale, path_letters < FEW_PATH_LETTERS)
    if picture is None:
        return np.zeros(0, int)
    lengths = _letters(_lines(picture, content, text))
    are_all_their_own = len(chosen) == len(content.images) and not path_letters
    if identity is not None and (are_all_their_own or not len(lengths)):
        seen[identity] = lengths
    return lengths


def letters_across(row: Box, content: PageContent, text: PageText, renderer: Renderer) -> int:
    """About how many letters the longest line has that fills a row of pictures."""
    height = row.bottom - row.top
    box = around(np.array([row]), content, ROW_MARGIN * height)
    picture = _pixels(content, renderer, box, min(ROW_PIXELS / height, math.sqrt(LOOK_PIXELS / area(box))), True)
    if picture is None or _marked_share(picture) > MOST_ROW_INK:
        return 0
    lines = _lines(picture, content, text)
    is_tall = lines["ascent"] >= LEAST_ASCENT * height * picture.scale
    is_long = lines["x1"] - lines["x0"] >= picture.pixels.shape[1] / 2
    return int(_letters(lines[is_tall & is_long]).max(initial=0))


def _identity(chosen: list[int], content: PageContent) -> int | None:
    """The same for the same images in the same places. None on a page with so many that they are not all kept."""
    if len(content.pictures) < len(content.images):
        return None
    drawn = [content.pictures[index] for index in chosen]
    prints = {stream: fingerprint(stream) for stream in {picture[1] for picture in drawn}}
    looks = [(prints[stream], matrix, *manner) for matrix, stream, *manner in drawn]
    return hash((*looks, edges(content.images[chosen]).tobytes()))


def _lines(picture: Picture, content: PageContent, text: PageText) -> Lines:
    """Those that the text layer lacks, whichever way they run."""
    if _background(picture) < DARK_GROUND:
        picture = picture.inverted()
    runs = kernels.runs(ink_mask(picture))
    blobs, blob_of = kernels.blobs(runs)
    known = Cover(content)
    known.add_text(text.spans)
    is_new = ~known.holds(picture.to_page(centres(blobs)))
    lines, height = _writing(blobs[is_new], picture)
    letters = letter_sized(blobs[is_new], height)
    if _are_most_in(lines, letters):  # which spares the search for words
        return lines
    letters = in_words(letters)
    if _are_most_in(lines, letters) or len(letters) < MIN_LETTERS_TO_TURN:
        return lines
    # Where letters have run together, a blob's nearest neighbour is in the next line, which misleads by 90 degrees.
    direction = text_direction(letters, height)
    for turn in map(rotation, (direction, direction + 90)):
        if abs(turn[0, 1]) * picture.pixels.shape[1] >= LEAST_SLOPE and not _are_most_in(lines, letters):
            blobs[:, :4] = turned_blobs(runs, blob_of, turn)
            lines = max(lines, _writing(blobs[is_new], picture, turn)[0], key=lambda found: _letters(found).sum())
    return lines


def _are_most_in(lines: Lines, letters: Blobs) -> bool:
    return bool(_letters(lines).sum() >= len(letters) / 2)


def _writing(blobs: Blobs, picture: Picture, turn: NDArray[np.float64] = NO_TURN) -> tuple[Lines, float]:
    """The level lines among the blobs, and the height of their letters."""
    height = letter_height(blobs)
    lines = find_lines(blobs, height, picture.scale)
    lines = lines[looks_like_writing(lines)]
    return lines[on_plain_ground(lines, picture.pixels, turn)], height


def _letters(lines: Lines) -> NDArray[np.int_]:
    return ((lines["x1"] - lines["x0"]) / (LETTER_WIDTH * lines["ascent"])).astype(int)
