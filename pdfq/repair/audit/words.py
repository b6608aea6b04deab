"""The words in which doubtful glyphs are drawn, and what those glyphs stand beside."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pdfq._fast.repair.rewriting import tally as tally
from pdfq._fast.repair.spelling import neighbour_shares, script_around
from pdfq._fast.repair.spelling import spell as spell
from pdfq._fast.repair.words import find_words as find_words
from pdfq._fast.repair.words import is_always_raised as is_always_raised
from pdfq.model import PageContent

Numbers = NDArray[np.int32]
Word = tuple[int, ...]
"""Glyph numbers, from left to right."""


class Counted(NamedTuple):
    """A page, with the census's number for each of its glyphs."""

    content: PageContent
    numbers: Numbers


class Surroundings(NamedTuple):
    """What a glyph is drawn beside. But for the first two, these are shares of its words."""

    words: int
    script: str
    own_letters: float
    """Beside a letter of its own font."""
    other_letters: float
    between_letters: float
    alone: float
    digit_before: float
    digit_after: float
    repeated: float
    """Beside itself, as the pieces of a drawn line are."""
    joins_words: float
    """With two letters on each side."""
    like_degree: float
    """After a digit, or before a lone C or F."""
    at_edge: float
    """Just inside a bracket, or before a comma."""


def surroundings(number: int, words: list[Word], texts: list[str], fonts: list[int]) -> Surroundings:
    script = script_around(words, number, texts)
    return Surroundings(len(words), script, *neighbour_shares(words, number, texts, fonts))
