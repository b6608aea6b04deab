"""Chooses among each glyph's candidate texts, by how its words read with each."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from math import exp, log

from pdfq import language
from pdfq._fast.fonts.census import Census
from pdfq.repair.audit.alphabet import TWINS, script_of
from pdfq.repair.audit.font_evidence import Odds
from pdfq.repair.audit.words import Word, spell

PASSES = 4
NATS_PER_BIT = 0.8 * log(2)
"""A little under the true rate: names, codes and formulae are not the prose that the model knows."""
REPEATS = 0.25
"""Words with one glyph in common are not independent witnesses, so n of them count as n ** (1 - REPEATS)."""
TAKEN_NATS = 4
"""Against a text that another glyph of the font already has."""
CLAIM_NATS = 8
"""The most that the language can add to a claim against a sign or plain letter. In a formula it is a poor judge."""
WORD_SAMPLE = 400

SHARED_LETTERS = frozenset("".join(TWINS) + "bвhнkкmмtт")
PERSIAN_ONLY, PERSIAN_FORMS, ARABIC_FORMS = frozenset("پچژگ"), frozenset("یک۰۱۲۳۷۸۹"), frozenset("يىكھ٠١٢٣٧٨٩")
# The model knows Japanese characters one by one, so it is told here that katakana come in runs.
KATAKANA_RUN, KATAKANA_RUN_BITS = re.compile("[ァ-ー]+"), 5


def _main_script(texts: Iterable[str]) -> str:
    """By the letters that only one script has."""
    scripts = Counter(script_of(text) for text in texts if text not in SHARED_LETTERS)
    del scripts[""]
    return max(scripts, key=scripts.__getitem__, default="")


class Solver:
    """Improves one glyph at a time until none changes. `texts` has the text of every glyph, and is updated."""

    def __init__(self, odds: dict[int, Odds], words: dict[int, list[Word]], texts: list[str], census: Census) -> None:
        self._odds, self._words, self.texts = odds, words, texts
        self._fonts, self._claims = census.fonts, census.claims
        self._languages: dict[Word, str] = {}
        self._taken: Counter[tuple[int, str]] = Counter()

    def solve(self, numbers: set[int]) -> dict[int, dict[str, float]]:
        """Each glyph's texts with their probabilities, likeliest first. `numbers` are all their fonts' glyphs."""
        self._keep_to_scripts(numbers)
        self._taken.update((self._fonts[number], self.texts[number]) for number in numbers)
        beliefs = {number: dict.fromkeys(odds, 1.0) for number, odds in self._odds.items()}
        open_ = [number for number, odds in self._odds.items() if len(odds) > 1]
        for _ in range(PASSES if open_ else 0):
            self._choose_languages()
            before = [self.texts[number] for number in open_]
            for number in open_:
                beliefs[number] = self._reconsider(number)
            if before == [self.texts[number] for number in open_]:
                break
        return beliefs

    def _keep_to_scripts(self, numbers: set[int]) -> None:
        """A shape that several scripts share is read in those that its words or its font show, and first the former."""
        by_font = defaultdict(list)
        for number in numbers:
            by_font[self._fonts[number]].append(self.texts[number])
        scripts = {font: {script_of(t) for t in texts if t not in SHARED_LETTERS} for font, texts in by_font.items()}
        main = {font: _main_script(texts) for font, texts in by_font.items()}
        unused = ARABIC_FORMS if PERSIAN_ONLY.intersection(self.texts) else PERSIAN_FORMS | {"ھ"}
        for number, odds in self._odds.items():
            if len(odds) > 1:
                font = self._fonts[number]
                neighbours = (self.texts[other] for word in self._words[number] for other in word if other != number)
                script = _main_script(neighbours) or main[font] or "LATIN"
                self._odds[number] = odds = self._without_twins(number, {script, "LATIN", *scripts[font]}, unused)
                self.texts[number] = max(odds, key=lambda t: odds[t] + CLAIM_NATS * (script_of(t) in (script, "")))

    def _without_twins(self, number: int, scripts: set[str], unused: frozenset[str]) -> Odds:
        odds = self._odds[number]
        strange = {t for t in odds if t in unused or (t in SHARED_LETTERS and script_of(t) not in scripts)}
        return {t: odds[t] for t in odds if t not in strange or t == self._claims[number]} or odds

    def _choose_languages(self) -> None:
        """One for each script. A word whose letters show no script takes the commonest."""
        by_script: dict[str, dict[Word, str]] = defaultdict(dict)
        for word in dict.fromkeys(word for words in self._words.values() for word in words):
            text = spell(word, self.texts)
            by_script["LATIN" if text.isascii() and text.isalpha() and len(text) > 3 else _main_script(text)][word] = (
                text
            )
        if "" in by_script and len(by_script) > 1:
            letterless = by_script.pop("")
            max(by_script.values(), key=len).update(letterless)
        for words in by_script.values():
            guess = language.identify(" ".join(list(words.values())[:: 1 + len(words) // WORD_SAMPLE]))
            self._languages |= dict.fromkeys(words, guess.language)

    def _reconsider(self, number: int) -> dict[str, float]:
        font, words = self._fonts[number], self._words[number]
        self._taken[font, self.texts[number]] -= 1
        weight = NATS_PER_BIT / max(len(words), 1) ** REPEATS
        costs, claim = {}, self._claims[number]
        for text in self._odds[number]:
            self.texts[number] = text
            costs[text] = weight * self._bits(words) + TAKEN_NATS * (self._taken[font, text] > 0)
        if claim in costs and (
            rivals := [costs[text] for text in costs if text != claim and (text.isascii() or not text.isalpha())]
        ):
            costs[claim] = max(costs[claim], min(rivals) - CLAIM_NATS)
        scores = {text: odds - costs[text] for text, odds in self._odds[number].items()}
        ranked = sorted(scores, key=scores.__getitem__, reverse=True)
        self.texts[number] = ranked[0]
        self._taken[font, ranked[0]] += 1
        weights = [exp(scores[text] - scores[ranked[0]]) for text in ranked]
        return {text: share / sum(weights) for text, share in zip(ranked, weights, strict=True)}

    def _bits(self, words: list[Word]) -> float:
        by_language = defaultdict(list)
        for word in words:
            by_language[self._languages[word]].append(spell(word, self.texts))
        bits = sum(language.cost(" ".join(texts) + " ", tag) for tag, texts in by_language.items())
        return bits + KATAKANA_RUN_BITS * len(KATAKANA_RUN.findall(" ".join(by_language.get("ja", ()))))
