"""The quick check that every glyph of a document gets: is it plausibly the character that it claims to be?"""

from collections import Counter
from collections.abc import Mapping
from itertools import compress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pdfq._fast.fonts.raster import describe, sketch
from pdfq.fonts import Outlines
from pdfq.repair.audit import alphabet
from pdfq.repair.audit.alphabet import IDEOGRAPH, INDEX, SHAPES
from pdfq.repair.audit.look_alikes import STAND_INS, may_stand_in
from pdfq.repair.audit.network import ideographs, network
from pdfq.repair.audit.support import (
    FEWEST_LIES,
    IDEOGRAPH_MATCH,
    PLAIN,
    PROVEN_GLYPHS,
    SUPPORTED,
    can_judge,
    support_for,
)

QUICK_MARGIN = 2.5
"""The quick network passes a claim that scores within this many nats of its own choice.

In a font that too few glyphs speak for, the claim has to be its choice, and this far ahead."""


class Screening(NamedTuple):
    passed: NDArray[np.bool_]
    """The glyphs that are plainly what they claim."""
    confirmed: NDArray[np.bool_]
    """Those, and the ones that may honestly stand for their claims, as a small capital does."""
    suspects: set[int]
    """The fonts that need a close look."""


def _with_stand_ins(claims: list[str], fonts: list[int]) -> set[int]:
    found = [(font, claim) for font, claim in zip(fonts, claims, strict=True) if claim in STAND_INS]
    return {font for font, claim in found if may_stand_in(claim, [other for owner, other in found if owner == font])}


def screen(outlines: Outlines, claims: list[str], fonts: list[int], passed_before: Mapping[int, int]) -> Screening:
    """`claims` and `fonts` have an entry for each glyph. `passed_before` counts each font's on earlier pages."""
    features, boxes = sketch(outlines.edges, outlines.starts)
    inked = boxes[:, 2] > boxes[:, 0]
    shapes = np.array([INDEX.get(claim, -1) for claim in claims])
    scores = network("quick").scores(features, boxes)
    rows, best = np.arange(len(claims)), scores.argmax(axis=1)
    least = scores[rows, best] - QUICK_MARGIN
    passed = (scores[rows, shapes] > least) & (shapes >= 0) & inked
    passes = Counter(compress(fonts, passed.tolist()))
    unproven = {font for font in set(fonts) if passes[font] + passed_before.get(font, 0) < PROVEN_GLYPHS}
    if unproven:
        few = np.flatnonzero([font in unproven for font in fonts])
        least[few] = np.partition(scores[few], -2, axis=1)[:, -2] + QUICK_MARGIN
        passed[few] &= scores[few, shapes[few]] > least[few]

    suspects = set() if STAND_INS.isdisjoint(claims) else _with_stand_ins(claims, fonts)
    strays, missing = Counter[int](), set(outlines.missing)
    unclear, ideographic = {}, {}
    for i in np.flatnonzero(~passed).tolist():
        claim = alphabet.plain(claims[i])
        if i in missing or not (inked[i] or claim.strip()):
            continue
        if not inked[i] or claim.isspace() or alphabet.is_junk(claim):
            suspects.add(fonts[i])
        elif alphabet.is_ideograph(claim):
            ideographic[i] = ord(claim)
        elif claim in INDEX and scores[i, INDEX[claim]] > least[i]:
            passed[i] = True
        elif can_judge(claim):
            unclear[i] = claim
        elif (SHAPES[best[i]].isalnum() or SHAPES[best[i]] == IDEOGRAPH) and not alphabet.is_variant(claim):
            strays[fonts[i]] += 1
    suspects.update(font for font, count in strays.items() if count >= FEWEST_LIES)

    if ideographic:
        features, _ = describe(*outlines.select(list(ideographic)))
        passed[list(ideographic)] = ideographs().likeness(features, list(ideographic.values())) >= IDEOGRAPH_MATCH
        suspects.update(fonts[i] for i in ideographic if not passed[i])
    confirmed = passed.copy()
    if unclear := {i: claim for i, claim in unclear.items() if fonts[i] not in suspects}:
        chances = network("thorough").probabilities(*describe(*outlines.select(list(unclear))))
        for (i, claim), row in zip(unclear.items(), chances, strict=True):
            confirmed[i] = (support_for(claim, row) or 0) >= (PLAIN if fonts[i] in unproven else SUPPORTED)
        suspects.update(fonts[i] for i in unclear if not confirmed[i])
    return Screening(passed, confirmed, suspects)
