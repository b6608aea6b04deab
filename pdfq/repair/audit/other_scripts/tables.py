"""Holds a font's claims against its own character map and its glyphs' widths.

Word and others give each glyph the character that stood in its place when it was first drawn. Where a script draws its
letters in another order than they are typed, that is often another letter. The font's own map is left as it was.
"""

import re
import unicodedata
from statistics import median

from pdfq.repair.audit.alphabet import is_junk
from pdfq.repair.audit.decision import CONFIRMED, DOUBTFUL, FALSE, Decision
from pdfq.repair.audit.other_scripts.font import Decisions, DrawnGlyph, ReviewedFont
from pdfq.repair.audit.other_scripts.letters import are_same, is_other, is_thai

OVERHANG = 0.2
"""In ems."""
NARROW = 0.6
"""As a share of the width of the font's usual letter."""

_VIRAMAS = "्্੍્୍்్್്්္្"
_PART_OF_LETTER = re.compile(f"^[रরৰરରరರර][{_VIRAMAS}]|[{_VIRAMAS}][\u200c\u200d]?$")
"""A reph, or a half form."""


def _claims_a_letter(glyph: DrawnGlyph) -> bool:
    claim = glyph.claim
    return is_other(claim[:1]) and unicodedata.category(claim[0]) == "Lo" and not _PART_OF_LETTER.search(claim)


def _is_misshapen(glyph: DrawnGlyph, usual_width: float) -> bool:
    """Whether a glyph hangs over its neighbour as only a mark does, and yet claims to be a whole letter or a space."""
    hangs_over = glyph.is_mark or max(-glyph.left, glyph.right - glyph.width) > OVERHANG
    # Thai's sara am is a letter by Unicode, and hangs over.
    is_letter = _claims_a_letter(glyph) and not glyph.claim.endswith(("ำ", "ຳ"))
    return glyph.is_inked and hangs_over and glyph.width < NARROW * usual_width and (is_letter or glyph.claim.isspace())


def check(font: ReviewedFont, decided: Decisions) -> Decisions:
    """Decides the glyphs that the font's tables or widths have something to say about."""
    written = (decided[number].text or "" for number in font.numbers if number in decided)
    listed = font.tables.values() if font.unnamed(decided) else ()
    if not is_other("".join([*font.claims.values(), *written, *listed])):
        return {}
    glyphs = font.glyphs
    decisions = {
        number: Decision(CONFIRMED) if are_same(claim, table) else Decision(FALSE, table, "table", 1.0)
        for number, (claim, table, *_) in glyphs.items()
        if is_other(table) or (table and is_other(claim) and not table.isalpha())
    }
    unlisted = {number: glyph for number, glyph in glyphs.items() if number not in decisions and not glyph.table}
    usual_width = median([glyph.width for glyph in glyphs.values() if _claims_a_letter(glyph)] or [0])
    misshapen = {number for number, glyph in unlisted.items() if _is_misshapen(glyph, usual_width)}
    if misshapen and font.is_spelt_out:
        misshapen = set()
    lies = [n for n, decision in decisions.items() if decision.text and not is_junk(glyphs[n].claim)] + [*misshapen]
    # A map that is caught out on the glyphs that can be checked is no better on the rest. Thai has no conjuncts, and
    # its only slip in step is at sara am.
    is_exposed = any(not (is_thai(glyphs[n].claim) or is_thai(glyphs[n].table) or glyphs[n].claim == " ") for n in lies)
    for number, glyph in unlisted.items():
        if number in misshapen or (is_exposed and glyph.is_inked and is_other(glyph.claim)):
            decisions[number] = Decision(DOUBTFUL)
    return decisions
