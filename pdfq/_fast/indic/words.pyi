import numpy as np
from numpy.typing import NDArray

from pdfq.model import Records

Floats = NDArray[np.float32]
Integers = NDArray[np.int32]

class DrawnWords:
    shapes: list[int]
    x: list[float]
    """In ems from the first glyph of the word, as is `y`, which runs up."""
    y: list[float]
    starts: list[int]
    """Where each word starts in those, and where the last ends."""
    open_edges: list[int]
    """For each word, 1 if it continues some /ActualText, plus 2 if some continues it."""

    def __init__(self, boxes: Floats, widths: Floats) -> None:
        """Both have an entry for each shape, in ems."""
    def add(self, glyphs: Records, shapes: Integers) -> tuple[Integers, Integers]:
        """Each glyph's place in the vocabulary, and the first glyph of its word; or -1.

        `shapes` has each glyph's: -3 for a space, -2 for another blank, -1 if it is not to be read.
        """

def join_outlines(
    edges: Floats, starts: NDArray[np.int64], shapes: Integers, x: Floats, y: Floats
) -> tuple[Floats, NDArray[np.int64]]:
    """An outline for each row of `shapes`: theirs together, each moved by its `x` and `y`."""
