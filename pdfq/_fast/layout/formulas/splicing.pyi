import numpy as np
from numpy.typing import NDArray

from pdfq._fast.layout.formulas.nodes import Node
from pdfq._fast.layout.formulas.rows import Row
from pdfq._fast.layout.parts import Line

def take_words(
    lines: list[Line], ranges: list[tuple[int, int]], glyph_of_word: NDArray[np.int32], glyph_count: int
) -> tuple[list[Line], list[list[Line]]]: ...
def with_inline_formulas(
    row: Row, lines: list[Line], formulas: list[tuple[list[Node], str, str]], glyph_of_word: NDArray[np.int32]
) -> list[Line]: ...
