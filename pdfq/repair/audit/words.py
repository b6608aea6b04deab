"""The words in which doubtful glyphs are drawn.

They are found from the glyphs' positions alone, since a font that lies about its letters may lie about its spaces.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pdfq._fast.fonts.census import words_around
from pdfq.model import PageContent
from pdfq.repair.audit.alphabet import TWINS, script_of

Numbers = NDArray[np.int32]
Word = tuple[int, ...]
"""Glyph numbers, from left to right."""

WORDS_PER_GLYPH = 16
TRIES_PER_GLYPH = 3 * WORDS_PER_GLYPH
RIGHT_TO_LEFT = ("HEBREW", "ARABIC")
SHARED_LETTERS = frozenset("".join(TWINS) + "bвhнkкmмtт")


class Counted(NamedTuple):
    """A page, with the census's number for each of its glyphs."""

    content: PageContent
    numbers: Numbers


def tally(pages: Sequence[Counted], numbered: int) -> list[int]:
    """How often each glyph is drawn."""
    return np.bincount(np.concatenate([page.numbers for page in pages]) + 1, minlength=numbered + 1)[1:].tolist()


def find_words(
    pages: Sequence[Counted], wanted: list[int], spaces: NDArray[np.bool_], known: Mapping[int, list[Word]] = {}
) -> dict[int, list[Word]]:
    """Some different words for each wanted glyph, the `known` ones first. `spaces` has an entry for each number."""
    words = {number: list(known.get(number, ())) for number in wanted}
    tries = np.zeros(len(spaces), np.int32)
    tries[[number for number in wanted if len(words[number]) < WORDS_PER_GLYPH]] = TRIES_PER_GLYPH
    for content, numbers in pages if tries.any() else ():
        for number, word in words_around(content.glyphs, numbers, spaces.view(np.uint8), tries):
            if len(words[number]) < WORDS_PER_GLYPH and word not in words[number]:
                words[number].append(word)
    return words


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
    like_degree: float
    """After a digit, or before a lone C or F."""


def surroundings(number: int, words: list[Word], texts: list[str], fonts: list[int]) -> Surroundings:
    rows = []
    for word in words:
        place = word.index(number)
        sides = word[max(place - 1, 0) : place], word[place + 1 : place + 2]
        before, after = ("".join(texts[other][:1] for other in side) for side in sides)
        own = [fonts[other] == fonts[number] for side in sides for other in side if texts[other][:1].isalpha()]
        is_scale = after in ("C", "F") and not spell(word[place + 2 : place + 3], texts).isalpha()
        shares = any(own), not all(own), len(own) == 2, len(word) == 1, before.isdigit(), after.isdigit()
        rows.append((*shares, (number,) in sides, before.isdigit() or is_scale))
    means = [sum(column) / len(rows) for column in zip(*rows, strict=True)] or [0.0] * 8
    script = main_script(texts[other] for word in words for other in word if other != number)
    return Surroundings(len(words), script, *means)


def main_script(texts: Iterable[str]) -> str:
    """By the letters that only one script has."""
    scripts = Counter(script_of(text) for text in texts if text not in SHARED_LETTERS)
    del scripts[""]
    return max(scripts, key=scripts.__getitem__, default="")


def spell(word: Word, texts: Mapping[int, str] | Sequence[str]) -> str:
    """In logical order."""
    parts = [texts[number] for number in word]
    text = "".join(parts)
    if not text.isascii() and any(script_of(part) in RIGHT_TO_LEFT for part in parts):
        return "".join(reversed(parts))
    return text
