"""Finds how a glyph's words read with each of its candidate texts, while the other glyphs take their likeliest."""

import re
from collections import Counter, defaultdict
from math import exp, log
from typing import NamedTuple

from pdfq import language
from pdfq._fast.fonts.census import Census
from pdfq.repair.audit.alphabet import EAST_ASIAN, script_of
from pdfq.repair.audit.font_evidence import Odds
from pdfq.repair.audit.words import SHARED_LETTERS, Word, main_script, spell, telling_script

PASSES = 4
NATS_PER_BIT = 0.8 * log(2)
"""A little under the true rate: names, codes and formulae are not the prose that the model knows."""
REPEATS = 0.25
"""Words with one glyph in common are not independent witnesses, so n of them count as n ** (1 - REPEATS)."""
TAKEN_NATS = 4
"""Against a text that another glyph of the font already has."""
SCRIPT_NATS = 8
"""For the script of its word, in a glyph's first reading."""
WORD_SAMPLE = 400
SHORTEST_GREEK_WORD = 4

GREEK_TWINS = frozenset(letter for letter in SHARED_LETTERS if script_of(letter) == "GREEK")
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


def beliefs_from(scores: dict[str, float]) -> Beliefs:
    ranked = sorted(scores, key=scores.__getitem__, reverse=True)
    weights = [exp(scores[text] - scores[ranked[0]]) for text in ranked]
    return {text: weight / sum(weights) for text, weight in zip(ranked, weights, strict=True)}


def beliefs_by_language(odds: Odds, readings: dict[str, LanguageFit]) -> Beliefs:
    """From the odds and the words alone."""
    return beliefs_from({text: odds[text] - cost - TAKEN_NATS * taken for text, (cost, taken, _) in readings.items()})


def _scripts_shown(texts: list[str]) -> set[str]:
    """A lone letter is more likely a sign that resembles it. But one ideograph may have a font to itself."""
    letters = Counter(map(telling_script, texts))
    return {script for script, count in letters.items() if script and (count > 1 or script == EAST_ASIAN)}


def _is_greek_word(text: str) -> bool:
    if text.isascii() or len(text) < SHORTEST_GREEK_WORD or not text.isalpha():
        return False
    return {script_of(letter) for letter in text if letter not in SHARED_LETTERS} == {"GREEK"}


class Solver:
    """Improves one glyph at a time until none changes. `texts` has the text of every glyph, and is updated."""

    def __init__(self, odds: dict[int, Odds], words: dict[int, list[Word]], texts: list[str], census: Census) -> None:
        self._odds, self._words, self.texts = odds, words, texts
        self._fonts, self._claims = census.fonts, census.claims
        self._languages: dict[Word, str] = {}
        self._taken: Counter[tuple[int, str]] = Counter()

    def solve(self, numbers: set[int]) -> dict[int, Beliefs]:
        return {n: beliefs_by_language(self._odds[n], readings) for n, readings in self.read(numbers).items()}

    def read(self, numbers: set[int]) -> dict[int, dict[str, LanguageFit]]:
        """`numbers` are all the glyphs of the fonts in question."""
        self._keep_to_scripts(numbers)
        self._taken.update((self._fonts[number], self.texts[number]) for number in numbers)
        readings = {number: dict.fromkeys(odds, LanguageFit(0, False, True)) for number, odds in self._odds.items()}
        open_ = [number for number, odds in self._odds.items() if len(odds) > 1]
        for _ in range(PASSES if open_ else 0):
            self._choose_languages()
            before = [self.texts[number] for number in open_]
            for number in open_:
                readings[number] = self._reconsider(number)
            if before == [self.texts[number] for number in open_]:
                break
        return readings

    def _keep_to_scripts(self, numbers: set[int]) -> None:
        """A shape that several scripts share is read in those that its words or its font show, and first the former."""
        by_font = defaultdict(list)
        for number in numbers:
            by_font[self._fonts[number]].append(self.texts[number])
        scripts = {font: _scripts_shown(texts) for font, texts in by_font.items()}
        main = {font: main_script(texts) if scripts[font] else "" for font, texts in by_font.items()}
        in_words = any(_is_greek_word(spell(word, self.texts)) for word in set().union(*self._words.values()))
        unused = ARABIC_FORMS if PERSIAN_ONLY.intersection(self.texts) else PERSIAN_FORMS | {"ھ"}
        # In a formula, O is no omicron.
        unused |= frozenset() if in_words else GREEK_TWINS
        for number, odds in self._odds.items():
            if len(odds) > 1:
                font = self._fonts[number]
                neighbours = (self.texts[other] for word in self._words[number] for other in word if other != number)
                script = main_script(neighbours) or main[font] or "LATIN"
                self._odds[number] = odds = self._without_twins(number, {script, "LATIN", *scripts[font]}, unused)
                self.texts[number] = max(odds, key=lambda t: odds[t] + SCRIPT_NATS * (script_of(t) in (script, "")))

    def _without_twins(self, number: int, scripts: set[str], unused: frozenset[str]) -> Odds:
        odds = self._odds[number]
        plausible = {"", "GREEK", *scripts}
        strange = {
            t for t in odds if t in unused or script_of(t) not in (scripts if t in SHARED_LETTERS else plausible)
        }
        return {t: odds[t] for t in odds if t not in strange or t == self._claims[number]} or odds

    def _choose_languages(self) -> None:
        """One for each script. A word whose letters show no script takes the commonest."""
        by_script: dict[str, dict[Word, str]] = defaultdict(dict)
        for word in dict.fromkeys(word for words in self._words.values() for word in words):
            text = spell(word, self.texts)
            by_script["LATIN" if text.isascii() and text.isalpha() and len(text) > 3 else main_script(text)][word] = (
                text
            )
        if "" in by_script and len(by_script) > 1:
            letterless = by_script.pop("")
            max(by_script.values(), key=len).update(letterless)
        for words in by_script.values():
            guess = language.identify(" ".join(list(words.values())[:: 1 + len(words) // WORD_SAMPLE]))
            self._languages |= dict.fromkeys(words, guess.language)

    def _reconsider(self, number: int) -> dict[str, LanguageFit]:
        font, words, odds = self._fonts[number], self._words[number], self._odds[number]
        self._taken[font, self.texts[number]] -= 1
        weight = NATS_PER_BIT / max(len(words), 1) ** REPEATS
        costs, taken = {}, {text: self._taken[font, text] > 0 for text in odds}
        for text in odds:
            self.texts[number] = text
            costs[text] = weight * self._bits(words)
        best = self.texts[number] = max(odds, key=lambda text: odds[text] - costs[text] - TAKEN_NATS * taken[text])
        self._taken[font, best] += 1
        least = min(costs.values())
        return {text: LanguageFit(cost - least, taken[text], text == best) for text, cost in costs.items()}

    def _bits(self, words: list[Word]) -> float:
        by_language = defaultdict(list)
        for word in words:
            by_language[self._languages[word]].append(spell(word, self.texts))
        bits = sum(language.cost(" ".join(texts) + " ", tag) for tag, texts in by_language.items())
        return bits + KATAKANA_RUN_BITS * len(KATAKANA_RUN.findall(" ".join(by_language.get("ja", ()))))
