"""The words in which doubtful glyphs are drawn.

They are found from the glyphs' positions alone, since a font that lies about its letters may lie about its spaces.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pdfq._fast.fonts.census import words_around
from pdfq.model import PageContent
from pdfq.repair.audit.alphabet import script_of

Numbers = NDArray[np.int32]
Word = tuple[int, ...]
"""Glyph numbers, from left to right."""

WORDS_PER_GLYPH = 16
TRIES_PER_GLYPH = 3 * WORDS_PER_GLYPH
RIGHT_TO_LEFT = ("HEBREW", "ARABIC")


class Counted(NamedTuple):
    """A page, with the census's number for each of its glyphs."""

    content: PageContent
    numbers: Numbers


def tally(pages: Sequence[Counted], numbered: int) -> list[int]:
    """How often each glyph is drawn."""
    return np.bincount(np.concatenate([page.numbers for page in pages]) + 1, minlength=numbered + 1)[1:].tolist()


def find_words(pages: Sequence[Counted], wanted: list[int], spaces: NDArray[np.bool_]) -> dict[int, list[Word]]:
    """Some different words for each wanted glyph. `spaces` has an entry for each number."""
    words: dict[int, dict[Word, None]] = {number: {} for number in wanted}
    tries = np.zeros(len(spaces), np.int32)
    tries[wanted] = TRIES_PER_GLYPH
    for content, numbers in pages if wanted else ():
        for number, word in words_around(content.glyphs, numbers, spaces.view(np.uint8), tries):
            if len(words[number]) < WORDS_PER_GLYPH:
                words[number][word] = None
    return {number: list(known) for number, known in words.items()}


def spell(word: Word, texts: Mapping[int, str] | Sequence[str]) -> str:
    """In logical order."""
    parts = [texts[number] for number in word]
    text = "".join(parts)
    if not text.isascii() and any(script_of(part) in RIGHT_TO_LEFT for part in parts):
        return "".join(reversed(parts))
    return text
