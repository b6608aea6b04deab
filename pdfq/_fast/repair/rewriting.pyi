import numpy as np
from numpy.typing import NDArray

from pdfq.model import Records

def add_counts(numbers: NDArray[np.int32], counts: NDArray[np.int64]) -> None:
    """Add one for each number that has an entry."""

class Changes:
    """The length of each number's new text, or -1 if it has none. The texts follow each other in that order."""

    def __init__(self, lengths: NDArray[np.int64], confidences: NDArray[np.float64]) -> None: ...
    def affect(self, numbers: NDArray[np.int32]) -> bool: ...
    def apply(self, records: Records, numbers: NDArray[np.int32], text_start: int) -> None:
        """Mark the changed glyphs as repaired and confirmed, and point them at the texts, which start there."""
