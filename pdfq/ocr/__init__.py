"""Reads, from a page's pixels, the text that its text layer lacks."""

from pdfq.ocr.engines.protocol import Detector, Engine, OcrUnavailableError, Reading
from pdfq.ocr.geometry import as_displayed
from pdfq.ocr.ink import measure_ink
from pdfq.ocr.render import PDFIUM_LOCK, Renderer
from pdfq.ocr.session import Ocr

__all__ = [
    "PDFIUM_LOCK",
    "Detector",
    "Engine",
    "Ocr",
    "OcrUnavailableError",
    "Reading",
    "Renderer",
    "as_displayed",
    "measure_ink",
]
