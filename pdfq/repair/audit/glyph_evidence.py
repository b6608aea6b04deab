"""A close look at one font: what each glyph's outline, and the font's own tables, say that it is."""

from dataclasses import dataclass, field
from functools import cache, lru_cache
from math import exp, log
from operator import itemgetter
from typing import Literal

import numpy as np

from pdfq._fast.fonts.raster import boxes_of, describe
from pdfq.extract.encodings import name_to_text
from pdfq.extract.fonts import PdfFont
from pdfq.fonts import Glyphs, Outlines
from pdfq.repair.audit import alphabet
from pdfq.repair.audit.alphabet import FOREIGN, IDEOGRAPH, INDEX, RARE_SIGN, SHAPES, SYMBOL, UNNAMED
from pdfq.repair.audit.code_layouts import likeliest_layout
from pdfq.repair.audit.context import NEGLIGIBLE, Chances, classify, is_upside_down
from pdfq.repair.audit.network import Floats, ideographs
from pdfq.repair.audit.support import CONTRADICTED, IDEOGRAPH_MATCH, PROVEN_GLYPHS, SUPPORTED, support_for

Origin = Literal["map", "name", "default"]

CANDIDATES = 6
LEAST_CHANCE = 1e-4
SURE = 0.8
MOSTLY_PASSED = 0.7
WITNESSES = 16
"""So many of the glyphs that passed are enough to test a font's tables and its order of glyphs."""
SMALL_CAPITAL_HEIGHT = 0.6  # ems

RIVAL_SHARE = 0.01
"""A candidate needs this share of the likeliest shape's chance, so the language never overrules a clear outline."""
CONFUSED_SHARE = 0.001
"""Within one of the groups that some typefaces draw alike."""
CONFUSABLE = tuple(map(set, ("lI1", "0O", "0o", "3зЗ", "6б", "yУ", "кk", "vν", "áά", "íί", "Σ∑", "Π∏", "|ן", "يى")))
_CONFUSED_WITH = {shape: set.union(*(g for g in CONFUSABLE if shape in g)) for group in CONFUSABLE for shape in group}
BARE_STEMS = {"l": 0.01, "I": 0.01, "1": 0.004}
"""The least share of each in a glyph that is just a stem. Gill Sans draws its 1 so."""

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
PERSIAN_DIGITS = dict(zip("0123456789", "۰۱۲۳۴۵۶۷۸۹", strict=True))
"""Persian fonts file their own digits under the ASCII ones."""


@dataclass(slots=True)
class GlyphEvidence:
    """The evidence about one code."""

    claim: str
    chances: dict[str, float] = field(default_factory=dict)
    """How likely the outline is to stand for each text, likeliest first. Twins each get their shape's whole chance."""
    support: float | None = None
    """How likely the outline is to be one that an honest font would draw for the claim. None for unknown claims."""
    exact: float = 0.0
    """How likely it is to be the claim's own shape."""
    certainty: float = 0.0
    """How likely it is to look like the first of `chances`."""
    symbol: float = 0.0
    foreign: float = 0.0
    """How likely it is to be a letter or a sign that has no class."""
    table: str = ""
    """The text by a table of the font's that the outlines bear out."""
    layout: str = ""
    """The text at its code, in a well-known order of glyphs that the outlines bear out."""
    layout_support: int = 0
    """How many of the font's other glyphs do."""
    alone: Floats | None = None
    """Its chance of being each shape, whatever the rest of the font."""
    origin: Origin = "map"
    """Where the claim comes from: a ToUnicode map, a glyph's name, or only a default encoding."""
    claim_is_code: bool = False
    width: float = 0.5
    passed: bool = False
    """Whether screening's word for it was taken."""
    blank: bool = False
    missing: bool = False

    def fit(self, text: str) -> float:
        """How well the outline alone fits a text."""
        if self.alone is None or alphabet.is_ideograph(text):
            return self.chances.get(text, 0)
        if text in PERSIAN_DIGITS and text == self.table:
            return float(self.alone[[INDEX[text], INDEX[PERSIAN_DIGITS[text]]]].sum())
        if text in INDEX:
            return max(self.alone.item(INDEX[text]), self.chances.get(text, 0) * (len(alphabet.readings(text)) > 1))
        return max(self.symbol + self.foreign, support_for(alphabet.base_of(text), self.alone) or 0)

    @property
    def is_stray(self) -> bool:
        """A plain letter or digit that claims to be something the classifier does not know, and unrelated to it."""
        return self.support is None and self.sure and self.best.isalnum() and not alphabet.is_variant(self.claim)

    @property
    def best(self) -> str:
        return next(iter(self.chances), "")

    @property
    def sure(self) -> bool:
        return self.certainty >= SURE

    @property
    def doubt(self) -> float:
        """From 0, if it is all but certain to look like the first of `chances`, to 1."""
        return 1 - log(max(1 - self.certainty, NEGLIGIBLE)) / log(NEGLIGIBLE)

    @property
    def confirmed(self) -> bool:
        return self.support is not None and self.support >= SUPPORTED

    @property
    def contradicted(self) -> bool:
        """Whether it is surely something other than its claim."""
        if self.support is None or self.confirmed:
            return False
        return self.overruled or (self.sure and self.support < CONTRADICTED)

    @property
    def overruled(self) -> bool:
        """Whether the outline and the font's own table agree on something other than the claim."""
        return self.table in self.chances and self.table != alphabet.plain(self.claim)


def look(
    font: PdfFont, glyphs: Glyphs, codes: list[int], outlines: Outlines, claims: list[str], passed: list[bool]
) -> list[GlyphEvidence]:
    """`passed` are the glyphs that passed screening. In a font where most did not, that may have been luck."""
    boxes = boxes_of(outlines.edges, outlines.starts)
    extents = boxes.tolist()
    inked = [i for i, box in enumerate(extents) if any(box)]
    # TeX's large signs hang too, but they pass screening as they are.
    if 2 * sum(passed) < len(inked) and is_upside_down([extents[i] for i in inked]):
        outlines.edges[:, 1::2] *= -1
        boxes, passed = boxes_of(outlines.edges, outlines.starts), [False] * len(codes)
    trusting = sum(passed) >= max(PROVEN_GLYPHS, MOSTLY_PASSED * len(inked))
    known = {i: _passed(claims[i]) for i in inked if trusting and passed[i]}
    seen: dict[int, GlyphEvidence] = {}
    if unknown := [i for i in inked if i not in known]:
        features, _ = describe(*outlines.select(unknown))
        order = [*unknown, *known]
        shapes = [SHAPES[INDEX.get(glyph.best, INDEX[IDEOGRAPH])] for glyph in known.values()]
        alone, chances = classify(features, shapes, boxes.take(order, axis=0), [font.width(codes[i]) for i in order])
        seen = {i: _glyph_evidence(claims[i], chances[row], alone[row]) for row, i in enumerate(unknown)}
        shares = [glyph.get(IDEOGRAPH, 0) for glyph in chances]
        _name_ideographs(list(seen.values()), features, shares, shapes.count(IDEOGRAPH))
        for i, glyph in seen.items():
            _add_small_capital(glyph, boxes.item(i, 3))
        witnesses = seen | dict(list(known.items())[:WITNESSES])
        _consult_font(font, glyphs, [codes[i] for i in witnesses], list(witnesses.values()))
    missing = set(outlines.missing)
    evidence = [
        known.get(i) or seen.get(i) or GlyphEvidence(claim, blank=i not in missing, missing=i in missing)
        for i, claim in enumerate(claims)
    ]
    for glyph, code in zip(evidence, codes, strict=True):
        if not glyph.passed:
            glyph.origin, glyph.width = _origin(font, code), font.width(code)
            glyph.claim_is_code = len(glyph.claim) == 1 and ord(glyph.claim) == code
    return evidence


@lru_cache(maxsize=4096)
def _passed(claim: str) -> GlyphEvidence:
    """All fonts share these, so nothing may change them."""
    return GlyphEvidence(claim, {alphabet.plain(claim): 1.0}, support=1.0, exact=1.0, certainty=1.0, passed=True)


def _origin(font: PdfFont, code: int) -> Origin:
    if font.to_unicode is not None and font.to_unicode.get(code) is not None:
        return "map"
    return "default" if font.describe(code)[1] else "name"


def _glyph_evidence(claim: str, weighed: Chances, alone: Floats) -> GlyphEvidence:
    ranked = sorted(weighed.items(), key=itemgetter(1), reverse=True)
    shapes = {shape: chance for shape, chance in ranked[:CANDIDATES] if shape not in UNNAMED}
    best, most = next(iter(shapes.items()), ("", 0.0))
    if best in ("l", "I"):
        shapes |= {stem: max(shapes.get(stem, 0), most * share) for stem, share in BARE_STEMS.items()}
    chances: dict[str, float] = {}
    confused = _CONFUSED_WITH.get(best, ())
    for shape, chance in shapes.items():
        if chance >= LEAST_CHANCE and chance >= most * (CONFUSED_SHARE if shape in confused else RIVAL_SHARE):
            for text in alphabet.readings(shape):
                chances[text] = chances.get(text, 0) + chance
    plain, alike = alphabet.plain(claim), _drawn_like(best)
    return GlyphEvidence(
        claim,
        _likeliest_first(chances) if len(chances) > 1 else chances,
        support_for(plain, alone),
        exact=max(weighed.get(SHAPES[INDEX[plain]], 0), chances.get(plain, 0)) if plain in INDEX else 0.0,
        certainty=sum([chance for shape, chance in ranked if shape in alike]),
        symbol=weighed.get(SYMBOL, 0),
        foreign=weighed.get(FOREIGN, 0) + weighed.get(IDEOGRAPH, 0) + weighed.get(RARE_SIGN, 0),
        alone=alone,
    )


@cache
def _drawn_like(shape: str) -> frozenset[str]:
    confused = map(INDEX.__getitem__, _CONFUSED_WITH.get(shape, ()))
    return frozenset(SHAPES[i] for i in (*alphabet.shapes_for(shape), *alphabet.shapes_for(shape.lower()), *confused))


def _likeliest_first(chances: dict[str, float]) -> dict[str, float]:
    return dict(sorted(chances.items(), key=itemgetter(1), reverse=True))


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
        cosines = ideographs().search(features[batch])
        typical = float(np.median(cosines.max(axis=1)[shares[batch] > SURE])) if (shares[batch] > SURE).sum() > 4 else 1
        cosines -= np.clip(typical - IDEOGRAPH_SPREAD, *IDEOGRAPH_NO_MATCH)
        # The further a face is from the prototypes, the less a small lead means.
        sharpness = float(np.interp(typical, *SHARPNESS))
        scores = cosines * sharpness + (ideographs().common - np.float32(1)) * COMMON_IDEOGRAPH_NATS
        for i, row in zip(batch.tolist(), scores, strict=True):
            _add_ideographs(evidence[i], row, float(shares[i]))


def _add_ideographs(glyph: GlyphEvidence, scores: Floats, share: float) -> None:
    """`scores` are each prototype's odds against the glyph being a character that has none."""
    nearest = np.flatnonzero(scores >= scores.max() + np.log(RIVAL_SHARE))[: 10 * CANDIDATES]
    odds = np.exp(scores[nearest].astype(float))
    known = float(odds.sum() / (1 + odds.sum()))
    chances = glyph.chances.copy()
    for codepoint, part in zip(ideographs().codepoints[nearest].tolist(), odds / (1 + odds.sum()), strict=True):
        chances[chr(codepoint)] = chances.get(chr(codepoint), 0) + share * float(part)
    least = max(max(chances.values()) * RIVAL_SHARE, LEAST_CHANCE)
    glyph.foreign *= 1 - known
    if alphabet.is_ideograph(max(chances, key=chances.__getitem__)):
        glyph.certainty, glyph.symbol = known, glyph.symbol * (1 - known)
        glyph.chances = {}
    glyph.exact = max(glyph.exact, chances.get(glyph.claim, 0))
    glyph.chances = _likeliest_first(glyph.chances | {t: p for t, p in chances.items() if p >= least})


def _add_small_capital(glyph: GlyphEvidence, top: float) -> None:
    """Beyond ASCII, small capitals have no shapes of their own. An accent hides how tall the letter is."""
    best = glyph.best
    if best.isupper() and not best.isascii() and (top < SMALL_CAPITAL_HEIGHT or alphabet.base_of(best) != best):
        glyph.chances.setdefault(best.lower(), glyph.chances[best] * RIVAL_SHARE)


def _consult_font(font: PdfFont, glyphs: Glyphs, codes: list[int], evidence: list[GlyphEvidence]) -> None:
    if not font.subtype.startswith("CID"):
        _consult_layouts(codes, evidence)
    labels = glyphs.labels(codes)
    _consult([name_to_text(name) or "" for name, _ in labels], evidence)
    _consult([character for _, character in labels], evidence)


def _consult_layouts(codes: list[int], evidence: list[GlyphEvidence]) -> None:
    seen = [{INDEX.get(text, -1) for text in glyph.chances} for glyph in evidence]
    layout, fits = likeliest_layout(codes, seen)
    # A sign that has no class fits any glyph that is like none, but is no evidence for the layout.
    unnamed = sum(
        code in layout and layout[code] not in INDEX and glyph.symbol + glyph.foreign > SUPPORTED
        for code, glyph in zip(codes, evidence, strict=True)
    )
    if any(fits) and sum(fits) + min(unnamed, sum(fits)) >= TABLE_AGREEMENT * len(fits) - (len(fits) > 2):
        for glyph, code, fit in zip(evidence, codes, fits, strict=True):
            if not glyph.passed:
                glyph.layout, glyph.layout_support = alphabet.plain(layout.get(code, "")), sum(fits) - fit
                # The outline of ℜ is an example of R, so the two are not rivals.
                if glyph.layout not in INDEX and (letter := alphabet.unstyled(glyph.layout)) in glyph.chances:
                    glyph.chances = {glyph.layout if t == letter else t: p for t, p in glyph.chances.items()}


def _consult(texts: list[str], evidence: list[GlyphEvidence]) -> None:
    """Believe a table only if it agrees with the outlines: the writer of a false map often falsifies the tables too."""
    entries = [
        (alphabet.plain(text), glyph)
        for text, glyph in zip(texts, evidence, strict=True)
        if text and not alphabet.is_junk(text)
    ]
    checks = [
        text in glyph.chances or any(alphabet.look_alike(text, seen) for seen in glyph.chances)
        if glyph.sure
        else glyph.foreign + glyph.symbol < SURE
        for text, glyph in entries
        if text in INDEX or alphabet.is_ideograph(text)
    ]
    if sum(checks) >= TABLE_AGREEMENT * len(checks):
        for text, glyph in entries:
            if not glyph.passed:
                glyph.table = glyph.table or text
