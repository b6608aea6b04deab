"""Takes ruling lines and dot leaders out of a picture, where they would join letters or be read as figures."""

import math

import numpy as np
from numpy.typing import NDArray

from pdfq._fast.render import pixels as kernels
from pdfq._fast.segment.rows import chain, nearest
from pdfq.render.picture import Grey, Picture
from pdfq.segment.blobs import Blobs, paint_around, paper, sizes

LARGEST_DOT = 2.3
"""In points: less than the letters of small print."""
MIN_LEADER_DOTS = 4
"""One more than an ellipsis."""

# Of a dashed or dotted rule, in heights of a typical letter.
THICKEST_DASH = 0.3
USUAL_GAP, WIDEST_GAP = 0.5, 2.5
"""A gap is wider where it crosses another rule. The figures in a column of ones are further apart."""
BRIDGED_GAP = 1.6
CORNER = 0.7
"""Its last dash may be joined to that of another rule."""
SHORTEST_RULE = 3
MIN_DASHES = 6
MIN_INKED_SHARE = 0.45
"""Dot leaders have less."""

TRANSPOSED = [1, 0, 3, 2, 4]


def take_rules(picture: Picture, mask: Grey, height: float) -> tuple[Picture, Grey, Blobs]:
    """The picture without them, the ink that remains, and the boxes of the rules. Letters are `height` tall."""
    runs = kernels.runs(mask)
    blobs, blob_of = kernels.blobs(runs)
    sideways_runs = kernels.runs(np.ascontiguousarray(mask.T))
    level, level_runs = _level_rules(runs, height)
    upright, upright_runs = _level_rules(sideways_runs, height)
    leader_runs = runs[_leader_dots(blobs, min(0.45 * height, LARGEST_DOT * picture.scale), height)[blob_of]]
    dashed, dashed_runs = _dashed_rules(blobs, height)
    level, level_runs = np.concatenate([level, dashed]), np.concatenate([level_runs, dashed_runs])
    dashed, dashed_runs = _dashed_rules(blobs[:, TRANSPOSED], height)
    upright, upright_runs = np.concatenate([upright, dashed]), np.concatenate([upright_runs, dashed_runs])
    if not (len(level) or len(upright) or len(leader_runs)):
        return picture, mask, level

    sideways = np.zeros(mask.shape[::-1], np.uint8)
    kernels.paint(sideways, upright_runs, 1)
    ruled = np.ascontiguousarray(sideways.T)
    kernels.paint(ruled, np.concatenate([level_runs, leader_runs]), 1)
    return *_erased(picture, mask, ruled), np.concatenate([level, upright[:, TRANSPOSED]])


def _level_rules(runs: NDArray[np.int32], height: float) -> tuple[Blobs, NDArray[np.int32]]:
    hosts, host_of = kernels.blobs(runs)
    # The strokes of a headline are as long as a short rule, but they belong to blobs no larger than a letter.
    too_large = np.maximum(*sizes(hosts)) >= 8 * height
    runs = runs[too_large[host_of] & (runs[:, 2] - runs[:, 1] >= 2 * height)]
    strokes, stroke_of = kernels.blobs(runs)
    lengths = sizes(strokes)[0]
    thickness = strokes[:, 4] / lengths
    is_rule = (thickness <= 0.6 * height) & (lengths >= 12 * thickness)
    return strokes[is_rule], runs[is_rule[stroke_of]]


def _dashed_rules(blobs: Blobs, height: float) -> tuple[Blobs, NDArray[np.int32]]:
    """The level ones, and runs that cover them with the gaps that are too narrow to hold a word."""
    widths, heights = sizes(blobs)
    dashes = blobs[(heights <= max(THICKEST_DASH * height, 3)) & (widths >= heights - 1)]
    dashes = dashes[np.argsort(dashes[:, 0], kind="stable")]
    row_of = chain(dashes + np.array([0, -1, WIDEST_GAP * height, 1, 0], np.int32), 0, 2, False)
    rules, runs = [], []
    for row in np.flatnonzero(np.bincount(row_of) >= MIN_DASHES).tolist():
        x0, top, x1, bottom, area = dashes[row_of == row].T
        length = x1.max() - x0[0]
        is_dense = np.median(x0[1:] - x1[:-1]) <= USUAL_GAP * height and (x1 - x0).sum() >= MIN_INKED_SHARE * length
        if is_dense and length >= SHORTEST_RULE * height:
            rules.append((x0[0], top.min(), x1.max(), bottom.max(), area.sum()))
            following = np.append(x0[1:], 0)
            ends = np.where((following > x1) & (following - x1 <= BRIDGED_GAP * height), following, x1)
            x0[0], ends[-1] = x0[0] - CORNER * height, ends[-1] + CORNER * height
            pieces = np.column_stack([top, bottom, x0, ends]).tolist()
            runs += [(y, start, end) for first, last, start, end in pieces for y in range(first, last)]
    return np.array(rules, np.int32).reshape(-1, 5), np.array(runs, np.int32).reshape(-1, 3)


def _leader_dots(blobs: Blobs, largest: float, height: float) -> NDArray[np.bool_]:
    widths, heights = sizes(blobs)
    is_dot = (heights <= largest) & (widths <= 2 * largest) & (blobs[:, 4] >= 0.5 * widths * heights)
    # The nearest thing to the dot of an i, or to a decimal point, is a letter.
    among_dots = is_dot[nearest(blobs)[1]]
    dots = np.flatnonzero(is_dot)
    dots = dots[np.argsort(blobs[dots, 0], kind="stable")]
    row_of = chain(blobs[dots] + np.array([0, -1, height, 1, 0], np.int32), 0, 2, False)
    is_leader = np.zeros(len(blobs), bool)
    is_leader[dots] = np.bincount(row_of, among_dots[dots])[row_of] >= MIN_LEADER_DOTS
    return is_leader


def _erased(picture: Picture, mask: Grey, ruled: Grey) -> tuple[Picture, Grey]:
    """Put paper in place of the `ruled` pixels and their ragged edges."""
    runs = kernels.runs(mask & ~ruled)
    blobs, blob_of = kernels.blobs(runs)
    near = np.zeros_like(mask)
    paint_around(near, kernels.runs(ruled), 2, 1)
    is_clear = near[runs[:, 0], (runs[:, 1] + runs[:, 2]) // 2] == 0
    is_kept = np.bincount(blob_of, is_clear, len(blobs)) > 0
    kept = np.zeros_like(mask)
    kernels.paint(kept, runs[is_kept[blob_of]], 1)
    # Sparing what touches a letter keeps a descender whole where it crosses an underline.
    paint_around(near, runs[is_kept[blob_of]], 1, 0)
    pixels = picture.pixels.copy()
    np.copyto(pixels, paper(pixels, math.ceil(3 * picture.scale)), where=near.view(bool))
    return Picture(pixels, picture.placement), kept
