import numpy as np
from numpy.typing import NDArray

from pdfq.model import Codepoints, PageText, Records

def have_same_words(first: PageText, second: PageText) -> bool:
    """Of two grouped texts: whether their words start with the same glyphs, and white space follows the same ones."""

def group_glyphs(
    glyphs: Records, claimed: Codepoints, shapes: Records, line_overlap: float, char_margin: float, word_margin: float
) -> tuple[Codepoints, NDArray[np.int32], Records, str, Records, NDArray[np.int32], bool]: ...
