"""A second opinion on the fonts that show other scripts than Latin, Greek and Cyrillic. It overrules the first."""

import re
from collections.abc import Sequence

from pdfq._fast.fonts.census import Census
from pdfq.fonts import Glyphs
from pdfq.quality.gates import RepairGates
from pdfq.repair.audit.alphabet import UNDECODABLE
from pdfq.repair.audit.decision import CONFIRMED, DOUBTFUL, Decision
from pdfq.repair.audit.other_scripts import arabic, east_asian, intruders, tables, thai
from pdfq.repair.audit.other_scripts.font import Decisions, ReviewedFont
from pdfq.repair.audit.words import Counted

CHECKS = (
    tables.check,
    thai.read,
    intruders.refuse,
    arabic.keep_digits,
    arabic.read_substitutions,
    arabic.doubt_false_marks,
    arabic.keep_contextual_forms,
    arabic.keep_long_ligatures,
    arabic.doubt_loose_dots,
    east_asian.drop_repeats,
    east_asian.mend_rare_syllables,
)
"""Each takes the font and the decisions so far, and gives those that it would change."""

_OTHER_SCRIPT = re.compile("[\u0531-\u1cff\u2e80-\ud7a3\uf900-\ufaff]")


def may_be_shown(claims: list[str], decisions: Sequence[Decision]) -> bool:
    """For the glyphs of one font or of several, and the classifier's decisions on any of them."""
    written = [decision.text for decision in decisions if decision.text]
    texts = "".join(claims + written)
    if not texts.isascii() and _OTHER_SCRIPT.search(texts):
        return True
    # Word keeps the digits of a Persian font in a font of their own.
    if UNDECODABLE in written and any(map(str.isdecimal, claims)):
        return True
    unnamed = [decision.agreement for decision in decisions if not decision.text and decision.agreement < CONFIRMED]
    return DOUBTFUL in unnamed or len(unnamed) >= thai.FEWEST_LETTERS


def review(
    program: Glyphs,
    numbers: list[int],
    census: Census,
    decided: Decisions,
    pages: Sequence[Counted],
    gates: RepairGates,
) -> Decisions:
    """New decisions for some of a font's glyphs. `decided` are those so far, for all fonts."""
    font = ReviewedFont(program, numbers, census, pages, gates)
    changed: Decisions = {}
    for check in CHECKS:
        changed |= check(font, decided | changed if changed else decided)
    return changed
