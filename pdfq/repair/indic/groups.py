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
from pdfq.repair.indic.models import LATIN, SEVERAL, Mask
from pdfq.repair.indic.naming import CANDIDATES, Candidates, Integers
from pdfq.repair.indic.scripts import Floats
from pdfq.repair.indic.shapes import ShapeSet

PATTERNS = ((0,), (0, 1), (0, 2), (0, 3), (0, 1, 2), (0, 1, 3), (0, 2, 3), (0, 2, 4), (0, 1, 2, 3), (0, 1, 2, 3, 4))
"""Which of the glyphs from some place in a word a group takes. It may skip marks, which come between pieces."""
WIDEST_SEAM = 0.13
"""In ems. Glyphs that stand further apart are no pieces of one shape."""
DEEPEST_KERN, WIDEST_PIECE = 0.16, 0.42
"""In ems. Neighbouring letters overlap by less, and a piece that only looks like a letter is narrower."""
NARROWEST_STOP = 0.12
"""In ems. A dot that takes less room in its line is part of a letter."""
MOST_GROUPS, MOST_EDGES = 12_000, 1500
"""Of one pattern, and in one piece. Real fonts stay far below both, which bound the work on a hostile one."""
BATCH = 256
# In nats.
PLAIN = 0.03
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
    oneness: Floats
    """For each group, what the network holds against its glyphs' being several shapes, summed over its joins."""


def find_groups(alone: Candidates, shapes: ShapeSet, vocabulary: DrawnWords) -> Groups:
    """Groups grow a glyph at a time, for as long as they may be one shape."""
    model, labels, costs = alone
    drawn = _DrawnGlyphs(alone, shapes, vocabulary)
    at = np.full((len(drawn.shapes), len(PATTERNS)), -1, np.int32)
    at[:, 0] = drawn.shapes
    may_grow, oneness = np.ones(len(labels), bool), np.zeros(len(labels), np.float32)
    for column, pattern in enumerate(PATTERNS[1:], 1):
        shorter = at[:, PATTERNS.index(pattern[:-1])]
        places = drawn.with_room(np.flatnonzero((shorter >= 0) & may_grow[shorter]), pattern)
        so_far = shorter[places]
        is_finished = (costs[so_far, 0] < PLAIN) & model.kinds.is_finished[labels[so_far, 0]]
        if not len(places := places[drawn.are_joinable(places, pattern, is_finished)]):
            continue
        keys = shorter[places].astype(np.int64) * len(shapes.claims) + drawn.shapes[places + pattern[-1]]
        _, first, group, counts = np.unique(keys, return_index=True, return_inverse=True, return_counts=True)
        kept = np.argsort(-counts, kind="stable")[:MOST_GROUPS]
        numbers = np.full(len(counts), -1)
        numbers[kept] = len(labels) + np.arange(len(kept))
        for start in range(0, len(kept), BATCH):
            batch = places[first[kept[start : start + BATCH]]]
            scores = model.network.scores(*describe(*drawn.joined(batch[:, None] + pattern)))
            more_labels, more_costs = likeliest(scores, CANDIDATES)
            apart = scores[np.arange(len(batch)), more_labels[:, 0]] - scores[:, SEVERAL] + more_costs[:, 0]
            oneness = np.append(oneness, oneness[shorter[batch]] + np.minimum(apart, HOPELESS))
            labels, costs = np.concatenate([labels, more_labels]), np.concatenate([costs, more_costs])
        may_grow = ((costs[:, :2] < WORTH_GROWING) & (labels[:, :2] != SEVERAL)).any(axis=1)
        may_grow[: len(shapes.claims)] = True
        at[places, column] = numbers[group]
    return _with_named_joins(Groups(at, labels, costs, len(shapes.claims), oneness))


def _with_named_joins(groups: Groups) -> Groups:
    """Glyphs are joined only to make a shape that stands for text. Each row still has its likeliest first."""
    labels, costs = groups.labels[groups.alone :], groups.costs[groups.alone :]
    costs = np.where((labels <= LATIN) | (costs > HOPELESS), np.float32(np.inf), costs)
    order = costs.argsort(axis=1, kind="stable")
    labels = np.concatenate([groups.labels[: groups.alone], np.take_along_axis(labels, order, 1)])
    costs = np.concatenate([groups.costs[: groups.alone], np.take_along_axis(costs, order, 1)])
    is_named = np.append(np.isfinite(costs[:, 0]), False)
    return groups._replace(at=np.where(is_named[groups.at], groups.at, np.int32(-1)), labels=labels, costs=costs)


class _DrawnGlyphs:
    """Each array has an entry for each glyph of the vocabulary."""

    def __init__(self, alone: Candidates, shapes: ShapeSet, vocabulary: DrawnWords) -> None:
        model, best, starts = alone.model, alone.labels[:, 0], np.array(vocabulary.starts)
        self._set, self.shapes = shapes, np.array(vocabulary.shapes, np.int32)
        self._x, self._y = np.array(vocabulary.x, np.float32), np.array(vocabulary.y, np.float32)
        self._room = np.repeat(starts[1:], np.diff(starts)) - np.arange(len(self.shapes))
        self._lefts, self._rights = self._x + shapes.boxes[self.shapes, ::2].T
        is_plain, widths = alone.costs[:, 0] < PLAIN, (shapes.boxes[:, 2] - shapes.boxes[:, 0]) * shapes.scales
        is_letter = model.kinds.is_letter[best] & (is_plain | (widths > WIDEST_PIECE))
        is_sign = model.kinds.is_sign[best] & is_plain & (not model.script.builds_on_letters)
        # What the font's tables name is whole.
        is_whole = (np.diff(shapes.starts) > MOST_EDGES) | [text in model.labels for text in shapes.stated]
        is_stop = model.kinds.is_stop[best] & (shapes.widths * shapes.scales > NARROWEST_STOP)
        kinds = np.array([model.kinds.is_mark[best], is_letter, is_stop, is_sign, is_whole])
        self._is_mark, self._is_letter, self._is_stop, self._is_plain_sign, self._is_whole = kinds[:, self.shapes]

    def with_room(self, places: NDArray[np.intp], pattern: tuple[int, ...]) -> NDArray[np.intp]:
        """Those of some places from which the pattern stays within the word, and skips only marks."""
        places = places[(self._room[places] > pattern[-1]) & ~self._is_whole[places]]
        for skipped in set(range(pattern[-1])) - set(pattern):
            places = places[self._is_mark[places + skipped]]
        return places

    def are_joinable(self, places: NDArray[np.intp], pattern: tuple[int, ...], is_finished: Mask) -> Mask:
        """Whether the pattern's last glyph may be joined to its others, which may plainly be a shape already."""
        last, scales = places + pattern[-1], self._set.scales[self.shapes[places]]
        seam = (self._lefts[last] - self._rights[places[:, None] + pattern[:-1]].max(axis=1)) * scales
        is_finished = is_finished | self._is_mark[places]
        overlap = np.minimum(DEEPEST_KERN, (self._rights[places] - self._lefts[places]) * scales / 2)
        begins_anew = (is_finished & self._is_letter[last] | self._is_stop[last]) & (seam > -overlap)
        is_sign_on_letter = is_finished & ~self._is_mark[places] & self._is_plain_sign[last]
        are_joinable: Mask = (seam < WIDEST_SEAM) & ~(begins_anew | is_sign_on_letter | self._is_whole[last])
        return are_joinable

    def joined(self, members: NDArray[np.intp]) -> tuple[Floats, NDArray[np.int64]]:
        """An outline for each row of glyphs."""
        scale = self._set.scales[self.shapes[members[:, :1]]]
        x, y = ((values[members] - values[members[:, :1]]) * scale for values in (self._x, self._y))
        return join_outlines(self._set.edges, self._set.starts, self.shapes[members], x, y)
