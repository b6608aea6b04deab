import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]

def apply_layer(
    inputs: Floats, weights: NDArray[np.int8], scales: Floats, biases: Floats | None = None, rectify: bool = False
) -> Floats:
    """`inputs @ weights.T * scales + biases`, to about four digits. `rectify` raises what is below zero to zero."""

def leads(scores: Floats, chosen: list[int]) -> Floats:
    """How far each row's chosen score is ahead of all the others. Minus infinity where -1 is chosen."""
