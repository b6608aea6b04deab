"""Classifies a font's glyphs together: its proportions, scripts and digit widths say much that one outline cannot."""

from collections import Counter
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pdfq.repair.audit import alphabet
from pdfq.repair.audit.alphabet import FOREIGN, IDEOGRAPH, INDEX, SHAPES, SYMBOL
from pdfq.repair.audit.network import Floats, network

# Letters that show a font's proportions, and the proportions that the classifier expects.
SHORT_LETTERS, X_HEIGHT = frozenset("aemnruяαεπσ"), 0.48
TALL_LETTERS, TALL_HEIGHT = frozenset("bdhkABDEFGHLMNRT2468бБДЛЯδλΔΣ"), 0.69
SMALL_CAPITALS = frozenset(alphabet.SMALL_CAPITALS.values())
ODD_SCALE = 1.5
CLEARER = 0.1
"""In nats a glyph. A font of `s c o v w` is as clear at any size, and is left at its own."""
ENOUGH_GLYPHS = 5
UNMISTAKABLE = 0.999
"""A glyph as sure as this is not classified again, unless its shape turns on its size."""
SIZED_ALIKE = frozenset("cCoO0sSvVwWxXzZ")

ABSENT_SCRIPT = 0.003
"""The odds of a letter from a script that the font shows no other sign of."""
SYMBOL_AMONG_LETTERS = 0.2
MISFIT = 0.05
"""The odds of a shape whose width or depth is not what it would be in this font."""
SAME_HEIGHT = 0.015
WIDER = 1.08
LEANING = 1.6

ZERO_AND_ONE = [INDEX[digit] for digit in "01"]
LIKE_DIGITS = [INDEX[letter] for letter in "OIlЗ"]


class Scripts(NamedTuple):
    names: list[str]
    members: Floats
    """For each script and shape, 1 if the shape may be a letter of the script."""
    telling: Floats
    """The same, for the shapes that only one script has."""


@cache
def _scripts() -> Scripts:
    unnamed = {FOREIGN: [FOREIGN], IDEOGRAPH: [alphabet.EAST_ASIAN], SYMBOL: []}
    of_shape = [unnamed.get(shape, list(map(alphabet.script_of, alphabet.readings(shape)))) for shape in SHAPES]
    names = sorted({name for names in of_shape for name in names if name})
    members = np.array([[name in own for own in of_shape] for name in names], np.float32)
    return Scripts(names, members, members * (members.sum(axis=0) == 1))


def classify(features: Floats, known: list[int], boxes: Floats, widths: list[float]) -> tuple[Floats, Floats]:
    """Each described glyph's chance of being each shape: by its outline, and weighed by the rest of the font.

    `boxes` and `widths` are of those glyphs, and then of the font's others, whose shapes are `known`.
    """
    count = len(features)
    chances = network("thorough").probabilities(features, boxes[:count])
    if len(boxes) >= ENOUGH_GLYPHS and (placed := _roughly_placed(boxes)) is not boxes:
        # Large brackets and operators are meant to be oddly placed, so the network says which placing suits.
        others = network("thorough").probabilities(features, placed[:count])
        if _clarity(others) > _clarity(chances) + CLEARER:
            chances, boxes = others, placed
    shapes = [SHAPES[shape] for shape in chances.argmax(axis=1).tolist() + known]
    usual = _in_usual_proportions(boxes, shapes)
    unsure = [
        i for i, most in enumerate(chances.max(axis=1).tolist()) if most < UNMISTAKABLE or shapes[i] in SIZED_ALIKE
    ]
    if usual is not None and unsure:
        chances[unsure] = network("thorough").probabilities(features[unsure], usual[unsure])

    weighed = chances * _script_odds(chances, known) if len(boxes) >= ENOUGH_GLYPHS else chances.copy()
    # A vertical bar hangs below the baseline. One that stands on it is a letter, or a 1.
    standing = abs(boxes[:count, 1]) < 0.03 * boxes[:count, 3]
    weighed[standing, INDEX["I"]] += weighed[standing, INDEX["|"]]
    weighed[standing, INDEX["|"]] *= MISFIT
    _weigh_by_width(weighed, shapes, widths)
    _weigh_stems(weighed, shapes, boxes[:, 3], np.array(widths))
    _weigh_slashes(weighed, shapes, boxes[:, 2] - boxes[:, 0])
    return chances, weighed / weighed.sum(axis=1, keepdims=True)


def is_upside_down(boxes: Floats) -> bool:
    """Whether the glyphs hang from the baseline. Some drivers store them so, and set them right by the text matrix."""
    hanging = abs(boxes[:, 3]) < 0.03 * -boxes[:, 1]
    return len(boxes) >= ENOUGH_GLYPHS and 2 * int(hanging.sum()) > len(boxes) and _middle(boxes[:, 1].tolist()) > -0.9


def _clarity(chances: Floats) -> float:
    return float(np.log(chances[:, : -len(alphabet.UNNAMED)].max(axis=1)).mean())


def _middle(values: list[float]) -> float:
    return sorted(values)[len(values) // 2]


def _roughly_placed(boxes: Floats) -> Floats:
    """Some fonts have their baseline far from zero, or an em that is far from the size of their letters."""
    floor, height = _middle(boxes[:, 1].tolist()), _middle((boxes[:, 3] - boxes[:, 1]).tolist())
    if not -0.25 * height < floor < 0.06 * height and (abs(boxes[:, 1] - floor) < 0.04 * height).mean() > 0.5:
        boxes = boxes - np.array([0, floor, 0, floor], np.float32)
    tallest = np.sort(boxes[:, 3])[len(boxes) * 9 // 10]
    if tallest > 0 and not 1 / ODD_SCALE < tallest / TALL_HEIGHT < ODD_SCALE:
        boxes = boxes * (TALL_HEIGHT / tallest)
    return boxes


def _in_usual_proportions(boxes: Floats, shapes: list[str]) -> Floats | None:
    """The boxes with the usual x-height and capitals, which settles `c C` and `o O`. None if that cannot be told."""
    tops = list(zip(shapes, boxes[:, 3].tolist(), strict=True))
    short, tall, small = (
        [top for shape, top in tops if shape in kind] for kind in (SHORT_LETTERS, TALL_LETTERS, SMALL_CAPITALS)
    )
    if len(short) >= 2 and len(tall) >= 2 and 0 < _middle(short) < 0.9 * _middle(tall):
        scale = TALL_HEIGHT / _middle(tall)
        boxes, x_height = boxes * np.float32(scale), _middle(short) * scale
        correction = np.interp(boxes[:, 3], (0, x_height, TALL_HEIGHT), (0, X_HEIGHT - x_height, 0))
        boxes[:, 3] += correction * (boxes[:, 1] < x_height / 4)
        return boxes
    if small and not short and _middle(small) > 0.9 * max([*tall, 0.1]):
        # Small capitals with nothing larger beside them are capitals.
        return boxes * np.float32(TALL_HEIGHT / _middle(small))
    return None


def _weigh_by_width(chances: Floats, shapes: list[str], widths: list[float]) -> None:
    """Where the plain digits are equally wide, so are 0 and 1, and their look-alikes seldom are."""
    digits = Counter(width for shape, width in zip(shapes, widths, strict=True) if shape in "23456789")
    if len(digits) == 1 and digits.total() >= 3:
        as_wide = np.array(widths) == next(iter(digits))
        chances[np.ix_(~as_wide[: len(chances)], ZERO_AND_ONE)] *= MISFIT
        monospace = as_wide.mean() > 0.8 and len(widths) >= 20
        if not monospace:
            chances[np.ix_(as_wide[: len(chances)], LIKE_DIGITS)] *= MISFIT


def _weigh_stems(chances: Floats, shapes: list[str], tops: Floats, widths: NDArray[np.float64]) -> None:
    """A sans-serif `l` is as tall as a `b` and as wide as an `i`. An `I` is as tall as an `E`, and often wider."""
    stems = [i for i, shape in enumerate(shapes[: len(chances)]) if shape in ("l", "I")]
    for letter, others, rival in (("l", "bdhk", "I"), ("I", "BDEFHLPRT", "l")):
        heights = [top for shape, top in zip(shapes, tops, strict=True) if shape in others] if stems else []
        for i in stems:
            bare = chances[i, INDEX[rival]] > MISFIT * chances[i, INDEX[letter]]
            if bare and heights and abs(tops[i] - _middle(heights)) > SAME_HEIGHT * tops[i]:
                chances[i, INDEX[letter]] *= MISFIT
    if "i" in shapes:
        chances[[i for i in stems if widths[i] > WIDER * widths[shapes.index("i")]], INDEX["l"]] *= MISFIT


def _weigh_slashes(chances: Floats, shapes: list[str], ink_widths: Floats) -> None:
    """A stroke that leans much further than the font's own stems is no `I`."""
    stems = [width for shape, width in zip(shapes, ink_widths.tolist(), strict=True) if shape in ("i", "l", "I")]
    leaning = (ink_widths[: len(chances)] > LEANING * min(stems, default=np.inf)) & (chances[:, INDEX["/"]] > MISFIT)
    for stem in "Il":
        chances[leaning, INDEX[stem]] *= MISFIT**3


def _script_odds(chances: Floats, known: list[int]) -> Floats:
    names, members, telling = _scripts()
    letters = (np.einsum("gs,ks->gk", chances, telling) > 0.9).sum(axis=0) + telling[:, known].sum(axis=1)
    # One letter may be a mistake, and three are not. Latin turns up among all scripts, and Greek in formulae.
    of_script = ABSENT_SCRIPT ** (1 - np.minimum(letters, 3) / 3)
    of_script[[names.index("LATIN"), names.index("GREEK")]] **= 0.25
    odds = (members * of_script[:, None]).max(axis=0)
    odds[odds == 0] = of_script.max()
    if letters.sum() >= ENOUGH_GLYPHS:
        odds[INDEX[SYMBOL]] *= SYMBOL_AMONG_LETTERS
    return odds.astype(np.float32)
