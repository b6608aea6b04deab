"""Puts all that is known of a glyph and its candidate texts into numbers, for the decision model.

A candidate's score is the log of how well the outline fits it, plus the model's correction for all the rest, so
evidence of a kind that the model never saw does little harm. The scores of one glyph's candidates compete.
`scripts/build_decision_model.py` fits it, and has to be run again whenever a number here changes.
"""

from collections.abc import Sequence
from functools import lru_cache
from math import inf, log, tanh
from struct import Struct
from typing import NamedTuple

import numpy as np

from pdfq.repair.audit import alphabet
from pdfq.repair.audit.alphabet import FOREIGN, INDEX, SYMBOL
from pdfq.repair.audit.font_evidence import LEAST_OFFERED, FontEvidence
from pdfq.repair.audit.glyph_evidence import GlyphEvidence
from pdfq.repair.audit.network import Floats, network
from pdfq.repair.audit.solver import Beliefs, LanguageFit, beliefs_from
from pdfq.repair.audit.words import Surroundings

ORNAMENT_TEXT, UNREAD_TEXT = SYMBOL, FOREIGN
"""Every glyph with ink has these candidates: a picture that stands for no text, and a character that is not offered."""

FIT_NATS = 13.8
"""The range of the first number of a row, which is the fit."""
LEAST_UNNAMED_FIT = 1e-4

# The parts of a row are packed as numpy will read them, since many are the same from one row to the next.
_CANDIDATE, _UNNAMED, _TEXT = Struct("21f"), Struct("7f"), Struct("14f")
_GLYPH, _FONT, _COUNTS, _SURROUNDINGS = Struct("20f"), Struct("14f"), Struct("7f"), Struct("8f")
_NO_TEXT = bytes(_CANDIDATE.size + _TEXT.size - _UNNAMED.size)


class GlyphQuestion(NamedTuple):
    number: int
    texts: list[str]
    rows: bytes
    """One of 32-bit floats for each text."""


class FontSetting(NamedTuple):
    script: str
    """Of most of its letters."""
    claims_surprise: float
    outlines_surprise: float
    """How unlike prose its words are, when read each way. Infinite if there is too little to tell."""
    lies_elsewhere: int
    """Contradicted claims in the document's other fonts."""


def rows_of(questions: Sequence[GlyphQuestion]) -> Floats:
    numbers = np.frombuffer(b"".join([question.rows for question in questions]), np.float32)
    return numbers.reshape(sum(len(question.texts) for question in questions), -1)


def answer(questions: Sequence[GlyphQuestion]) -> list[Beliefs]:
    if not questions:
        return []
    rows = rows_of(questions)
    scores = iter((network("decision").apply(rows)[:, 0] + rows[:, 0] * FIT_NATS).tolist())
    return [beliefs_from(dict(zip(question.texts, scores, strict=False))) for question in questions]


def ask(
    number: int, font: FontEvidence, setting: FontSetting, around: Surroundings, readings: dict[str, LanguageFit]
) -> GlyphQuestion:
    glyph = font.glyphs[number]
    shared = _of_glyph(glyph) + _of_font(font, number, setting) + _SURROUNDINGS.pack(_count(around.words), *around[2:9])
    unnamed = {} if glyph.blank else {ORNAMENT_TEXT: glyph.symbol, UNREAD_TEXT: glyph.foreign}
    rows = [_of_candidate(text, reading, glyph, font, setting, around) for text, reading in readings.items()]
    rows += [_of_unnamed(text, chance) for text, chance in unnamed.items()]
    return GlyphQuestion(number, [*readings, *unnamed], shared.join([*rows, b""]))


def _digits_of(chance: float) -> float:
    """From 0, for one in a million, to 1."""
    return 1 + log(chance) / FIT_NATS if chance > 1e-6 else 0


@lru_cache(maxsize=256)
def _count(count: float) -> float:
    return log(1 + min(count, 100)) / 3


@lru_cache(maxsize=4096)
def _of_text(text: str) -> bytes:
    """All false for the empty text."""
    plain, script = alphabet.plain(text), alphabet.script_of(text)
    single = len(text) == 1
    is_ascii = single and text.isascii()
    return _TEXT.pack(
        *(is_ascii and test(text) for test in (str.isalpha, str.isdigit, str.isupper, str.isprintable)),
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


def _of_unnamed(text: str, chance: float) -> bytes:
    """The start of `_of_candidate`'s row. The rest is all zeros."""
    fit, digits = _digits_of(max(chance, LEAST_UNNAMED_FIT)), _digits_of(chance)
    return _UNNAMED.pack(fit, text == ORNAMENT_TEXT, text == UNREAD_TEXT, chance, digits, chance, digits) + _NO_TEXT


def _of_candidate(
    text: str,
    reading: LanguageFit,
    glyph: GlyphEvidence,
    font: FontEvidence,
    setting: FontSetting,
    around: Surroundings,
) -> bytes:
    is_claim, plain, script = text == glyph.claim, alphabet.plain(text), alphabet.script_of(text)
    chance = max(glyph.exact * is_claim, glyph.chances.get(plain, 0), glyph.blank and text == " ")
    alone = glyph.fit(plain)
    fit = max(chance, alone, (glyph.support or 0) * is_claim, LEAST_OFFERED * (plain in (glyph.table, glyph.layout)))
    return _CANDIDATE.pack(
        _digits_of(fit),
        False,  # an ornament
        False,  # a character that is not offered
        chance,
        _digits_of(chance),
        alone,
        _digits_of(alone),
        is_claim,
        plain == glyph.best,
        plain == glyph.table,
        plain == glyph.layout,
        not is_claim and alphabet.look_alike(glyph.claim, text),
        tanh(reading.cost / 3),
        tanh(reading.cost / 12),
        tanh(reading.cost / 50),
        reading.taken,
        reading.chosen,
        not is_claim and text in font.false_claims,
        script != "" and script == around.script,
        script != "" and script == setting.script,
        script != "" and around.script not in ("", script),
    ) + _of_text(text)


def _of_glyph(glyph: GlyphEvidence) -> bytes:
    plain, support = alphabet.plain(glyph.claim), glyph.support or 0
    junk = alphabet.is_junk(glyph.claim)
    return _of_text("" if junk else glyph.claim) + _GLYPH.pack(
        *(glyph.origin == "map", glyph.origin == "name", glyph.origin == "default", junk, glyph.claim_is_code),
        *(support, _digits_of(support), glyph.support is None, _digits_of(glyph.exact), glyph.blank),
        *(glyph.certainty, glyph.doubt, _digits_of(glyph.symbol), _digits_of(glyph.foreign)),
        *(glyph.best.isalnum(), glyph.table == plain, glyph.table not in ("", plain)),
        *(glyph.layout == plain, glyph.layout not in ("", plain), _count(glyph.layout_support)),
    )


@lru_cache(maxsize=256)
def _of_counts(counts: tuple[int, ...]) -> bytes:
    return _COUNTS.pack(*map(_count, counts), *(count / (counts[0] + 0.5) for count in counts[1:]))


def _of_font(font: FontEvidence, number: int, setting: FontSetting) -> bytes:
    others, of_its_kind = font.others(number)
    size, by_claims, by_outlines = others.glyphs + 0.5, setting.claims_surprise, setting.outlines_surprise
    rest = _FONT.pack(
        *(others.illegible / size, others.letters / size, others.foreign / size, others.symbols / size),
        *(others.doubt / size, tanh(10 * font.repeats / size)),
        *(_count(font.blanks), font.named_for_pictures, _count(min(setting.lies_elsewhere, 8))),
        font.glyphs[number].claim in font.wrongly_claimed,
        *(by_claims == inf, by_claims != inf and tanh(by_claims / 3)),
        *(by_outlines == inf, by_outlines != inf and tanh(by_outlines / 3)),
    )
    return _of_counts(others[:4]) + _of_counts(of_its_kind[:4]) + rest
