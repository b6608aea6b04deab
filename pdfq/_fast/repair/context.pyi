import numpy as np
from numpy.typing import NDArray

class Chances:
    """Of the few shapes that a glyph may have."""

    def of(self, shape: str) -> float: ...

def classify(
    features: NDArray[np.float32], known: list[str], boxes: NDArray[np.float32], widths: list[float]
) -> tuple[NDArray[np.float32], list[Chances]]:
    """Each described glyph's chance of being each shape: by its outline, and weighed by the rest of the font.

    `boxes` and `widths` are of those glyphs, and then of the font's others, whose shapes are `known`.
    """

def inked_in(boxes: NDArray[np.float32]) -> list[int]: ...
def is_upside_down(boxes: NDArray[np.float32]) -> bool:
    """Whether the glyphs hang from the baseline. Some drivers store them so, and set them right by the text matrix."""
