import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]

def apply_layer(
    inputs: Floats, weights: NDArray[np.int8], scales: Floats, biases: Floats | None = None, rectify: bool = False
) -> Floats:
    """`inputs @ weights.T * scales + biases`, to about four digits. `rectify` raises what is below zero to zero."""
