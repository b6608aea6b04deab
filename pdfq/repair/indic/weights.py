"""What the solver's evidence counts for. scripts/fit_indic_solver.py fits it on held-out typefaces."""

from functools import cache
from typing import NamedTuple

from pdfq.arrays import map_arrays
from pdfq.repair.audit.network import FORMAT_VERSION
from pdfq.repair.indic.scripts import DATA, Floats

PATH = DATA / "weights.bin"


class Prices(NamedTuple):
    """What a reading costs, in nats of spelling."""

    outline: float
    """For each nat that the network holds against a label."""
    joined_outline: float
    """The same where glyphs are joined. The network is shown many runs of glyphs that are no shape."""
    joining: float
    """For taking several glyphs as one shape."""
    oneness: float
    """Given back to joined glyphs for each nat that the network holds against their being several shapes."""
    unnamed: float
    """For leaving a glyph unread."""
    symbol_credit: float
    """Given back for each symbol, so that a reading does not win just by being short."""
    rarity_credit: float
    """The share of a label's rarity that is given back, since the network has charged for it already."""
    lone_escape: float
    pair_escape: float
    """Names and slips fit no n-gram. So a symbol costs at most this much more than it does alone, or in its pair."""
    word_weight: float
    fading: float
    """Each of a group's n words counts for word_weight / n ** fading, since spelling errs much the same in them all."""
    exception: float
    """The most that it costs to read a group otherwise in one word, as where one glyph is both a stem and a stop."""
    habit: float
    """For each nat by which a group is seldom taken where it could be, as a piece is seldom a letter alone."""


class SolverWeights(NamedTuple):
    prices: Prices
    of_labels: Floats
    """They give the log-odds that a label is right, from its row of `CheapestReading.label_evidence`."""
    of_words: Floats
    """The same for a word's being ahead of its rivals, from `CheapestReading.word_evidence`."""


@cache
def fitted_weights() -> SolverWeights:
    arrays, notes = map_arrays(PATH, FORMAT_VERSION)
    return SolverWeights(Prices(**notes["prices"]), arrays["of_labels"], arrays["of_words"])
