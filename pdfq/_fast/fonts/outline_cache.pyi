from collections.abc import Callable, Iterable

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Starts = NDArray[np.int64]
Work = Callable[[Floats, Starts, list[str]], Iterable[float]]

class OutlineCache:
    def __init__(self, size: int) -> None:
        """It keeps a number for each of `size` outlines and their claims."""

    def values(self, work: Work, edges: Floats, starts: Starts, claims: dict[int, str]) -> dict[int, float]:
        """What `work` gives for the glyphs that `claims` lists. It is asked only about those that are not kept.

        For one outline and claim, it must always give the same number.
        """
