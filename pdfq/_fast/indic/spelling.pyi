import numpy as np
from numpy.typing import NDArray

EDGE: int
"""The symbol before and after each word."""
ORDER: int
STEPS_PER_NAT: int

def build_table(
    ngrams: NDArray[np.uint64], costs: NDArray[np.uint8], backoffs: NDArray[np.uint8], bits: int
) -> NDArray[np.uint32]:
    """An n-gram has a byte for each symbol, the last lowest. The table has 2 ** bits entries."""

class Spelling:
    def __init__(self, table: NDArray[np.uint32], symbols: NDArray[np.uint8], lone: float, pair: float) -> None:
        """`symbols` has a row for each label, which ends with a zero.

        A symbol costs at most `lone` nats more than it does alone, and `pair` more than after the one before it.
        """
    def costs_alone(self) -> NDArray[np.float32]:
        """Each label's cost, in nats, when nothing is known of what comes before it."""
