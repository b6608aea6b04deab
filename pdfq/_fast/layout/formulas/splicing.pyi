import numpy as np
from numpy.typing import NDArray

from pdfq._fast.layout.formulas.atoms import Atom
from pdfq._fast.layout.formulas.rows import TextRow
from pdfq._fast.layout.parts import Line

def take_words(
    lines: list[Line], ranges: list[tuple[int, int]], glyph_of_word: NDArray[np.int32], glyph_count: int
) -> tuple[list[Line], list[list[Line]]]: ...
def with_inline_formulas(
    row: TextRow, lines: list[Line], formulas: list[tuple[list[Atom], str, str]], glyph_of_word: NDArray[np.int32]
) -> list[Line]: ...
