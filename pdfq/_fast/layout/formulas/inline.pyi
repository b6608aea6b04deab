import numpy as np
from numpy.typing import NDArray

from pdfq._fast.layout.formulas.nodes import Node
from pdfq._fast.layout.formulas.rows import Row

def stacked_stretches(
    row: Row, rules: list[Node], starts_word: NDArray[np.uint8]
) -> list[tuple[list[Node], list[Node]]]: ...
def is_inline_formula(line: list[Node]) -> bool: ...
