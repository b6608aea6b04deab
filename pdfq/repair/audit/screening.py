"""The quick check that every glyph of a document gets: is it plausibly the character that it claims to be?"""

from collections import Counter
from collections.abc import Mapping
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pdfq._fast.fonts.outline_cache import OutlineCache
from pdfq._fast.fonts.quick_look import BLANK, QuickLook
from pdfq._fast.fonts.raster import describe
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

Starts = NDArray[np.int64]

_LIKENESSES, _SUPPORTS = OutlineCache(REMEMBERED // 4), OutlineCache(REMEMBERED // 4)


class Screening(NamedTuple):
    """Glyphs are known by their places among the outlines."""

    unclear: set[int]
    """The glyphs that are not plainly what they claim."""
    unconfirmed: set[int]
    """Those, less the ones that may honestly stand for their claims, as a small capital does."""
    suspects: set[int]
    """The fonts that need a close look."""


def screen(
    outlines: Outlines, claims: list[str], fonts: Mapping[int, range], passed_before: Mapping[int, int]
) -> Screening:
    """`fonts` has the places of each font's glyphs. `passed_before` counts those that passed on earlier pages."""
    edges, starts, missing = outlines
    leads, looks = _quick_look().at(edges, starts, list(map(_shape_of, claims)))
    font_of, unproven = _not_passed(leads, fonts, passed_before)
    suspects = set() if STAND_INS.isdisjoint(claims) else _with_stand_ins(claims, fonts)
    strays, judged, ideographic, is_missing = [], {}, {}, set(missing).__contains__
    for i, font in font_of.items():
        claim, look = alphabet.plain(claims[i]), looks.get(i)
        if is_missing(i) or (look == BLANK and not claim.strip()):
            continue
        if look == BLANK or claim.isspace() or alphabet.is_junk(claim):
            suspects.add(font)
        elif alphabet.is_ideograph(claim):
            ideographic[i] = claim
        elif can_judge(claim):
            judged[i] = claim
        elif look is not None and _is_letter(SHAPES[look]) and not alphabet.is_variant(claim):
            strays.append(font)
    if strays:
        suspects.update(font for font, count in Counter(strays).items() if count >= FEWEST_LIES)

    unclear = set(font_of)
    for i, likeness in _LIKENESSES.values(_likenesses, edges, starts, ideographic).items():
        if likeness >= IDEOGRAPH_MATCH:
            unclear.remove(i)
        else:
            suspects.add(font_of[i])
    unconfirmed = unclear.copy()
    judged = {i: claim for i, claim in judged.items() if font_of[i] not in suspects}
    for i, support in _SUPPORTS.values(_supports, edges, starts, judged).items():
        if support >= (PLAIN if font_of[i] in unproven else SUPPORTED):
            unconfirmed.remove(i)
        else:
            suspects.add(font_of[i])
    return Screening(unclear, unconfirmed, suspects)


def _not_passed(
    leads: list[float], fonts: Mapping[int, range], passed_before: Mapping[int, int]
) -> tuple[dict[int, int], set[int]]:
    """The glyphs that the quick network does not pass, each with its font, and the fonts that too few speak for."""
    font_of, unproven, floor = {}, set(), -QUICK_MARGIN
    for font, places in fonts.items():
        left = [i for i in places if leads[i] <= floor]
        if len(places) - len(left) + passed_before.get(font, 0) < PROVEN_GLYPHS:
            unproven.add(font)
            left = [i for i in places if leads[i] <= QUICK_MARGIN]
        for i in left:
            font_of[i] = font
    return font_of, unproven


@cache
def _quick_look() -> QuickLook:
    return QuickLook(network("quick"), REMEMBERED)


@lru_cache(maxsize=4096)
def _shape_of(claim: str) -> int:
    return INDEX.get(alphabet.plain(claim), -1)


def _is_letter(shape: str) -> bool:
    return shape.isalnum() or shape == IDEOGRAPH


def _with_stand_ins(claims: list[str], fonts: Mapping[int, range]) -> set[int]:
    found = {font: STAND_INS.intersection(claims[places.start : places.stop]) for font, places in fonts.items()}
    return {font for font, own in found.items() for claim in own if may_stand_in(claim, own)}


def _likenesses(edges: Floats, starts: Starts, claims: list[str]) -> Floats:
    """Of ideographs to their prototypes."""
    return ideographs().likeness(describe(edges, starts)[0], list(map(ord, claims)))


def _supports(edges: Floats, starts: Starts, claims: list[str]) -> list[float]:
    chances = network("thorough").probabilities(*describe(edges, starts))
    return [support_for(claim, row) or 0 for claim, row in zip(claims, chances, strict=True)]
