"""Chooses among signs that are drawn alike, by what they stand beside."""

from collections.abc import Container

from pdfq._fast.repair.evidence import GlyphEvidence
from pdfq.repair.audit.font_evidence import FontEvidence
from pdfq.repair.audit.solver import Beliefs
from pdfq.repair.audit.words import Surroundings

MOSTLY = 0.5
SOMETIMES = 0.2
RARELY = 0.05
NO_WIDTH = 0.05
NEGATION = "\u0338"

DASHES = frozenset("–—−")
INFIXES = frozenset("∈∨∧∪∩×⊂⊃")
"""The signs between two operands that are drawn much like letters."""
RINGS = frozenset("°º˚∘◦○")
TICKS = frozenset("'’´′")
CORNERS = {"⎡": ("⎣", "⌈"), "⎤": ("⎦", "⌉"), "⎣": ("⎡", "⌊"), "⎦": ("⎤", "⌋")}
"""Each end of a tall bracket, with the other end, and with what it is when it has none."""
_SET_FOR_DEGREES = frozenset("∘◦○")
STAND_INS = _SET_FOR_DEGREES | CORNERS.keys()
"""Writers set these for other signs. Their claims are true, and only their setting shows what is meant."""


def may_stand_in(claim: str, claims_of_font: Container[str]) -> bool:
    return claim in _SET_FOR_DEGREES or (claim in CORNERS and CORNERS[claim][0] not in claims_of_font)


def without_upsilon(beliefs: Beliefs, glyph: GlyphEvidence, around: Surroundings) -> Beliefs:
    """TeX's italic v is drawn like υ, which formulae avoid for that reason."""
    if (
        "υ" not in beliefs
        or (around.script == "GREEK" and around.own_letters > MOSTLY)
        or "υ" in (glyph.claim, glyph.table, glyph.layout)
    ):
        return beliefs
    merged = beliefs | {"v": beliefs.get("v", 0) + beliefs["υ"], "υ": 0}
    return dict(sorted(merged.items(), key=lambda item: -item[1]))


def without_infixes(beliefs: Beliefs, around: Surroundings) -> Beliefs:
    """In `(1 + ϵ)` the glyph is no ∈, which needs an operand on each side."""
    if around.at_edge < SOMETIMES or INFIXES.isdisjoint(beliefs):
        return beliefs
    return reweighed(beliefs, INFIXES, RARELY)


def reweighed(beliefs: Beliefs, texts: Container[str], odds: float) -> Beliefs:
    weights = {text: share * (odds if text in texts else 1) for text, share in beliefs.items()}
    total = sum(weights.values()) or 1
    return {text: weights[text] / total for text in sorted(weights, key=weights.__getitem__, reverse=True)}


def right_member(text: str, glyph: GlyphEvidence, font: FontEvidence, around: Surroundings) -> str:
    """`text` is the likeliest reading of the glyph."""
    if text in RINGS and around.like_degree > MOSTLY and not (text == "º" and font.shows_text):
        return "°"
    if text in CORNERS and around.alone < MOSTLY and may_stand_in(text, {g.best for g in font.glyphs.values()}):
        return CORNERS[text][1]
    if text in (glyph.claim, glyph.table) or (text == glyph.layout and glyph.layout_support):
        return text
    if text in DASHES:
        if min(around.digit_before, around.digit_after) > MOSTLY:
            return "–" if text == "−" or not font.shows_text else text
        if text == "−" and around.joins_words > MOSTLY / 2:
            return "–"
        starts_numbers = around.digit_after - around.digit_before > MOSTLY
        return "−" if starts_numbers or (not font.shows_text and around.between_letters <= MOSTLY) else text
    if text in TICKS and not font.shows_text and text != "´":
        return "’" if around.between_letters > MOSTLY else "′"
    if text == "^" and not font.shows_text:
        return "ˆ"
    if text in ("/", NEGATION):
        return NEGATION if glyph.width < NO_WIDTH else "/"
    return text
