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

MOST_WORDS = 24
"""How many of the words that a group is in are asked what it stands for."""
WORD_WEIGHT, FADING = 0.7, 0.55
"""Each of n words counts for WORD_WEIGHT / n ** FADING, since the model's mistakes are much the same in all of them."""
OUTLINE_WEIGHT = 1.4
HABIT_WEIGHT = 1.5
"""What it counts for that a group is seldom taken where it could be, as a piece is seldom a letter alone."""
RARITY_WEIGHT = 0.3
"""The share of a label's rarity that is forgiven, since the network has charged for it already."""
# In nats.
SYMBOL_CREDIT = 1.2
"""Given back for each symbol, so that a reading does not win just by being short."""
JOINING = 0.5
"""The price of taking several glyphs for one shape."""
UNNAMED = 5.0
"""The price of leaving a glyph unread."""
EXCEPTION = 10.0
"""The most that it costs to read a group otherwise in one word, as where one glyph is both a stem and a stop."""
POOR_LIKENESS = 1.8
"""A label that costs this much by its outline is as likely wrong as right."""


class Solution(NamedTuple):
    """Each field has an entry for each glyph of the vocabulary."""

    groups: Integers
    """The group that starts at it, or -1 if an earlier glyph's group takes it in."""
    labels: Integers
    confidences: Floats
    outline_costs: Floats
    """What the label costs before the words have had their say."""


def solve(model: ScriptModel, vocabulary: DrawnWords, groups: Groups) -> Solution:
    """Each word is read alone; each group's labels are weighed over all its words; and the words are read again."""
    at, labels, seen, alone = groups
    prices = OUTLINE_WEIGHT * seen + np.where(labels <= SEVERAL, np.float32(UNNAMED), np.float32(0))
    prices[alone:] += JOINING
    spelling = Spelling(model.ngrams, model.symbols)
    lengths = np.count_nonzero(model.symbols, axis=1).astype(np.float32)
    credits = SYMBOL_CREDIT * lengths + RARITY_WEIGHT * spelling.costs_alone()
    starts, open_edges = np.array(vocabulary.starts, np.int32), np.array(vocabulary.open_edges, np.int32)
    search = WordSearch(spelling, credits, starts, open_edges, PATTERNS, at, labels)
    search.read_words(prices)
    offered = np.bincount(at[at >= 0], minlength=len(labels))
    taken = np.bincount(search.chosen_groups + 1, minlength=len(labels) + 1)[1:]
    used = np.flatnonzero(taken)
    weighed = search.weigh_labels(prices, WORD_WEIGHT, FADING, MOST_WORDS)[used]
    best = weighed.argmin(axis=1)[:, None]
    behind = np.minimum(weighed - np.take_along_axis(weighed, best, 1), np.maximum(EXCEPTION, prices[used]))
    costs = prices.copy()
    costs[used] = np.take_along_axis(prices[used], best, 1) + behind
    costs -= HABIT_WEIGHT * np.log((taken + 1) / (offered + 1))[:, None]
    search.read_words(costs)
    chosen, choices = search.chosen_groups, search.choices
    starting = np.flatnonzero(chosen >= 0)
    own = chosen[starting]
    found, confidences, outline_costs = np.full_like(chosen, NOTHING), *np.ones((2, len(chosen)), np.float32)
    found[starting], outline_costs[starting] = labels[own, choices[starting]], seen[own, choices[starting]]
    alikes = model.look_alikes()
    is_alike = alikes[labels[own]] == alikes[found[starting], None]
    confidences[starting] = _confidences(costs[own], seen[own], is_alike, taken[own]) * (found[starting] > SEVERAL)
    return Solution(chosen, found, confidences, outline_costs)


def _confidences(costs: Floats, seen: Floats, is_chosen: NDArray[np.bool_], words: NDArray[np.intp]) -> Floats:
    """The chosen label must be ahead of the others, and a fair likeness. Many words make up for some of that."""
    chances = np.exp(np.maximum(costs.min(axis=1, keepdims=True) - costs, -30))
    unlikeness = np.where(is_chosen, seen, np.inf).min(axis=1) / np.maximum(words, 1) ** 0.3
    likeness = 1 / (1 + np.exp(np.minimum(3 * (unlikeness - POOR_LIKENESS), 30)))
    confidences: Floats = likeness * (chances * is_chosen).sum(axis=1) / chances.sum(axis=1)
    return confidences
