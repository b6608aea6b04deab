"""Font programs, read through FreeType: their tables, outlines and pictures."""

from pdfq.fonts.glyphs import Allowance, Glyphs, Outlines
from pdfq.fonts.program import builtin_encoding

__all__ = ["Allowance", "Glyphs", "Outlines", "builtin_encoding"]
