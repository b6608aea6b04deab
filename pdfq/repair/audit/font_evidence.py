"""What a font's glyphs say together: which claims are in question, and what each of those glyphs might be."""

import re
from functools import lru_cache
from math import log
from operator import sub
from typing import NamedTuple

from pdfq.repair.audit import alphabet
from pdfq.repair.audit.alphabet import INDEX
from pdfq.repair.audit.glyph_evidence import GlyphEvidence
from pdfq.repair.audit.support import FEWEST_LIES, PLAIN

Odds = dict[str, float]
"""In nats."""

LEAST_OFFERED = 1e-4
"""A claim or a table is always offered to the language, however badly it fits the outline."""
LYING_SHARE = 0.4
TEXT_FONT_LETTERS = 5
PICTURE_NAME = re.compile(r"(?i)dings|dingbat|awesome|icons|marvosym|ornament|^l?(?:line|circle)w?10|^XY")
BARCODE_NAME = re.compile(r"(?i)barcode|[23]of[59]|code.?(?:39|93|128)|^EAN|^UPC|IDAutomation|postnet")
"""The bars do stand for what they claim."""
OVERLAID = frozenset("ħℏ↦↪↩")
"""TeX's fonts draw only the stroke of these, and claim the whole."""
LEADERS = frozenset(".·…_-")
"""Drawn for a tab."""


class GlyphCounts(NamedTuple):
    """Of some glyphs with ink."""

    glyphs: int = 0
    confirmed: int = 0
    contradicted: int = 0
    """But for those that claim nothing."""
    junk: int = 0
    illegible: int = 0
    letters: int = 0
    foreign: int = 0
    symbols: int = 0
    doubt: float = 0
    """The sum of their `GlyphEvidence.doubt`, which is high for handwriting."""

    def without(self, own: "GlyphCounts") -> "GlyphCounts":
        return GlyphCounts._make(map(sub, self, own))


_PASSED = {is_letter: GlyphCounts(glyphs=1, confirmed=1, letters=is_letter) for is_letter in (False, True)}


def _tally(glyph: GlyphEvidence) -> GlyphCounts:
    if glyph.passed:
        return _PASSED[glyph.best.isalnum()]
    if glyph.blank or glyph.missing:
        return GlyphCounts()
    junk = alphabet.is_junk(glyph.claim)
    return GlyphCounts(
        glyphs=1,
        confirmed=glyph.confirmed,
        contradicted=not junk and (glyph.contradicted or glyph.is_stray),
        junk=junk,
        illegible=max(glyph.certainty, glyph.support or 0) < PLAIN,
        letters=glyph.sure and glyph.best.isalnum(),
        foreign=glyph.foreign > 0.5,
        symbols=glyph.symbol > 0.5,
        doubt=glyph.doubt,
    )


def _total(tallies: list[GlyphCounts]) -> GlyphCounts:
    return GlyphCounts(*map(sum, zip(*tallies, strict=True)))


@lru_cache(maxsize=4096)
def _kind(claim: str) -> str:
    """Faults often keep to one kind of character: the digits, say, or the letters beyond ASCII."""
    if claim.isdigit():
        return "digit"
    return ("letter" if claim.isalpha() else "sign") + ("" if claim.isascii() else " beyond ASCII")


class FontEvidence:
    """`glyphs` are by their numbers in the census."""

    def __init__(self, glyphs: dict[int, GlyphEvidence], embedded: bool = True, name: str = "") -> None:
        self.glyphs, self.embedded, self.named_for_pictures = glyphs, embedded, bool(PICTURE_NAME.search(name))
        self._is_barcode = bool(BARCODE_NAME.search(name))
        self._tallies = {number: _tally(glyph) for number, glyph in glyphs.items()}
        by_kind: dict[str, list[GlyphCounts]] = {}
        for number, glyph in glyphs.items():
            by_kind.setdefault(_kind(glyph.claim), []).append(self._tallies[number])
        self._kinds = {kind: _total(tallies) for kind, tallies in by_kind.items()}
        self.tally = tally = _total(list(self._kinds.values()))
        self.blanks = sum(glyph.blank and bool(glyph.claim.strip()) for glyph in glyphs.values())
        contradicted = [glyph for glyph in glyphs.values() if not glyph.passed and glyph.contradicted]
        self.false_claims = {glyph.claim for glyph in contradicted}
        self.wrongly_claimed = {glyph.best for glyph in contradicted}
        shown = [glyph.best for glyph in contradicted if glyph.best.isascii() and glyph.best.isalnum()]
        self.repeats = len(shown) - len(set(shown))
        """How many glyphs with false claims look like a letter or digit that another of them does."""
        self.shows_text = tally.letters >= TEXT_FONT_LETTERS
        self.lying = tally.contradicted + tally.junk >= max(FEWEST_LIES, LYING_SHARE * tally.glyphs)
        self.claims_unknown_script = self.lying and 2 * sum(g.is_stray for g in glyphs.values()) > tally.contradicted
        self.suspect_throughout = self.lying or max(tally.contradicted, tally.foreign * bool(self.false_claims)) > 1

    def others(self, number: int) -> tuple[GlyphCounts, GlyphCounts]:
        """The font's other glyphs, and those of them that claim the same kind of character."""
        own = self._tallies[number]
        return self.tally.without(own), self._kinds[_kind(self.glyphs[number].claim)].without(own)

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
