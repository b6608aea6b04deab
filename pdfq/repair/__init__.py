"""Checks what fonts claim against what they draw, and mends the claims that are false."""

from pdfq.repair.audit.auditor import Auditor
from pdfq.repair.records import FontRepair, GlyphRepair
from pdfq.repair.repairer import Repairer

__all__ = ["Auditor", "FontRepair", "GlyphRepair", "Repairer"]
