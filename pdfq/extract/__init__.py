"""From a PDF to columns. All that touches pdfminer's files, fonts and interpreter is here."""

from pdfq.extract.fonts import PdfFont
from pdfq.extract.reader import PdfReader
from pdfq.extract.source import Source

__all__ = ["PdfFont", "PdfReader", "Source"]
