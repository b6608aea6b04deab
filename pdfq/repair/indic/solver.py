"""Reads all the words of some fonts together. A shape stands for the same text wherever it is drawn."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pdfq._fast.indic.search import WordSearch
from pdfq._fast.indic.spelling import Spelling
from pdfq._fast.indic.words import DrawnWords
from pdfq.repair.indic.groups import PATTERNS, Groups
from pdfq.repair.indic.models import NOTHING, SEVERAL, ScriptModel
from pdfq.repair.indic.naming import Integers
from pdfq.repair.indic.scripts import Floats
from pdfq.repair.indic.weights import Prices, fitted_weights

MOST_WORDS = 12
"""How many of the words that a group is in are asked what it stands for."""
DECISIVE = 10.0
"""In nats. More evidence than this says nothing more."""
FITTING = -2.0
"""In nats. A label that its neighbours make this much cheaper fits them as well as any."""


class CheapestReading(NamedTuple):
    """The cheapest reading of a vocabulary. A choice is a group with one of its labels."""

    groups: Integers
    """For each glyph, the group that starts at it, or -1 if an earlier glyph's group takes it in."""
    choices: NDArray[np.intp]
    """For each glyph, its choice, or -1."""
    labels: Integers
    outline_costs: Floats
    """What each choice costs before the words have had their say."""
    label_evidence: Floats
    """A row for each choice. After the first column, which is 1, more is always better."""
    word_evidence: Floats
    """A row for each word, of the same kind."""


class Solution(NamedTuple):
    """Each field has an entry for each glyph of the vocabulary."""

    groups: Integers
    """The group that starts at it, or -1."""
    labels: Integers
    confidences: Floats
    outline_costs: Floats


def solve(model: ScriptModel, vocabulary: DrawnWords, groups: Groups, stated: Integers) -> Solution:
    """`stated` has the label that the font's tables give each glyph, or -1. Odd spelling casts no doubt on those."""
    weights = fitted_weights()
    found = cheapest_reading(model, vocabulary, groups, weights.prices)
    confidences = _chances(found.label_evidence, weights.of_labels) * (found.labels > SEVERAL)
    labels = np.append(found.labels, np.int32(NOTHING))[found.choices]
    confidences = np.append(confidences, np.float32(1))[found.choices]
    outline_costs = np.append(found.outline_costs, np.float32(0))[found.choices]
    confidences[labels == stated] = 1
    # A word's doubt is laid on its weakest glyph.
    starts = np.array(vocabulary.starts)
    weakest = np.repeat(np.minimum.reduceat(confidences, starts[:-1]), np.diff(starts))
    chances = np.repeat(_chances(found.word_evidence, weights.of_words), np.diff(starts))
    np.multiply(confidences, chances, out=confidences, where=(confidences == weakest) & (found.choices >= 0))
    return Solution(found.groups, labels, confidences, outline_costs)


def _chances(evidence: Floats, weights: Floats) -> Floats:
    chances: Floats = 1 / (1 + np.exp(np.minimum(-(evidence * weights).sum(axis=1), 30)))
    return chances


def cheapest_reading(model: ScriptModel, vocabulary: DrawnWords, groups: Groups, prices: Prices) -> CheapestReading:
    """Each word is read alone; each group's labels are weighed over all its words; and the words are read again."""
    at, labels, seen, alone, oneness = groups
    first_costs = np.concatenate([prices.outline * seen[:alone], prices.joined_outline * seen[alone:] + prices.joining])
    first_costs -= prices.oneness * oneness[:, None]
    first_costs[labels <= SEVERAL] += prices.unnamed
    spelling = Spelling(model.ngrams, model.symbols, prices.lone_escape, prices.pair_escape)
    lengths = np.count_nonzero(model.symbols, axis=1).astype(np.float32)
    rarities = spelling.costs_alone()
    credits = prices.symbol_credit * lengths + prices.rarity_credit * rarities
    starts, open_edges = np.array(vocabulary.starts, np.int32), np.array(vocabulary.open_edges, np.int32)
    search = WordSearch(spelling, credits, model.spelling_keys(), starts, open_edges, PATTERNS, at, labels)
    search.read_words(first_costs)
    offered = np.bincount(at[at >= 0], minlength=len(labels))
    taken = np.bincount(search.chosen_groups + 1, minlength=len(labels) + 1)[1:]
    used = np.flatnonzero(taken)
    weighed = search.weigh_labels(first_costs, prices.word_weight, prices.fading, MOST_WORDS)[used]
    best = weighed.argmin(axis=1)[:, None]
    behind = np.minimum(
        weighed - np.take_along_axis(weighed, best, 1), np.maximum(prices.exception, prices.outline * seen[used])
    )
    costs = first_costs.copy()
    costs[used] = np.take_along_axis(first_costs[used], best, 1) + behind
    costs -= prices.habit * np.log((taken + 1) / (offered + 1), dtype=np.float32)[:, None]
    search.read_words(costs)
    return _with_evidence(model, groups, search, costs, starts, rarities - credits)


def _with_evidence(
    model: ScriptModel, groups: Groups, search: WordSearch, costs: Floats, starts: Integers, usual: Floats
) -> CheapestReading:
    """`usual` is what each label costs to spell, less its credit, when nothing is known of its neighbours."""
    starting = np.flatnonzero(search.chosen_groups >= 0)
    keys = search.chosen_groups[starting] * costs.shape[1] + search.choices[starting]
    counts = np.bincount(keys, minlength=costs.size)
    made = np.flatnonzero(counts)
    choices = np.full(len(search.choices), -1)
    choices[starting] = np.searchsorted(made, keys)
    own, column = np.divmod(made, costs.shape[1])
    labels, seen, uses = groups.labels[own], groups.costs[own], counts[made]
    is_chosen = model.alikes[labels] == model.alikes[groups.labels[own, column], None]

    def least(values: Floats, among: NDArray[np.bool_]) -> Floats:
        return np.where(among, values, np.float32(np.inf)).min(axis=1)

    unlikeness = least(seen, is_chosen).clip(max=DECISIVE)
    # A wrong label makes itself and the next one dear.
    spelt = search.spelling_costs[starting] - usual[groups.labels[own, column]][choices[starting]]
    pairs = spelt + np.append(spelt[1:], 0)
    surprise = (np.bincount(choices[starting], pairs) / uses).clip(FITTING)
    is_joined, is_common = own >= groups.alone, 1 - uses**-0.5
    of_labels = (
        np.ones(len(own)),
        (least(costs[own], ~is_chosen) - least(costs[own], is_chosen)).clip(-DECISIVE, DECISIVE),
        least(seen, ~is_chosen).clip(max=DECISIVE),
        least(seen, labels <= SEVERAL).clip(max=DECISIVE),
        *(-unlikeness, -unlikeness * (1 - is_common), -unlikeness * is_joined),
        *(-surprise, -surprise * is_common),
        *(is_common, -1.0 * is_joined),
    )
    dearest = np.maximum.reduceat(spelt, np.searchsorted(starting, starts[:-1])).clip(0)
    least_like = np.maximum.reduceat(np.append(unlikeness, 0)[choices], starts[:-1])
    of_words = np.ones_like(dearest), search.leads, -dearest, -least_like, -dearest * least_like.clip(max=1)
    label_evidence, word_evidence = (np.stack(columns, axis=1, dtype=np.float32) for columns in (of_labels, of_words))
    found = groups.labels[own, column], groups.costs[own, column]
    return CheapestReading(search.chosen_groups, choices, *found, label_evidence, word_evidence)
