from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Starts = NDArray[np.int64]

class OutlineCache:
    def __init__(self, work: Callable[[Floats, Starts, list[str]], Floats], size: int) -> None:
        """`work` gives two numbers for each outline and its claim, whatever the others are. `size` are kept."""

    def values(self, edges: Floats, starts: Starts, claims: dict[int, str]) -> Floats:
        """What `work` gives for the glyphs that `claims` lists. It is asked only about those that are not kept."""

def select(edges: Floats, starts: Starts, glyphs: list[int]) -> tuple[Floats, Starts]:
    """The edges and starts of some of the glyphs."""
