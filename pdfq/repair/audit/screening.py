"""The quick check that every glyph of a document gets: is it plausibly the character that it claims to be?"""

from collections import Counter
from collections.abc import Mapping
from itertools import compress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pdfq._fast.fonts.layers import leads
from pdfq._fast.fonts.outline_cache import OutlineCache
from pdfq._fast.fonts.raster import describe, sketch
from pdfq.fonts import Outlines
from pdfq.repair.audit import alphabet
from pdfq.repair.audit.alphabet import IDEOGRAPH, INDEX, SHAPES
from pdfq.repair.audit.look_alikes import STAND_INS, may_stand_in
from pdfq.repair.audit.network import Floats, ideographs, network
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
REMEMBERED = 2**15
"""Outlines, at 24 bytes each. That is several hundred fonts."""

BLANK, LETTER = -1, 1
_IS_LETTER = np.array([shape.isalnum() or shape == IDEOGRAPH for shape in SHAPES])

Starts = NDArray[np.int64]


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


def _sketch(edges: Floats, starts: Starts, claims: list[str]) -> Floats:
    """How far each claim is ahead of every other shape, and what the glyph looks like if the claim is no shape."""
    features, boxes = sketch(edges, starts)
    scores = network("quick").scores(features, boxes)
    shapes = [INDEX[claim] if claim in INDEX else INDEX.get(alphabet.plain(claim), -1) for claim in claims]
    found = np.zeros((len(claims), 2), np.float32)
    found[:, 0] = leads(scores, shapes)
    if unknown := [i for i, shape in enumerate(shapes) if shape < 0]:
        found[unknown, 1] = _IS_LETTER[scores[unknown].argmax(axis=1)] * LETTER
    found[boxes[:, 2] <= boxes[:, 0]] = -np.inf, BLANK
    return found


def _describe(edges: Floats, starts: Starts, claims: list[str]) -> Floats:
    """The support for each claim: an ideograph's likeness to its prototype, and otherwise a probability."""
    features, boxes = describe(edges, starts)
    found = np.zeros((len(claims), 2), np.float32)
    if alphabet.is_ideograph(claims[0]):
        found[:, 0] = ideographs().likeness(features, list(map(ord, claims)))
    else:
        chances = network("thorough").probabilities(features, boxes)
        found[:, 0] = [support_for(claim, row) or 0 for claim, row in zip(claims, chances, strict=True)]
    return found


_SKETCHED = OutlineCache(_sketch, REMEMBERED)
_DESCRIBED = OutlineCache(_describe, REMEMBERED // 4)


def screen(outlines: Outlines, claims: list[str], fonts: list[int], passed_before: Mapping[int, int]) -> Screening:
    """`claims` and `fonts` have an entry for each glyph. `passed_before` counts each font's on earlier pages."""
    edges, starts, missing = outlines
    ahead, looks = _SKETCHED.values(edges, starts, dict(enumerate(claims))).T
    passed = ahead > -QUICK_MARGIN
    passes = Counter(compress(fonts, passed.tolist()))
    unproven = {font for font in set(fonts) if passes[font] + passed_before.get(font, 0) < PROVEN_GLYPHS}
    if unproven:
        passed &= (ahead > QUICK_MARGIN) | [font not in unproven for font in fonts]

    suspects = set() if STAND_INS.isdisjoint(claims) else _with_stand_ins(claims, fonts)
    strays, left = Counter[int](), (~passed).nonzero()[0]
    unclear, ideographic, is_missing = {}, {}, set(missing).__contains__
    for i, look in zip(left.tolist(), looks[left].tolist(), strict=True):
        claim = alphabet.plain(claims[i])
        if is_missing(i) or (look == BLANK and not claim.strip()):
            continue
        if look == BLANK or claim.isspace() or alphabet.is_junk(claim):
            suspects.add(fonts[i])
        elif alphabet.is_ideograph(claim):
            ideographic[i] = claim
        elif can_judge(claim):
            unclear[i] = claim
        elif look == LETTER and not alphabet.is_variant(claim):
            strays[fonts[i]] += 1
    suspects.update(font for font, count in strays.items() if count >= FEWEST_LIES)

    if ideographic:
        passed[list(ideographic)] = _DESCRIBED.values(edges, starts, ideographic)[:, 0] >= IDEOGRAPH_MATCH
        suspects.update(fonts[i] for i in ideographic if not passed[i])
    confirmed = passed.copy()
    if unclear := {i: claim for i, claim in unclear.items() if fonts[i] not in suspects}:
        for i, support in zip(unclear, _DESCRIBED.values(edges, starts, unclear)[:, 0].tolist(), strict=True):
            confirmed[i] = support >= (PLAIN if fonts[i] in unproven else SUPPORTED)
        suspects.update(fonts[i] for i in unclear if not confirmed[i])
    return Screening(passed, confirmed, suspects)
