import numpy as np
from numpy.typing import NDArray

def to_grey(samples: NDArray[np.uint8], layout: str, inverted: bool = False) -> NDArray[np.uint8]: ...
def stretch(
    pixels: NDArray[np.uint8], part: tuple[float, float, float, float], rows: int, columns: int
) -> NDArray[np.uint8]: ...
