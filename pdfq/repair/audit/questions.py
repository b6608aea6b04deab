"""Puts all that is known of a glyph and its candidate texts into numbers, for the decision model.

A candidate's score is the log of how well the outline fits it, plus the model's correction for all the rest, so
evidence of a kind that the model never saw does little harm. The scores of one glyph's candidates compete.
`scripts/build_decision_model.py` fits it, and has to be run again whenever a number here changes.
"""

from collections.abc import Sequence
from functools import lru_cache
from math import log, tanh
from typing import NamedTuple

import numpy as np

from pdfq.repair.audit import alphabet
from pdfq.repair.audit.alphabet import FOREIGN, INDEX, SYMBOL
from pdfq.repair.audit.font_evidence import LEAST_OFFERED, FontEvidence, GlyphCounts
from pdfq.repair.audit.glyph_evidence import GlyphEvidence
from pdfq.repair.audit.network import network
from pdfq.repair.audit.solver import Beliefs, LanguageFit, beliefs_from
from pdfq.repair.audit.words import Surroundings

ORNAMENT_TEXT, UNREAD_TEXT = SYMBOL, FOREIGN
"""Every glyph with ink has these candidates: a picture that stands for no text, and a character that is not offered."""

FIT_NATS = 13.8
"""The range of the first number of a row, which is the fit."""
LEAST_UNNAMED_FIT = 1e-4

Row = list[float]


class GlyphQuestion(NamedTuple):
    number: int
    texts: list[str]
    rows: list[Row]


class FontSetting(NamedTuple):
    script: str
    """Of most of its letters."""
    claims_surprise: float
    outlines_surprise: float
    """How unlike prose its words are, when read each way. Infinite if there is too little to tell."""
    lies_elsewhere: int
    """Contradicted claims in the document's other fonts."""


def answer(questions: Sequence[GlyphQuestion]) -> list[Beliefs]:
    rows = np.array([row for question in questions for row in question.rows], np.float32)
    scores = iter((network("decision").apply(rows)[:, 0] + rows[:, 0] * FIT_NATS).tolist() if questions else ())
    return [beliefs_from({text: next(scores) for text in question.texts}) for question in questions]


def ask(
    number: int, font: FontEvidence, setting: FontSetting, around: Surroundings, readings: dict[str, LanguageFit]
) -> GlyphQuestion:
    glyph = font.glyphs[number]
    shared = [*_of_glyph(glyph), *_of_font(font, glyph, setting), *_of_surroundings(around)]
    texts = [*readings] if glyph.blank else [*readings, ORNAMENT_TEXT, UNREAD_TEXT]
    rows = [[*_of_candidate(text, readings.get(text), glyph, font, setting, around), *shared] for text in texts]
    return GlyphQuestion(number, texts, rows)


def _digits_of(chance: float) -> float:
    """From 0, for one in a million, to 1."""
    return 1 + log(max(chance, 1e-6)) / FIT_NATS


@lru_cache(maxsize=256)
def _count(count: float) -> float:
    return log(1 + min(count, 100)) / 3


@lru_cache(maxsize=4096)
def _of_text(text: str) -> tuple[bool, ...]:
    """All false for the empty text."""
    plain, script = alphabet.plain(text), alphabet.script_of(text)
    single = len(text) == 1
    return (
        *(
            single and text.isascii() and test(text)
            for test in (str.isalpha, str.isdigit, str.isupper, str.isprintable)
        ),
        single and "\x80" <= text <= "\xff",
        script == "LATIN" and not text.isascii(),
        script == "GREEK",
        alphabet.is_ideograph(text),
        script not in ("", "LATIN", "GREEK") and not alphabet.is_ideograph(text),
        single and text in alphabet.MATHS,
        single and text in alphabet.PICTOGRAPHS + "•",
        text.isspace(),
        len(plain) > 1,
        plain in INDEX,
    )


def _of_candidate(
    text: str,
    reading: LanguageFit | None,
    glyph: GlyphEvidence,
    font: FontEvidence,
    setting: FontSetting,
    around: Surroundings,
) -> Row:
    named, is_claim = reading is not None, text == glyph.claim
    plain = alphabet.plain(text)
    if reading is None:
        reading = LanguageFit(0, False, False)
        chance = alone = glyph.symbol if text == ORNAMENT_TEXT else glyph.foreign
        fit = max(chance, glyph.symbol, LEAST_UNNAMED_FIT)
    else:
        chance = max(glyph.exact * is_claim, glyph.chances.get(plain, 0), glyph.blank and text == " ")
        alone = glyph.fit(plain)
        fit = max(
            chance, alone, (glyph.support or 0) * is_claim, LEAST_OFFERED * (plain in (glyph.table, glyph.layout))
        )
    script = alphabet.script_of(text) if named else ""
    return [
        _digits_of(fit),
        *(is_claim, text == ORNAMENT_TEXT, text == UNREAD_TEXT),
        *(chance, _digits_of(chance), alone, _digits_of(alone), plain == glyph.best),
        *(
            plain == glyph.table,
            plain == glyph.layout,
            named and not is_claim and alphabet.look_alike(glyph.claim, text),
        ),
        *(tanh(reading.cost / 3), tanh(reading.cost / 12), tanh(reading.cost / 50), reading.taken, reading.chosen),
        not is_claim and text in font.false_claims,
        *(script != "" and script == around.script, script != "" and script == setting.script),
        bool(script and around.script) and script != around.script,
        *_of_text(text if named else ""),
    ]


def _of_glyph(glyph: GlyphEvidence) -> Row:
    plain, support = alphabet.plain(glyph.claim), glyph.support or 0
    junk = alphabet.is_junk(glyph.claim)
    return [
        *(glyph.origin == "map", glyph.origin == "name", glyph.origin == "default", junk, glyph.claim_is_code),
        *_of_text("" if junk else glyph.claim),
        *(support, _digits_of(support), glyph.support is None, _digits_of(glyph.exact), glyph.blank),
        *(glyph.certainty, _digits_of(1 - glyph.certainty), _digits_of(glyph.symbol), _digits_of(glyph.foreign)),
        *(glyph.best.isalnum(), glyph.table == plain, glyph.table not in ("", plain)),
        *(glyph.layout == plain, glyph.layout not in ("", plain), _count(glyph.layout_support)),
    ]


@lru_cache(maxsize=256)
def _of_others(others: GlyphCounts) -> tuple[float, ...]:
    return (*map(_count, others[:4]), *(count / (others.glyphs + 0.5) for count in others[1:4]))


def _of_font(font: FontEvidence, glyph: GlyphEvidence, setting: FontSetting) -> Row:
    others, of_its_kind = font.others(glyph)
    surprises = (setting.claims_surprise, setting.outlines_surprise)
    return [
        *_of_others(others),
        *_of_others(of_its_kind),
        *(count / (others.glyphs + 0.5) for count in others[4:]),
        *(_count(font.blanks), font.named_for_pictures, _count(min(setting.lies_elsewhere, 8))),
        glyph.claim in font.wrongly_claimed,
        *(surprise == np.inf for surprise in surprises),
        *(tanh(surprise / 3) if surprise != np.inf else 0 for surprise in surprises),
    ]


def _of_surroundings(around: Surroundings) -> Row:
    return [
        _count(around.words),
        *(around.own_letters, around.other_letters, around.between_letters, around.alone),
        *(around.digit_before, around.digit_after, around.repeated),
    ]
