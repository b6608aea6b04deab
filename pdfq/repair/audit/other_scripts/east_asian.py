"""The faults of Chinese and Korean fonts that are too slight for the screening to notice."""

import re
import unicodedata

import numpy as np

from pdfq._fast.fonts.raster import describe
from pdfq.language.hangul import is_rare_syllable
from pdfq.repair.audit.decision import DOUBTFUL, FALSE, Decision
from pdfq.repair.audit.network import Floats, ideographs
from pdfq.repair.audit.other_scripts.font import Decisions, ReviewedFont

_SEVERAL = re.compile("[\u2e80-\u2fd5\u3400-\u9fff\uf900-\ufaff]{2,}")

NATS_PER_COSINE = 100
RARITY_NATS = 6
"""Against a syllable that is not in everyday use. In print they are rarer still, but prototypes are not exact."""


def drop_repeats(font: ReviewedFont, decided: Decisions) -> Decisions:
    """Where an ideograph shares its glyph with a radical or a variant, some maps give the glyph both."""
    decisions = {}
    for number, claim in font.claims.items():
        if len(claim) > 1 and _SEVERAL.fullmatch(claim):
            plain = set(re.sub("[\u2e80-\u2eff]", "", unicodedata.normalize("NFKC", claim)))
            if len(plain) == 1:
                decisions[number] = Decision(FALSE, plain.pop(), "table", 1.0)
    return decisions


def mend_rare_syllables(font: ReviewedFont, decided: Decisions) -> Decisions:
    """Word's maps for Korean may miss a syllable by a few places, and give one that looks alike and is never used."""
    rare = [number for number, claim in font.claims.items() if is_rare_syllable(claim)]
    if not rare:
        return {}
    decisions = {
        number: Decision(FALSE, table, "table", 1.0)
        for number, table in font.tables.items()
        if _is_syllable(table) and _is_syllable(font.claims[number]) and table != font.claims[number]
    }
    if unlisted := [number for number in rare if not font.tables[number] and font.glyphs[number].is_inked]:
        places = {number: place for place, number in enumerate(font.numbers)}
        features, _ = describe(*font.outlines.select([places[number] for number in unlisted]))
        for number, cosines in zip(unlisted, ideographs().search(features), strict=True):
            decisions |= _by_outline(font, number, cosines)
    return decisions


def _is_syllable(text: str) -> bool:
    return len(text) == 1 and "\uac00" <= text <= "\ud7a3"


def _by_outline(font: ReviewedFont, number: int, cosines: Floats) -> Decisions:
    """Among the claim and the everyday syllables that begin as it does."""
    model, claim = ideographs(), ord(font.claims[number])
    is_claim = model.codepoints == claim
    rows = np.flatnonzero(is_claim | (model.common & ((model.codepoints - 0xAC00) // 28 == (claim - 0xAC00) // 28)))
    if not len(rows):
        return {}
    nats = cosines[rows] * NATS_PER_COSINE - RARITY_NATS * is_claim[rows]
    odds = np.exp(nats - nats.max())
    best = model.codepoints[rows[odds.argmax()]]
    belief = float(odds[model.codepoints[rows] == best].sum() / odds.sum())
    if best == claim:
        return {}
    sure = belief >= font.gates.min_confidence
    return {number: Decision(FALSE, chr(best), "outline", belief) if sure else Decision(DOUBTFUL)}
