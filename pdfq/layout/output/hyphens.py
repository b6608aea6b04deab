"""Tells a hyphen that only breaks a word at the end of a line from one that belongs to a compound."""

import re
import zlib
from bisect import bisect_left
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from pdfq._fast.layout.output.vocabulary import Vocabulary
from pdfq.model import Codepoints

WORD_LIST = Path(__file__).parents[1] / "data" / "english.npy"

_LETTERS = re.compile(r"\w*")
_CONJUNCTIONS = frozenset({"and", "or", "und", "oder", "bzw", "sowie", "och", "eller", "og"})  # "pre- and post-war"
_SIGNS_OF_ENGLISH = ("the", "and", "with")
# Any other part of one or two letters is more likely a syllable. The word list lacks the prefixes.
_SHORT_PARTS = frozenset({"by", "in", "of", "on", "so", "to", "up", "non", "anti", "multi", "quasi", "semi"})


def word_key(word: str) -> int:
    return zlib.crc32(word.lower().encode("utf-8", "replace"))


@cache
def _english() -> Sequence[int]:
    return memoryview(np.load(WORD_LIST, mmap_mode="r"))


def _is_english(word: str) -> bool:
    keys, key = _english(), word_key(word)
    return keys[min(bisect_left(keys, key), len(keys) - 1)] == key


class Hyphens:
    """Judges by how the same pages write the word elsewhere, and failing that by whether its parts are words."""

    def __init__(self, texts: list[Codepoints]) -> None:
        self._texts = texts
        self._vocabulary: Vocabulary | None = None
        self._is_in_english = False

    def keeps(self, end: str, start: str, is_soft: bool) -> bool | None:
        """Whether the hyphen between the words `end` and `start` stays; None if a space must follow it too."""
        if self._vocabulary is None:
            self._vocabulary = Vocabulary(self._texts)
            self._is_in_english = any(word in self._vocabulary for word in _SIGNS_OF_ENGLISH)
        known = self._vocabulary
        first, second = _leading_letters(end[::-1])[::-1], _leading_letters(start)
        if first[-1:].isalpha() and first + second in known and f"{first}-{second}" not in known:
            return False
        if second in _CONJUNCTIONS and not _is_english(first + second):
            return None
        if len(first) < 2 or not first[-1].isalpha() or first[-1].isupper() != start[0].isupper():
            return True
        if f"{first}-{second}" in known:
            return True
        if is_soft:
            return False
        if self._is_in_english:
            return not _is_english(first + second) and _is_part(first) and _is_part(second)
        return min(len(first), len(second)) > 3 and first in known and second in known


def _leading_letters(text: str) -> str:
    letters = _LETTERS.match(text)
    return letters[0] if letters else ""


def _is_part(word: str) -> bool:
    return word.lower() in _SHORT_PARTS or (len(word) > 2 and _is_english(word))
