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
    tallest = np.sort(boxes[:, 3])[len(boxes) * 9 // 10]
    if len(boxes) >= ENOUGH_GLYPHS and tallest > 0 and not 1 / ODD_SCALE < tallest / TALL_HEIGHT < ODD_SCALE:
        boxes = boxes * (TALL_HEIGHT / tallest)
    chances = network("thorough").probabilities(features, boxes)
    tops = list(zip(chances.argmax(axis=1).tolist(), boxes[:, 3].tolist(), strict=True))
    short = [top for shape, top in tops if SHAPES[shape] in SHORT_LETTERS]
    tall = [top for shape, top in tops if SHAPES[shape] in TALL_LETTERS]
    if len(short) < 2 or len(tall) < 2 or not 0 < median(short) < 0.9 * median(tall):
        return chances
    scaled = boxes * np.float32(TALL_HEIGHT / median(tall))
    x_height = median(short) * TALL_HEIGHT / median(tall)
    correction = np.interp(scaled[:, 3], (0, x_height, TALL_HEIGHT), (0, X_HEIGHT - x_height, 0))
    scaled[:, 3] += correction * (scaled[:, 1] < x_height / 4)
    return network("thorough").probabilities(features, scaled)


def in_context(chances: Floats, widths: list[float]) -> Floats:
    """Weigh each glyph's chances by what the rest of the font shows."""
    weighed = chances * _script_odds(chances)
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
