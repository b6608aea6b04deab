"""The words in which doubtful glyphs are drawn.

They are found from the glyphs' positions alone, since a font that lies about its letters may lie about its spaces.
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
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
RAISED = 0.35  # ems of the raised glyph
TRIES_PER_GLYPH = 3 * WORDS_PER_GLYPH
RIGHT_TO_LEFT = frozenset(("HEBREW", "ARABIC"))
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
    joins_words: float
    """With two letters on each side."""
    like_degree: float
    """After a digit, or before a lone C or F."""


def surroundings(number: int, words: list[Word], texts: list[str], fonts: list[int]) -> Surroundings:
    rows = []
    for word in words:
        place = word.index(number)
        before, after = (texts[word[i]][:1] if 0 <= i < len(word) else "" for i in (place - 1, place + 1))
        own = [
            fonts[word[i]] == fonts[number] for i, text in ((place - 1, before), (place + 1, after)) if text.isalpha()
        ]
        is_scale = after in ("C", "F") and not spell(word[place + 2 : place + 3], texts).isalpha()
        joins = (
            len(own) == 2 and 2 <= place < len(word) - 2 and spell((word[place - 2], word[place + 2]), texts).isalpha()
        )
        shares = any(own), not all(own), len(own) == 2, len(word) == 1, before.isdigit(), after.isdigit()
        rows.append((*shares, number in word[place + 1 : place + 2], joins, before.isdigit() or is_scale))
    means = [sum(column) / len(rows) for column in zip(*rows, strict=True)] or [0.0] * 9
    script = main_script([texts[other] for word in words for other in word if other != number])
    return Surroundings(len(words), script, *means)


def is_always_raised(pages: Sequence[Counted], number: int) -> bool:
    """Whether these pages draw a glyph, and each time above the baseline of the glyph before or after it."""
    raised = []
    for content, numbers in pages:
        places, y = np.flatnonzero(numbers == number), content.glyphs["y"]
        drops = (y.take(places + step, mode="clip") - y[places] for step in (-1, 1))
        sizes = content.glyphs["size"][places]
        raised += np.logical_or(*((RAISED * sizes < drop) & (drop < sizes) for drop in drops)).tolist()
    return bool(raised) and all(raised)


def main_script(texts: Iterable[str]) -> str:
    """By the letters that only one script has."""
    scripts = list(filter(None, map(telling_script, texts)))
    return max(dict.fromkeys(scripts), key=scripts.count, default="")


@lru_cache(maxsize=4096)
def telling_script(text: str) -> str:
    return "" if text in SHARED_LETTERS else script_of(text)


def spell(word: Word, texts: Mapping[int, str] | Sequence[str]) -> str:
    """In logical order."""
    parts = [texts[number] for number in word]
    text = "".join(parts)
    if not text.isascii() and not RIGHT_TO_LEFT.isdisjoint(map(script_of, parts)):
        return "".join(reversed(parts))
    return text
