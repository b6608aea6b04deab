"""What the glyph classifier gets wrong about the Arabic script, or cannot see."""

import re
import unicodedata

from pdfq import language
from pdfq._fast.fonts.raster import describe
from pdfq.repair.audit.alphabet import SHAPES, UNDECODABLE, shapes_for
from pdfq.repair.audit.decision import CONFIRMED, DOUBTFUL, FALSE, UNKNOWN, Decision
from pdfq.repair.audit.network import network
from pdfq.repair.audit.other_scripts.font import NO_WIDTH, Decisions, ReviewedFont
from pdfq.repair.audit.words import spell
from pdfq.repair.records import Witness

LETTER = re.compile("[\u0621-\u063f\u0641-\u064a\u0671-\u06d3\ufb50-\ufbff\ufe80-\ufefc]")
BLOCK = range(0x600, 0x700)
PERSIAN = str.maketrans("يىك", "ییک")
SHARING_FORMS = str.maketrans("يىےكہھەۃںۀۂ", "یییکهههةنهه")
"""Letters that have a form in common, for which a font may have one glyph."""
DOTLESS = frozenset("ٮٯڡں")
VOWEL_MARK = re.compile("[\u064b-\u0652]")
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
OVER_BASELINE = 0.08
"""In ems. A letter has ink at this height, and a mark is all above or below it."""


def _seen(decision: Decision) -> tuple[str, ...]:
    return (decision.text,) if decision.text else decision.candidates


def _is_disputed(number: int, decided: Decisions) -> bool:
    return number in decided and decided[number].agreement < UNKNOWN


def _is_unknown(claim: str) -> bool:
    """Whether it is a letter so rare that the classifier has no say on it."""
    return LETTER.fullmatch(claim) is not None and not shapes_for(claim)


def _is_no_mark(font: ReviewedFont, number: int) -> bool:
    """Whether it claims a vowel mark, and yet stands on the line with a width of its own."""
    if not VOWEL_MARK.fullmatch(font.claims[number]) or font.widths[number] < NO_WIDTH:
        return False
    return font.glyphs[number].bottom < OVER_BASELINE < font.glyphs[number].top


def read_substitutions(font: ReviewedFont, decided: Decisions) -> Decisions:
    """A font's own map names few of its letters' forms. Its substitutions name the rest, and Word leaves them in."""
    if not any(map(LETTER.match, font.claims.values())):
        return {}
    unheard = {number for number in font.numbers if _is_no_mark(font, number) or _is_unknown(font.claims[number])}
    if not unheard and not any(_is_disputed(number, decided) for number in font.numbers):
        return {}
    is_persian = any(table in ("ی", "ک") for table in font.tables.values())
    decisions = {}
    for number, (_, substituted) in zip(font.numbers, font.program.shaped_texts(font.codes, BLOCK), strict=True):
        # The audit has weighed the map already, for the claims that it could judge.
        table = unicodedata.normalize("NFKC", font.tables[number])
        text = substituted if not table else table if number in unheard else ""
        if not LETTER.match(text) or not DOTLESS.isdisjoint(text):
            continue
        if text.translate(SHARING_FORMS) == unicodedata.normalize("NFKC", font.claims[number]).translate(SHARING_FORMS):
            decisions[number] = Decision(CONFIRMED)
        else:
            decisions[number] = Decision(FALSE, text.translate(PERSIAN) if is_persian else text, "table", 1.0)
    return decisions


def doubt_false_marks(font: ReviewedFont, decided: Decisions) -> Decisions:
    """Word's maps run on from the letters into the vowel marks."""
    standing = (n for n in font.numbers if _is_no_mark(font, n) and not _is_disputed(n, decided))
    return {number: Decision(DOUBTFUL) for number in standing if not VOWEL_MARK.match(font.tables[number][-1:])}


def _unnamed_digits(font: ReviewedFont, numbers: list[int]) -> dict[int, tuple[str, ...]]:
    """What the outlines are of the digits that the audit has given up on, as it does where a font shows no words."""
    if not (digits := [number for number in numbers if font.claims[number].isdecimal()]):
        return {}
    scores = network("thorough").scores(*describe(*font.outlines.select(list(map(font.numbers.index, digits)))))
    return {number: (SHAPES[best],) for number, best in zip(digits, scores.argmax(axis=1).tolist(), strict=True)}


def keep_digits(font: ReviewedFont, decided: Decisions) -> Decisions:
    """Persian fonts draw their own digits for the ASCII ones, which mean the same number."""
    seen = {number: _seen(decided[number]) for number in font.numbers if number in decided}
    seen |= _unnamed_digits(font, [number for number, texts in seen.items() if texts == (UNDECODABLE,)])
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
    """A calligraphic face such as Amiri has dozens of forms of each letter, and some look more like another letter.

    In a true map such a claim stays unless its words speak against it, and in a false one if they speak for it.
    """
    letters = [number for number, claim in font.claims.items() if LETTER.match(claim)]
    false = [number for number in letters if _is_disputed(number, decided)]
    disputed = [number for number in false if decided[number].witness != "table"]
    if not disputed:
        return {}
    is_honest = len(false) == len(disputed) <= round((1 - HONEST_SHARE) * len(letters))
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
        behind = bits(number, font.claims[number]) - min(rivals) if rivals else 0
        return (len(words[number]) < FEWEST_WORDS or behind < BETTER_BITS) if is_honest else behind < -BETTER_BITS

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
