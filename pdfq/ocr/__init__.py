"""Reads, from a page's pixels, the text that its text layer lacks."""

from pdfq.ocr.engines.protocol import Detector, Engine, OcrUnavailableError, Reading
from pdfq.ocr.session import Ocr, OcrSession

__all__ = ["Detector", "Engine", "Ocr", "OcrSession", "OcrUnavailableError", "Reading"]
