import numpy as np
from numpy.typing import NDArray

from pdfq._fast.layout.formulas.atoms import Atom
from pdfq._fast.layout.formulas.rows import TextRow

def stacked_stretches(
    rows: list[TextRow], rules: list[Atom], glyph_uses: NDArray[np.uint8]
) -> list[tuple[TextRow, list[Atom], list[Atom]]]: ...
def is_inline_formula(line: list[Atom]) -> bool: ...
