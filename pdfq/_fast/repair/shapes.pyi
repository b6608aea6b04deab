import numpy as np
from numpy.typing import NDArray

def likeliest_shapes(chances: NDArray[np.float32], names: tuple[str, ...], least: float) -> list[dict[str, float]]:
    """For each row, up to 16 of its columns that are over `least`, by name and with the largest first."""
