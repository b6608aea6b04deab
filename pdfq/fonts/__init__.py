"""Font programs, read through FreeType: their tables, outlines and pictures."""

from pdfq.fonts.program import builtin_encoding

__all__ = ["builtin_encoding"]
