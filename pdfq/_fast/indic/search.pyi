from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from pdfq._fast.indic.spelling import Spelling

Floats = NDArray[np.float32]
Integers = NDArray[np.int32]

def likeliest(scores: Floats, count: int) -> tuple[Integers, Floats]:
    """The best columns of each row, and minus the logarithm of their chances. Hopeless ones cost infinity."""

class WordSearch:
    """Its arguments are those of `DrawnWords` and `Groups`. `credits` are taken off the labels' costs of spelling.

    Each label has a key, and two readings whose keys have the same sum are spelt alike.
    """

    chosen_groups: Integers
    """For each glyph of the vocabulary, the group that starts at it, or -1."""
    choices: Integers
    """For each, the column of `labels` that its group has."""
    spelling_costs: Floats
    """For each, what its group cost to spell, less the credits, with any marks that it skips and the word's end."""
    leads: Floats
    """For each word, how far ahead its reading is of the best that is spelt otherwise, up to the width of the beam."""

    def __init__(
        self,
        spelling: Spelling,
        credits: Floats,
        keys: NDArray[np.uint32],
        starts: Integers,
        open_edges: Integers,
        patterns: Sequence[tuple[int, ...]],
        groups: Integers,
        labels: Integers,
    ) -> None: ...
    def read_words(self, costs: Floats) -> None:
        """Give each word its cheapest groups and labels. `costs` has the shape of `labels`, and infinities last."""
    def weigh_labels(self, costs: Floats, weight: float, fading: float, most_words: int) -> Floats:
        """The costs, with what each label of a chosen group does to the spelling of the words that it is in.

        The groups take turns, and each keeps its cheapest label in all its words.
        """
