from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from pdfq.model import PageContent, Records

def tally(pages: Iterable[tuple[PageContent, NDArray[np.int32]]], numbered: int) -> list[int]:
    """How often the pages, each given with its glyphs' numbers, draw each number under `numbered`."""

class Changes:
    """The new text and the confidence of some numbers. The texts follow each other in the order given."""

    def __init__(self, changes: dict[int, tuple[str, float]]) -> None: ...
    def applied(self, records: Records, drawn: NDArray[np.int32], text_start: int) -> Records:
        """A copy in which the changed glyphs are repaired and confirmed, and point at the texts, which start there.

        The same array if none is changed.
        """
