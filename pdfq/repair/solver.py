"""Chooses among each glyph's candidate texts, by how its words read with each."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from math import exp, log

from pdfq import language
from pdfq.repair.alphabet import script_of
from pdfq.repair.case import Odds
from pdfq.repair.words import Word, spell

PASSES = 4
NATS_PER_BIT = 0.8 * log(2)
"""A little under the true rate: names, codes and formulae are not the prose that the model knows."""
REPEATS = 0.25
"""Words with one glyph in common are not independent witnesses, so n of them count as n ** (1 - REPEATS)."""
TAKEN_NATS = 4
"""Against a text that another glyph of the font already has."""
WORD_SAMPLE = 400


def _main_script(texts: Iterable[str]) -> str:
    scripts = Counter(filter(None, map(script_of, texts)))
    return max(scripts, key=scripts.__getitem__, default="")


class Solver:
    """Improves one glyph at a time until none changes. `texts` has the text of every glyph, and is updated."""

    def __init__(self, odds: dict[int, Odds], words: dict[int, list[Word]], texts: list[str], fonts: list[int]) -> None:
        self._odds, self._words, self.texts, self._fonts = odds, words, texts, fonts
        self._languages: dict[Word, str] = {}
        self._taken: Counter[tuple[int, str]] = Counter()

    def solve(self, settled: Iterable[int]) -> dict[int, dict[str, float]]:
        """Each glyph's texts with their probabilities, likeliest first. `settled` are the rest of their fonts."""
        self._start()
        self._taken.update((self._fonts[number], self.texts[number]) for number in {*settled, *self._odds})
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

    def _start(self) -> None:
        """Begin from the outlines. Letters that several scripts share take the script of their neighbours."""
        ties = {}
        for number, odds in self._odds.items():
            most = max(odds.values())
            likeliest = [text for text in odds if odds[text] > most - 1]
            self.texts[number] = max(odds, key=odds.__getitem__)
            if len(set(map(script_of, likeliest))) > 1:
                ties[number] = likeliest
        overall = _main_script(self.texts[number] for number in self._odds if number not in ties)
        for number, likeliest in ties.items():
            neighbours = (self.texts[other] for word in self._words[number] for other in word if other not in ties)
            script = _main_script(neighbours) or overall
            self.texts[number] = next((text for text in likeliest if script_of(text) == script), self.texts[number])

    def _choose_languages(self) -> None:
        """One for each script. A word with no letters takes the commonest."""
        by_script: dict[str, dict[Word, str]] = defaultdict(dict)
        for word in dict.fromkeys(word for words in self._words.values() for word in words):
            text = spell(word, self.texts)
            by_script[_main_script(text[0] if text.isascii() and text.isalpha() else text)][word] = text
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
        scores = {}
        for text, odds in self._odds[number].items():
            self.texts[number] = text
            scores[text] = odds - weight * self._bits(words) - TAKEN_NATS * (self._taken[font, text] > 0)
        ranked = sorted(scores, key=scores.__getitem__, reverse=True)
        self.texts[number] = ranked[0]
        self._taken[font, ranked[0]] += 1
        weights = [exp(scores[text] - scores[ranked[0]]) for text in ranked]
        return {text: share / sum(weights) for text, share in zip(ranked, weights, strict=True)}

    def _bits(self, words: list[Word]) -> float:
        by_language = defaultdict(list)
        for word in words:
            by_language[self._languages[word]].append(spell(word, self.texts))
        return sum(language.cost(" ".join(texts) + " ", tag) for tag, texts in by_language.items())
