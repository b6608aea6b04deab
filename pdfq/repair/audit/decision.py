"""Turns the probabilities of a glyph's texts into what is done: its claim stays, is replaced, or becomes a gap."""

from functools import lru_cache
from itertools import compress, repeat
from typing import NamedTuple

from pdfq._fast.repair.evidence import GlyphEvidence
from pdfq.quality.gates import RepairGates
from pdfq.repair.audit import alphabet
from pdfq.repair.audit.alphabet import CONFUSABLE, UNDECODABLE, UNNAMED, is_alphanumeric
from pdfq.repair.audit.font_evidence import FontEvidence
from pdfq.repair.audit.look_alikes import MOSTLY, reweighed, right_member, without_infixes, without_upsilon
from pdfq.repair.audit.questions import ORNAMENT_TEXT, UNREAD_TEXT
from pdfq.repair.audit.solver import Beliefs
from pdfq.repair.audit.support import FEWEST_LIES, HARD_FACE, PLAIN, SURE
from pdfq.repair.audit.words import Surroundings
from pdfq.repair.records import Witness

# The scale of a glyph's agreement.
CONFIRMED, ORNAMENT, UNKNOWN, BLEMISH, DOUBTFUL, FALSE = 1.0, 0.5, 0.0, -0.3, -0.6, -1.0

LEAST_CANDIDATE = 0.01
UNREAD_IN_PRINT = 0.05
"""The model is fitted on far more handwriting and foreign scripts than real files have. This makes up for it."""
TIE = 0.75
"""A claim that is this near to a letter that is drawn like it is no worse a guess, and stays."""
DRAWN_ALIKE = (*CONFUSABLE, set("lı"), set("∘0o"))
PICTURES = frozenset(alphabet.PICTOGRAPHS + "•" + UNDECODABLE)


class Decision(NamedTuple):
    agreement: float
    text: str | None = None
    """What to write in place of the claim, if anything."""
    witness: Witness = "outline"
    confidence: float = 0.0
    """The probability that the text is right, or the claim if that stays, or else one of the candidates."""
    candidates: tuple[str, ...] = ()
    """For a doubtful glyph, what it may be."""
    reason: str = "some glyphs could each be several characters"
    """For a doubtful glyph, why repair gave up."""


PASSED, _UNKNOWN = Decision(CONFIRMED, confidence=1.0), Decision(UNKNOWN, confidence=1.0)


def unquestioned(glyph: GlyphEvidence) -> Decision:
    return PASSED if glyph.confirmed else _UNKNOWN


def decide(
    font: FontEvidence, glyph: GlyphEvidence, beliefs: Beliefs, around: Surroundings, gates: RepairGates
) -> Decision:
    beliefs, claim = without_infixes(without_upsilon(beliefs, glyph, around), around), glyph.claim
    if claim in beliefs and _has_no_witness(font, glyph, around):
        beliefs = reweighed(beliefs, {claim}, 0)
    if glyph.foreign < LEAST_CANDIDATE < beliefs.get(UNREAD_TEXT, 0) and glyph.certainty > MOSTLY and _is_print(font):
        beliefs = reweighed(beliefs, {UNREAD_TEXT}, UNREAD_IN_PRINT)
    text = next(iter(beliefs))
    confidence, of_claim = probability_of(text, beliefs), probability_of(claim, beliefs)
    if alphabet.is_ideograph(claim) and not font.lying:
        # The prototypes do not cover calligraphy, so being like none of them says nothing against a claim.
        of_claim += beliefs.get(UNREAD_TEXT, 0)
    is_outdone = text not in UNNAMED and beliefs[text] - beliefs.get(claim, 0) >= gates.min_look_alike_confidence
    is_tied = of_claim > TIE * confidence and any(map({text, claim}.issubset, CONFUSABLE))
    if (of_claim + confidence * (is_tied and text != claim)) >= gates.min_claim_confidence and not is_outdone:
        return unquestioned(glyph)._replace(confidence=of_claim)
    # A run of one sign is a leader or a rule, and nothing is at stake in which.
    is_leader = around.repeated > MOSTLY and not text.isalnum() and glyph.chances.get(text, 0) >= PLAIN
    is_seconded = confidence >= gates.min_look_alike_confidence and _is_seconded_by_words(text, font, glyph, around)
    if text not in UNNAMED and (is_leader or is_seconded or _is_enough(confidence, text, glyph, beliefs, gates)):
        if confidence < gates.min_confidence and glyph.chances.get(text.swapcase(), 0) >= PLAIN:
            # The language is a poor judge of the first letter of a name or a heading.
            text, confidence = text.swapcase(), beliefs.get(text.swapcase(), 0)
        written = right_member(text, glyph, font, around)
        return Decision(_gravity(font, claim, written, around), written, _witness(glyph, text), confidence)
    if glyph.blank and not font.lying:
        return Decision(UNKNOWN)
    nameless = sum(beliefs.get(picture, 0) for picture in (ORNAMENT_TEXT, *PICTURES))
    if not (around.between_letters or around.own_letters > MOSTLY):
        # Only words could show that what looks like an icon is a letter.
        nameless = max(nameless, (glyph.symbol - glyph.foreign) * (1 - of_claim))
    if nameless >= gates.min_look_alike_confidence:
        return Decision(ORNAMENT) if alphabet.is_junk(claim) else Decision(BLEMISH, UNDECODABLE, "outline", nameless)
    candidates = tuple(other for other, share in beliefs.items() if other not in UNNAMED and share >= LEAST_CANDIDATE)
    doubtful = Decision(DOUBTFUL, confidence=sum(map(beliefs.__getitem__, candidates)), candidates=candidates)
    if text == UNREAD_TEXT:
        return doubtful._replace(reason="some glyphs are like no character that it knows")
    return doubtful


def _is_print(font: FontEvidence) -> bool:
    return font.tally.foreign < FEWEST_LIES and font.tally.doubt < HARD_FACE * font.tally.glyphs


def _is_seconded_by_words(text: str, font: FontEvidence, glyph: GlyphEvidence, around: Surroundings) -> bool:
    """Whether the outline and several words both prefer this letter, in a typeface that is easy to read."""
    is_in_words = around.words > 1 and around.own_letters > MOSTLY
    return is_in_words and text.isalpha() and glyph.chances.get(text, 0) > MOSTLY and _is_print(font)


def _has_no_witness(font: FontEvidence, glyph: GlyphEvidence, around: Surroundings) -> bool:
    """Only words, or the rest of a decorative font, could show that a glyph is the letter that it is nothing like."""
    if not (font.embedded and glyph.claim.isascii() and glyph.claim.isalnum()) or glyph.confirmed or glyph.blank:
        return False
    if glyph.symbol >= PLAIN and around.alone == 1:
        return True
    is_unlike = glyph.contradicted or glyph.symbol + glyph.foreign > SURE
    return is_unlike and font.tally.glyphs <= FEWEST_LIES and not (around.own_letters or around.other_letters)


def probability_of(text: str, beliefs: Beliefs) -> float:
    """That the glyph is this text, or one that it would do no harm to have taken for it."""
    return sum(compress(beliefs.values(), map(is_as_good, repeat(text), beliefs))) if text in beliefs else 0.0


@lru_cache(maxsize=4096)
def is_as_good(text: str, other: str) -> bool:
    if is_alphanumeric(text) or is_alphanumeric(other):
        return text == other or (text in alphabet.INDEX and other in alphabet.GREEK_FORMS.get(text, ()))
    return alphabet.look_alike(text, other)


def _is_enough(confidence: float, text: str, glyph: GlyphEvidence, beliefs: Beliefs, gates: RepairGates) -> bool:
    """Less will do where the doubt is between things that are drawn alike: two letters, or a sign and an ornament.

    And where the outline and the font's order of glyphs agree, since OCR would be a poorer witness than those.
    """
    if confidence >= gates.min_confidence:
        return True
    alike = {text.lower(), text.upper(), *(other for group in DRAWN_ALIKE if text in group for other in group)}
    alike.update(alphabet.readings(alphabet.SHAPES[alphabet.INDEX[text]]) if text in alphabet.INDEX else ())
    alike.update([ORNAMENT_TEXT] * (not text.isascii()))
    toss_up = sum(share for other, share in beliefs.items() if other in alike or is_as_good(text, other))
    is_seconded = text == glyph.best == glyph.layout and glyph.layout_support >= FEWEST_LIES
    return (is_seconded or toss_up >= gates.min_confidence) and confidence >= gates.min_look_alike_confidence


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
