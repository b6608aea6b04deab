"""Gives bitmap glyphs the size, baseline, width and style that their Type 3 fonts do not state.

Old Ghostscript keeps every bitmap that a page draws in a pool of 256 codes, whatever its typeface, at any offset and
often with no width. Other producers make a font for each face, but measure it in pixels.

proportions (each bitmap alone) -> lines (its neighbours) -> face (a font for each size and style) -> placer (the pages)
"""

from pdfq.repair.bitmaps.placer import BitmapPlacer

__all__ = ["BitmapPlacer"]
