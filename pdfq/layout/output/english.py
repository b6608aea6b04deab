"""The English words that help to tell which hyphens to keep."""

import zlib
from bisect import bisect_left
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

WORD_LIST = Path(__file__).parents[1] / "data" / "english.npy"


def word_key(word: str) -> int:
    return zlib.crc32(word.lower().encode("utf-8", "replace"))


@cache
def _english() -> Sequence[int]:
    return memoryview(np.load(WORD_LIST, mmap_mode="r"))


def is_english(word: str) -> bool:
    keys, key = _english(), word_key(word)
    return keys[min(bisect_left(keys, key), len(keys) - 1)] == key
