"""Settles the size, baseline and style of bitmaps by those that they are drawn beside.

A node is whatever has one size: a code of a pool, a whole font of one face, or all the other text of some known size.
Lengths are in points, along and across the line.
"""

from statistics import median
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Values = NDArray[np.float64]
Indices = NDArray[np.intp]

KNOWN = 1e-3
"""The spread of a size or a baseline that is not in question."""
TYPEFACE_SPREAD = 0.12
"""How far apart the logs of two typefaces' sizes may seem, when they are set in one size."""
CASE_SPREAD = 0.5
SIZELESS = 0.15
"""The spread of a dot or a dash, whose shape says little of its size."""
SOME_LETTERS = 4
SAME_SIZE = 0.04
SPREADS = 2.5
# In ems.
NEIGHBOURS = (-0.8, 1.0)
SAME_WORD = 0.16
SAME_BASELINE = 0.06
LEAST_VOTE_SPREAD = 0.01
SURELY_LEVEL = 0.15
SAME_LINE = 0.62
WIDEST_PITCH = 0.8
OVERPRINTED = -0.3
STYLE_PULL = 7.0
"""In log odds, for a letter whose neighbours in its words all have one style. Its own shape counts for less."""
ROUNDS = 3


class Nodes(NamedTuple):
    log_size: Values
    size_spread: Values
    depth: Values
    depth_spread: Values
    bearings: Values
    styles: Values


class Marks(NamedTuple):
    """Glyphs in the order drawn. A glyph whose baseline and width are known gives those in place of its ink."""

    node: Indices
    left: Values
    right: Values
    bottom: Values
    top: Values
    run: Indices
    """Neighbours with the same number run in the same direction on the same page."""


class Pairs(NamedTuple):
    """Two nodes that are drawn one after the other, with a row for each different way in which they are."""

    first: Indices
    second: Indices
    times: Values
    gap: Values
    rise: Values
    """From the first's bottom to the second's."""
    pitch: Values
    """From middle to middle."""


class Settled(NamedTuple):
    size: Values
    depth: Values
    styles: NDArray[np.bool_]
    pitch: Values
    """The advance of a monospace glyph, or else 0."""
    overprinted: NDArray[np.bool_]
    """Whether the next glyph is mostly drawn over it."""


def sizes_of(nodes: Nodes, marks: Marks) -> Values:
    """All that is to be settled where no node is a pool's."""
    if nodes.size_spread.max() <= KNOWN:
        return np.exp(nodes.log_size)
    return _sizes(nodes, _pairs(nodes, marks))[0]


def settle(nodes: Nodes, marks: Marks) -> Settled:
    pairs = _pairs(nodes, marks)
    size, is_lone = _sizes(nodes, pairs)
    if (is_open := (is_lone | (nodes.size_spread > SIZELESS)) & (nodes.depth_spread > KNOWN)).any():
        size = _sizes_of_lines(nodes, pairs, size, is_open)
    uses = np.bincount(marks.node, minlength=len(size))
    overprinted = (
        2 * np.bincount(pairs.first, pairs.times * (pairs.gap < OVERPRINTED * size[pairs.first]), len(size)) > uses
    )
    pairs = _of_one_size(pairs, size)
    depth, _ = _depths(nodes, pairs, size)
    em = size[pairs.first]
    level = abs(pairs.rise / em - depth[pairs.second] + depth[pairs.first]) < SAME_BASELINE
    touching = pairs.gap / em - nodes.bearings[pairs.first, 1] - nodes.bearings[pairs.second, 0] < SAME_WORD
    in_words = Pairs(*(column[level & touching] for column in pairs))
    styles = _styles(nodes, in_words, uses)
    return Settled(size, depth, styles, _pitches(in_words, size, styles[:, 2]), overprinted)


def _pairs(nodes: Nodes, marks: Marks) -> Pairs:
    first, second = marks.node[:-1], marks.node[1:]
    sizes = np.exp(nodes.log_size)
    em = np.maximum(sizes[first], sizes[second])
    gap, rise = marks.left[1:] - marks.right[:-1], np.diff(marks.bottom)
    near = (NEIGHBOURS[0] * em < gap) & (gap < NEIGHBOURS[1] * em) & (abs(rise) < 2 * em)
    rows = np.flatnonzero(near & (first != second) & (np.diff(marks.run) == 0))
    steps = [np.floor(length[rows] / em[rows] * 8).astype(int) + 16 for length in (gap, rise)]
    keys = ((first[rows] * len(sizes) + second[rows]) * 32 + steps[0]) * 32 + steps[1]
    _, examples, count = np.unique(keys, return_index=True, return_counts=True)
    rows = rows[examples]
    pitch = np.diff(marks.left + marks.right)[rows] / 2
    return Pairs(first[rows], second[rows], count.astype(float), gap[rows], rise[rows], pitch)


def _of_one_size(pairs: Pairs, size: Values) -> Pairs:
    rows = np.flatnonzero(size[pairs.first] == size[pairs.second])
    return Pairs._make(column[rows] for column in pairs)


def _sizes(nodes: Nodes, pairs: Pairs) -> tuple[Values, NDArray[np.bool_]]:
    """Neighbours on one baseline share a size unless their shapes rule that out. The likeliest pairs join first.

    The second result marks the nodes that have joined no other.
    """
    first, second, own = pairs.first, pairs.second, np.exp(nodes.log_size)
    depths, spreads = nodes.depth * own, (nodes.depth_spread + abs(nodes.depth) * nodes.size_spread) * own
    allowed = SAME_BASELINE * np.maximum(own[first], own[second]) + SPREADS * (spreads[first] + spreads[second])
    misfit = abs(pairs.rise - depths[second] + depths[first]) / allowed
    order = np.argsort(misfit - np.log(pairs.times))
    order = np.tile(order[misfit[order] < 1], 2)  # a pair that is refused may be taken once its groups have grown
    # A comma may be level with a subscript or with its letter, so such a pair is weak evidence of one size.
    em = np.maximum(own[first], own[second])
    slack = np.where(allowed < SURELY_LEVEL * em, SPREADS, 1)
    # Its shape may pass a w off as a smaller W, but not its place in a word.
    lone_slack = np.where((slack > 1) & (abs(pairs.gap) < SAME_WORD * em), CASE_SPREAD, 0)

    leader = list(range(len(own)))
    means, weights = nodes.log_size.tolist(), (nodes.size_spread**-2).tolist()

    def find(node: int) -> int:
        while leader[node] != node:
            leader[node] = node = leader[leader[node]]
        return node

    members = [1] * len(own)
    for a, b, spreads_apart, if_lone in zip(
        *(column[order].tolist() for column in (first, second, slack, lone_slack)), strict=True
    ):
        if (a := find(a)) == (b := find(b)) or min(weights[a], weights[b]) >= KNOWN**-2:
            continue
        few, many = sorted((a, b), key=members.__getitem__)
        is_lone = members[few] < SOME_LETTERS <= members[many] and nodes.depth_spread[few] > KNOWN
        apart = TYPEFACE_SPREAD + spreads_apart * (1 / weights[a] + 1 / weights[b]) ** 0.5
        if abs(means[a] - means[b]) < max(apart, if_lone * is_lone):
            a, b = (a, b) if weights[a] > weights[b] else (b, a)
            if weights[a] < KNOWN**-2:
                means[a] = (means[a] * weights[a] + means[b] * weights[b]) / (weights[a] + weights[b])
            leader[b], weights[a], members[a] = a, weights[a] + weights[b], members[a] + members[b]

    # A document has few sizes, so a group that is near a surer one takes its size.
    groups = list(map(find, range(len(own))))
    usual: list[float] = []
    for group in sorted(set(groups), key=lambda group: -weights[group]):
        nearest = min(usual, key=lambda size: abs(size - means[group]), default=np.inf)
        if weights[group] < KNOWN**-2 and abs(nearest - means[group]) < SAME_SIZE + SPREADS * weights[group] ** -0.5:
            means[group] = nearest
        else:
            usual.append(means[group])
    return np.exp(means)[groups], np.array(members)[groups] == 1


def _sizes_of_lines(nodes: Nodes, pairs: Pairs, size: Values, is_open: NDArray[np.bool_]) -> Values:
    """A bitmap whose size is open takes that of the neighbours whose line suits it best, if any does."""
    depths, spreads = _depths(nodes, _of_one_size(pairs, size), size)
    host, guest = np.concatenate([pairs.first, pairs.second]), np.concatenate([pairs.second, pairs.first])
    depth = depths[host] + np.concatenate([pairs.rise, -pairs.rise]) / size[host]
    depth_spread = spreads[host] + nodes.depth_spread[guest] + LEAST_VOTE_SPREAD
    depth_misfit = (depth - nodes.depth[guest]) / depth_spread
    # A letter that is surely level with its line may seem to be of the other case, however sure its shape makes it.
    is_level = (abs(depth - nodes.depth[guest]) < SAME_BASELINE) & (SPREADS * depth_spread < SURELY_LEVEL)
    size_spread = np.maximum(nodes.size_spread[guest], CASE_SPREAD / SPREADS * is_level)
    size_misfit = (np.log(size[host]) - nodes.log_size[guest]) / size_spread
    fits = np.maximum(abs(depth_misfit), abs(size_misfit)) < SPREADS
    votes = np.tile(pairs.times, 2) * np.exp(-(depth_misfit**2 + size_misfit**2) / 2) / depth_spread
    rows = np.flatnonzero(is_open[guest] & ~is_open[host] & fits)
    sizes, size_of = np.unique(size, return_inverse=True)
    tallies = np.zeros((len(size), len(sizes)))
    np.add.at(tallies, (guest[rows], size_of[host[rows]]), votes[rows])
    return np.where(tallies.any(axis=1), sizes[tallies.argmax(axis=1)], size)


def _depths(nodes: Nodes, pairs: Pairs, size: Values) -> tuple[Values, Values]:
    """And their spreads. A node's shape and each of its neighbours vote, the surer the more, and the median wins."""
    voter, subject = np.concatenate([pairs.first, pairs.second]), np.concatenate([pairs.second, pairs.first])
    rise = np.concatenate([pairs.rise, -pairs.rise]) / size[subject]
    depth, everyone = nodes.depth, np.arange(len(size))
    reach = np.minimum(SAME_BASELINE + 2 * SPREADS * nodes.depth_spread, SAME_LINE)
    spread = nodes.depth_spread
    for _ in range(ROUNDS):
        votes = depth[voter] + rise
        counted = (abs(votes - nodes.depth[subject]) < reach[subject]) & (nodes.depth_spread[subject] > KNOWN)
        subjects, values = np.concatenate([subject[counted], everyone]), np.concatenate([votes[counted], nodes.depth])
        weights = 1 / np.concatenate([spread[voter[counted]].clip(min=LEAST_VOTE_SPREAD), nodes.depth_spread])
        depth = _medians(subjects, values, weights)
        # A comma that many letters have placed is as good a witness as they are.
        spread = 1 / np.bincount(subjects, weights * (abs(values - depth[subjects]) < SAME_BASELINE))
    return depth, spread


def _medians(groups: Indices, values: Values, weights: Values) -> Values:
    """The weighted median of each group. They are numbered from 0, and none is empty."""
    order = np.lexsort((values, groups))
    totals = np.bincount(groups, weights)
    return values[order[np.searchsorted(np.cumsum(weights[order]), np.cumsum(totals) - totals / 2)]]


def _styles(nodes: Nodes, pairs: Pairs, uses: Indices) -> NDArray[np.bool_]:
    voter, subject = np.concatenate([pairs.first, pairs.second]), np.concatenate([pairs.second, pairs.first])
    count = np.tile(pairs.times, 2)
    share = count / np.maximum(np.bincount(subject, count, len(uses)), 1.5 * uses)[subject]
    odds = own = nodes.styles.clip(1 - STYLE_PULL, STYLE_PULL - 1)
    for _ in range(ROUNDS):
        votes = [np.bincount(subject, share * np.tanh(style[voter] / 2), len(uses)) for style in odds.T]
        odds = own + STYLE_PULL * np.stack(votes, axis=1)
    return odds > 0


def _pitches(pairs: Pairs, size: Values, monospace: NDArray[np.bool_]) -> Values:
    pitch = np.zeros(len(size))
    usable = monospace[pairs.first] & monospace[pairs.second] & (pairs.pitch < WIDEST_PITCH * size[pairs.first])
    for one in set(size[pairs.first[usable]].tolist()):
        pitch[monospace & (size == one)] = median(pairs.pitch[usable & (size[pairs.first] == one)].tolist())
    return pitch
