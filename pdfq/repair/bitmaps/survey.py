"""Measures bitmaps that have not been placed yet, and where the pages draw them."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pdfq._fast.fonts.raster import boxes_of
from pdfq._fast.repair.bitmaps import CODES
from pdfq.extract.type3_fonts import Type3Font
from pdfq.fonts import Outlines
from pdfq.fonts.drawings import Edges
from pdfq.model import Records
from pdfq.repair.bitmaps.lines import KNOWN, Indices, Marks, Nodes, Values
from pdfq.repair.bitmaps.proportions import Proportions, proportions_of

SAMPLE = 24
"""Glyphs that tell the size and style of a font of one face."""
UPWARDS = 1
STEP = 2.5
"""The furthest that the next letter of a line can be, in the longer sides of the two."""


class TracedBitmap(NamedTuple):
    font: Type3Font
    code: int
    edges: Edges | None
    """None if it could not be traced."""

    @property
    def key(self) -> int:
        return self.font.index * CODES + self.code

    @property
    def has_ink(self) -> bool:
        return self.edges is not None and len(self.edges) > 0


class Survey(NamedTuple):
    """The nodes are the bitmaps of pools, then the fonts of one face, then the sizes of all other text."""

    pooled: list[TracedBitmap]
    """Turned upright."""
    turns: Indices
    boxes: NDArray[np.float32]
    scales: Values
    """For each node but the last kind, the size that the pages give it."""
    nodes: Nodes
    marks: Marks


def survey_of(
    pooled: list[TracedBitmap],
    whole: list[list[TracedBitmap]],
    glyphs: Records,
    keys: Indices,
    runs: Indices,
    other_sizes: set[float],
) -> Survey:
    """The last four are from `beside_bitmaps`. Each bitmap and font is drawn at least once."""
    groups = [[bitmap] for bitmap in pooled] + whole
    grouped = [bitmap.key for group in groups for bitmap in group]
    node_of = np.full(max(int(keys.max()), *grouped) + 2, -1)  # the last is for the key -1
    node_of[grouped] = np.repeat(range(len(groups)), list(map(len, groups)))
    node = node_of[keys]
    is_new, in_pool = node >= 0, (node >= 0) & (node < len(pooled))
    scales = np.zeros(len(groups))
    scales[node[is_new]] = glyphs["size"][is_new]
    sizes = np.concatenate([glyphs["size"][~is_new], np.fromiter(other_sizes, np.float32)]).round(2).clip(0.01)
    known_sizes = np.array(sorted(set(sizes.tolist())), np.float32)
    node[~is_new] = len(groups) + known_sizes.searchsorted(sizes[: len(sizes) - len(other_sizes)])

    turns = np.zeros(len(pooled), np.intp)
    if pooled:
        outlines = _outlines(pooled)
        turns = _turns(
            _marks(glyphs, node, runs, boxes_of(outlines.edges, outlines.starts), turns), in_pool, len(pooled)
        )
        pooled = list(map(_upright, pooled, turns.tolist()))
    samples = [[bitmap for bitmap in group if bitmap.has_ink][:SAMPLE] for group in whole]
    told = proportions_of(_outlines([*pooled, *(bitmap for sample in samples for bitmap in sample)]))
    boxes = told.boxes[: len(pooled)]
    nodes = _nodes(told, len(pooled), samples, scales, known_sizes)
    return Survey(pooled, turns, boxes, scales, nodes, _marks(glyphs, node, runs, boxes, turns))


def _outlines(bitmaps: list[TracedBitmap]) -> Outlines:
    edges = [bitmap.edges for bitmap in bitmaps if bitmap.edges is not None]
    return Outlines(np.concatenate(edges), np.cumsum([0, *map(len, edges)], dtype=np.int64), [])


def _upright(bitmap: TracedBitmap, degrees: int) -> TracedBitmap:
    edges = bitmap.edges
    for _ in range(degrees // 90):
        edges = None if edges is None else edges.take([1, 0, 3, 2], axis=1) * np.array([1, -1, 1, -1], np.float32)
    return bitmap._replace(edges=edges)


def _marks(glyphs: Records, node: Indices, runs: Indices, boxes: NDArray[np.float32], turns: Indices) -> Marks:
    """`boxes` and `turns` are those of the first nodes."""
    pooled = np.flatnonzero(node < len(boxes))
    angle = glyphs["angle"].astype(np.intp)
    angle[pooled] += turns[node[pooled]]
    radians = angle * np.float32(np.pi / 180)
    cos, sin = np.cos(radians), np.sin(radians)
    left, bottom = glyphs["x"] * cos - glyphs["y"] * sin, -glyphs["x"] * sin - glyphs["y"] * cos
    right = left + glyphs["advance"]
    ink = boxes[node[pooled]] * glyphs["size"][pooled, None]
    right[pooled] = left[pooled] + ink[:, 2]
    left[pooled] += ink[:, 0]
    bottom[pooled] += ink[:, 1]
    top = bottom.copy()
    top[pooled] += ink[:, 3] - ink[:, 1]
    return Marks(node, left, right, bottom, top, runs * 720 + angle)


def _turns(marks: Marks, in_pool: NDArray[np.bool_], count: int) -> Indices:
    """A pool holds turned text as turned bitmaps, on a level line. They show by the way that their words run.

    Only upwards, or the way that most of the text runs: the pieces of a tall bracket follow each other downwards.
    """
    dx, dy = np.diff(marks.left + marks.right) / 2, np.diff(marks.bottom + marks.top) / 2
    side = np.maximum(marks.right - marks.left, marks.top - marks.bottom)
    near = in_pool[:-1] & in_pool[1:] & (np.hypot(dx, dy) < STEP * np.maximum(side[:-1], side[1:]))
    way = np.where(near, np.round(np.arctan2(dy, dx) * 2 / np.pi).astype(int) % 4, -1)
    kept_up = np.flatnonzero((way[:-1] == way[1:]) & near[1:])
    votes = np.zeros((count, 4))
    for offset in range(3):
        np.add.at(votes, (marks.node[kept_up + offset], way[kept_up]), 1)
    allowed = np.isin(range(4), (UPWARDS, votes.sum(axis=0).argmax()))
    votes[:, 1:] *= allowed[1:]
    votes[:, 0] += np.bincount(marks.node[in_pool], minlength=count) / 2
    return votes.argmax(axis=1) * 90


def _nodes(
    told: Proportions, pooled: int, samples: list[list[TracedBitmap]], scales: Values, known_sizes: NDArray[np.float32]
) -> Nodes:
    """`told` is of the pooled bitmaps, and then of the samples."""
    count = len(scales) + len(known_sizes)
    group = np.repeat(range(len(scales)), [1] * pooled + list(map(len, samples)))
    weights = told.em_spread.astype(float) ** -2
    log_size = np.log(np.concatenate([scales, known_sizes]))
    size_spread, depth_spread = np.full((2, count), KNOWN)
    depth, bearings, styles = np.zeros(count), np.zeros((count, 2)), np.zeros((count, 3))
    # A font whose widths are in ems has stated its size.
    unsized = np.flatnonzero([True] * pooled + [sample[0].font.em != 1 for sample in samples])
    log_size[unsized] += (np.bincount(group, weights * told.log_em) / np.bincount(group, weights))[unsized]
    size_spread[unsized] = np.bincount(group, weights)[unsized] ** -0.5
    for column, given in ((depth, told.depth), (depth_spread, told.depth_spread), (bearings, told.bearings)):
        column[:pooled] = given[:pooled]
    np.add.at(styles, group, told.styles)
    return Nodes(log_size, size_spread, depth, depth_spread, bearings, styles)
