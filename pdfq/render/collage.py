"""A page's pictures alone, drawn from their own pixels. That spares loading a renderer, and the page once more."""

import math

import numpy as np
from numpy.typing import NDArray
from pdfminer.utils import Matrix

from pdfq._fast.render.images import stretch
from pdfq._fast.render.pixels import resample
from pdfq.errors import ContentError
from pdfq.extract.pictures import decoding_work
from pdfq.failures import attempt
from pdfq.limits import Limits
from pdfq.model import Box, DrawnPicture, PageContent
from pdfq.render.decoding import grey_and_opacity
from pdfq.render.geometry import pixel_edges
from pdfq.render.picture import Grey, Picture

MAX_PIXELS = 64_000_000
"""Decoded or painted. More are left to the renderer, which has a deadline."""
MOST_SQUASHING = 16
"""Stretching reads a whole row of the picture for each row that it makes."""
MAX_SLANT = 0.5
"""In pixels, over the length of a picture's side."""
MIN_AREA, MAX_AREA = 1e-6, 1e12
MAX_CLIP_OUTLINES = 3
"""So few cut a picture out, and can be ignored. More may be letters."""
LIGHT = 200
MOST_LIGHT_INK = 0.25
"""Of a picture that is mostly clear. More may be white letters, which white paper would hide."""


def collage(content: PageContent, box: Box, scale: float, limits: Limits) -> Picture | None:
    """The pictures in `box` on white paper, at `scale` pixels to the point. None if only a renderer can show them."""
    picture = attempt(_collage, content, box, scale, limits) if len(content.pictures) == len(content.images) else None
    return picture if isinstance(picture, Picture) else None


def _collage(content: PageContent, box: Box, scale: float, limits: Limits) -> Picture:
    left, top, right, bottom = pixel_edges(box, scale)
    pixels, work = np.full((bottom - top, right - left), 255, np.uint8), 0
    for picture, (x0, y0, x1, y1, *_) in zip(content.pictures, content.images.tolist(), strict=True):
        x0, y0 = max(math.floor(x0 * scale), left), max(math.floor(y0 * scale), top)
        x1, y1 = min(math.ceil(x1 * scale), right), min(math.ceil(y1 * scale), bottom)
        if x0 < x1 and y0 < y1:
            part = pixels[y0 - top : y1 - top, x0 - left : x1 - left]
            work += part.size + decoding_work(picture[1])
            if work > min(MAX_PIXELS, limits.inflated_bytes // 4):
                raise ContentError("the pictures are too large")
            _paint(part, x0, y0, picture, scale)
    return Picture(pixels, np.array([[1, 0, left], [0, 1, top]]) / scale)


def _paint(part: Grey, left: int, top: int, picture: DrawnPicture, scale: float) -> None:
    """`part` is the box around what shows of the picture. It starts `left` and `top` pixels from the page's corner."""
    matrix, stream, color, clip_outlines, is_translucent = picture
    a, b, c, d, e, f = (value * scale for value in matrix)
    # A picture's rows start from the top of its unit square.
    part, matrix = _squared(part, (a, b, -c, -d, e + c - left, f + d - top))
    a, b, c, d, e, f = matrix
    if is_translucent or clip_outlines > MAX_CLIP_OUTLINES or not MIN_AREA < a * d - b * c < MAX_AREA:
        raise ContentError("the picture is not painted plainly")
    if clip_outlines and part.min() < 255:
        raise ContentError("the picture does not fill its box, and the rest of the box is not blank")
    grey, opacity = grey_and_opacity(stream, color, (math.hypot(a, b), math.hypot(c, d)))
    pixels = _fitted(grey, matrix, *part.shape)
    if opacity is not None and opacity.min() < 255:
        pixels = _blended(pixels, _fitted(opacity, matrix, *part.shape), part)
    np.copyto(part, pixels, where=_covered(matrix, *part.shape) if _is_slanted(matrix) else True)


def _squared(part: Grey, matrix: Matrix) -> tuple[Grey, Matrix]:
    """A view of `part` in which the picture is neither mirrored nor on its side, and the matrix into that view."""
    a, b, c, d, e, f = matrix
    if abs(b) > abs(a):
        part, a, b, c, d, e, f = part.T, b, a, d, c, f, e
    if a < 0:
        part, a, c, e = part[:, ::-1], -a, -c, part.shape[1] - e
    if d < 0:
        part, b, d, f = part[::-1], -b, -d, part.shape[0] - f
    return part, (a, b, c, d, e, f)


def _is_slanted(matrix: Matrix) -> bool:
    a, b, c, d, _, _ = matrix
    return abs(b) + abs(c) > MAX_SLANT or not a * d


def _fitted(pixels: Grey, matrix: Matrix, rows: int, columns: int) -> Grey:
    """The pixels as `matrix` places them. Their edges extend outwards."""
    (height, width), (a, b, c, d, e, f) = pixels.shape, matrix
    if width * rows > MOST_SQUASHING * (pixels.size + rows * columns):
        raise ContentError("the picture is far wider than it is shown, and far lower")
    if not _is_slanted(matrix):
        across, down = width / a, height / d
        return stretch(pixels, (-e * across, -f * down, (columns - e) * across, (rows - f) * down), rows, columns)
    size = min(math.ceil(math.hypot(c, d)), height), min(math.ceil(math.hypot(a, b)), width)
    return resample(
        stretch(pixels, (0, 0, width, height), *size), _inverse(matrix) * [[size[1]], [size[0]]], rows, columns
    )


def _inverse(matrix: Matrix) -> NDArray[np.float64]:
    a, b, c, d, e, f = matrix
    return np.array([[d, -c, c * f - d * e], [-b, a, b * e - a * f]]) / (a * d - b * c)


def _covered(matrix: Matrix, rows: int, columns: int) -> NDArray[np.bool_]:
    """Which pixels lie within the picture."""
    x, y = np.arange(columns, dtype=np.float32) + 0.5, np.arange(rows, dtype=np.float32)[:, None] + 0.5
    across, down = (abs(a * x + (b * y + c - 0.5)) <= 0.5 for a, b, c in _inverse(matrix).tolist())
    return across & down


def _blended(grey: Grey, opacity: Grey, ground: Grey) -> Grey:
    is_solid = opacity > 127
    solid = np.count_nonzero(is_solid)
    if 2 * solid < grey.size and np.count_nonzero(is_solid & (grey > LIGHT)) > MOST_LIGHT_INK * solid:
        raise ContentError("the picture is light, and shows only against what lies under it")
    weight = opacity.astype(np.uint16)
    return ((weight * grey + (255 - weight) * ground + 255) >> 8).astype(np.uint8)
