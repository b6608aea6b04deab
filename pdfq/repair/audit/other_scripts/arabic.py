"""What the glyph classifier gets wrong about the Arabic script, or cannot see."""

import re
import unicodedata

from pdfq import language
from pdfq.repair.audit.decision import CONFIRMED, DOUBTFUL, FALSE, UNKNOWN, Decision
from pdfq.repair.audit.other_scripts.font import NO_WIDTH, Decisions, ReviewedFont
from pdfq.repair.audit.words import spell
from pdfq.repair.records import Witness

LETTER = re.compile("[\u0621-\u063f\u0641-\u064a\u0671-\u06d3\ufb50-\ufbff\ufe80-\ufefc]")
DIGIT = re.compile("[\u0660-\u0669\u06f0-\u06f9]")
DECIMAL_POINTS = frozenset("/,،٫ر")
"""What Persian fonts draw for a full stop among their digits."""

HONEST_SHARE = 0.9
"""A font with this share of its letters undisputed has a true map, unless its own tables say otherwise."""
BETTER_BITS = 6.0
FEWEST_WORDS = 3
"""In such a font, a claim falls only if this many words read that much better with another letter."""
DOTS_HEIGHT = 0.3
"""In ems."""


def _seen(decision: Decision) -> tuple[str, ...]:
    return (decision.text,) if decision.text else decision.candidates


def keep_digits(font: ReviewedFont, decided: Decisions) -> Decisions:
    """Persian fonts draw their own digits for the ASCII ones, which mean the same number."""
    seen = {number: _seen(decided[number]) for number in font.numbers if number in decided}
    values = {n: str(unicodedata.digit(texts[0])) for n, texts in seen.items() if texts and DIGIT.fullmatch(texts[0])}
    if not any(value in (font.claims[number], font.tables[number]) for number, value in values.items()):
        # In a decorative face they may not be recognised, but its table still names them.
        is_arabic = any(map(LETTER.match, font.claims.values()))
        seen = {number: texts for number, texts in seen.items() if is_arabic and font.tables[number].isdecimal()}
    decisions = {}
    for number, texts in seen.items():
        claim, table = font.claims[number], font.tables[number]
        if claim == "." and (table == "." or DECIMAL_POINTS.intersection(texts)):
            decisions[number] = Decision(CONFIRMED)
        elif claim.isascii() and claim.isdecimal():
            # Its zero is a dot, and its one a stroke, so a digit that is not seen to be another stands.
            value = table if table.isascii() and table.isdecimal() else values.get(number, claim)
            witness: Witness = "table" if value == table else "outline"
            decisions[number] = Decision(CONFIRMED) if value == claim else Decision(FALSE, value, witness, 1.0)
    return decisions


def keep_contextual_forms(font: ReviewedFont, decided: Decisions) -> Decisions:
    """A calligraphic face such as Amiri has dozens of forms of each letter, and some look more like another letter."""
    letters = [number for number, claim in font.claims.items() if LETTER.match(claim)]
    disputed = [number for number in letters if number in decided and decided[number].agreement < UNKNOWN]
    is_honest = len(disputed) <= round((1 - HONEST_SHARE) * len(letters))
    if not disputed or not is_honest or any(decided[number].witness == "table" for number in disputed):
        return {}
    texts = font.texts(decided)
    words = font.words(disputed, texts)
    tag = language.identify(" ".join(spell(word, texts) for own in words.values() for word in own)).language

    def bits(number: int, text: str) -> float:
        before, texts[number] = texts[number], text
        cost = language.cost(" ".join(spell(word, texts) for word in words[number]) + " ", tag)
        texts[number] = before
        return cost

    def reads_well(number: int) -> bool:
        rivals = [bits(number, text) for text in _seen(decided[number]) if LETTER.match(text)]
        return len(words[number]) < FEWEST_WORDS or all(
            bits(number, font.claims[number]) < rival + BETTER_BITS for rival in rivals
        )

    return {number: Decision(UNKNOWN) for number in disputed if reads_well(number)}


def doubt_loose_dots(font: ReviewedFont, decided: Decisions) -> Decisions:
    """Calibri draws some pairs of letters without their dots, and then the dots. Word gives each a letter."""
    narrow = [n for n, claim in font.claims.items() if LETTER.match(claim) and font.widths[n] < NO_WIDTH]
    # Amiri too has letters of no width. Word is known by its leaving the font's own map in place.
    if not narrow or not any(map(LETTER.match, font.tables.values())) or font.is_spelt_out:
        return {}
    unlisted = {number: font.glyphs[number] for number in narrow if not LETTER.match(font.tables[number])}
    return {n: Decision(DOUBTFUL) for n, glyph in unlisted.items() if 0 < glyph.top - glyph.bottom < DOTS_HEIGHT}


def keep_long_ligatures(font: ReviewedFont, decided: Decisions) -> Decisions:
    """The classifier knows lam-alef, and takes the ligature of the article with it for that alone."""
    return {
        number: Decision(UNKNOWN)
        for number, claim in font.claims.items()
        if len(claim) > 2 and LETTER.match(claim) and number in decided and not font.tables[number]
        if any(len(text) > 1 and text in claim for text in _seen(decided[number]))
    }
