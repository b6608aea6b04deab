"""What a font's glyphs say together: which claims are in question, and what each of those glyphs might be."""

import re
from math import log

from pdfq._fast.repair.evidence import FontTally, GlyphEvidence
from pdfq.repair.audit import alphabet
from pdfq.repair.audit.alphabet import INDEX
from pdfq.repair.audit.support import FEWEST_LIES, LEAST_OFFERED, PLAIN

Odds = dict[str, float]
"""In nats."""

LYING_SHARE = 0.4
TEXT_FONT_LETTERS = 5
PICTURE_NAME = re.compile(r"(?i)dings|dingbat|awesome|icons|marvosym|ornament|^l?(?:line|circle)w?10|^XY")
BARCODE_NAME = re.compile(r"(?i)barcode|[23]of[59]|code.?(?:39|93|128)|^EAN|^UPC|IDAutomation|postnet")
"""The bars do stand for what they claim."""
OVERLAID = frozenset("ħℏ↦↪↩")
"""TeX's fonts draw only the stroke of these, and claim the whole."""
LEADERS = frozenset(".·…_-")
"""Drawn for a tab."""


class FontEvidence:
    """`glyphs` are by their numbers in the census."""

    def __init__(self, glyphs: dict[int, GlyphEvidence], embedded: bool = True, name: str = "") -> None:
        self.glyphs, self.embedded, self.named_for_pictures = glyphs, embedded, bool(PICTURE_NAME.search(name))
        self._is_barcode = bool(BARCODE_NAME.search(name))
        self.tally = tally = FontTally(glyphs)
        contradicted = tally.false_glyphs
        self.false_claims = {glyph.claim for glyph in contradicted}
        self.wrongly_claimed = {glyph.best for glyph in contradicted}
        shown = [glyph.best for glyph in contradicted if glyph.best.isascii() and glyph.best.isalnum()]
        self.repeats = len(shown) - len(set(shown))
        """How many glyphs with false claims look like a letter or digit that another of them does."""
        self.shows_text = tally.letters >= TEXT_FONT_LETTERS
        self.lying = tally.contradicted + tally.junk >= max(FEWEST_LIES, LYING_SHARE * tally.glyphs)
        self.claims_unknown_script = self.lying and 2 * tally.strays > tally.contradicted
        self.suspect_throughout = self.lying or max(tally.contradicted, tally.foreign * bool(self.false_claims)) > 1

    def is_in_question(self, glyph: GlyphEvidence) -> bool:
        claim = glyph.claim
        if glyph.missing or glyph.passed or not claim or self._is_barcode:
            return False
        if glyph.blank:
            should_have_ink = alphabet.plain(claim) in INDEX and claim not in alphabet.ACCENTS
            return bool(claim.strip()) and (self.lying or alphabet.is_junk(claim) or should_have_ink)
        if claim.isspace() and glyph.best in LEADERS and not self.lying:
            return False
        if not self.embedded:
            return not glyph.confirmed
        if glyph.support is None or (claim in OVERLAID and not glyph.best.isalpha()):
            return self.lying
        return self.lying or (glyph.exact if self.suspect_throughout else glyph.support) < PLAIN

    def odds(self, glyph: GlyphEvidence) -> Odds:
        """The texts that a glyph may stand for, by its outline. The language starts from these."""
        chances = {" ": 1.0} if glyph.blank else glyph.chances.copy()
        for text in filter(None, (glyph.table, glyph.layout)):
            chances[text] = max(glyph.fit(text), LEAST_OFFERED)
        if not alphabet.is_junk(glyph.claim):
            # The claim stands for its plain form too: a ligature that claims U+FB01 is not changed to "fi".
            own = chances.pop(alphabet.plain(glyph.claim), 0)
            honest = glyph.exact if self.lying else glyph.fit(glyph.claim) if glyph.support is None else glyph.support
            chances[glyph.claim] = max(own, honest, LEAST_OFFERED)
        return {text: log(chance) for text, chance in chances.items()}
