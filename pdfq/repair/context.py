"""Classifies a font's glyphs together: its proportions, scripts and digit widths say much that one outline cannot."""

from collections import Counter
from statistics import median

import numpy as np

from pdfq.repair import alphabet
from pdfq.repair.alphabet import FOREIGN, IDEOGRAPH, INDEX, SHAPES, SYMBOL
from pdfq.repair.network import Floats, network

# Letters that show a font's proportions, and the proportions that the classifier expects.
SHORT_LETTERS, X_HEIGHT = frozenset("aemnruяαεπσ"), 0.48
TALL_LETTERS, TALL_HEIGHT = frozenset("bdhkABDEFGHLMNRT2468бБДЛЯδλΔΣ"), 0.69
SMALL_CAPITALS = frozenset(alphabet.SMALL_CAPITALS.values())
ODD_SCALE = 1.5
ENOUGH_GLYPHS = 5

ABSENT_SCRIPT = 0.003
"""The odds of a letter from a script that the font shows no other sign of."""
SYMBOL_AMONG_LETTERS = 0.2
OTHER_WIDTH = 0.05
"""The odds of a digit that is not as wide as the others, and of a look-alike letter that is."""

DIGITS = [INDEX[digit] for digit in "0123456789"]
LIKE_DIGITS = [INDEX[letter] for letter in "OIlЗ"]


def _scripts(shape: str) -> set[str]:
    if shape in alphabet.UNNAMED:
        return {FOREIGN: {FOREIGN}, IDEOGRAPH: {alphabet.EAST_ASIAN}, SYMBOL: set()}[shape]
    return set(map(alphabet.script_of, alphabet.readings(shape))) - {""}


_SCRIPTS_OF = [_scripts(shape) for shape in SHAPES]
_SCRIPTS = sorted(set.union(*_SCRIPTS_OF))
_MEMBERS = np.array([[script in scripts for script in _SCRIPTS] for scripts in _SCRIPTS_OF], np.float32)
_TELLING = _MEMBERS * (_MEMBERS.sum(axis=1, keepdims=True) == 1)
_SHARED_BY_ALL = ~_MEMBERS.any(axis=1)


def classify(features: Floats, boxes: Floats) -> Floats:
    """Twice: the first pass finds the font's proportions, which settle `c C`, `o O` and a Type3 font's scale."""
    if len(boxes) >= ENOUGH_GLYPHS:
        boxes = _roughly_placed(boxes)
    chances = network("thorough").probabilities(features, boxes)
    tops = [(SHAPES[shape], top) for shape, top in zip(chances.argmax(axis=1), boxes[:, 3].tolist(), strict=True)]
    short = [top for shape, top in tops if shape in SHORT_LETTERS]
    tall = [top for shape, top in tops if shape in TALL_LETTERS]
    small = [top for shape, top in tops if shape in SMALL_CAPITALS]
    if len(short) >= 2 and len(tall) >= 2 and 0 < median(short) < 0.9 * median(tall):
        boxes = boxes * np.float32(TALL_HEIGHT / median(tall))
        x_height = median(short) * TALL_HEIGHT / median(tall)
        correction = np.interp(boxes[:, 3], (0, x_height, TALL_HEIGHT), (0, X_HEIGHT - x_height, 0))
        boxes[:, 3] += correction * (boxes[:, 1] < x_height / 4)
    elif small and not short and median(small) > 0.9 * max([*tall, 0.1]):
        # Small capitals with nothing larger beside them are capitals.
        boxes = boxes * np.float32(TALL_HEIGHT / median(small))
    else:
        return chances
    return network("thorough").probabilities(features, boxes)


def _roughly_placed(boxes: Floats) -> Floats:
    """Some fonts have their baseline far from zero, or an em that is far from the size of their letters."""
    floor = np.median(boxes[:, 1])
    height = np.median(boxes[:, 3] - boxes[:, 1])
    if not -0.25 * height < floor < 0.06 * height and (abs(boxes[:, 1] - floor) < 0.04 * height).mean() > 0.5:
        boxes = boxes - np.float32([0, floor, 0, floor])
    tallest = np.sort(boxes[:, 3])[len(boxes) * 9 // 10]
    if tallest > 0 and not 1 / ODD_SCALE < tallest / TALL_HEIGHT < ODD_SCALE:
        boxes = boxes * (TALL_HEIGHT / tallest)
    return boxes


def in_context(chances: Floats, boxes: Floats, widths: list[float]) -> Floats:
    """Weigh each glyph's chances by what the rest of the font shows."""
    weighed = chances * _script_odds(chances)
    # A vertical bar hangs below the baseline. One that stands on it is a letter, or a 1.
    standing = abs(boxes[:, 1]) < 0.03 * boxes[:, 3]
    weighed[standing, INDEX["I"]] += weighed[standing, INDEX["|"]]
    weighed[standing, INDEX["|"]] *= OTHER_WIDTH
    best = chances.argmax(axis=1).tolist()
    digits = Counter(width for shape, width in zip(best, widths, strict=True) if shape in DIGITS[2:])
    if len(digits) == 1 and digits.total() >= 3:
        as_wide = np.array(widths) == next(iter(digits))
        # A second set of digits, such as superscripts, has no rivals, and so loses nothing.
        weighed[np.ix_(~as_wide, DIGITS[:2])] *= OTHER_WIDTH
        if as_wide.mean() < 0.8 or len(widths) < 2 * len(DIGITS):
            weighed[np.ix_(as_wide, LIKE_DIGITS)] *= OTHER_WIDTH
    return weighed / weighed.sum(axis=1, keepdims=True)


def _script_odds(chances: Floats) -> Floats:
    shares = chances @ _TELLING
    letters = (shares > 0.9).sum(axis=0)
    if len(chances) < ENOUGH_GLYPHS:
        return np.ones(len(SHAPES), np.float32)
    # One letter may be a mistake, and three are not. Latin turns up among all scripts.
    odds = ABSENT_SCRIPT ** (1 - np.minimum(letters, 3) / 3)
    odds[_SCRIPTS.index("LATIN")] **= 0.5
    odds = np.where(_SHARED_BY_ALL, odds.max(), (_MEMBERS * odds).max(axis=1)).astype(np.float32)
    if letters.sum() >= ENOUGH_GLYPHS:
        odds[INDEX[SYMBOL]] *= SYMBOL_AMONG_LETTERS
    return odds
