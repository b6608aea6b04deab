"""The ways in which neighbouring glyphs may make one shape, and what each such group looks like.

A legacy font builds many letters from pieces, and a piece alone may look like another letter. So pieces are put
together as they are on the page, and the whole is named.
"""

from typing import NamedTuple

import numpy as np

from pdfq._fast.fonts.raster import describe
from pdfq._fast.indic.search import likeliest
from pdfq._fast.indic.words import DrawnWords, join_outlines
from pdfq.repair.indic.models import LATIN, SEVERAL
from pdfq.repair.indic.naming import CANDIDATES, Candidates, Integers
from pdfq.repair.indic.scripts import Floats, scores
from pdfq.repair.indic.shapes import ShapeSet

PATTERNS = ((0,), (0, 1), (0, 2), (0, 3), (0, 1, 2), (0, 1, 3), (0, 2, 3), (0, 1, 2, 3), (0, 1, 2, 3, 4))
"""Which of the glyphs from some place in a word a group takes. It may skip marks, which come between pieces."""
WIDEST_SEAM = 0.13
"""In ems. Glyphs that stand further apart are no pieces of one shape."""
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
    glyphs, starts = np.array(vocabulary.shapes, np.int32), np.array(vocabulary.starts)
    x, y = np.array([vocabulary.x, vocabulary.y], np.float32)
    room = np.repeat(starts[1:], np.diff(starts)) - np.arange(len(glyphs))
    lefts, rights = x + shapes.boxes[glyphs, 0], x + shapes.boxes[glyphs, 2]
    model, labels, costs = alone
    is_mark = np.array([model.is_mark(label) for label in labels[:, 0].tolist()])[glyphs]
    # What the font's tables name is whole.
    is_named = np.array([text in model.labels for text in shapes.stated])[glyphs]
    # Nor is a plain letter joined to a plain shape before it.
    is_whole = ((costs[:, 0] < PLAIN) & (labels[:, 0] > LATIN))[glyphs] & ~is_mark
    is_letter = is_whole & np.array([model.texts[label][:1].isalnum() for label in labels[:, 0].tolist()])[glyphs]
    at = np.full((len(glyphs), len(PATTERNS)), -1, np.int32)
    at[:, 0] = glyphs
    may_grow = np.ones(len(labels), bool)
    for column, pattern in enumerate(PATTERNS[1:], 1):
        shorter = at[:, PATTERNS.index(pattern[:-1])]
        places = np.flatnonzero((shorter >= 0) & may_grow[shorter] & (room > pattern[-1]))
        for skipped in set(range(pattern[-1])) - set(pattern):
            places = places[is_mark[places + skipped]]
        places = places[~(is_named[places] | is_named[places + pattern[-1]])]
        places = places[~(is_whole[places + pattern[-2]] & is_letter[places + pattern[-1]])]
        reach = rights[places[:, None] + pattern[:-1]].max(axis=1, initial=-np.inf)
        places = places[(lefts[places + pattern[-1]] - reach) * shapes.scales[glyphs[places]] < WIDEST_SEAM]
        if not len(places):
            continue
        keys = shorter[places].astype(np.int64) * len(shapes.claims) + glyphs[places + pattern[-1]]
        _, first, group = np.unique(keys, return_index=True, return_inverse=True)
        at[places, column] = len(labels) + group
        members = places[first, None] + pattern
        scale = shapes.scales[glyphs[members[:, :1]]]
        offsets = ((values[members] - values[members[:, :1]]) * scale for values in (x, y))
        joined = join_outlines(shapes.edges, shapes.starts, glyphs[members], *offsets)
        more_labels, more_costs = likeliest(scores(model.arrays, *describe(*joined)), CANDIDATES)
        grows = (more_costs[:, :2] < WORTH_GROWING) & (more_labels[:, :2] != SEVERAL)
        more_costs[(more_labels <= LATIN) | (more_costs > HOPELESS)] = np.inf
        labels, costs = np.concatenate([labels, more_labels]), np.concatenate([costs, more_costs])
        may_grow = np.concatenate([may_grow, grows.any(axis=1)])
    at[:, 1:][np.isinf(costs.min(axis=1))[at[:, 1:]]] = -1
    return Groups(at, labels, costs, len(shapes.claims))
