"""Finds how a glyph's words read with each of its candidate texts, while the other glyphs take their likeliest."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from math import exp, log
from typing import NamedTuple

from pdfq import language
from pdfq._fast.fonts.census import Census
from pdfq._fast.repair.spelling import others_in, spell, spell_all
from pdfq.repair.audit.alphabet import EAST_ASIAN, TWINS, script_of
from pdfq.repair.audit.font_evidence import Odds
from pdfq.repair.audit.words import SHARED_LETTERS, TELLING_SCRIPTS, Word, main_script

PASSES = 4
NATS_PER_BIT = 0.8 * log(2)
"""A little under the true rate: names, codes and formulae are not the prose that the model knows."""
REPEATS = 0.25
"""Words with one glyph in common are not independent witnesses, so n of them count as n ** (1 - REPEATS)."""
TAKEN_NATS = 4
"""Against a text that another glyph of the font already has."""
SCRIPT_NATS = 8
"""For the script of its word, in a glyph's first reading."""
CLEAR_NATS = 4
"""A letter that fits its outline this much better than any likelier text is offered, whatever its script."""
WORD_SAMPLE = 400
GREEK_RUN = re.compile(r"(?<!\S)(?=\S*[\u0370-\u03ff])[^\W\d_]{4,}(?!\S)")
"""A word that is too long for a formula, with some Greek in it."""

GREEK_TWINS = frozenset(letter for twins in TWINS for letter in twins[1:] if script_of(letter) == "GREEK")
"""Drawn like Latin letters."""
FORMULA_CAPITALS = frozenset("ΓΠΦ")
"""Only Cyrillic has their twins, so they may turn up among Latin letters as any Greek letter may."""
PERSIAN_ONLY, PERSIAN_FORMS, ARABIC_FORMS = frozenset("پچژگ"), frozenset("یک۰۱۲۳۷۸۹"), frozenset("يىكھ٠١٢٣٧٨٩")
# The model knows Japanese characters one by one, so it is told here that katakana come in runs.
KATAKANA_RUN, KATAKANA_RUN_BITS = re.compile("[ァ-ー]+"), 5


Beliefs = dict[str, float]
"""Each candidate's probability, likeliest first."""


class LanguageFit(NamedTuple):
    cost: float
    """Nats more than the candidate that reads best."""
    taken: bool
    """Whether another glyph of the font has this text."""
    chosen: bool


_ONLY_CHOICE = LanguageFit(0, False, True)


def beliefs_from(scores: dict[str, float]) -> Beliefs:
    ranked = sorted(scores, key=scores.__getitem__, reverse=True)
    weights = [exp(scores[text] - scores[ranked[0]]) for text in ranked]
    total = sum(weights)
    return {text: weight / total for text, weight in zip(ranked, weights, strict=True)}


def beliefs_by_language(odds: Odds, readings: dict[str, LanguageFit]) -> Beliefs:
    """From the odds and the words alone."""
    return beliefs_from({text: odds[text] - cost - TAKEN_NATS * taken for text, (cost, taken, _) in readings.items()})


def _scripts_shown(texts: list[str]) -> set[str]:
    """A lone letter is more likely a sign that resembles it. But one ideograph may have a font to itself."""
    letters = Counter(map(TELLING_SCRIPTS.__getitem__, texts))
    return {script for script, count in letters.items() if script and (count > 1 or script == EAST_ASIAN)}


def _is_greek_word(text: str) -> bool:
    return {script_of(letter) for letter in text if letter not in SHARED_LETTERS} == {"GREEK"}


class Solver:
    """Improves one glyph at a time until none changes. `texts` has the text of every glyph, and is updated."""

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
        self._languages: dict[Word, str] = {}
        self._taken: Counter[tuple[int, str]] = Counter()

    def solve(self, numbers: set[int]) -> dict[int, Beliefs]:
        return {n: beliefs_by_language(self._odds[n], readings) for n, readings in self.read(numbers).items()}

    def read(self, numbers: set[int]) -> dict[int, dict[str, LanguageFit]]:
        """`numbers` are all the glyphs of the fonts in question."""
        if any(len(odds) > 1 for odds in self._odds.values()):
            self._keep_to_scripts(numbers)
        readings = {n: dict.fromkeys(odds, _ONLY_CHOICE) for n, odds in self._odds.items() if len(odds) <= 1}
        due = open_ = [number for number in self._odds if number not in readings]
        self._taken.update([(self._fonts[number], self.texts[number]) for number in numbers] if open_ else ())
        for _ in range(PASSES if open_ else 0):
            languages, before = self._languages, self.texts.copy()
            self._languages = self._choose_languages()
            for number in due if self._languages == languages else open_:
                readings[number] = self._reconsider(number)
            if not (changed := {number for number in open_ if self.texts[number] != before[number]}):
                break
            moved = {(self._fonts[n], texts[n]) for n in changed for texts in (before, self.texts)}
            due = [number for number in open_ if self._is_affected(number, changed - {number}, moved)]
        return readings

    def _is_affected(self, number: int, changed: set[int], moved: set[tuple[int, str]]) -> bool:
        """By the other glyphs that have changed: they are in its words, or have taken or given up one of its texts."""
        is_rival = any((self._fonts[number], text) in moved for text in self._odds[number])
        return bool(changed) and (is_rival or not all(map(changed.isdisjoint, self._words[number])))

    def _keep_to_scripts(self, numbers: set[int]) -> None:
        """A shape that several scripts share is read in those that its words or its font show, and first the former."""
        by_font = defaultdict(list)
        for number in numbers:
            by_font[self._fonts[number]].append(self.texts[number])
        scripts = {font: _scripts_shown(texts) for font, texts in by_font.items()}
        main = {font: main_script(texts) if scripts[font] else "" for font, texts in by_font.items()}
        spelled = spell_all([word for words in self._words.values() for word in words], self.texts)
        in_words = any(map(_is_greek_word, GREEK_RUN.findall(spelled)))
        unused = ARABIC_FORMS if PERSIAN_ONLY.intersection(self.texts) else PERSIAN_FORMS | {"ھ"}
        # In a formula, O is no omicron.
        unused |= frozenset() if in_words else GREEK_TWINS
        for number, odds in self._odds.items():
            if len(odds) > 1:
                font = self._fonts[number]
                script = main_script(others_in(self._words[number], number, self.texts)) or main[font] or "LATIN"
                self._odds[number] = odds = self._without_twins(number, {script, "LATIN", *scripts[font]}, unused)
                self.texts[number] = max(odds, key=lambda t: odds[t] + SCRIPT_NATS * (script_of(t) in (script, "")))

    def _without_twins(self, number: int, scripts: set[str], unused: frozenset[str]) -> Odds:
        def is_plausible(text: str) -> bool:
            if text in FORMULA_CAPITALS and "CYRILLIC" not in scripts:
                return True
            script = script_of(text)
            return text not in unused and (
                script in scripts or (text not in SHARED_LETTERS and script in ("", "GREEK"))
            )

        odds, stated = self._odds[number], (self._claims[number], self._stated.get(number))
        kept = {text: odds[text] for text in odds if text in stated or is_plausible(text)}
        if not kept or max(kept.values()) < max(odds.values()) - CLEAR_NATS:
            return {text: odds[text] for text in odds if text in kept or text not in unused} or odds
        return kept

    def _choose_languages(self) -> dict[Word, str]:
        """One for each script. A word whose letters show no script takes the commonest."""
        by_script: dict[str, dict[Word, str]] = defaultdict(dict)
        for word in dict.fromkeys([word for words in self._words.values() for word in words]):
            text = spell(word, self.texts)
            is_plain = text.isascii() and text.isalpha() and len(text) > 3
            by_script["LATIN" if is_plain else main_script(text)][word] = text
        if "" in by_script and len(by_script) > 1:
            letterless = by_script.pop("")
            max(by_script.values(), key=len).update(letterless)
        languages: dict[Word, str] = {}
        for words in by_script.values():
            guess = language.identify(" ".join(list(words.values())[:: 1 + len(words) // WORD_SAMPLE]))
            languages |= dict.fromkeys(words, guess.language)
        return languages

    def _reconsider(self, number: int) -> dict[str, LanguageFit]:
        font, odds, texts = self._fonts[number], self._odds[number], self.texts
        by_language: dict[str, list[Word]] = {}
        for word in self._words[number]:
            by_language.setdefault(self._languages[word], []).append(word)
        self._taken[font, texts[number]] -= 1
        weight = NATS_PER_BIT / max(len(self._words[number]), 1) ** REPEATS
        costs = dict.fromkeys(odds, 0.0)
        for text in odds:
            texts[number] = text
            for tag, words in by_language.items():
                costs[text] += weight * _bits(spell_all(words, texts), tag)
        # An Arabic letter has a glyph for each way in which it joins.
        taken = {text: self._taken.get((font, text), 0) > 0 and script_of(text) != "ARABIC" for text in odds}
        best = texts[number] = max(odds, key=lambda text: odds[text] - costs[text] - TAKEN_NATS * taken[text])
        self._taken[font, best] += 1
        least = min(costs.values())
        return {text: LanguageFit(cost - least, taken[text], text == best) for text, cost in costs.items()}


def _bits(text: str, tag: str) -> float:
    return language.cost(text + " ", tag) + (KATAKANA_RUN_BITS * len(KATAKANA_RUN.findall(text)) if tag == "ja" else 0)
