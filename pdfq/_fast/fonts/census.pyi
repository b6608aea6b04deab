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

    def by_font(self, first: int) -> dict[int, list[int]]:
        """The places from `first` on that each font's glyphs have."""

def with_agreements(glyphs: Records, numbers: NDArray[np.int32], agreements: NDArray[np.float32]) -> Records:
    """A copy of the glyphs, each with the agreement of its number, or with 0 if it has none."""
