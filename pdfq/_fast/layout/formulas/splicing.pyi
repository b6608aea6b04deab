import numpy as np
from numpy.typing import NDArray

from pdfq._fast.layout.parts import Line
from pdfq.layout.formulas.formula import InlineFormula

def take_words(
    lines: list[Line], ranges: list[tuple[int, int]], glyph_of_word: NDArray[np.int32], glyph_count: int
) -> tuple[list[Line], list[list[Line]]]: ...
def with_inline_formula(lines: list[Line], formula: InlineFormula, glyph_of_word: NDArray[np.int32]) -> list[Line]: ...
