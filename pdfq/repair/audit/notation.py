"""What a bitmap font has no name to tell: which letters are script, Fraktur or blackboard, and which marks are accents.

A claim of `R` is true enough for ℛ, and one of `~` for an accent, so this comes after the claims have been judged.
"""

import string
import unicodedata
from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from pdfq._fast.fonts.raster import boxes_of, describe
from pdfq._fast.repair.bitmaps import over_letters
from pdfq.fonts.drawings import Edges
from pdfq.quality.gates import RepairGates
from pdfq.repair.audit.alphabet import is_alphanumeric
from pdfq.repair.audit.decision import BLEMISH, DOUBTFUL, FALSE, Decision
from pdfq.repair.audit.look_alikes import MOSTLY
from pdfq.repair.audit.network import Floats, network, unit_boxes
from pdfq.repair.audit.words import Counted, find_words

LETTERINGS = ("PLAIN", "SCRIPT", "FRAKTUR", "DOUBLE-STRUCK")
LONGEST_NAME = 3
"""More letters than these in a row are a word, and one in a script face is no formula."""

_DRAWN_LIKE = ("˜~∼", "ˆ^∧", "¯-−–—_", "˙.·•", "´'’′", "`‘", "ˇ∨", "˚°∘○", '˝"”″', "\u20d7→⇀", "¨", "˘")
ACCENT_FOR = {sign: signs[0] for signs in _DRAWN_LIKE for sign in signs}
ACCENT_HEIGHT = (0.4, 0.95)
"""Ems from a letter's baseline up to the ink of its accent. A superscript is further above a subscript."""

_LETTERS = frozenset(string.ascii_letters)
_LETTERLIKE_NAMES = {"FRAKTUR": "BLACK-LETTER"}


def review(
    bitmaps: dict[int, Edges | None],
    texts: list[str],
    decided: dict[int, Decision],
    pages: Sequence[Counted],
    gates: RepairGates,
) -> dict[int, Decision]:
    """New decisions for some of these bitmaps. `texts` is the best text known for every glyph."""
    inked = {number: edges for number, edges in bitmaps.items() if edges is not None and len(edges)}
    numbers = list(inked)

    def packed(chosen: list[int]) -> tuple[Edges, NDArray[np.int64]]:
        return np.concatenate([inked[n] for n in chosen]), np.cumsum([0, *(len(inked[n]) for n in chosen)])

    doubtful = {n: decided[n] for n in numbers if n in decided and decided[n].agreement == DOUBTFUL}
    found: dict[int, tuple[str, float]] = {}
    if letters := [n for n in numbers if texts[n] in _LETTERS and n not in doubtful]:
        found |= _styled_letters(letters, *describe(*packed(letters)), texts, pages)
    possible = {n: _accent_for(doubtful[n].candidates if n in doubtful else (texts[n],)) for n in numbers}
    if marks := [n for n, accent in possible.items() if accent and (accent != texts[n] or n in doubtful)]:
        boxes = dict(zip(marks, boxes_of(*packed(marks)).tolist(), strict=True))
        drawn, is_letter = [(content.glyphs, numbers) for content, numbers in pages], bytes(map(is_alphanumeric, texts))
        found |= {number: (possible[number], 1.0) for number in over_letters(drawn, boxes, is_letter, ACCENT_HEIGHT)}
    decisions = {}
    for number, (text, chance) in found.items():
        before = decided.get(number, Decision(BLEMISH, confidence=1.0))
        if (confidence := chance * before.confidence) >= gates.min_confidence:
            agreement = FALSE if number in doubtful else min(before.agreement, BLEMISH)
            decisions[number] = Decision(agreement, text, "outline", confidence)
    return decisions


@cache
def in_lettering(letter: str, lettering: str) -> str:
    """Unicode has the best known, such as ℝ, in a block of their own."""
    name = f"{'CAPITAL' if letter.isupper() else 'SMALL'} {letter}"
    try:
        return unicodedata.lookup(f"MATHEMATICAL {lettering} {name}")
    except KeyError:
        return unicodedata.lookup(f"{_LETTERLIKE_NAMES.get(lettering, lettering)} {name}")


def _styled_letters(
    numbers: list[int], features: Floats, boxes: Floats, texts: list[str], pages: Sequence[Counted]
) -> dict[int, tuple[str, float]]:
    chances = network("lettering").probabilities(features, unit_boxes(boxes))
    styled = {
        number: (in_lettering(texts[number], LETTERINGS[lettering]), chance)
        for number, lettering, chance in zip(numbers, chances.argmax(1).tolist(), chances.max(1).tolist(), strict=True)
        if lettering
    }
    # Signs part words as spaces do.
    others = bytes([text not in _LETTERS for text in texts])
    for number, words in find_words(pages, styled, others).items():
        if sum(len(word) > LONGEST_NAME for word in words) > MOSTLY * len(words):
            del styled[number]
    return styled


def _accent_for(texts: tuple[str, ...]) -> str:
    """The one that all these are drawn like, if any."""
    accents = {ACCENT_FOR.get(text, "") for text in texts}
    return accents.pop() if len(accents) == 1 else ""
