"""The ways in which neighbouring glyphs may make one shape, and what each such group looks like.

A legacy font builds many letters from pieces, and a piece alone may look like another letter. So pieces are put
together as they are on the page, and the whole is named.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pdfq._fast.fonts.raster import describe
from pdfq._fast.indic.search import likeliest
from pdfq._fast.indic.words import DrawnWords, join_outlines
from pdfq.repair.indic.models import LATIN, SEVERAL
from pdfq.repair.indic.naming import CANDIDATES, Candidates, Integers
from pdfq.repair.indic.scripts import Floats
from pdfq.repair.indic.shapes import ShapeSet

PATTERNS = ((0,), (0, 1), (0, 2), (0, 3), (0, 1, 2), (0, 1, 3), (0, 2, 3), (0, 1, 2, 3), (0, 1, 2, 3, 4))
"""Which of the glyphs from some place in a word a group takes. It may skip marks, which come between pieces."""
WIDEST_SEAM = 0.13
"""In ems. Glyphs that stand further apart are no pieces of one shape."""
MOST_GROUPS, MOST_EDGES = 12_000, 1500
"""Of one pattern, and in one piece. Real fonts stay far below both, which bound the work on a hostile one."""
BATCH = 256
# In nats.
PLAIN = 0.01
"""A shape whose label costs less leaves no doubt."""
HOPELESS = 6.0
"""A group is given no label that costs more."""
WORTH_GROWING = 2.5
"""A group that is less likely than this to be one shape, or a piece of one, is given no further glyph."""


class Groups(NamedTuple):
    at: Integers
    """For each glyph of the vocabulary and each pattern, the group that starts there, or -1."""
    labels: Integers
    """Each group's candidates, the likeliest first. The first groups are the shapes alone."""
    costs: Floats
    alone: int
    """How many shapes there are."""


def find_groups(alone: Candidates, shapes: ShapeSet, vocabulary: DrawnWords) -> Groups:
    """Groups grow a glyph at a time, for as long as they may be one shape."""
    model, labels, costs = alone
    drawn = _DrawnGlyphs(alone, shapes, vocabulary)
    at = np.full((len(drawn.shapes), len(PATTERNS)), -1, np.int32)
    at[:, 0] = drawn.shapes
    may_grow = np.ones(len(labels), bool)
    for column, pattern in enumerate(PATTERNS[1:], 1):
        shorter = at[:, PATTERNS.index(pattern[:-1])]
        places = drawn.joinable(np.flatnonzero((shorter >= 0) & may_grow[shorter]), pattern)
        keys = shorter[places].astype(np.int64) * len(shapes.claims) + drawn.shapes[places + pattern[-1]]
        _, first, group, counts = np.unique(keys, return_index=True, return_inverse=True, return_counts=True)
        kept = np.argsort(-counts, kind="stable")[:MOST_GROUPS]
        numbers = np.full(len(counts), -1)
        numbers[kept] = len(labels) + np.arange(len(kept))
        at[places, column] = numbers[group]
        for start in range(0, len(kept), BATCH):
            joined = drawn.joined(places[first[kept[start : start + BATCH]], None] + pattern)
            more_labels, more_costs = likeliest(model.network.scores(*describe(*joined)), CANDIDATES)
            grows = (more_costs[:, :2] < WORTH_GROWING) & (more_labels[:, :2] != SEVERAL)
            more_costs[(more_labels <= LATIN) | (more_costs > HOPELESS)] = np.inf
            labels, costs = np.concatenate([labels, more_labels]), np.concatenate([costs, more_costs])
            may_grow = np.concatenate([may_grow, grows.any(axis=1)])
    at[:, 1:][np.isinf(costs.min(axis=1))[at[:, 1:]]] = -1
    return Groups(at, labels, costs, len(shapes.claims))


class _DrawnGlyphs:
    """Each array has an entry for each glyph of the vocabulary."""

    def __init__(self, alone: Candidates, shapes: ShapeSet, vocabulary: DrawnWords) -> None:
        model, best, starts = alone.model, alone.labels[:, 0], np.array(vocabulary.starts)
        self._set, self.shapes = shapes, np.array(vocabulary.shapes, np.int32)
        self._x, self._y = np.array([vocabulary.x, vocabulary.y], np.float32)
        self._room = np.repeat(starts[1:], np.diff(starts)) - np.arange(len(self.shapes))
        self._lefts, self._rights = self._x + shapes.boxes[self.shapes, ::2].T
        is_mark = np.array([model.is_mark(label) for label in best.tolist()])
        is_plain = (alone.costs[:, 0] < PLAIN) & (best > LATIN) & ~is_mark
        is_letter = is_plain & [model.texts[label][:1].isalnum() for label in best.tolist()]
        # What the font's tables name is whole.
        is_whole = (np.diff(shapes.starts) > MOST_EDGES) | [text in model.labels for text in shapes.stated]
        kinds = np.array([is_mark, is_plain, is_letter, is_whole])
        self._is_mark, self._is_plain, self._is_plain_letter, self._is_whole = kinds[:, self.shapes]

    def joinable(self, places: NDArray[np.intp], pattern: tuple[int, ...]) -> NDArray[np.intp]:
        """Those of some places from which the pattern's last glyph may be joined to its others."""
        places = places[self._room[places] > pattern[-1]]
        for skipped in set(range(pattern[-1])) - set(pattern):
            places = places[self._is_mark[places + skipped]]
        before, last = places + pattern[-2], places + pattern[-1]
        seam = self._lefts[last] - self._rights[places[:, None] + pattern[:-1]].max(axis=1)
        is_close = seam * self._set.scales[self.shapes[places]] < WIDEST_SEAM
        begins_anew = self._is_plain[before] & self._is_plain_letter[last]
        joinable: NDArray[np.intp] = places[is_close & ~(begins_anew | self._is_whole[places] | self._is_whole[last])]
        return joinable

    def joined(self, members: NDArray[np.intp]) -> tuple[Floats, NDArray[np.int64]]:
        """An outline for each row of glyphs."""
        scale = self._set.scales[self.shapes[members[:, :1]]]
        x, y = ((values[members] - values[members[:, :1]]) * scale for values in (self._x, self._y))
        return join_outlines(self._set.edges, self._set.starts, self.shapes[members], x, y)
