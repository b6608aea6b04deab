import numpy as np
from numpy.typing import NDArray

from pdfq._fast.layout.frames import Frame
from pdfq._fast.layout.handles import LineHandle
from pdfq.layout.formulas.formula import Formula, InlineFormula

def take_words(
    frame: Frame, ranges: list[tuple[int, int]], first_glyphs: NDArray[np.int32], glyph_count: int
) -> list[list[LineHandle]]: ...
def put_back(frame: Frame, lines: list[LineHandle], strays: list[LineHandle]) -> None: ...
def add_formulas(
    frame: Frame, formulas: list[tuple[list[LineHandle], Formula, tuple[float, float, float, float], float]]
) -> None: ...
def with_inline_formula(
    lines: list[LineHandle], formula: InlineFormula, first_glyphs: NDArray[np.int32]
) -> list[LineHandle]: ...
