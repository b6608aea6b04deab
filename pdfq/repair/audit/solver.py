"""Keeps each glyph in question to the scripts that it may be of, and then has its words read."""

import re
from collections import defaultdict
from collections.abc import Mapping

from pdfq._fast.fonts.census import Census
from pdfq._fast.repair.readings import TAKEN_NATS, beliefs_from, read_words
from pdfq._fast.repair.spelling import count_scripts, main_script, script_around, spell_all
from pdfq.repair.audit.alphabet import EAST_ASIAN, SHARED_LETTERS, TWINS, script_of
from pdfq.repair.audit.font_evidence import Odds
from pdfq.repair.audit.words import Word

SCRIPT_NATS = 8
"""For the script of its word, in a glyph's first reading."""
CLEAR_NATS = 4
"""A letter that fits its outline this much better than any likelier text is offered, whatever its script."""
GREEK_RUN = re.compile(r"(?<!\S)(?=\S*[\u0370-\u03ff])[^\W\d_]{4,}(?!\S)")
"""A word that is too long for a formula, with some Greek in it."""

GREEK_TWINS = frozenset(letter for twins in TWINS for letter in twins[1:] if script_of(letter) == "GREEK")
"""Drawn like Latin letters."""
FORMULA_CAPITALS = frozenset("ΓΠΦ")
"""Only Cyrillic has their twins, so they may turn up among Latin letters as any Greek letter may."""
PERSIAN_ONLY, PERSIAN_FORMS, ARABIC_FORMS = frozenset("پچژگ"), frozenset("یک۰۱۲۳۷۸۹"), frozenset("يىكھ٠١٢٣٧٨٩")

Beliefs = dict[str, float]
"""Each candidate's probability, likeliest first."""
LanguageFit = tuple[float, bool, bool]
"""Nats more than the candidate that reads best; whether another glyph of the font has this text; whether it won."""


def beliefs_by_language(odds: Odds, readings: dict[str, LanguageFit]) -> Beliefs:
    """From the odds and the words alone."""
    return beliefs_from(
        readings, [odds[text] - cost - TAKEN_NATS * taken for text, (cost, taken, _) in readings.items()]
    )


def _scripts_shown(texts: list[str]) -> set[str]:
    """A lone letter is more likely a sign that resembles it. But one ideograph may have a font to itself."""
    return {script for script, count in count_scripts(texts).items() if count > 1 or script == EAST_ASIAN}


def _is_greek_word(text: str) -> bool:
    return {script_of(letter) for letter in text if letter not in SHARED_LETTERS} == {"GREEK"}


def _is_plausible(text: str, scripts: set[str], unused: frozenset[str]) -> bool:
    if text in FORMULA_CAPITALS and "CYRILLIC" not in scripts:
        return True
    script = script_of(text)
    return text not in unused and (script in scripts or (text not in SHARED_LETTERS and script in ("", "GREEK")))


class Solver:
    """`texts` has the text of every glyph, and is updated."""

    def __init__(
        self,
        odds: dict[int, Odds],
        words: dict[int, list[Word]],
        texts: list[str],
        census: Census,
        stated: Mapping[int, str] = {},
    ) -> None:
        """`stated` is what its font says that a glyph is, besides its claim. That is offered in any script."""
        self._odds, self._words, self.texts, self._stated = odds, words, texts, stated
        self._fonts, self._claims = census.fonts, census.claims

    def solve(self, numbers: set[int]) -> dict[int, Beliefs]:
        return {n: beliefs_by_language(self._odds[n], readings) for n, readings in self.read(numbers).items()}

    def read(self, numbers: set[int]) -> dict[int, dict[str, LanguageFit]]:
        """`numbers` are all the glyphs of the fonts in question."""
        if open_ := {number: odds for number, odds in self._odds.items() if len(odds) > 1}:
            self._keep_to_scripts(open_, numbers)
        return read_words(self._odds, self._words, self.texts, self._fonts, numbers)

    def _keep_to_scripts(self, open_: dict[int, Odds], numbers: set[int]) -> None:
        """A shape that several scripts share is read in those that its words or its font show, and first the former."""
        by_font = defaultdict(list)
        for number in numbers:
            by_font[self._fonts[number]].append(self.texts[number])
        scripts = {font: _scripts_shown(by_font[font]) for font in {self._fonts[number] for number in open_}}
        main = {font: main_script(by_font[font]) if shown else "" for font, shown in scripts.items()}
        unused = PERSIAN_FORMS | {"ھ"} if PERSIAN_ONLY.isdisjoint(self.texts) else ARABIC_FORMS
        # In a formula, O is no omicron.
        if not all(map(GREEK_TWINS.isdisjoint, open_.values())) and not self._has_greek_words():
            unused |= GREEK_TWINS
        for number in open_:
            font = self._fonts[number]
            script = script_around(self._words[number], number, self.texts) or main[font] or "LATIN"
            self._odds[number] = odds = self._without_twins(number, {script, "LATIN", *scripts[font]}, unused)
            self.texts[number] = max(odds, key=lambda t: odds[t] + SCRIPT_NATS * (script_of(t) in (script, "")))

    def _has_greek_words(self) -> bool:
        spelled = spell_all([word for words in self._words.values() for word in words], self.texts)
        return not spelled.isascii() and any(map(_is_greek_word, GREEK_RUN.findall(spelled)))

    def _without_twins(self, number: int, scripts: set[str], unused: frozenset[str]) -> Odds:
        odds, stated = self._odds[number], (self._claims[number], self._stated.get(number))
        kept = {text: own for text, own in odds.items() if text in stated or _is_plausible(text, scripts, unused)}
        if len(kept) == len(odds):
            return kept
        if not kept or max(kept.values()) < max(odds.values()) - CLEAR_NATS:
            return {text: odds[text] for text in odds if text in kept or text not in unused} or odds
        return kept
