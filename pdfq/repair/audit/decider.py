"""Decides the glyphs of several suspect fonts together, since one word may have letters from each."""

from collections.abc import Callable, Iterable, Sequence
from itertools import chain, islice

import numpy as np

from pdfq import language
from pdfq._fast.fonts.census import Census
from pdfq._fast.repair.spelling import main_script, spell, spell_all
from pdfq.quality.gates import RepairGates
from pdfq.repair.audit.alphabet import script_of
from pdfq.repair.audit.decision import BLEMISH, DOUBTFUL, PASSED, UNKNOWN, Decision, decide, unquestioned
from pdfq.repair.audit.font_evidence import FontEvidence, Odds
from pdfq.repair.audit.look_alikes import CORNERS, STAND_INS, right_member
from pdfq.repair.audit.questions import FontSetting, GlyphQuestion, ask
from pdfq.repair.audit.solver import Beliefs, Solver, beliefs_by_language
from pdfq.repair.audit.support import FEWEST_LIES, HARD_FACE
from pdfq.repair.audit.words import Counted, Word, find_words, is_always_raised, surroundings, tally

Model = Callable[[Sequence[GlyphQuestion]], list[Beliefs]]

ALPHABETS = frozenset(("LATIN", "GREEK", "CYRILLIC"))
LONG_WORD = 5
PROSE_SURPRISE = 1.5
PROSE_LETTERS = 12
VETO_BITS = 1.0
"""A character. Claims that read this much better than the outlines are believed."""


class Decider:
    """One for each document. It keeps the words of the glyphs in question, so that more pages only add evidence."""

    def __init__(self, census: Census, gates: RepairGates, model: Model) -> None:
        self._census, self._gates, self._model = census, gates, model
        self._words: dict[int, list[Word]] = {}

    def decide(self, fonts: list[FontEvidence], texts: list[str], pages: Sequence[Counted]) -> dict[int, Decision]:
        """A decision for each glyph of these fonts. `texts` is the best text known for every glyph, and is used up."""
        font_of = {number: font for font in fonts for number in font.tally.unpassed}
        glyphs = dict(chain.from_iterable(font.glyphs.items() for font in fonts))
        odds = {n: font.odds(glyphs[n]) for n, font in font_of.items() if font.is_in_question(glyphs[n])}
        stand_ins = [n for n, glyph in glyphs.items() if glyph.claim in STAND_INS and _stands_in(glyph.claim, n, pages)]
        self._find_words(odds, stand_ins, texts, pages)
        words, stated = {n: self._words[n] for n in odds}, {n: glyphs[n].table or glyphs[n].layout for n in odds}
        readings = Solver(odds, words, texts, self._census, stated).read(set(glyphs))
        around = {n: surroundings(n, self._words[n], texts, self._census.fonts) for n in {*odds, *stand_ins}}

        lies = sum(font.tally.contradicted for font in fonts)
        settings = {font: self._setting(font, texts, lies) for font in fonts}
        questions = [
            ask(n, font_of[n], settings[font_of[n]], around[n], readings[n]) for n in odds if font_of[n].embedded
        ]
        beliefs = dict(zip((question.number for question in questions), self._model(questions), strict=True))
        # With no outline there is nothing to weigh: the encoding says what is drawn, or the language chooses.
        for number in odds.keys() - beliefs.keys():
            beliefs[number] = beliefs_by_language(odds[number], readings[number])

        decisions: dict[int, Decision] = {}
        for font in fonts:
            found = dict.fromkeys(font.glyphs, PASSED) | {
                n: decide(font, glyph, beliefs[n], around[n], self._gates) if n in beliefs else unquestioned(glyph)
                for n, glyph in font.tally.unpassed.items()
            }
            for number in found.keys() & stand_ins:
                glyph, stays = glyphs[number], found[number].text is None and found[number].agreement >= UNKNOWN
                if stays and (text := right_member(glyph.claim, glyph, font, around[number])) != glyph.claim:
                    found[number] = Decision(BLEMISH, text, "language", found[number].confidence)
            decisions |= self._review(font, settings[font], found, texts, pages)
        return decisions

    def _find_words(self, odds: dict[int, Odds], others: list[int], texts: list[str], pages: Sequence[Counted]) -> None:
        for number, choices in odds.items():
            texts[number] = max(choices, key=choices.__getitem__, default=texts[number])
        self._words |= find_words(pages, [*odds, *others], bytes(map(str.isspace, texts)), self._words)

    def _words_of(self, numbers: Iterable[int]) -> list[Word]:
        return list(dict.fromkeys(chain.from_iterable(filter(None, map(self._words.get, numbers)))))

    def _setting(self, font: FontEvidence, texts: list[str], lies: int) -> FontSetting:
        words = self._words_of(font.glyphs)
        outlines = texts.copy()
        for number, glyph in font.tally.unpassed.items():
            if texts[number] == glyph.claim and glyph.contradicted:
                outlines[number] = glyph.best or texts[number]
        script = main_script(map(texts.__getitem__, font.glyphs))
        surprises = _surprise(words, self._census.claims), _surprise(words, outlines)
        return FontSetting(script, *surprises, lies - font.tally.contradicted)

    def _review(
        self,
        font: FontEvidence,
        setting: FontSetting,
        decisions: dict[int, Decision],
        texts: list[str],
        pages: Sequence[Counted],
    ) -> dict[int, Decision]:
        """What holds for a font as a whole, whatever was found of each glyph."""
        claims_read = setting.claims_surprise < min(PROSE_SURPRISE, setting.outlines_surprise - VETO_BITS)
        is_hidden = all(map(self._census.hidden.__getitem__, decisions))
        # A font that is never seen needs no right glyphs, and Cherokee and Lisu have many letters like Latin ones.
        is_excused = (is_hidden or font.claims_unknown_script) and setting.outlines_surprise >= PROSE_SURPRISE
        if (claims_read or is_excused) if font.lying else is_hidden:
            return dict.fromkeys(decisions, Decision(UNKNOWN))
        if guessed := _guessed_letters(font, decisions, self._gates):
            reason = "its typeface is too unlike print for repair to read"
            lost = decisions if font.lying else guessed
            return decisions | {number: _given_up(decisions[number], texts[number], reason) for number in lost}
        false = sum(decisions[number].agreement <= DOUBTFUL for number in font.tally.unpassed)
        if false < max(2 * FEWEST_LIES, self._gates.max_doubtful_share * len(decisions)):
            return decisions
        written = [(decisions[n].text or text) if n in decisions else text for n, text in enumerate(texts)]
        doubtful = [number for number, decision in decisions.items() if decision.agreement == DOUBTFUL]
        counts = tally(pages, len(texts)) if doubtful else [0] * len(texts)
        in_doubt, drawn = (sum(counts[number] for number in numbers) for numbers in (doubtful, decisions))
        words, share = self._words_of(decisions), in_doubt / max(drawn, 1)
        if share > self._gates.max_doubtful_share and len(doubtful) >= FEWEST_LIES:
            reason = f"{share:.0%} of its text is in doubt, so its typeface or script is one that repair cannot read"
        elif font.lying and len(doubtful) >= 2 * FEWEST_LIES and PROSE_SURPRISE <= _surprise(words, written) < np.inf:
            reason = "several glyphs are in doubt, and the rest do not come out as words"
        elif _mixes_alphabets(words, written):
            reason = "its words come out in mixed alphabets"
        else:
            return decisions
        return {number: _given_up(decision, texts[number], reason) for number, decision in decisions.items()}


def _stands_in(claim: str, number: int, pages: Sequence[Counted]) -> bool:
    """A ring on the line is an operator, whatever it stands beside."""
    return claim in CORNERS or is_always_raised(pages, number)


def _guessed_letters(font: FontEvidence, decisions: dict[int, Decision], gates: RepairGates) -> list[int]:
    """The new letters of a face whose shapes are unclear, unless the words make up for it.

    Each may be likely enough, but their errors go together: a script `s` is a `z` in every word.
    """
    new = [n for n, one in decisions.items() if one.text and one.text.isalpha() and one.witness != "table"]
    if len(new) < FEWEST_LIES or sum(font.glyphs[number].doubt for number in new) < HARD_FACE * len(new):
        return []
    errors = sum(1 - decisions[number].confidence for number in new)
    return new if errors > gates.max_hard_face_error * len(new) else []


def _given_up(decision: Decision, text: str, reason: str) -> Decision:
    """Even a claim that fits goes: in such a font it fits by chance."""
    if (decision.text and decision.witness == "table") or (text.isspace() and decision.agreement != DOUBTFUL):
        return decision
    return Decision(DOUBTFUL, candidates=decision.candidates or (decision.text or text,), reason=reason)


def _mixes_alphabets(words: list[Word], texts: list[str]) -> bool:
    """Greek small capitals, say, come out half Latin. Real words keep to one alphabet, though formulae do not."""
    spelled = (spell(word, texts) for word in words)
    long = [text for text in spelled if len(text) >= LONG_WORD and text.isalpha()]
    mixed = sum(not text.isascii() and len(ALPHABETS.intersection(map(script_of, text))) > 1 for text in long)
    return mixed >= max(FEWEST_LIES, len(long) / 5)


def _surprise(words: list[Word], texts: list[str]) -> float:
    """Infinite if there are too few letters to tell, or their script has no model."""
    text = spell_all(words, texts)
    if next(islice(filter(str.isalpha, text), PROSE_LETTERS - 1, None), None) is None:
        return np.inf
    guess = language.identify(text)
    return np.inf if guess == language.UNKNOWN else guess.surprise
