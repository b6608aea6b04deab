"""Reads, from a page's pixels, the text that its text layer lacks."""

from pdfq.ocr.ink import measure_ink
from pdfq.ocr.render import PDFIUM_LOCK, Renderer

__all__ = ["PDFIUM_LOCK", "Renderer", "measure_ink"]
