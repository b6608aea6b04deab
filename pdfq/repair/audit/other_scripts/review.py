"""A second opinion on the fonts that show another script, which overrules the glyph classifier's."""

from collections.abc import Sequence

import numpy as np

from pdfq._fast.fonts.census import Census, joins
from pdfq._fast.fonts.raster import boxes_of
from pdfq.extract.encodings import name_to_text
from pdfq.fonts import Glyphs
from pdfq.quality.gates import RepairGates
from pdfq.repair.audit.alphabet import is_junk
from pdfq.repair.audit.decision import DOUBTFUL, Decision
from pdfq.repair.audit.other_scripts import tables, thai
from pdfq.repair.audit.other_scripts.letters import is_other, is_thai, without_thai_variants
from pdfq.repair.audit.other_scripts.tables import DrawnGlyph
from pdfq.repair.audit.words import Counted

SAME_WORD = 2
FEWEST_UNKNOWN = 8
"""Glyphs in doubt that make it worth asking whether a font with no Thai in its map shows Thai."""


def may_be_shown(claims: list[str], decisions: Sequence[Decision]) -> bool:
    """For the glyphs of one font, and the classifier's decisions on any of them."""
    texts = "".join(claims + [decision.text for decision in decisions if decision.text])
    return is_other(texts) or sum(decision.agreement == DOUBTFUL for decision in decisions) >= FEWEST_UNKNOWN


def review(
    font: Glyphs,
    numbers: list[int],
    census: Census,
    decided: dict[int, Decision],
    pages: Sequence[Counted],
    gates: RepairGates,
) -> dict[int, Decision]:
    """New decisions for some of a font's glyphs. `decided` are those so far, for all fonts."""
    codes = [census.codes[number] for number in numbers]
    outlines = font.outlines(codes)
    boxes = boxes_of(outlines.edges, outlines.starts).tolist()
    listed = [character or name_to_text(name) or "" for name, character in font.labels(codes)]
    if any(map(is_thai, listed)):
        listed = list(map(without_thai_variants, listed))
    glyphs = {
        number: DrawnGlyph(census.claims[number], "" if is_junk(table) else table, font.font.width(code), *box[::2])
        for number, code, table, box in zip(numbers, codes, listed, boxes, strict=True)
    }
    decisions = tables.check(glyphs)
    decisions |= thai.read(glyphs, outlines, census, decided | decisions, pages, gates)
    return decisions | _without_intruders(glyphs, census, decided | decisions, pages)


def _without_intruders(
    glyphs: dict[int, DrawnGlyph], census: Census, decided: dict[int, Decision], pages: Sequence[Counted]
) -> dict[int, Decision]:
    """The classifier takes a piece of an unknown script for the nearest thing that it knows. That is not written."""
    texts = {number: decision.text for number, decision in decided.items() if decision.text}
    guessed = [
        number
        for number, glyph in glyphs.items()
        if glyph.is_inked and number in texts and not is_other(texts[number]) and texts[number] != glyph.table
    ]
    if not guessed:
        return {}
    # The last entry is for the glyphs that have no number.
    other = np.array([is_other(texts.get(number, claim)) for number, claim in enumerate(census.claims)] + [False])
    drawn, beside, between = np.zeros((3, len(other)))
    for content, numbers in pages:
        joined = joins(content.glyphs)[1:] == SAME_WORD
        before, after = np.zeros((2, len(numbers)), bool)
        before[1:], after[:-1] = other[numbers[:-1]] & joined, other[numbers[1:]] & joined
        for total, counted in ((drawn, 1), (beside, before | after), (between, before & after)):
            np.add.at(total, numbers, counted)

    def intrudes(number: int) -> bool:
        # Punctuation follows a word, and Thai sets figures between its words with no spaces.
        is_attached = texts[number].isalpha() or glyphs[number].is_mark
        return bool(2 * (beside if is_attached else between)[number] > drawn[number])

    return {number: Decision(DOUBTFUL) for number in guessed if intrudes(number)}
