"""Asks the decision model what each glyph in question is.

A candidate's score is the log of how well the outline fits it, plus the model's correction for all the rest, so
evidence of a kind that the model never saw does little harm. The scores of one glyph's candidates compete.
`scripts/build_decision_model.py` fits it.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pdfq._fast.repair.readings import beliefs_from
from pdfq._fast.repair.rows import FIT_NATS, rows_about
from pdfq.repair.audit.alphabet import FOREIGN, SYMBOL
from pdfq.repair.audit.font_evidence import FontEvidence
from pdfq.repair.audit.network import Floats, network
from pdfq.repair.audit.solver import Beliefs, LanguageFit
from pdfq.repair.audit.words import Surroundings

ORNAMENT_TEXT, UNREAD_TEXT = SYMBOL, FOREIGN
"""Every glyph with ink has these candidates: a picture that stands for no text, and a character that is not offered."""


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
    return [beliefs_from(question.texts, scores) for question in questions]


def ask(
    number: int, font: FontEvidence, setting: FontSetting, around: Surroundings, readings: dict[str, LanguageFit]
) -> GlyphQuestion:
    unnamed = () if font.glyphs[number].blank else (ORNAMENT_TEXT, UNREAD_TEXT)
    return GlyphQuestion(number, [*readings, *unnamed], rows_about(number, font, setting, around, readings))
