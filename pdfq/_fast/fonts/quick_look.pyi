import numpy as np
from numpy.typing import NDArray

from pdfq._fast.fonts.layers import Perceptron

BLANK: int

class QuickLook:
    def __init__(self, network: Perceptron, remembered: int) -> None:
        """`network` scores sketches. The results for `remembered` outlines are kept."""

    def at(
        self, edges: NDArray[np.float32], starts: NDArray[np.int64], shapes: list[int]
    ) -> tuple[list[float], dict[int, int]]:
        """How far the shape that each glyph claims scores ahead of every other.

        That is minus infinity for a glyph that has no ink, or claims the shape -1. The second result says what each
        of those looks like: `BLANK`, or a shape.
        """
