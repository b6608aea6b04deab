import numpy as np
from numpy.typing import NDArray

from pdfq.model import Codepoints, Records

class Census:
    """Each list has an entry for each distinct pair of font and code, in the order first seen."""

    fonts: list[int]
    codes: list[int]
    claims: list[str]
    hidden: list[bool]
    """Whether it was invisible where first seen."""

    def count(self, glyphs: Records, text: Codepoints) -> NDArray[np.int32]:
        """Each glyph's place in the lists; -1 if its text does not come from its font."""

def with_agreements(glyphs: Records, numbers: NDArray[np.int32], agreements: NDArray[np.float32]) -> Records:
    """A copy of the glyphs, each with the agreement of its number, or with 0 if it has none."""

def joins(glyphs: Records) -> NDArray[np.int32]:
    """How each glyph follows the one drawn before it: 0 on a new line, 1 after a gap, 2 in the same word."""

def words_around(
    records: Records, drawn: NDArray[np.int32], spaces: NDArray[np.uint8], tries: NDArray[np.int32]
) -> list[tuple[int, tuple[int, ...]]]:
    """The number of each glyph that has `tries` left, which it uses one of, and those of its word from the left."""
