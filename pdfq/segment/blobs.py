"""The ink of a picture as blobs: how tall its letters are, and which way they run."""

import numpy as np
from numpy.typing import NDArray

from pdfq._fast.render import pixels as kernels
from pdfq._fast.segment.blocks import enlarged, shrunk, spread
from pdfq._fast.segment.rows import extents, nearest, sharpness
from pdfq.render.geometry import Points
from pdfq.render.picture import Grey, Picture

Blobs = NDArray[np.int32]
"""A row of (x0, top, x1, bottom, area) for each, in pixels."""

THICKEST_STROKE = 12.0
"""In points. Anything broader is a background, unless the picture is large enough for bigger type."""
MIN_CONTRAST = 36
"""Grey levels. Less is the grain of the paper, or the other side showing through."""
FAINTEST_CONTRAST = 20
SMALLEST_LETTER = 4
"""In pixels."""

SAMPLE_SIZE = 300
DIRECTION_SEARCH = ((20, 1), (0.8, 0.2), (0.16, 0.04))
"""How far to look on each side, and in what steps, in degrees."""
FEW_LETTERS = 10


def ink_mask(picture: Picture) -> Grey:
    """1 where a stroke is darker than the paper around it, whatever the paper's shade."""
    pixels = picture.pixels
    reach = max(round(THICKEST_STROKE * picture.scale / 2), min(pixels.shape) // 80, 3)
    depth, block = paper(pixels, reach), _block(reach)
    np.maximum(depth, pixels, out=depth)
    depth -= pixels
    nearby = spread(shrunk(depth, block), reach // 2 // block)
    floor = min(max(int(nearby.max()) // 3, FAINTEST_CONTRAST), MIN_CONTRAST)
    least = enlarged(np.maximum((nearby >> 1) - (nearby >> 4), floor), block, depth.shape)
    return np.greater(depth, least, out=depth.view(bool)).view(np.uint8)


def paper(pixels: Grey, reach: int) -> Grey:
    """The picture without its strokes, up to twice `reach` thick. Shades vary slowly, so it is found in blocks."""
    block = _block(reach)
    lightest = spread(shrunk(pixels, block), reach // block)
    # A dark area has lost up to a block all round, which would be taken for a stroke.
    return enlarged(~spread(~lightest, reach // block + (block > 1)), block, pixels.shape)


def _block(reach: int) -> int:
    return max(reach // 4, 1)


def dark_grounds(pixels: Grey, height: float) -> Points:
    """Two corners of the part that holds all the dark areas large enough for light letters. Empty if there are none."""
    step = max(int(height / 6), 1)
    small = pixels[::step, ::step]
    is_dark = small < np.median(small[::4, ::4]) - 2 * MIN_CONTRAST
    # Light letters have an unbroken band of their ground above and below them, and dark letters' strokes are shorter.
    runs = kernels.runs(is_dark.view(np.uint8))
    bands = kernels.blobs(runs[runs[:, 2] - runs[:, 1] >= 3 * height / step])[0][:, :4] * step
    if not len(bands):
        return np.empty((0, 2))
    return np.array([bands[:, :2].min(axis=0) - height, bands[:, 2:].max(axis=0) + height]).round()


def paint_around(pixels: Grey, runs: NDArray[np.int32], reach: int, value: int) -> None:
    """Set the pixels within `reach` of the runs."""
    for row in range(-reach, reach + 1):
        kernels.paint(pixels, runs + np.array([row, -reach, reach], np.int32), value)


def find_blobs(mask: Grey) -> Blobs:
    return kernels.blobs(kernels.runs(mask))[0]


def turned_blobs(runs: NDArray[np.int32], blob_of: NDArray[np.int32], turn: NDArray[np.float64]) -> NDArray[np.int32]:
    """The boxes of blobs, given their runs, in the frame where a point is at `point @ turn`."""
    rows, starts, ends = runs.T.astype(np.float32, order="C") + np.array([[0.5], [0.5], [-0.5]], np.float32)
    boxes = np.empty((4, len(runs)), np.int32)
    for axis, (across, down) in enumerate(turn.T.tolist()):
        least, most = (starts, ends) if across > 0 else (ends, starts)
        boxes[axis], boxes[axis + 2] = np.floor(least * across + rows * down), np.floor(most * across + rows * down) + 1
    return extents(boxes.T, blob_of)


def sizes(blobs: Blobs) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    return blobs[:, 2] - blobs[:, 0], blobs[:, 3] - blobs[:, 1]


def centres(blobs: Blobs) -> Points:
    return (blobs[:, :2] + blobs[:, 2:4]) / 2


def baseline_and_ascent(letters: Blobs) -> tuple[int, int]:
    """Of one level line: the row that most of its letters stand on, and how far above it the tall ones reach."""
    baseline = int(np.sort(letters[:, 3])[len(letters) // 3])
    return baseline, baseline - int(np.sort(letters[:, 1])[len(letters) // 20])


def letter_height(blobs: Blobs) -> float:
    """The height of a typical letter, or 0 if nothing could be one. Specks are many, so each counts for little.

    So are the dashes of a rule, which count only if there is hardly anything else.
    """
    widths, heights = sizes(blobs)
    thin, long = np.minimum(widths, heights), np.maximum(widths, heights)
    plausible = (long >= SMALLEST_LETTER) & (thin > 1) & (long < 12 * thin)
    is_dash = (long >= 2 * thin) & (blobs[:, 4] >= 0.7 * widths * heights)
    if np.count_nonzero(plausible & ~is_dash) >= FEW_LETTERS:
        plausible &= ~is_dash
    if not plausible.any():
        return 0.0
    thin = thin[plausible]
    weights = np.minimum(thin, 4 * np.sort(thin)[len(thin) // 2]) ** 2
    below = np.bincount(heights[plausible], weights).cumsum()
    return float(np.searchsorted(below, below[-1] / 2))


def letter_sized(blobs: Blobs, height: float) -> Blobs:
    widths, heights = sizes(blobs)
    thin, long = np.minimum(widths, heights), np.maximum(widths, heights)
    return blobs[(long >= max(0.6 * height, SMALLEST_LETTER)) & (thin <= 3 * height) & (long <= 10 * height)]


def text_direction(letters: Blobs, height: float) -> float:
    """Which way the lines run, from -45 to 135 degrees anticlockwise. They may as well run the opposite way."""
    if len(letters) < 3:
        return 0.0
    rough = _neighbour_direction(letters)
    square = 90.0 * round(rough / 90)
    if len(letters) < FEW_LETTERS:
        return square
    points = centres(letters)
    best = rough
    for reach, step in DIRECTION_SEARCH:
        angles = np.arange(-reach, reach + step / 2, step) + best
        best = angles[sharpness(points, angles, height).argmax()]
    square = 90.0 * round(best / 90)
    chance = 1 + 1 / len(letters)
    at_best, at_square = sharpness(points, np.array([best, square]), height)
    return float(((square if at_best <= chance * at_square else best) + 45) % 180 - 45)


def in_words(letters: Blobs) -> Blobs:
    """Those with a neighbour as close as the next letter of a word."""
    gaps, _ = nearest(letters)
    return letters[gaps < 0.4 * np.maximum(*sizes(letters))]


def bullet_like(blobs: Blobs, height: float) -> NDArray[np.bool_]:
    """Which are solid discs or squares that stand apart."""
    widths, heights = sizes(blobs)
    is_compact = (np.abs(widths - heights) <= 1 + 0.2 * heights) & (blobs[:, 4] >= 0.7 * widths * heights)
    return is_compact & (heights >= 0.3 * height) & (heights <= 1.1 * height) & (nearest(blobs)[0] >= 0.45 * height)


def _neighbour_direction(letters: Blobs) -> float:
    """The commonest direction from a letter to its nearest neighbour, which is mostly in the same word."""
    points = centres(letters)
    across, down = (points[nearest(letters)[1]] - points)[:: 1 + len(letters) // SAMPLE_SIZE].T
    candidates = np.arange(-45, 135, 5)
    closeness = np.cos(np.arctan2(-down, across) - np.radians(candidates)[:, None]) ** 8
    return float(candidates[closeness.sum(axis=1).argmax()])
