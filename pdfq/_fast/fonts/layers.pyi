import numpy as np
from numpy.typing import NDArray

def apply_layer(
    inputs: NDArray[np.float32], weights: NDArray[np.int8], scales: NDArray[np.float32]
) -> NDArray[np.float32]:
    """`inputs @ weights.T * scales`, to about four digits."""
