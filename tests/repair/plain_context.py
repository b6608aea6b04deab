"""A plain reference for the kernel that classifies a font's glyphs together."""

from collections import Counter
from functools import cache
from math import log

import numpy as np

from pdfq.repair.audit import alphabet
from pdfq.repair.audit.alphabet import FOREIGN, IDEOGRAPH, RARE_SIGN, SHAPES, SYMBOL, UNNAMED
from pdfq.repair.audit.network import Floats, network

Chances = dict[str, float]
"""By shape. Those that are left out have next to none."""

NEGLIGIBLE = 1e-7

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
LARGE_SIGN = (-0.2, 0.72)
"""A large operator on the axis of its line reaches below the first, and above the second."""
SIZED_ALIKE = frozenset("cCoO0sSvVwWxXzZ")

ABSENT_SCRIPT = 0.003
"""The odds of a letter from a script that the font shows no other sign of."""
SYMBOL_AMONG_LETTERS = 0.2
MISFIT = 0.05
"""The odds of a shape whose width or depth is not what it would be in this font."""
SAME_HEIGHT = 0.015
WIDER = 1.08
LEANING = 1.6

UPWARDS = np.array([0, 1, 0, 1], np.float32)
PLAIN_DIGITS = frozenset("23456789")
_SCRIPTS_OF_UNNAMED = {FOREIGN: (FOREIGN,), IDEOGRAPH: (alphabet.EAST_ASIAN,), SYMBOL: (), RARE_SIGN: ()}


def classify(features: Floats, known: list[str], boxes: Floats, widths: list[float]) -> tuple[Floats, list[Chances]]:
    """Each described glyph's chance of being each shape: by its outline, and weighed by the rest of the font.

    `boxes` and `widths` are of those glyphs, and then of the font's others, whose shapes are `known`.
    """
    count = len(features)
    alone, chances = _by_outline(features, boxes[:count])
    if len(boxes) >= ENOUGH_GLYPHS and (placed := _roughly_placed(boxes)) is not boxes:
        # Large brackets and operators are meant to be oddly placed, so the network says which placing suits.
        other = _by_outline(features, placed[:count])
        if _clarity(other[1]) > _clarity(chances) + CLEARER:
            (alone, chances), boxes = other, placed
    shapes = [next(iter(glyph)) for glyph in chances] + known
    unsure = [i for i, glyph in enumerate(chances) if glyph[shapes[i]] < UNMISTAKABLE or shapes[i] in SIZED_ALIKE]
    if unsure and (usual := _in_usual_proportions(boxes, shapes)) is not None:
        alone[unsure], again = _by_outline(features[unsure], usual[unsure])
        for i, glyph in zip(unsure, again, strict=True):
            chances[i] = glyph

    large = [i for i in unsure if boxes.item(i, 1) < LARGE_SIGN[0] and boxes.item(i, 3) > LARGE_SIGN[1]]
    if large:
        # TeX's large signs are known as they hang from their baseline, but a bitmap is placed where it is drawn.
        rows, hung = _by_outline(features[large], boxes[large] - boxes[large, 3:] * UPWARDS)
        for i, row, glyph in zip(large, rows, hung, strict=True):
            if _clarity([glyph]) > _clarity([chances[i]]) + CLEARER:
                alone[i], chances[i] = row, glyph

    if len(boxes) >= ENOUGH_GLYPHS:
        _weigh_by_script(chances, known)
    _weigh_by_width(chances, shapes, widths)
    if stems := [i for i, glyph in enumerate(chances) if "l" in glyph or "I" in glyph or "|" in glyph]:
        extents = boxes.tolist()
        for i in stems:
            _weigh_stem(chances[i], i, shapes, extents, widths)
    for glyph in chances:
        total = sum(glyph.values())
        for shape in glyph:
            glyph[shape] /= total
    return alone, chances


def is_upside_down(boxes: list[list[float]]) -> bool:
    """Whether the glyphs hang from the baseline. Some drivers store them so, and set them right by the text matrix."""
    hanging = sum(abs(top) < 0.03 * -bottom for _, bottom, _, top in boxes)
    return len(boxes) >= ENOUGH_GLYPHS and 2 * hanging > len(boxes) and _middle([box[1] for box in boxes]) > -0.9


def _by_outline(features: Floats, boxes: Floats) -> tuple[Floats, list[Chances]]:
    chances = network("thorough").probabilities(features, boxes)
    ranked = [(row, np.argsort(-row, kind="stable")[:16]) for row in chances]
    return chances, [{SHAPES[i]: row.item(i) for i in order if row[i] > NEGLIGIBLE} for row, order in ranked]


def _clarity(chances: list[Chances]) -> float:
    named = (next((glyph[shape] for shape in glyph if shape not in UNNAMED), NEGLIGIBLE) for glyph in chances)
    return sum(map(log, named)) / len(chances)


def _middle(values: list[float]) -> float:
    return sorted(values)[len(values) // 2]


def _roughly_placed(boxes: Floats) -> Floats:
    """Some fonts have their baseline far from zero, or an em that is far from the size of their letters."""
    _, bottoms, _, tops = boxes.T.tolist()
    floor, height = _middle(bottoms), _middle([top - bottom for bottom, top in zip(bottoms, tops, strict=True)])
    tallest = sorted(tops)[len(tops) * 9 // 10]
    if not -0.25 * height < floor < 0.06 * height and (abs(boxes[:, 1] - floor) < 0.04 * height).mean() > 0.5:
        boxes, tallest = boxes - floor * UPWARDS, tallest - floor
    if tallest > 0 and not 1 / ODD_SCALE < tallest / TALL_HEIGHT < ODD_SCALE:
        boxes = boxes * np.float32(TALL_HEIGHT / tallest)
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


def _lessen(glyph: Chances, shapes: str, odds: float = MISFIT) -> None:
    for shape in shapes:
        if shape in glyph:
            glyph[shape] *= odds


def _weigh_by_width(chances: list[Chances], shapes: list[str], widths: list[float]) -> None:
    """Where the plain digits are equally wide, so are 0 and 1, and their look-alikes seldom are."""
    digits = [width for shape, width in zip(shapes, widths, strict=True) if shape in PLAIN_DIGITS]
    if len(digits) >= 3 and len(set(digits)) == 1:
        monospace = widths.count(digits[0]) > 0.8 * len(widths) and len(widths) >= 20
        for glyph, width in zip(chances, widths, strict=False):
            _lessen(glyph, "01" if width != digits[0] else "" if monospace else "OIlЗ")


def _weigh_stem(glyph: Chances, own: int, shapes: list[str], boxes: list[list[float]], widths: list[float]) -> None:
    """`own` is the glyph's place in the lists."""
    left, bottom, right, top = boxes[own]
    # A vertical bar hangs below the baseline. One that stands on it is a letter, or a 1.
    if "|" in glyph and abs(bottom) < 0.03 * top:
        glyph["I"] = glyph.get("I", 0) + glyph["|"]
        _lessen(glyph, "|")
    if shapes[own] in ("l", "I"):
        # A sans-serif l is as tall as a b and as wide as an i. An I is as tall as an E, and often wider.
        for letter, others, rival in (("l", "bdhk", "I"), ("I", "BDEFHLPRT", "l")):
            heights = [box[3] for shape, box in zip(shapes, boxes, strict=True) if shape in others]
            is_bare = glyph.get(rival, 0) > MISFIT * glyph.get(letter, 0)
            if is_bare and heights and abs(top - _middle(heights)) > SAME_HEIGHT * top:
                _lessen(glyph, letter)
        if "i" in shapes and widths[own] > WIDER * widths[shapes.index("i")]:
            _lessen(glyph, "l")
    if glyph.get("/", 0) > MISFIT:
        # A stroke that leans much further than the font's own stems is no I.
        stems = [box[2] - box[0] for shape, box in zip(shapes, boxes, strict=True) if shape in ("i", "l", "I")]
        if stems and right - left > LEANING * min(stems):
            _lessen(glyph, "Il", MISFIT**3)


@cache
def _scripts_of(shape: str) -> tuple[str, ...]:
    """Those that the shape may be a letter of."""
    if shape in UNNAMED:
        return _SCRIPTS_OF_UNNAMED[shape]
    return tuple(dict.fromkeys(filter(None, map(alphabet.script_of, alphabet.readings(shape)))))


def _weigh_by_script(chances: list[Chances], known: list[str]) -> None:
    shown = list(map(_scripts_of, known))
    for glyph in chances:
        likeliest = _scripts_of(next(iter(glyph)))
        if sum([chance for shape, chance in glyph.items() if _scripts_of(shape) == likeliest]) > 0.9:
            shown.append(likeliest)
    letters = Counter([scripts[0] for scripts in shown if len(scripts) == 1])

    def odds_of(script: str) -> float:
        """One letter may be a mistake, and three are not. Latin turns up among all scripts, and Greek in formulae."""
        return ABSENT_SCRIPT ** ((1 - min(letters[script], 3) / 3) * (0.25 if script in ("LATIN", "GREEK") else 1))

    odds: dict[tuple[str, ...], float] = {(): max(map(odds_of, ("LATIN", *letters)))}
    for glyph in chances:
        for shape in glyph:
            if (scripts := _scripts_of(shape)) not in odds:
                odds[scripts] = max(map(odds_of, scripts))
            glyph[shape] *= odds[scripts]
        if SYMBOL in glyph and letters.total() >= ENOUGH_GLYPHS:
            glyph[SYMBOL] *= SYMBOL_AMONG_LETTERS
