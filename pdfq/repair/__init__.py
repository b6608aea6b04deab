"""Checks what fonts claim against what they draw, and mends the claims that are false.

screening (every glyph, quickly) -> sighting (suspect fonts, closely) -> case (the odds) -> solver (the words)
-> ruling -> votes (OCR) -> repairer
"""

from pdfq.repair.audit import Auditor
from pdfq.repair.records import FontRepair, GlyphRepair
from pdfq.repair.repairer import Repairer

__all__ = ["Auditor", "FontRepair", "GlyphRepair", "Repairer"]
