"""A close look at one font: what each glyph's outline, and the font's own tables, say that it is."""

from functools import lru_cache
from itertools import islice, repeat
from math import exp, log
from statistics import median
from typing import Literal

import numpy as np

from pdfq._fast.fonts.raster import boxes_of, describe
from pdfq._fast.repair.context import classify, inked_in, is_upside_down
from pdfq._fast.repair.evidence import GlyphEvidence, classified, likeliest_first
from pdfq._fast.repair.prototypes import likeliest_prototypes
from pdfq.extract.encodings import name_to_text
from pdfq.extract.fonts import PdfFont
from pdfq.fonts import Glyphs, Outlines
from pdfq.repair.audit import alphabet
from pdfq.repair.audit.alphabet import IDEOGRAPH, INDEX, SHAPES
from pdfq.repair.audit.code_layouts import likeliest_layout
from pdfq.repair.audit.network import Floats, ideographs
from pdfq.repair.audit.support import (
    CANDIDATES,
    IDEOGRAPH_MATCH,
    LEAST_CHANCE,
    PROVEN_GLYPHS,
    RIVAL_SHARE,
    SUPPORTED,
    SURE,
)

Origin = Literal["map", "name", "default"]
Entry = tuple[str, GlyphEvidence]
"""What a table of the font's says that a glyph is."""

MOSTLY_PASSED = 0.7
WITNESSES = 16
"""So many of the glyphs that passed are enough to test a font's tables and its order of glyphs."""
SMALL_CAPITAL_HEIGHT = 0.6  # ems

IDEOGRAPH_NO_MATCH = (0.62, 0.72)
"""Bounds on the cosine at which a prototype is as likely as a character that has none."""
IDEOGRAPH_SPREAD = 0.15
"""How far below the font's typical cosine that is."""
NATS_PER_COSINE = 100
SHARPNESS = ((0.8, 0.9), (NATS_PER_COSINE / 2, NATS_PER_COSINE))
COMMON_IDEOGRAPH_NATS = 3
AMONG_IDEOGRAPHS = 0.3
IDEOGRAPH_BATCH = 64

TABLE_AGREEMENT = 0.8


def look(
    font: PdfFont, glyphs: Glyphs, codes: list[int], outlines: Outlines, claims: list[str], passed: list[bool]
) -> list[GlyphEvidence]:
    """`passed` are the glyphs that passed screening. In a font where most did not, that may have been luck."""
    boxes = boxes_of(outlines.edges, outlines.starts)
    inked = inked_in(boxes)
    # TeX's large signs hang too, but they pass screening as they are.
    if 2 * sum(passed) < len(inked) and is_upside_down(boxes):
        outlines.edges[:, 1::2] *= -1
        boxes, passed = boxes_of(outlines.edges, outlines.starts), [False] * len(codes)
    trusting = sum(passed) >= max(PROVEN_GLYPHS, MOSTLY_PASSED * len(inked))
    known = {i: _passed(claims[i]) for i in inked if trusting and passed[i]}
    seen: dict[int, GlyphEvidence] = {}
    if unknown := [i for i in inked if i not in known]:
        features, _ = describe(*outlines.select(unknown))
        order = [*unknown, *known]
        shapes = [_shape_of(claims[i]) for i in known]
        alone, chances = classify(features, shapes, boxes.take(order, axis=0), [font.width(codes[i]) for i in order])
        seen = {i: classified(claims[i], chances[row], alone[row]) for row, i in enumerate(unknown)}
        shares = [glyph.of(IDEOGRAPH) for glyph in chances]
        _name_ideographs(list(seen.values()), features, shares, shapes.count(IDEOGRAPH))
        for i, glyph in seen.items():
            if not glyph.best.isascii():
                _add_small_capital(glyph, boxes.item(i, 3))
        witnesses = {codes[i]: known[i] for i in islice(known, WITNESSES)}
        _consult_font(font, glyphs, {codes[i]: glyph for i, glyph in seen.items()}, witnesses)
    missing = set(outlines.missing)
    for i in set(range(len(codes))).difference(inked):
        seen[i] = GlyphEvidence(claims[i], blank=i not in missing, missing=i in missing)
    for i, glyph in seen.items():
        glyph.origin, glyph.width = _origin(font, codes[i]), font.width(codes[i])
        glyph.claim_is_code = len(glyph.claim) == 1 and ord(glyph.claim) == codes[i]
    return list(map((known | seen).__getitem__, range(len(codes))))


@lru_cache(maxsize=4096)
def _passed(claim: str) -> GlyphEvidence:
    """All fonts share these, so nothing may change them."""
    return GlyphEvidence(claim, alphabet.plain(claim), 1.0, passed=True)


@lru_cache(maxsize=4096)
def _shape_of(claim: str) -> str:
    """For one that has passed."""
    return SHAPES[INDEX.get(alphabet.plain(claim), INDEX[IDEOGRAPH])]


def _origin(font: PdfFont, code: int) -> Origin:
    if font.to_unicode is not None and font.to_unicode.get(code) is not None:
        return "map"
    return "default" if font.describe(code)[1] else "name"


def _name_ideographs(evidence: list[GlyphEvidence], features: Floats, chances: list[float], others: int) -> None:
    """Share each glyph's chance of being an ideograph among the characters that it is nearest to."""
    claims = [alphabet.plain(glyph.claim) for glyph in evidence]
    if claimed := [i for i, claim in enumerate(claims) if alphabet.is_ideograph(claim)]:
        cosines = ideographs().likeness(features[claimed], [ord(claims[i]) for i in claimed])
        for i, cosine in zip(claimed, cosines.tolist(), strict=True):
            if not np.isnan(cosine):
                evidence[i].support = exp(min(0, cosine - IDEOGRAPH_MATCH) * NATS_PER_COSINE)
    if not others and max(chances) <= SUPPORTED:
        return
    shares = np.array(chances)
    # The simplest ideographs are taken for kana and signs, so among other ideographs every glyph is tried.
    if (shares > SURE).sum() + others >= 2:
        shares = np.maximum(shares, AMONG_IDEOGRAPHS)
    rows = np.flatnonzero(shares > SUPPORTED)
    for start in range(0, len(rows), IDEOGRAPH_BATCH):
        batch = rows[start : start + IDEOGRAPH_BATCH]
        model = ideographs()
        cosines = model.search(features[batch])
        highest, is_sure = cosines.max(axis=1), shares[batch] > SURE
        typical = median(highest[is_sure].tolist()) if is_sure.sum() > 4 else 1
        neutral = min(max(typical - IDEOGRAPH_SPREAD, IDEOGRAPH_NO_MATCH[0]), IDEOGRAPH_NO_MATCH[1])
        # The further a face is from the prototypes, the less a small lead means.
        scale = neutral, float(np.interp(typical, *SHARPNESS)), COMMON_IDEOGRAPH_NATS, -log(RIVAL_SHARE)
        for i, row, most in zip(batch.tolist(), cosines, highest.tolist(), strict=True):
            scores = islice(likeliest_prototypes(row, model.common, most, *scale).items(), 10 * CANDIDATES)
            odds = [(chr(model.codepoints.item(place)), exp(score)) for place, score in scores]
            _add_ideographs(evidence[i], odds, shares.item(i))


def _add_ideographs(glyph: GlyphEvidence, odds: list[tuple[str, float]], share: float) -> None:
    """`odds` are those of some prototypes against the glyph being a character that has none."""
    total, chances = sum([own for _, own in odds]), glyph.chances.copy()
    for text, own in odds:
        chances[text] = chances.get(text, 0) + share * own / (1 + total)
    known = total / (1 + total)
    least = max(max(chances.values()) * RIVAL_SHARE, LEAST_CHANCE)
    glyph.foreign *= 1 - known
    if alphabet.is_ideograph(max(chances, key=chances.__getitem__)):
        glyph.certainty, glyph.symbol = known, glyph.symbol * (1 - known)
        glyph.chances = {}
    glyph.exact = max(glyph.exact, chances.get(glyph.claim, 0))
    glyph.chances = likeliest_first(glyph.chances | {t: p for t, p in chances.items() if p >= least})


def _add_small_capital(glyph: GlyphEvidence, top: float) -> None:
    """Beyond ASCII, small capitals have no shapes of their own. An accent hides how tall the letter is."""
    best = glyph.best
    if best.isupper() and (top < SMALL_CAPITAL_HEIGHT or alphabet.base_of(best) != best):
        glyph.chances.setdefault(best.lower(), glyph.chances[best] * RIVAL_SHARE)


def _consult_font(
    font: PdfFont, glyphs: Glyphs, seen: dict[int, GlyphEvidence], witnesses: dict[int, GlyphEvidence]
) -> None:
    """Both are by code. The witnesses have passed screening, and only bear out what is said of the others."""
    if not font.subtype.startswith("CID"):
        _consult_layouts([*seen, *witnesses], [*seen.values(), *witnesses.values()])
    if not any(tables := _entries(glyphs, seen)):
        return
    for own, others in zip(tables, _entries(glyphs, witnesses), strict=True):
        if own and _is_borne_out(own + others):
            for text, glyph in own:
                glyph.table = glyph.table or text


def _entries(glyphs: Glyphs, evidence: dict[int, GlyphEvidence]) -> tuple[list[Entry], list[Entry]]:
    """What the font's names say of these glyphs, and what its Unicode table says."""
    named, filed = [], []
    for (name, character), glyph in zip(glyphs.labels(list(evidence)), evidence.values(), strict=True):
        if name and (text := name_to_text(name)) and not alphabet.is_junk(text):
            named.append((alphabet.plain(text), glyph))
        if character and not alphabet.is_junk(character):
            filed.append((alphabet.plain(character), glyph))
    return named, filed


def _consult_layouts(codes: list[int], evidence: list[GlyphEvidence]) -> None:
    layout, fits = likeliest_layout(codes, [set(map(INDEX.get, glyph.chances, repeat(-1))) for glyph in evidence])
    # A sign that has no class fits any glyph that is like none, but is no evidence for the layout.
    unnamed = sum(
        glyph.symbol + glyph.foreign > SUPPORTED and code in layout and layout[code] not in INDEX
        for code, glyph in zip(codes, evidence, strict=True)
    )
    if any(fits) and sum(fits) + min(unnamed, sum(fits)) >= TABLE_AGREEMENT * len(fits) - (len(fits) > 2):
        for glyph, code, fit in zip(evidence, codes, fits, strict=True):
            if not glyph.passed:
                glyph.layout, glyph.layout_support = alphabet.plain(layout.get(code, "")), sum(fits) - fit
                # The outline of ℜ is an example of R, so the two are not rivals.
                if glyph.layout not in INDEX and (letter := alphabet.unstyled(glyph.layout)) in glyph.chances:
                    glyph.chances = {glyph.layout if t == letter else t: p for t, p in glyph.chances.items()}


def _is_borne_out(entries: list[Entry]) -> bool:
    """Believe a table only if it agrees with the outlines: the writer of a false map often falsifies the tables too."""
    checks = [
        text in glyph.chances or any(alphabet.look_alike(text, seen) for seen in glyph.chances)
        if glyph.sure
        else glyph.foreign + glyph.symbol < SURE
        for text, glyph in entries
        if text in INDEX or alphabet.is_ideograph(text)
    ]
    return sum(checks) >= TABLE_AGREEMENT * len(checks)
