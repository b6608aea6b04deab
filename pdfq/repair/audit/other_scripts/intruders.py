"""The classifier takes a piece of an unknown script for the nearest thing that it knows. That is not written."""

import numpy as np

from pdfq._fast.repair.words import joins
from pdfq.repair.audit.decision import DOUBTFUL, Decision
from pdfq.repair.audit.other_scripts.font import Decisions, ReviewedFont
from pdfq.repair.audit.other_scripts.letters import is_other

SAME_WORD = 2


def refuse(font: ReviewedFont, decided: Decisions) -> Decisions:
    """Puts in doubt the glyphs that would be read as another script than that of the words that they stand in."""
    written = {n: text for n in font.numbers if n in decided and (text := decided[n].text) and not is_other(text)}
    if not written or not is_other("".join(texts := font.texts(decided))):
        return {}
    # The last entry is for the glyphs that have no number.
    other = np.array([*map(is_other, texts), False])
    drawn, beside, between = np.zeros((3, len(other)))
    for content, numbers in font.pages:
        joined = joins(content.glyphs)[1:] == SAME_WORD
        before, after = np.zeros((2, len(numbers)), bool)
        before[1:], after[:-1] = other[numbers[:-1]] & joined, other[numbers[1:]] & joined
        for total, counted in ((drawn, 1), (beside, before | after), (between, before & after)):
            np.add.at(total, numbers, counted)

    def intrudes(number: int, text: str) -> bool:
        glyph = font.glyphs[number]
        # Punctuation follows a word, and Thai sets figures between its words with no spaces.
        inside = beside if text.isalpha() or glyph.is_mark else between
        return glyph.is_inked and text != glyph.table and bool(2 * inside[number] > drawn[number])

    return {number: Decision(DOUBTFUL) for number, text in written.items() if intrudes(number, text)}
