"""A close look at one font: what each glyph's outline, and the font's own tables, say that it is."""

from dataclasses import dataclass, field
from math import exp
from typing import Literal

import numpy as np

from pdfq._fast.fonts.raster import boxes_of, describe
from pdfq.extract.encodings import name_to_text
from pdfq.extract.fonts import PdfFont
from pdfq.fonts import Glyphs, Outlines
from pdfq.repair.audit import alphabet
from pdfq.repair.audit.alphabet import FOREIGN, IDEOGRAPH, INDEX, SHAPES, SYMBOL, UNNAMED
from pdfq.repair.audit.code_layouts import likeliest_layout
from pdfq.repair.audit.context import classify, is_upside_down
from pdfq.repair.audit.network import Floats, ideographs
from pdfq.repair.audit.support import CONTRADICTED, IDEOGRAPH_MATCH, PROVEN_GLYPHS, SUPPORTED, support_for

Origin = Literal["map", "name", "default"]

CANDIDATES = 6
LEAST_CHANCE = 1e-4
SURE = 0.8
MOSTLY_PASSED = 0.7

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


@dataclass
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
            return max(float(self.alone[INDEX[text]]), self.chances.get(text, 0) * (len(alphabet.readings(text)) > 1))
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
    inked = np.flatnonzero(boxes.any(axis=1)).tolist()
    if is_upside_down(boxes[inked]):
        outlines.edges[:, 1::2] *= -1
        boxes, passed = boxes_of(outlines.edges, outlines.starts), [False] * len(codes)
    evidence = [GlyphEvidence(claim, blank=True) for claim in claims]
    for i in outlines.missing:
        evidence[i] = GlyphEvidence(claims[i], missing=True)
    trusting = sum(passed) >= max(PROVEN_GLYPHS, MOSTLY_PASSED * len(inked))
    known = {i: alphabet.plain(claims[i]) for i in inked if trusting and passed[i]}
    for i, text in known.items():
        evidence[i] = GlyphEvidence(claims[i], {text: 1.0}, support=1.0, exact=1.0, certainty=1.0, passed=True)
    if unknown := [i for i in inked if i not in known]:
        features, _ = describe(*outlines.select(unknown))
        order = [*unknown, *known]
        shapes = [INDEX.get(text, INDEX[IDEOGRAPH]) for text in known.values()]
        alone, chances = classify(features, shapes, boxes[order], [font.width(codes[i]) for i in order])
        seen = _read([claims[i] for i in unknown], features, alone, chances, shapes.count(INDEX[IDEOGRAPH]))
        for i, glyph in zip(unknown, seen, strict=True):
            evidence[i] = glyph
    for glyph, code in zip(evidence, codes, strict=True):
        if not glyph.passed:
            glyph.origin, glyph.width = _origin(font, code), font.width(code)
            glyph.claim_is_code = len(glyph.claim) == 1 and ord(glyph.claim) == code
    if not unknown:
        return evidence
    if not font.subtype.startswith("CID"):
        _consult_layouts([codes[i] for i in inked], [evidence[i] for i in inked])
    labels = glyphs.labels(codes)
    _consult([name_to_text(name) or "" for name, _ in labels], evidence)
    _consult([character for _, character in labels], evidence)
    return evidence


def _origin(font: PdfFont, code: int) -> Origin:
    if font.to_unicode is not None and font.to_unicode.get(code) is not None:
        return "map"
    return "default" if font.describe(code)[1] else "name"


def _read(
    claims: list[str], features: Floats, alone: Floats, chances: Floats, other_ideographs: int
) -> list[GlyphEvidence]:
    likeliest = np.argpartition(-chances, CANDIDATES, axis=1)[:, :CANDIDATES].tolist()
    evidence = list(map(_glyph_evidence, claims, chances, likeliest, alone))
    shares = chances[:, INDEX[IDEOGRAPH]]
    # The simplest ideographs are taken for kana and signs, so among other ideographs every glyph is tried.
    if (shares > SURE).sum() + other_ideographs >= 2:
        shares = np.maximum(shares, AMONG_IDEOGRAPHS)
    _name_ideographs(evidence, features, shares)
    _add_small_capitals(evidence)
    return evidence


def _glyph_evidence(claim: str, row: Floats, likeliest: list[int], row_alone: Floats) -> GlyphEvidence:
    shapes = _likeliest_first({SHAPES[i]: float(row[i]) for i in likeliest if SHAPES[i] not in UNNAMED})
    best, most = next(iter(shapes.items()))
    if best in ("l", "I"):
        shapes |= {stem: max(shapes.get(stem, 0), most * share) for stem, share in BARE_STEMS.items()}
    chances: dict[str, float] = {}
    for shape, chance in shapes.items():
        if chance >= max(
            most * (CONFUSED_SHARE if shape in _CONFUSED_WITH.get(best, ()) else RIVAL_SHARE), LEAST_CHANCE
        ):
            for text in alphabet.readings(shape):
                chances[text] = chances.get(text, 0) + chance
    alike = {
        *alphabet.shapes_for(best),
        *alphabet.shapes_for(best.lower()),
        *map(INDEX.__getitem__, _CONFUSED_WITH.get(best, ())),
    }
    plain = alphabet.plain(claim)
    return GlyphEvidence(
        claim,
        _likeliest_first(chances),
        support_for(plain, row_alone),
        exact=max(float(row[INDEX[plain]]), chances.get(plain, 0)) if plain in INDEX else 0.0,
        certainty=float(row[list(alike)].sum()),
        symbol=float(row[INDEX[SYMBOL]]),
        foreign=float(row[INDEX[FOREIGN]] + row[INDEX[IDEOGRAPH]]),
        alone=row_alone,
    )


def _likeliest_first(chances: dict[str, float]) -> dict[str, float]:
    return dict(sorted(chances.items(), key=lambda item: -item[1]))


def _name_ideographs(evidence: list[GlyphEvidence], features: Floats, shares: Floats) -> None:
    """Share each glyph's chance of being an ideograph among the characters that it is nearest to."""
    claims = [alphabet.plain(glyph.claim) for glyph in evidence]
    if claimed := [i for i, claim in enumerate(claims) if alphabet.is_ideograph(claim)]:
        cosines = ideographs().likeness(features[claimed], [ord(claims[i]) for i in claimed])
        for i, cosine in zip(claimed, cosines.tolist(), strict=True):
            if not np.isnan(cosine):
                evidence[i].support = exp(min(0, cosine - IDEOGRAPH_MATCH) * NATS_PER_COSINE)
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


def _add_small_capitals(evidence: list[GlyphEvidence]) -> None:
    """Accented small capitals have no shapes of their own, and are seen as capitals."""
    for glyph in evidence:
        if glyph.best.isupper() and not glyph.best.isascii():
            glyph.chances.setdefault(glyph.best.lower(), glyph.chances[glyph.best] * RIVAL_SHARE)


def _consult_layouts(codes: list[int], evidence: list[GlyphEvidence]) -> None:
    seen = [{INDEX.get(text, -1) for text in glyph.chances} for glyph in evidence]
    layout, fits = likeliest_layout(codes, seen)
    # A sign that has no class fits any glyph that is like none, but is no evidence for the layout.
    unnamed = sum(
        code in layout and layout[code] not in INDEX and glyph.symbol > SUPPORTED
        for code, glyph in zip(codes, evidence, strict=True)
    )
    if any(fits) and sum(fits) + min(unnamed, sum(fits)) >= TABLE_AGREEMENT * len(fits) - (len(fits) > 2):
        for glyph, code, fit in zip(evidence, codes, fits, strict=True):
            glyph.layout, glyph.layout_support = alphabet.plain(layout.get(code, "")), sum(fits) - fit


def _consult(texts: list[str], evidence: list[GlyphEvidence]) -> None:
    """Believe a table only if it agrees with the outlines: the writer of a false map often falsifies the tables too."""
    entries = [
        (alphabet.plain(text), glyph)
        for text, glyph in zip(texts, evidence, strict=True)
        if text and not alphabet.is_junk(text) and not glyph.blank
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
            glyph.table = glyph.table or text
