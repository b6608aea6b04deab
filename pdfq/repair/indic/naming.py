"""What each shape may stand for when it is taken alone: by its outline, and by what its font says."""

from collections.abc import Iterator
from math import log
from typing import NamedTuple
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

from pdfq._fast.fonts.raster import describe
from pdfq._fast.indic.search import likeliest
from pdfq.repair.indic.models import NOTHING, SEVERAL, ScriptModel
from pdfq.repair.indic.scripts import Floats, script_of
from pdfq.repair.indic.shapes import ShapeSet

Integers = NDArray[np.int32]

CANDIDATES = 8
# In nats.
TABLED, SUBSTITUTED, LEAST_CLAIMED = 30.0, 12.0, 1.5
"""What a label gains from the font program's map, from its substitutions, and from the PDF's claim."""
UNFAMILIAR = 6.0
"""The most that a label which the network lacks is behind the network's choice."""
TAKEN_APART = 1.0
"""The price of reading one glyph as a shape and a dot."""
LARGEST_DOT = 0.22
"""In ems."""
BELOW_HEADLINE, ABOVE_LETTERS = 0.5, 0.62
CRESCENTS = "ॅૅ"
"""With a dot, these make a sign that the network knows well."""


class Candidates(NamedTuple):
    model: ScriptModel
    """With the labels that these shapes have added."""
    labels: Integers
    """A row for each shape, the likeliest first."""
    costs: Floats


def name_shapes(model: ScriptModel, shapes: ShapeSet) -> Candidates:
    seen = model.network.scores(*describe(shapes.edges, shapes.starts))
    # A hyphen or a dot differs from a length of the headline mostly in its height.
    bottoms, tops = shapes.boxes[:, 1::2].T * shapes.scales
    seen[(tops < BELOW_HEADLINE) | (bottoms > ABOVE_LETTERS), NOTHING] = -np.inf
    seen -= seen.max(axis=1, keepdims=True)
    dotted = list(_dotted(model, shapes))
    model = model.with_texts([*shapes.claims, *shapes.tabled, *shapes.substituted, *(text for _, text, _ in dotted)])
    values = np.full((len(seen), len(model.texts)), -np.inf, np.float32)
    values[:, : seen.shape[1]] = seen
    for shape, text, cost in dotted:
        if (label := model.labels.get(text)) is not None:
            values[shape, label] = max(values[shape, label], -cost)
    # A shape that the network has no class for looks to it like several.
    unfamiliar = np.maximum(seen[:, SEVERAL], -UNFAMILIAR)
    claimed = _credit([model.texts[label] for label in seen.argmax(axis=1).tolist()], shapes.claims)
    for texts, gain in ((shapes.tabled, TABLED), (shapes.substituted, SUBSTITUTED), (shapes.claims, claimed)):
        for shape, text in enumerate(texts):
            if (label := model.labels.get(text)) is not None:
                values[shape, label] = gain + (
                    unfamiliar[shape] if values[shape, label] == -np.inf else values[shape, label]
                )
    return Candidates(model, *likeliest(values, CANDIDATES))


def _credit(seen: list[str], claims: list[str]) -> float:
    """What a label gains by being claimed: the more, the fewer claims the outlines contradict."""
    agreed = [claim == text for claim, text in zip(claims, seen, strict=True) if script_of(claim) and script_of(text)]
    return max(LEAST_CLAIMED, 2 * log((sum(agreed) + 1) / (len(agreed) - sum(agreed) + 1)))


def _dotted(model: ScriptModel, shapes: ShapeSet) -> Iterator[tuple[int, str, float]]:
    """Readings of the shapes that have a dot above the letters, with their costs.

    A dot is a small part of a description, so the network is surer of the shape without it.
    """
    edges, bindu = shapes.edges, model.bindu
    if not bindu or not len(edges):
        return
    is_first = np.append(True, (edges[1:, :2] != edges[:-1, 2:]).any(axis=1))
    is_first[shapes.starts[:-1]] = True
    firsts = np.flatnonzero(is_first)
    stops, owners = np.append(firsts[1:], len(edges)), np.searchsorted(shapes.starts, firsts, "right") - 1
    low, high = np.minimum.reduceat(edges[:, :2], firsts), np.maximum.reduceat(edges[:, :2], firsts)
    areas = np.add.reduceat((edges[:, 2] - edges[:, 0]) * (edges[:, 1] + edges[:, 3]), firsts)
    is_outer = areas * np.bincount(owners, areas)[owners] > 0
    sides = high - low
    is_round = (sides.max(axis=1) < LARGEST_DOT) & (sides.max(axis=1) < 1.5 * sides.min(axis=1))
    dots = np.flatnonzero(is_outer & is_round & (low[:, 1] > ABOVE_LETTERS) & (np.bincount(owners)[owners] > 1))
    if not len(dots):
        return
    rests = [
        np.concatenate(
            [edges[shapes.starts[owners[dot]] : firsts[dot]], edges[stops[dot] : shapes.starts[owners[dot] + 1]]]
        )
        for dot in dots
    ]
    described = describe(np.concatenate(rests), np.cumsum([0, *map(len, rests)]))
    for shape, labels, costs in zip(
        owners[dots].tolist(), *likeliest(model.network.scores(*described), 3), strict=True
    ):
        for label, cost in zip(labels.tolist(), costs.tolist(), strict=True):
            if script_of(model.texts[label]) and model.texts[label][-1] not in CRESCENTS and cost < UNFAMILIAR:
                yield shape, normalize("NFC", model.texts[label] + bindu), cost + TAKEN_APART
