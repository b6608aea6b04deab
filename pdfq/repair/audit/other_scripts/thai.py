"""Reads Thai glyphs by their outlines, where the font's own map does not name them."""

from functools import cache
from math import log

import numpy as np

from pdfq._fast.fonts.raster import describe
from pdfq.repair.audit.alphabet import is_junk
from pdfq.repair.audit.decision import CONFIRMED, DOUBTFUL, FALSE, Decision
from pdfq.repair.audit.network import Floats, Network
from pdfq.repair.audit.other_scripts.font import NO_WIDTH, Decisions, DrawnGlyph, ReviewedFont
from pdfq.repair.audit.other_scripts.letters import is_other, is_thai, without_thai_variants
from pdfq.repair.audit.solver import Solver
from pdfq.repair.indic.scripts import scale_of
from pdfq.repair.records import Witness

NOT_THAI = "<other>"
RING = "\u0e4d"
SHAPES = (
    *map(chr, (*range(0x0E01, 0x0E3B), *range(0x0E3F, 0x0E5C))),
    *(RING + tone for tone in "\u0e48\u0e49\u0e4a\u0e4b"),
    NOT_THAI,
)

BODY_HEIGHT = 0.55
"""Fonts are scaled so that their plain letters are this many ems tall. Thai fonts fill their ems very differently."""
SURE = 0.9
UNLIKELY = 0.001
"""A claim with less than this chance is in question, and a shape with less is no candidate."""
LYING_SHARE = 0.25
"""A font with this share of its claims in question has no credit left. In any other, a claim starts ahead."""
HONEST_LEAD = 9
"""In nats."""
FEWEST_LETTERS = 8


@cache
def network() -> Network:
    return Network("thai", SHAPES)


def at_usual_size(boxes: Floats) -> Floats:
    return boxes * np.float32(scale_of(boxes, BODY_HEIGHT))


def read(font: ReviewedFont, decided: Decisions) -> Decisions:
    """Decides the font's Thai glyphs, if it has any."""
    is_named = any(is_thai((n in decided and decided[n].text) or claim) for n, claim in font.claims.items())
    if not is_named and not _may_be_thai(font, decided):
        return {}
    glyphs, gates = font.glyphs, font.gates
    unnamed = [n for n, glyph in glyphs.items() if glyph.is_inked and _is_open(glyph, decided.get(n))]
    seen = _look(font, unnamed) if unnamed else {}
    plain = [number for number, chances in seen.items() if max(chances.values()) >= SURE]
    if not is_named and len(plain) < max(FEWEST_LETTERS, len(unnamed) / 2):
        return {}
    questioned = {number: chances for number, chances in seen.items() if glyphs[number].claim not in chances}
    decisions = {number: Decision(CONFIRMED) for number in plain if number not in questioned}
    if not questioned or font.is_spelt_out:
        return decisions
    if len(questioned) >= LYING_SHARE * len(glyphs):
        odds = {number: _odds(glyphs[number].claim, chances, 0) for number, chances in seen.items()}
    else:
        odds = {n: _odds(glyphs[n].claim, chances, HONEST_LEAD) for n, chances in questioned.items()}
    for number, beliefs in _solve(odds, font, decided).items():
        (text, belief), *_ = beliefs.items()
        if belief < gates.min_confidence:
            decisions[number] = Decision(DOUBTFUL, candidates=tuple(beliefs))
        elif text != glyphs[number].claim:
            witness: Witness = "outline" if seen[number].get(text, 0) >= SURE else "language"
            decisions[number] = Decision(FALSE, text, witness, belief)
        else:
            decisions[number] = Decision(CONFIRMED)
    return decisions


def _look(font: ReviewedFont, numbers: list[int]) -> dict[int, dict[str, float]]:
    """The chance of each likely shape, for those of these glyphs that are Thai."""
    features, boxes = describe(font.outlines.edges, font.outlines.starts)
    rows = dict(zip(font.numbers, network().probabilities(features, at_usual_size(boxes)), strict=True))
    thai = {number for number in numbers if rows[number][-1] < 1 - SURE}
    # Without loops น is drawn like u and ร like s. Among Thai glyphs, one that claims to be Thai is some Thai letter.
    claimed = {number for number in numbers if is_thai(font.claims[number])}
    if 2 * len(claimed & thai) > len(claimed):
        thai |= claimed
    chances = {number: rows[number][:-1] / rows[number][:-1].sum() for number in numbers if number in thai}
    return {n: {SHAPES[i]: float(row[i]) for i in np.flatnonzero(row >= UNLIKELY)} for n, row in chances.items()}


def _is_open(glyph: DrawnGlyph, decision: Decision | None) -> bool:
    """Thai without loops is drawn much like Latin, so what the classifier has confirmed stands."""
    if is_thai(glyph.table):
        return False
    is_disputed = decision is not None and decision.agreement < CONFIRMED
    return is_thai(glyph.claim) or is_junk(glyph.claim) or glyph.is_mark or is_disputed


def _may_be_thai(font: ReviewedFont, decided: Decisions) -> bool:
    """For a font with no Thai in its map. Thai cannot be written without marks."""
    has_unnamed = font.unnamed(decided) >= FEWEST_LETTERS and not is_other("".join(font.claims.values()))
    return has_unnamed and min(font.widths.values()) < NO_WIDTH


def _odds(claim: str, chances: dict[str, float], lead: float) -> dict[str, float]:
    if (named := without_thai_variants(claim)) != claim and named in chances:
        return {named: 0.0}
    odds = {text: log(chance) for text, chance in chances.items()}
    # A consonant may claim the marks of its cluster too, and the ring of sara am the whole vowel.
    if claim in SHAPES and claim not in odds and not (claim == "ำ" and {RING, "า"} & odds.keys()):
        odds[claim] = 2 * log(UNLIKELY) + lead
    elif claim[:1] in odds:
        odds[claim[0]] += lead
    return odds


def _solve(odds: dict[int, dict[str, float]], font: ReviewedFont, decided: Decisions) -> dict[int, dict[str, float]]:
    if not odds:
        return {}
    texts = font.texts(decided)
    for number, choices in odds.items():
        texts[number] = max(choices, key=choices.__getitem__)
    return Solver(odds, font.words(list(odds), texts), texts, font.census).solve(set(font.numbers))
