"""What a font's glyphs say together: which claims are in question, and the odds of each answer before words are read.

Odds are in nats. A claim starts far ahead in a font that is otherwise honest, and level in one that has been caught.
"""

from collections import Counter
from functools import lru_cache
from math import log

from pdfq.repair.audit import alphabet
from pdfq.repair.audit.alphabet import INDEX
from pdfq.repair.audit.glyph_evidence import GlyphEvidence
from pdfq.repair.audit.support import CONTRADICTED, FEWEST_LIES, SUPPORTED

Odds = dict[str, float]

HONEST_LEAD = 9
SECONDED_LEAD = 6
"""For a digit that draws another digit, for a bullet, or where another font of the document has been caught."""
SWAPPED_LEAD = 3
"""For a glyph that draws what another contradicted glyph claims, or that the font's own table overrules."""
CAUGHT_LEAD = 1
LONE_LEAD = 8
"""More for a letter whose font shows few others: it may be Fraktur or script in a formula."""
LONE_SIGN_LEAD = 6
ILLEGIBLE_LEAD = 40
"""More, times the share of the font that the classifier is unsure of."""
TABLE_LEAD = 5
LEAST_SUPPORT = 1e-12
BLANK_SUPPORT = 1e-6
UNSEEN_SUPPORT = 0.02
"""For a table's word on a character that the classifier does not know."""

PLAIN = 0.9
LYING_SHARE = 0.4
LEGIBLE_SHARE = 0.5
MOST_ILLEGIBLE = 0.12
TEXT_FONT_LETTERS = 5
MOST_BLANKS = 2
PICTOGRAPHS = frozenset("□○◆◊▲▼►★✓☐☑☒♠♣♥➢❖✗")
"""Symbol fonts put these under any character they like, and are left alone."""
LEADERS = frozenset(".·…_-")
"""Drawn for a tab."""


@lru_cache(maxsize=4096)
def _kind(claim: str) -> str:
    """Faults often keep to one kind of character: the digits, say, or the letters beyond ASCII."""
    if claim.isdigit():
        return "digit"
    return ("letter" if claim.isalpha() else "sign") + ("" if claim.isascii() else " beyond ASCII")


def _is_stray(glyph: GlyphEvidence) -> bool:
    """A plain letter or digit that claims to be something the classifier does not know, and unrelated to it."""
    return glyph.support is None and glyph.sure and not alphabet.is_variant(glyph.claim)


def _is_strange(glyph: GlyphEvidence) -> bool:
    """A letter of a script that the classifier lacks, under a claim that it knows, as in old Hindi fonts."""
    return glyph.foreign > PLAIN and glyph.claim in INDEX and (glyph.support or 0) < CONTRADICTED


class FontEvidence:
    def __init__(self, glyphs: dict[int, GlyphEvidence]) -> None:
        self.glyphs = glyphs
        inked = [s for s in glyphs.values() if not (s.blank or s.missing)]
        legible = [s for s in inked if s.sure and s.best.isalnum()]
        strays = sum(map(_is_stray, legible))
        lies = sum(s.contradicted for s in legible) + strays
        self._confirmed = sum(s.confirmed for s in inked)
        self._illegible = sum(max(s.certainty, s.support or 0) < PLAIN for s in inked) / max(len(inked), 1)
        self._blanks = sum(s.blank and bool(s.claim.strip()) for s in glyphs.values())
        self._inked = len(inked)
        self.shows_text = len(legible) >= TEXT_FONT_LETTERS
        self.lying = lies >= max(FEWEST_LIES, LYING_SHARE * len(legible)) and len(legible) >= LEGIBLE_SHARE * len(inked)
        self.claims_unknown_script = self.lying and strays > lies / 2
        self._false_claims = {s.claim for s in inked if s.contradicted}
        # A few contradictions make a pattern only in a face that the classifier otherwise reads well.
        self._plain = self.shows_text and self._illegible <= MOST_ILLEGIBLE
        self._shown_by_others = {s.best for s in legible if s.contradicted and s.claim.isalnum() and self._plain}
        self._lying_kinds = self._find_lying_kinds(inked)
        self.exposed = bool(self._lying_kinds) or not self._false_claims.isdisjoint(self._shown_by_others)
        strange = sum(map(_is_strange, inked))
        self.shows_unknown_script = not self.lying and strange >= max(TEXT_FONT_LETTERS, LYING_SHARE * len(inked))
        self._unknown_letters = sum(s.foreign > 0.5 for s in inked)

    def _find_lying_kinds(self, inked: list[GlyphEvidence]) -> set[str]:
        kinds = Counter(_kind(s.claim) for s in inked)
        confirmed = Counter(_kind(s.claim) for s in inked if s.confirmed)
        false = Counter(_kind(s.claim) for s in inked if s.contradicted and not alphabet.is_junk(s.claim))
        if self.lying:
            return {kind for kind in kinds if false[kind] or confirmed[kind] < max(FEWEST_LIES, 0.8 * kinds[kind])}
        return {kind for kind in kinds if self._plain and false[kind] >= max(FEWEST_LIES, LYING_SHARE * kinds[kind])}

    def caught(self, glyph: GlyphEvidence) -> bool:
        """Whether the font has been seen to lie about characters like this one's claim."""
        if self.exposed and glyph.support is not None and glyph.support < CONTRADICTED:
            return True
        if glyph.claim in self._shown_by_others and glyph.exact < SUPPORTED:
            return True
        return _kind(glyph.claim) in self._lying_kinds or (self.lying and not glyph.confirmed)

    def is_ornament(self, glyph: GlyphEvidence) -> bool:
        """Whether a glyph that cannot be named is a sign, so that no word is lost with it."""
        letter = sum(chance for text, chance in glyph.chances.items() if text.isalnum()) + glyph.foreign
        return not glyph.missing and (letter < 0.3 and self._unknown_letters < FEWEST_LIES)

    def odds(self, glyph: GlyphEvidence, among_liars: bool) -> Odds:
        """The texts that a glyph may stand for. Empty if its claim is not in question, or nothing can be offered."""
        claim, caught = glyph.claim, self.caught(glyph)
        junk = alphabet.is_junk(claim)
        if glyph.blank:
            return self._odds_of_blank(claim, junk)
        if glyph.missing or not (caught or junk or glyph.contradicted):
            return {}
        if not (caught or junk) and (glyph.best in PICTOGRAPHS or (claim.isspace() and glyph.best in LEADERS)):
            return {}
        odds = {text: log(chance) for text, chance in glyph.chances.items()}
        if table := glyph.table:
            if odds and odds.get(table) == max(odds.values()):
                # The outline and the table agree. The language may only choose among letters that share one glyph.
                odds = {text: value for text, value in odds.items() if value == odds[table]}
            odds[table] = log(_chance_of_table(glyph)) + TABLE_LEAD
        if junk:
            return odds
        support = glyph.exact if caught else max(glyph.support or 0, LEAST_SUPPORT)
        if support:
            backed = table == alphabet.plain(claim)
            # The claim stands for its plain form too: a ligature that claims U+FB01 is not changed to "fi".
            plain_odds = odds.pop(alphabet.plain(claim), log(support))
            lead = CAUGHT_LEAD if caught else self._lead(glyph, among_liars)
            odds[claim] = max(plain_odds, log(support) + backed * TABLE_LEAD) + lead
        return odds

    def _lead(self, glyph: GlyphEvidence, among_liars: bool) -> float:
        has_letters = self._confirmed >= FEWEST_LIES
        illegible = ILLEGIBLE_LEAD * self._illegible * (has_letters or glyph.best.isalnum())
        if has_letters and glyph.claim.isascii() and glyph.claim.isalnum() and not glyph.best.isalnum():
            # Decorative letters are taken for signs far more often than maps put a letter for a sign.
            illegible += LONE_LEAD
        if glyph.overruled or not self._false_claims.isdisjoint(glyph.chances):
            return SWAPPED_LEAD + illegible
        other_digit = glyph.claim.isdigit() and any(map(str.isdigit, glyph.chances))
        if among_liars or other_digit or (glyph.best == "•" and not has_letters):
            return SECONDED_LEAD + illegible
        lone = LONE_LEAD if glyph.best.isalnum() else LONE_SIGN_LEAD
        return HONEST_LEAD + illegible + lone / (1 + self._confirmed)

    def _odds_of_blank(self, claim: str, junk: bool) -> Odds:
        """Many blank glyphs mean a font with no outlines: an OCR layer's, or one that paints in ways not followed."""
        if not claim.strip() or self._blanks > MOST_BLANKS + self.lying * self._inked // 4:
            return {}
        if junk or self.lying:
            return {" ": 0.0}
        if alphabet.plain(claim) in INDEX and (self.shows_text or not (self._inked or claim.isalnum())):
            return {" ": 0.0, claim: log(BLANK_SUPPORT) + HONEST_LEAD + claim.isalnum() * LONE_LEAD}
        return {}


def _chance_of_table(glyph: GlyphEvidence) -> float:
    """How well the outline fits the text that a table gives."""
    table = glyph.table
    if table not in INDEX and table not in glyph.chances:
        return max(glyph.foreign + glyph.symbol, UNSEEN_SUPPORT)
    alike = (chance for text, chance in glyph.chances.items() if alphabet.look_alike(table, text))
    return max(sum(alike), glyph.symbol, glyph.foreign, LEAST_SUPPORT)
