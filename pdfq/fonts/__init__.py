"""Font programs, read through FreeType: their tables, outlines and pictures."""

from pdfq.fonts.glyphs import Allowance, Glyphs, Outlines
from pdfq.fonts.program import Program, open_program

__all__ = ["Allowance", "Glyphs", "Outlines", "Program", "open_program"]
