"""Font programs, read through FreeType: their tables, outlines and pictures."""

from pdfq.fonts.drawings import Drawing
from pdfq.fonts.glyphs import Allowance, Glyphs, Outlines
from pdfq.fonts.program import Program, open_program

__all__ = ["Allowance", "Drawing", "Glyphs", "Outlines", "Program", "open_program"]
