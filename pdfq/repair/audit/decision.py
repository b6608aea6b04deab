"""Decides what one glyph of a suspect font is, and whether that is sure enough to act on."""

from typing import NamedTuple

from pdfq.quality.gates import RepairGates
from pdfq.repair.audit import alphabet
from pdfq.repair.audit.alphabet import UNDECODABLE
from pdfq.repair.audit.font_evidence import FontEvidence
from pdfq.repair.audit.glyph_evidence import CONFUSABLE, GlyphEvidence
from pdfq.repair.records import Witness

# The scale of a glyph's agreement.
CONFIRMED, ORNAMENT, UNKNOWN, BLEMISH, DOUBTFUL, FALSE = 1.0, 0.5, 0.0, -0.3, -0.6, -1.0

PLAIN_TO_SEE = 0.9
LONE_LETTER_SCRIPTS = ("", "LATIN", "GREEK", alphabet.EAST_ASIAN)
"""Outside a word, a letter of any other script is more likely a sign that resembles it."""


class Decision(NamedTuple):
    agreement: float
    text: str | None = None
    """What to write in place of the claim, if anything."""
    witness: Witness = "outline"
    confidence: float = 0.0
    candidates: tuple[str, ...] = ()
    """For a doubtful glyph, what it may be."""


class Setting(NamedTuple):
    """What a glyph is drawn beside."""

    in_words: bool
    among_letters: bool
    """Between two, or beside one in several words, as a bullet or a dagger would not be."""


def decide(
    suspect: FontEvidence, glyph: GlyphEvidence, beliefs: dict[str, float], setting: Setting, gates: RepairGates
) -> Decision:
    """`beliefs` are the solver's, likeliest first. There are none if the claim was not in question, or nothing fits."""
    claim, caught = glyph.claim, suspect.caught(glyph)
    text, junk = next(iter(beliefs), claim), alphabet.is_junk(claim)
    if glyph.blank and not beliefs:
        return Decision(UNKNOWN)
    if text == claim and not junk and (beliefs or not caught or claim.isspace()):
        return Decision(CONFIRMED if glyph.confirmed or (caught and glyph.table == claim) else UNKNOWN)
    in_words = suspect.shows_text or setting.in_words
    belief = sum(share for other, share in beliefs.items() if _as_good(text, other, claim))
    named = 1.0 if text == glyph.table else 1 - min(1, glyph.symbol + glyph.foreign)
    sure = belief * named >= (
        _enough(text, glyph, beliefs, gates) if caught or (junk and in_words) else gates.min_lone_confidence
    )
    sure |= caught and belief >= gates.min_lone_confidence and named >= gates.min_look_alike_confidence
    if sure and (in_words or text == glyph.table or alphabet.script_of(text) in LONE_LETTER_SCRIPTS):
        return Decision(_gravity(suspect, claim, text, in_words), text, _witness(glyph, text), belief * named)
    if not (caught or junk):
        # Something is wrong, but what? That is worth OCR only if the claim is surely false, and words are at stake.
        grave = (
            beliefs.get(claim, 0) < 1 - gates.min_lone_confidence
            and suspect.shows_text
            and (text.isalnum() or claim.isalnum())
        )
        return Decision(DOUBTFUL if grave else BLEMISH, candidates=tuple(beliefs))
    in_text = caught or suspect.shows_text
    if suspect.is_ornament(glyph) and not (setting.among_letters and in_text):
        return Decision(ORNAMENT) if junk else Decision(BLEMISH, UNDECODABLE, "outline", 1.0)
    return Decision(DOUBTFUL if in_text else UNKNOWN, candidates=tuple(beliefs))


def _enough(text: str, glyph: GlyphEvidence, beliefs: dict[str, float], gates: RepairGates) -> float:
    toss_up = any(
        text in group and sum(beliefs.get(other, 0) for other in group) > gates.min_confidence for group in CONFUSABLE
    )
    if alphabet.is_ideograph(text) and text == glyph.best:
        # The simplest ideographs are drawn like signs and kana.
        toss_up = sum(map(alphabet.is_ideograph, beliefs)) == 1
    return gates.min_confidence if text.isalnum() and not toss_up else gates.min_look_alike_confidence


def _as_good(text: str, other: str, claim: str) -> bool:
    """Whether it would do no harm to have taken one for the other."""
    if text == other:
        return True
    if other == claim:
        return False
    if text.isalnum() or other.isalnum():
        return text.casefold() == other.casefold() or alphabet.INDEX.get(text, -1) == alphabet.INDEX.get(other)
    return alphabet.look_alike(text, other)


def _gravity(suspect: FontEvidence, claim: str, text: str, in_words: bool) -> float:
    """A wrong bullet or sign is mended in passing. Wrong words and figures make the text layer a broken one."""
    junk = alphabet.is_junk(claim)
    if (
        suspect.lying
        or (in_words and text.isalnum())
        or (suspect.shows_text and not junk and (claim.isalnum() or text == " "))
    ):
        return FALSE
    return BLEMISH if not junk else UNKNOWN if text.isalnum() else ORNAMENT


def _witness(glyph: GlyphEvidence, text: str) -> Witness:
    if text == glyph.table:
        return "table"
    return "outline" if glyph.blank or glyph.chances.get(text, 0) >= PLAIN_TO_SEE else "language"
