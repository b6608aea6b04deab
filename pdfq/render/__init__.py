"""Pages as pixels, through PDFium, and the geometry of what it draws."""

from pdfq.render.renderer import PDFIUM_LOCK, Renderer

__all__ = ["PDFIUM_LOCK", "Renderer"]
