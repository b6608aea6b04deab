"""The shipped models: small networks that name a glyph's shape, and prototypes of Chinese and Korean characters."""

from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from pdfq._fast.fonts.layers import Perceptron
from pdfq.arrays import map_arrays
from pdfq.errors import PdfqError
from pdfq.repair.audit.alphabet import SHAPES

Floats = NDArray[np.float32]

DATA = Path(__file__).parents[1] / "data"
FORMAT_VERSION = 1


class Network(Perceptron):
    """A perceptron with two hidden layers. Most go from a description and metrics to a score for each of `shapes`."""

    def __init__(self, name: str, shapes: tuple[str, ...] = SHAPES, folder: Path = DATA) -> None:
        arrays, notes = map_arrays(folder / f"{name}.bin", FORMAT_VERSION)
        if "shapes" in notes and notes["shapes"] != " ".join(shapes):
            raise PdfqError(f"{name}.bin was trained on another alphabet: build it again")
        layers = [(arrays[f"weights{i}"], arrays[f"scales{i}"], arrays[f"biases{i}"]) for i in range(3)]
        super().__init__(layers)

    def probabilities(self, features: Floats, boxes: Floats) -> Floats:
        scores = self.scores(features, boxes)
        scores -= scores.max(axis=1, keepdims=True)
        # Far smaller values would be denormal, and slow.
        np.exp(np.maximum(scores, -40, out=scores), out=scores)
        scores /= scores.sum(axis=1, keepdims=True)
        return scores


def unit_boxes(boxes: Floats) -> Floats:
    """Boxes at the origin with a longer side of 1, which tell nothing but their proportions."""
    sides = boxes[:, 2:] - boxes[:, :2]
    return np.concatenate([np.zeros_like(sides), sides / sides.max(axis=1, keepdims=True).clip(1e-6)], axis=1)


def _linear(weights: NDArray[np.int8], scales: Floats) -> Perceptron:
    return Perceptron([(weights, scales, np.zeros_like(scales))])


class Ideographs:
    """Each character's mean description, in a projection where typefaces differ little and characters much."""

    def __init__(self) -> None:
        self._arrays, _ = map_arrays(DATA / "ideographs.bin", FORMAT_VERSION)
        self.codepoints, self.common = self._arrays["codepoints"], self._arrays["common"]
        self._project = _linear(self._arrays["projection"], self._arrays["projection_scales"])
        self._compare = _linear(self._arrays["prototypes"], self._arrays["scales"])

    def _embed(self, features: Floats) -> Floats:
        vectors = self._project.apply(features - self._arrays["centre"])
        return vectors / np.sqrt(np.einsum("ij,ij->i", vectors, vectors) + 1e-9)[:, None]

    def likeness(self, features: Floats, codepoints: list[int]) -> Floats:
        """Each glyph's cosine with the character given for it. NaN for a character that has no prototype."""
        wanted = np.array(codepoints, np.uint16)
        # A common character has two prototypes, side by side.
        rows = np.searchsorted(self.codepoints, wanted).clip(max=len(self.codepoints) - 2)[:, None] + (0, 1)
        cosines = np.einsum("ij,ikj->ik", self._embed(features), self._arrays["prototypes"][rows].astype(np.float32))
        cosines *= self._arrays["scales"][rows]
        return np.fmax.reduce(np.where(self.codepoints[rows] == wanted[:, None], cosines, np.float32(np.nan)), axis=1)

    def search(self, features: Floats) -> Floats:
        """Each glyph's cosine with every prototype."""
        return self._compare.apply(self._embed(features))


network = cache(Network)
ideographs = cache(Ideographs)
