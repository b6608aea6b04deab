"""Turns the probabilities of a glyph's texts into what is done: its claim stays, is replaced, or becomes a gap."""

from functools import lru_cache
from typing import NamedTuple

from pdfq.quality.gates import RepairGates
from pdfq.repair.audit import alphabet
from pdfq.repair.audit.alphabet import UNDECODABLE, UNNAMED, is_alphanumeric
from pdfq.repair.audit.font_evidence import FontEvidence
from pdfq.repair.audit.glyph_evidence import CONFUSABLE, GlyphEvidence
from pdfq.repair.audit.look_alikes import MOSTLY, right_member, without_upsilon
from pdfq.repair.audit.questions import ORNAMENT_TEXT, UNREAD_TEXT
from pdfq.repair.audit.solver import Beliefs
from pdfq.repair.audit.support import FEWEST_LIES, PLAIN
from pdfq.repair.audit.words import Surroundings
from pdfq.repair.records import Witness

# The scale of a glyph's agreement.
CONFIRMED, ORNAMENT, UNKNOWN, BLEMISH, DOUBTFUL, FALSE = 1.0, 0.5, 0.0, -0.3, -0.6, -1.0

LEAST_CANDIDATE = 0.01
PICTURES = frozenset(alphabet.PICTOGRAPHS + "•" + UNDECODABLE)


class Decision(NamedTuple):
    agreement: float
    text: str | None = None
    """What to write in place of the claim, if anything."""
    witness: Witness = "outline"
    confidence: float = 0.0
    """The probability that the text, or the claim if that stays, is right."""
    candidates: tuple[str, ...] = ()
    """For a doubtful glyph, what it may be."""
    reason: str = "some glyphs could each be several characters"
    """For a doubtful glyph, why repair gave up."""


_CONFIRMED, _UNKNOWN = Decision(CONFIRMED, confidence=1.0), Decision(UNKNOWN, confidence=1.0)


def unquestioned(glyph: GlyphEvidence) -> Decision:
    return _CONFIRMED if glyph.confirmed else _UNKNOWN


def decide(
    font: FontEvidence, glyph: GlyphEvidence, beliefs: Beliefs, around: Surroundings, gates: RepairGates
) -> Decision:
    beliefs, claim = without_upsilon(beliefs, glyph, around), glyph.claim
    text = next(iter(beliefs))
    confidence, of_claim = probability_of(text, beliefs), probability_of(claim, beliefs)
    if alphabet.is_ideograph(claim) and not font.lying:
        # The prototypes do not cover calligraphy, so being like none of them says nothing against a claim.
        of_claim += beliefs.get(UNREAD_TEXT, 0)
    if glyph.symbol >= PLAIN and not glyph.confirmed and around.alone == 1 and text == claim and claim.isalnum():
        # Only words could show that what looks like an icon is a decorative letter.
        return Decision(BLEMISH, UNDECODABLE, "outline", glyph.symbol)
    is_outdone = text not in UNNAMED and beliefs[text] - beliefs.get(claim, 0) >= gates.min_look_alike_confidence
    if of_claim >= gates.min_claim_confidence and not is_outdone:
        return unquestioned(glyph)._replace(confidence=of_claim)
    # A run of one sign is a leader or a rule, and nothing is at stake in which.
    is_leader = around.repeated > MOSTLY and not text.isalnum() and glyph.chances.get(text, 0) >= PLAIN
    if text not in UNNAMED and (is_leader or confidence >= _needed(text, glyph, beliefs, gates)):
        if confidence < gates.min_confidence and glyph.chances.get(text.swapcase(), 0) >= PLAIN:
            # The language is a poor judge of the first letter of a name or a heading.
            text, confidence = text.swapcase(), beliefs.get(text.swapcase(), 0)
        written = right_member(text, glyph, font, around)
        return Decision(_gravity(font, claim, written, around), written, _witness(glyph, text), confidence)
    if glyph.blank and not font.lying:
        return Decision(UNKNOWN)
    nameless = sum(beliefs.get(picture, 0) for picture in (ORNAMENT_TEXT, *PICTURES))
    if _is_apart(font, around):
        nameless += beliefs.get(UNREAD_TEXT, 0)
    if _is_like_nothing(font, glyph, around):
        nameless = 1 - of_claim
    if nameless >= gates.min_look_alike_confidence:
        return Decision(ORNAMENT) if alphabet.is_junk(claim) else Decision(BLEMISH, UNDECODABLE, "outline", nameless)
    candidates = tuple(other for other, share in beliefs.items() if other not in UNNAMED and share >= LEAST_CANDIDATE)
    if text == UNREAD_TEXT:
        return Decision(DOUBTFUL, candidates=candidates, reason="some glyphs are like no character that it knows")
    return Decision(DOUBTFUL, candidates=candidates)


def _is_apart(font: FontEvidence, around: Surroundings) -> bool:
    """Whether a glyph that is no known character is an icon or a rare sign, and no part of a word or figure."""
    in_figures = font.shows_text and around.digit_before + around.digit_after > MOSTLY
    return not (
        around.between_letters or around.own_letters > MOSTLY or in_figures or font.tally.foreign >= FEWEST_LIES
    )


def _is_like_nothing(font: FontEvidence, glyph: GlyphEvidence, around: Surroundings) -> bool:
    """Whether it is a sign that the outline cannot name, though it may resemble a few."""
    if glyph.symbol > MOSTLY and not font.shows_text:
        return True
    may_be_a_word = font.shows_text and glyph.best.isascii() and glyph.best.isalnum()
    stands_alone = _is_apart(font, around) and not (around.own_letters or around.other_letters)
    return stands_alone and not (glyph.sure or may_be_a_word)


def probability_of(text: str, beliefs: Beliefs) -> float:
    """That the glyph is this text, or one that it would do no harm to have taken for it."""
    return sum(share for other, share in beliefs.items() if is_as_good(text, other)) if text in beliefs else 0.0


@lru_cache(maxsize=4096)
def is_as_good(text: str, other: str) -> bool:
    if is_alphanumeric(text) or is_alphanumeric(other):
        return text == other or (text in alphabet.INDEX and other in alphabet.GREEK_FORMS.get(text, ()))
    return alphabet.look_alike(text, other)


def _needed(text: str, glyph: GlyphEvidence, beliefs: Beliefs, gates: RepairGates) -> float:
    """Less where the doubt is between things that are drawn alike: two letters, or a sign and an ornament.

    And where the outline and the font's order of glyphs agree, since OCR would be a poorer witness than those.
    """
    alike = {text.lower(), text.upper(), *(other for group in CONFUSABLE if text in group for other in group)}
    alike.update(alphabet.readings(alphabet.SHAPES[alphabet.INDEX[text]]) if text in alphabet.INDEX else ())
    alike.update([ORNAMENT_TEXT] * (not text.isascii()))
    toss_up = sum(share for other, share in beliefs.items() if other in alike or is_as_good(text, other))
    is_seconded = text == glyph.best == glyph.layout and glyph.layout_support >= FEWEST_LIES
    needed = gates.min_look_alike_confidence if is_seconded or toss_up >= gates.min_confidence else gates.min_confidence
    return min(needed, gates.min_confidence)


def _gravity(font: FontEvidence, claim: str, text: str, around: Surroundings) -> float:
    """A bullet, or a sign that claimed nothing, is mended in passing. Anything else makes the text layer broken."""
    if not alphabet.is_junk(claim):
        harmless = text in PICTURES or is_as_good(claim, text) or (text == " " and not font.shows_text)
        return BLEMISH if harmless else FALSE
    in_words = font.shows_text or around.own_letters + around.other_letters > 0
    return FALSE if font.lying or (in_words and text.isalnum()) else UNKNOWN if text.isalnum() else ORNAMENT


def _witness(glyph: GlyphEvidence, text: str) -> Witness:
    if text == glyph.table:
        return "table"
    return "outline" if glyph.blank or glyph.chances.get(text, 0) >= PLAIN else "language"
