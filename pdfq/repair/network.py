"""The shipped models: small networks that name a glyph's shape, and prototypes of Chinese and Korean characters."""

from functools import cache, cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from pdfq.errors import PdfqError
from pdfq.repair.alphabet import SHAPES

Floats = NDArray[np.float32]

DATA = Path(__file__).parent / "data"
FORMAT_VERSION = 1
METRICS = 8


def measure(boxes: Floats) -> Floats:
    """Where a glyph sits and how large it is, which its description leaves out. Each is of the order of 1."""
    metrics = np.empty((len(boxes), METRICS), np.float32)
    metrics[:, :2] = boxes[:, 1::2]
    metrics[:, 2:4] = boxes[:, 2:] - boxes[:, :2]
    metrics[:, 4:6] = np.log(metrics[:, 2:4] + 0.01) / 4
    # Case and the baseline turn on small differences of height, so those are magnified.
    metrics[:, 6:] = np.tanh((boxes[:, 1::2] - np.float32([-0.08, 0.58])) * 10) / 3
    return np.clip(metrics, -1.5, 1.5, out=metrics) * 3


def _load(name: str) -> dict[str, NDArray[np.generic]]:
    with np.load(DATA / f"{name}.npz") as stored:
        arrays = dict(stored)
    if arrays["version"] != FORMAT_VERSION:
        raise PdfqError(f"{name}.npz has format {arrays['version']}, not {FORMAT_VERSION}: install pdfq again")
    return arrays


class Network:
    """A perceptron with two hidden layers, from a description and metrics to a score for each of `SHAPES`."""

    def __init__(self, name: str) -> None:
        arrays = _load(name)
        if arrays["shapes"].tobytes().decode() != " ".join(SHAPES):
            raise PdfqError(f"{name}.npz was trained on another alphabet: run scripts/build_glyph_models.py")
        self.weights = [np.multiply(arrays[f"weights{i}"], arrays[f"scales{i}"], dtype=np.float32) for i in range(3)]
        self.biases = [arrays[f"biases{i}"].astype(np.float32) for i in range(3)]

    def scores(self, features: Floats, boxes: Floats) -> Floats:
        """Log-probabilities, but for a constant in each row."""
        values = np.concatenate([features, measure(boxes)], axis=1)
        for layer, (weights, biases) in enumerate(zip(self.weights, self.biases, strict=True)):
            values = (np.maximum(values, 0, out=values) if layer else values) @ weights
            values += biases
        return values

    def probabilities(self, features: Floats, boxes: Floats) -> Floats:
        scores = self.scores(features, boxes)
        scores -= scores.max(axis=1, keepdims=True)
        # Far smaller values would be denormal, and slow.
        np.exp(np.maximum(scores, -40, out=scores), out=scores)
        scores /= scores.sum(axis=1, keepdims=True)
        return scores


class Ideographs:
    """Each character's mean description, in a projection where typefaces differ little and characters much."""

    def __init__(self) -> None:
        arrays = _load("ideographs")
        self.codepoints = arrays["codepoints"].astype(np.int64)
        self.common = arrays["common"].astype(bool)
        self._prototypes = arrays["prototypes"]
        self._centre = arrays["centre"].astype(np.float32)
        self._projection = arrays["projection"].astype(np.float32)

    def _embed(self, features: Floats) -> Floats:
        return _unit((features - self._centre) @ self._projection)

    @cached_property
    def _directions(self) -> Floats:
        return _unit(self._prototypes.astype(np.float32))

    def likeness(self, features: Floats, codepoints: list[int]) -> Floats:
        """Each glyph's cosine with the character given for it. NaN for a character that has no prototype."""
        embedded, wanted = self._embed(features), np.array(codepoints)
        # A common character has two prototypes, side by side.
        first = np.searchsorted(self.codepoints, wanted).clip(max=len(self.codepoints) - 2)
        cosines = [
            np.where(self.codepoints[rows] == wanted, _dot(embedded, self._directions_of(rows)), np.float32(np.nan))
            for rows in (first, first + 1)
        ]
        return np.fmax(*cosines)

    def _directions_of(self, rows: NDArray[np.intp]) -> Floats:
        return _unit(self._prototypes[rows].astype(np.float32))

    def search(self, features: Floats) -> Floats:
        """Each glyph's cosine with every prototype."""
        return self._embed(features) @ self._directions.T


def _dot(first: Floats, second: Floats) -> Floats:
    return np.einsum("ij,ij->i", first, second)


def _unit(vectors: Floats) -> Floats:
    return vectors / np.sqrt(_dot(vectors, vectors) + 1e-9)[:, None]


network = cache(Network)
ideographs = cache(Ideographs)
