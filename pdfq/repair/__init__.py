"""Checks what fonts claim against what they draw, and mends the claims that are false."""

from pdfq.repair.records import FontRepair, GlyphRepair

__all__ = ["FontRepair", "GlyphRepair"]
