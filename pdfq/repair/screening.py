"""The quick check that every glyph of a document gets: is it plausibly the character that it claims to be?"""

from collections import Counter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pdfq._fast.fonts.raster import describe
from pdfq.fonts import Outlines
from pdfq.repair import alphabet
from pdfq.repair.alphabet import INDEX, SHAPES
from pdfq.repair.case import FEWEST_LIES
from pdfq.repair.network import Floats, ideographs, network
from pdfq.repair.support import IDEOGRAPH_MATCH, SUPPORTED, can_judge, support_for

QUICK_MARGIN = 2.5
"""The quick network passes a claim that scores within this many nats of its own choice."""

_IS_LETTER = np.array([shape.isalnum() for shape in SHAPES] + [False])
_IS_LETTER[INDEX[alphabet.IDEOGRAPH]] = True


class Screening(NamedTuple):
    confirmed: NDArray[np.bool_]
    suspects: set[int]
    """The fonts that need a close look."""


def screen(outlines: list[Outlines], claims: list[str], fonts: list[int]) -> Screening:
    """`claims` and `fonts` have an entry for each glyph of `outlines`. Fonts go together, as one batch is cheaper."""
    described = [describe(edges, starts) for edges, starts, _ in outlines]
    features, boxes = (np.concatenate(column) for column in zip(*described, strict=True))
    inked = boxes[:, 2] > boxes[:, 0]
    shapes = np.array([INDEX.get(claim, -1) for claim in claims])
    scores = network("quick").scores(features, boxes)
    rows, best = np.arange(len(claims)), scores.argmax(axis=1)
    confirmed = (scores[rows, shapes] > scores[rows, best] - QUICK_MARGIN) & (shapes >= 0) & inked
    missing, offset = set(), 0
    for part in outlines:
        missing.update(offset + i for i in part.missing)
        offset += len(part.starts) - 1

    suspects, strays = set(), Counter[int]()
    second_look, ideographic = {}, {}
    for i in np.flatnonzero(~confirmed).tolist():
        claim = alphabet.plain(claims[i])
        if i in missing or not (inked[i] or claim.strip()):
            continue
        if not inked[i] or claim.isspace() or alphabet.is_junk(claim):
            suspects.add(fonts[i])
        elif claim in INDEX:
            if scores[i, INDEX[claim]] > scores[i, best[i]] - QUICK_MARGIN:
                confirmed[i] = True
            else:
                second_look[i] = claim
        elif alphabet.is_ideograph(claim):
            ideographic[i] = ord(claim)
        elif can_judge(claim):
            second_look[i] = claim
        elif _IS_LETTER[best[i]] and not alphabet.is_variant(claim):
            strays[fonts[i]] += 1
    confirmed[list(second_look)] = _confirm_shapes(second_look, features, boxes)
    confirmed[list(ideographic)] = _confirm_ideographs(ideographic, features)
    suspects.update(fonts[i] for i in (*second_look, *ideographic) if not confirmed[i])
    suspects.update(font for font, count in strays.items() if count >= FEWEST_LIES)
    return Screening(confirmed, suspects)


def _confirm_shapes(claims: dict[int, str], features: Floats, boxes: Floats) -> list[bool]:
    if not claims:
        return []
    chances = network("thorough").probabilities(features[list(claims)], boxes[list(claims)])
    return [(support_for(claim, row) or 0) >= SUPPORTED for claim, row in zip(claims.values(), chances, strict=True)]


def _confirm_ideographs(claims: dict[int, int], features: Floats) -> list[bool]:
    if not claims:
        return []
    return (ideographs().likeness(features[list(claims)], list(claims.values())) >= IDEOGRAPH_MATCH).tolist()
