from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from pdfq.model import PageContent, Records

def joins(glyphs: Records) -> NDArray[np.int32]:
    """How each glyph follows the one drawn before it: 0 on a new line, 1 after a gap, 2 in the same word."""

def find_words(
    pages: Iterable[tuple[PageContent, NDArray[np.int32]]],
    wanted: Iterable[int],
    spaces: bytes,
    known: dict[int, list[tuple[int, ...]]] | None = None,
) -> dict[int, list[tuple[int, ...]]]:
    """Up to 16 different words for each wanted glyph, the `known` ones first, from the first 48 times that it is drawn.

    Each page comes with its glyphs' numbers, and `spaces` says of each number whether it parts words.
    """

def is_always_raised(pages: Iterable[tuple[PageContent, NDArray[np.int32]]], number: int) -> bool:
    """Whether these pages draw a glyph, and each time above the baseline of the glyph before or after it."""
