import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]

class Perceptron:
    inputs: int
    outputs: int

    def __init__(self, layers: list[tuple[NDArray[np.int8], Floats, Floats]]) -> None:
        """Each of up to three layers gives `inputs @ weights.T * scales + biases`, to about four digits.

        Between layers, what is below zero is raised to zero.
        """
    def apply(self, values: Floats) -> Floats: ...
    def scores(self, features: Floats, boxes: Floats) -> Floats:
        """For glyphs' descriptions and the `measure` of their boxes: log-probabilities, but for a constant a row."""
