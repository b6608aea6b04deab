import numpy as np
from numpy.typing import NDArray

THUMBNAIL_SHAPE: tuple[int, int]

def thumbnails(
    darkness: NDArray[np.uint8], runs: NDArray[np.int32], glyph_of: NDArray[np.int32], count: int, step: float
) -> NDArray[np.uint8]: ...
def look_alikes(
    sought: NDArray[np.uint8],
    sought_sizes: NDArray[np.int32],
    known: NDArray[np.uint8],
    known_sizes: NDArray[np.int32],
    slack: NDArray[np.int32],
    limit: int,
    most: int,
) -> NDArray[np.int32]: ...
