"""The words in which doubtful glyphs are drawn.

They are found from the glyphs' positions alone, since a font that lies about its letters may lie about its spaces.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pdfq._fast.fonts.census import joins
from pdfq.model import PageContent
from pdfq.repair.alphabet import script_of

Numbers = NDArray[np.int32]
Word = tuple[int, ...]
"""Glyph numbers, from left to right."""

SAME_WORD = 2
WORDS_PER_GLYPH = 16
TRIES_PER_GLYPH = 3 * WORDS_PER_GLYPH
REACH = 16
"""Longer runs of glyphs, as in Chinese, are cut into pieces of this many."""
RIGHT_TO_LEFT = ("HEBREW", "ARABIC")


class Counted(NamedTuple):
    """A page, with the census's number for each of its glyphs."""

    content: PageContent
    numbers: Numbers


def tally(pages: Sequence[Counted], numbered: int) -> list[int]:
    """How often each glyph is drawn."""
    return np.bincount(np.concatenate([page.numbers for page in pages]) + 1, minlength=numbered + 1)[1:].tolist()


def find_words(pages: Sequence[Counted], wanted: list[int], spaces: NDArray[np.bool_]) -> dict[int, list[Word]]:
    """Some different words for each wanted glyph. `spaces` has an entry for each number, then a true one for -1."""
    words: dict[int, dict[Word, None]] = defaultdict(dict)
    tries = np.zeros(len(spaces), np.int32)
    tries[wanted] = TRIES_PER_GLYPH
    for content, numbers in pages:
        places = np.flatnonzero(tries[numbers] > 0)
        if not len(places):
            continue
        space = spaces[numbers]
        first = (joins(content.glyphs) != SAME_WORD) | space
        first[1:] |= space[:-1]
        bounds = np.append(np.flatnonzero(first), len(numbers))
        places = _first_of_each(places, numbers[places], tries)
        ends = np.searchsorted(bounds, places, side="right")
        starts = places - (places - bounds[ends - 1]) % REACH
        stops = np.minimum(bounds[ends], starts + REACH)
        backwards = (content.glyphs["x"][stops - 1] < content.glyphs["x"][starts]) & (
            content.glyphs["angle"][starts] == 0
        )
        sequence = numbers.tolist()
        for place, start, stop, reverse in np.stack([places, starts, stops, backwards], axis=1).tolist():
            known = words[sequence[place]]
            if len(known) < WORDS_PER_GLYPH:
                known[tuple(sequence[start:stop][:: -1 if reverse else 1])] = None
    return {number: list(words[number]) for number in wanted}


def _first_of_each(places: NDArray[np.intp], numbers: Numbers, tries: Numbers) -> NDArray[np.intp]:
    """As many places of each number as it has tries left, which are then used up."""
    order = np.argsort(numbers, kind="stable")
    numbers = numbers[order]
    chosen = np.arange(len(numbers)) - np.searchsorted(numbers, numbers) < tries[numbers]
    np.subtract.at(tries, numbers[chosen], 1)
    return places[order[chosen]]


def spell(word: Word, texts: Mapping[int, str] | Sequence[str]) -> str:
    """In logical order."""
    parts = [texts[number] for number in word]
    text = "".join(parts)
    if not text.isascii() and any(script_of(part) in RIGHT_TO_LEFT for part in parts):
        return "".join(reversed(parts))
    return text
