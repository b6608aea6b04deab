"""Decides the glyphs of several suspect fonts together, since one word may have letters from each."""

from collections.abc import Iterable, Sequence

import numpy as np

from pdfq import language
from pdfq._fast.fonts.census import Census
from pdfq.quality.gates import RepairGates
from pdfq.repair.audit.alphabet import script_of
from pdfq.repair.audit.decision import DOUBTFUL, UNKNOWN, Decision, Setting, decide
from pdfq.repair.audit.font_evidence import FontEvidence, Odds
from pdfq.repair.audit.solver import Solver
from pdfq.repair.audit.support import FEWEST_LIES
from pdfq.repair.audit.words import Counted, Word, find_words, spell, tally

MOST_DOUBT = 0.2
"""With more of a lying font's text in doubt, the classifier does not know the typeface, and nothing is changed."""
ALONE = Setting(in_words=False, among_letters=False)
ALPHABETS = frozenset(("LATIN", "GREEK", "CYRILLIC"))
LONG_WORD = 5
PROSE_SURPRISE = 1.5
PROSE_LETTERS = 12
VETO_BITS = 1.0
"""A character. Claims that read this much better than the outlines are believed."""


class Decider:
    """`texts` is the best text known for every glyph of the census, and is used up."""

    def __init__(self, census: Census, texts: list[str], pages: Sequence[Counted]) -> None:
        self._census, self._texts, self._pages = census, texts, pages
        self._counts = tally(pages, len(texts))
        self._words: dict[int, list[Word]] = {}

    def decide(self, suspects: list[FontEvidence], settled: set[int], gates: RepairGates) -> dict[int, Decision]:
        """Decide the glyphs that these pages draw, but for those that were settled before."""
        open_ = {
            n: s for suspect in suspects for n, s in suspect.glyphs.items() if self._counts[n] and n not in settled
        }
        among_liars = any(suspect.exposed for suspect in suspects)
        odds = {
            n: suspect.odds(s, among_liars) for suspect in suspects for n, s in suspect.glyphs.items() if n in open_
        }
        odds = {number: choices for number, choices in odds.items() if choices}
        self._find_words(odds, [n for n, s in open_.items() if n in odds or not (s.confirmed or s.blank)])
        solver = Solver(odds, self._words, self._texts, self._census)
        beliefs = solver.solve({number for suspect in suspects for number in suspect.glyphs})
        decisions: dict[int, Decision] = {}
        for suspect in suspects:
            numbers = [number for number in suspect.glyphs if number in open_]
            found = {n: decide(suspect, open_[n], beliefs.get(n, {}), self._setting(n), gates) for n in numbers}
            decisions |= self._review(suspect, found)
        return decisions

    def _find_words(self, odds: dict[int, Odds], wanted: list[int]) -> None:
        for number, choices in odds.items():
            self._texts[number] = max(choices, key=choices.__getitem__)
        spaces = np.fromiter(map(str.isspace, self._texts), bool, len(self._texts))
        spaces[[number for number, choices in odds.items() if len(choices) > 1]] = False
        self._words = find_words(self._pages, wanted, spaces)

    def _setting(self, number: int) -> Setting:
        if number not in self._words:
            return ALONE
        words, sides = self._words[number], []
        for word in words:
            place = word.index(number)
            beside = word[max(place - 1, 0) : place] + word[place + 1 : place + 2]
            sides.append(sum(other != number and self._texts[other][:1].isalpha() for other in beside))
        return Setting(any(len(word) > 2 for word in words), 2 in sides or sum(sides) > 2)

    def _words_of(self, numbers: Iterable[int]) -> list[Word]:
        return list(dict.fromkeys(word for number in numbers for word in self._words.get(number, ())))

    def _review(self, suspect: FontEvidence, decisions: dict[int, Decision]) -> dict[int, Decision]:
        """Before a whole font is rewritten, the language must not side against the outlines."""
        hidden = all(self._census.hidden[number] for number in suspect.glyphs)
        if suspect.shows_unknown_script and not hidden:
            claims_read = _surprise(self._words_of(decisions), self._census.claims) < PROSE_SURPRISE
            return dict.fromkeys(decisions, Decision(UNKNOWN if claims_read else DOUBTFUL))
        if not suspect.lying:
            return dict.fromkeys(decisions, Decision(UNKNOWN)) if hidden else decisions
        words = self._words_of(decisions)
        before, after = (_surprise(words, texts) for texts in (self._census.claims, self._texts))
        claims_read = before < min(PROSE_SURPRISE, after - VETO_BITS)
        # Cherokee and Armenian have many letters like Latin ones, and a font that is never seen needs no right glyphs.
        if claims_read or ((suspect.claims_unknown_script or hidden) and after >= PROSE_SURPRISE):
            return dict.fromkeys(decisions, Decision(UNKNOWN))
        in_doubt = sum(self._counts[number] for number, decision in decisions.items() if decision.agreement == DOUBTFUL)
        drawn = sum(self._counts[number] for number in suspect.glyphs)
        if in_doubt <= MOST_DOUBT * drawn and not _mixes_alphabets(words, self._texts):
            return decisions
        return {
            number: Decision(DOUBTFUL, candidates=(decision.text,))
            if decision.text and decision.witness != "table"
            else decision
            for number, decision in decisions.items()
        }


def _mixes_alphabets(words: list[Word], texts: list[str]) -> bool:
    """Greek small capitals, say, come out half Latin. Real words keep to one alphabet, though formulae do not."""
    spelled = (spell(word, texts) for word in words)
    long = [text for text in spelled if len(text) >= LONG_WORD and text.isalpha()]
    mixed = sum(not text.isascii() and len(ALPHABETS.intersection(map(script_of, text))) > 1 for text in long)
    return mixed >= max(FEWEST_LIES, MOST_DOUBT * len(long))


def _surprise(words: list[Word], texts: list[str]) -> float:
    """Infinite if there are too few letters to tell, or their script has no model."""
    text = " ".join(spell(word, texts) for word in words)
    guess = language.identify(text)
    return guess.surprise if guess != language.UNKNOWN and sum(map(str.isalpha, text)) >= PROSE_LETTERS else np.inf
