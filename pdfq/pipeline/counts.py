"""Counts a page's characters: those that were wrong as found, and those that are still missing."""

from collections.abc import Sequence

import numpy as np

from pdfq.layout import GroupedText
from pdfq.model import Gap, GlyphFlag
from pdfq.pipeline.read import Read
from pdfq.quality import Ink
from pdfq.quality.shares import CharacterCounts

A_PAGE_OF_TEXT = 1500
"""Characters. It stands for those of a page that lacks all its text, where nothing tells how much that is."""
INK_A_CHARACTER = 28.0
"""Square points, as `Ink.ink_share` measures them on a scan of 11-point print."""
FULLEST_PAGE = 4000
"""Characters. More ink than they would take is a photograph, or dark paper."""


def count_characters(page: Read, gaps: Sequence[Gap]) -> CharacterCounts:
    examined = page.repaired.found
    found = examined.evidence.decisive.page["characters"]
    if page.content is examined.content and not gaps:
        return CharacterCounts(found, examined.verdict.broken_characters, found, 0)
    # Repair also mends what no rule can see, such as one sign in a sound font.
    repaired = np.count_nonzero(page.repaired.content.glyphs["flags"] & GlyphFlag.REPAIRED)
    broken = min(max(examined.verdict.broken_characters, int(repaired)), found)
    kept = _visible(page.text)
    unread = max(_missing(page, gaps, kept), 1) if gaps else 0
    return CharacterCounts(found, broken, kept + unread, unread)


def _missing(page: Read, gaps: Sequence[Gap], kept: int) -> int:
    if page.ocr_engine and kept:
        return _would_fit(gaps, page.text, kept)
    missing = _visible(page.repaired.text) - kept
    if any(finding.level == "ink" for finding in page.repaired.verdict.findings):
        return missing + _in_ink(page.repaired.found.ink, page.content.width * page.content.height)
    return missing if missing or kept else A_PAGE_OF_TEXT


def _in_ink(ink: Ink, area: float) -> int:
    """The letters that were counted in pictures and paths or, if none was, those that would take as much ink."""
    counted = np.nan_to_num(ink.picture_letters) + ink.path_letters + ink.stencil_letters + ink.strip_letters
    return round(
        counted or min(np.nan_to_num(ink.ink_share * area / INK_A_CHARACTER, nan=A_PAGE_OF_TEXT), FULLEST_PAGE)
    )


def _would_fit(gaps: Sequence[Gap], text: GroupedText, kept: int) -> int:
    """How many characters of the page's own size would fill the gaps that OCR left."""
    spans = text.spans
    area = float(np.abs((spans["x1"] - spans["x0"]) * (spans["bottom"] - spans["top"])).sum())
    empty = sum(abs((box.x1 - box.x0) * (box.bottom - box.top)) for box in {gap.box for gap in gaps})
    return round(kept * empty / area) if area else 0


def _visible(text: GroupedText) -> int:
    return len(text.string) - text.string.count(" ") - text.string.count("\n")
