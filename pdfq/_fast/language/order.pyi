import numpy as np
from numpy.typing import NDArray

from pdfq.model import Codepoints, Records

def has_syllables(text: Codepoints) -> bool: ...
def order_page(
    text: Codepoints, glyph_of: NDArray[np.int32], glyphs: Records
) -> tuple[Codepoints, NDArray[np.int32], NDArray[np.int32]]:
    """The text and its glyphs in logical order, and where each old offset, the end included, now lies."""

def order_pieces(pieces: list[str]) -> str:
    """The same for the texts of some repaired glyphs."""
