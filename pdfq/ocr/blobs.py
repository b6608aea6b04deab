"""The ink of a picture as blobs: how tall its letters are, which way they run, and which strokes are rules."""

import math

import numpy as np
from numpy.typing import NDArray

from pdfq._fast.ocr import pixels as kernels
from pdfq._fast.ocr.rows import nearest
from pdfq.ocr.geometry import (
    Points,
)
from pdfq.ocr.picture import Grey, Picture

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
MIN_LETTERS_FOR_SKEW = 10


def ink_mask(picture: Picture) -> Grey:
    """1 where a stroke is darker than the paper around it, whatever the paper's shade."""
    pixels = picture.pixels
    reach = max(round(THICKEST_STROKE * picture.scale / 2), min(pixels.shape) // 80, 3)
    depth = _paper(pixels, reach) - pixels
    floor = np.clip(depth.max() // 3, FAINTEST_CONTRAST, MIN_CONTRAST)
    nearby = _spread(depth, reach // 2, np.maximum)
    return (depth > np.maximum(nearby // 2 - nearby // 16, floor)).view(np.uint8)


def without_rules(picture: Picture, mask: Grey, ruled: Grey) -> tuple[Picture, Blobs]:
    """The picture with paper in place of the `ruled` pixels and their ragged edges, and the blobs that remain."""
    runs = kernels.runs(mask & ~ruled)
    blobs, blob_of = kernels.blobs(runs)
    near = _spread(ruled, 2, np.maximum)
    is_clear = near[runs[:, 0], (runs[:, 1] + runs[:, 2]) // 2] == 0
    is_kept = np.bincount(blob_of, is_clear, len(blobs)) > 0
    kept = np.zeros_like(mask)
    kernels.paint(kept, runs[is_kept[blob_of]], 1)
    # Sparing what touches a letter keeps a descender whole where it crosses an underline.
    erased = near > _spread(kept, 1, np.maximum)
    paper = _paper(picture.pixels, math.ceil(2 * picture.scale))
    return Picture(np.where(erased, paper, picture.pixels), picture.placement), blobs[is_kept]


def _paper(pixels: Grey, reach: int) -> Grey:
    """The picture without its strokes, up to twice `reach` thick."""
    return _spread(_spread(pixels, reach, np.maximum), reach, np.minimum)


def _spread(pixels: Grey, reach: int, extreme: np.ufunc) -> Grey:
    """The maximum or minimum within `reach` of each pixel, in a number of steps that grows with its logarithm."""
    result = np.pad(pixels, reach, mode="edge")
    covered = 1
    while step := min(covered, 2 * reach + 1 - covered):
        result = extreme(result[step:], result[:-step])
        result = extreme(result[:, step:], result[:, :-step])
        covered += step
    return result


def find_blobs(mask: Grey) -> Blobs:
    return kernels.blobs(kernels.runs(mask))[0]


def sizes(blobs: Blobs) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    return blobs[:, 2] - blobs[:, 0], blobs[:, 3] - blobs[:, 1]


def centres(blobs: Blobs) -> Points:
    return (blobs[:, :2] + blobs[:, 2:4]) / 2


def letter_height(blobs: Blobs) -> float:
    """The height of a typical letter, or 0 if nothing could be one. Specks are many, so each counts for little."""
    widths, heights = sizes(blobs)
    thin, long = np.minimum(widths, heights), np.maximum(widths, heights)
    plausible = (long >= SMALLEST_LETTER) & (thin > 1) & (long < 12 * thin)
    if not plausible.any():
        return 0.0
    thin = thin[plausible]
    weights = np.minimum(thin, 4 * np.median(thin)) ** 2
    return float(np.quantile(heights[plausible], 0.5, weights=weights, method="inverted_cdf"))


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
    if len(letters) < MIN_LETTERS_FOR_SKEW:
        return square
    points = centres(letters)
    best = max(np.arange(-25, 25, 0.5) + rough, key=lambda angle: _sharpness(points, angle, height))
    best = max(np.arange(-0.5, 0.5, 0.04) + best, key=lambda angle: _sharpness(points, angle, height))
    square = 90.0 * round(best / 90)
    chance = 1 + 1 / len(letters)
    level = _sharpness(points, best, height) <= chance * _sharpness(points, square, height)
    return float(((square if level else best) + 45) % 180 - 45)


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


def _sharpness(points: Points, degrees: float, height: float) -> float:
    """How closely the points bunch into lines that run at `degrees`."""
    radians = np.radians(degrees)
    offsets = (points[:, 0] * np.sin(radians) + points[:, 1] * np.cos(radians)) * (8 / height)
    counts = np.convolve(np.bincount((offsets - offsets.min()).astype(int)), [1, 2, 3, 3, 2, 1])
    return float(counts @ counts)


def take_rules(mask: Grey, height: float) -> tuple[Blobs, Grey]:
    """Find the level and upright rules among letters of `height`. Gives their boxes, and a mask of them."""
    covered = np.zeros_like(mask)
    level = _level_rules(mask, height, covered)
    sideways = np.ascontiguousarray(covered.T)
    upright = _level_rules(np.ascontiguousarray(mask.T), height, sideways)
    return np.concatenate([level, upright[:, [1, 0, 3, 2, 4]]]), _spread(
        np.ascontiguousarray(sideways.T), 1, np.maximum
    )


def _level_rules(mask: Grey, height: float, covered: Grey) -> Blobs:
    runs = kernels.runs(mask)
    hosts, host_of = kernels.blobs(runs)
    # The strokes of a headline are as long as a short rule, but they belong to blobs no larger than a letter.
    too_large = np.maximum(*sizes(hosts)) >= 8 * height
    runs = runs[too_large[host_of] & (runs[:, 2] - runs[:, 1] >= 2 * height)]
    strokes, stroke_of = kernels.blobs(runs)
    lengths = sizes(strokes)[0]
    thickness = strokes[:, 4] / lengths
    is_rule = (thickness <= 0.6 * height) & (lengths >= 12 * thickness)
    kernels.paint(covered, runs[is_rule[stroke_of]], 1)
    return strokes[is_rule]
