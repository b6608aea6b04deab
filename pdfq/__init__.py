"""Text you can trust out of PDFs."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from pdfminer.layout import LAParams

from pdfq.errors import MissingExtraError, OpenError, OutputError, PasswordError, PdfqError, UsageError
from pdfq.inspector import PdfInspector, RepairedCopy, iter_pages, process_pdf, repair_pdf
from pdfq.layout import Table, TableCell
from pdfq.limits import Limits
from pdfq.model import Box, Gap, TextItem
from pdfq.pipeline import PageStream
from pdfq.quality import (
    CipherGarbleStats,
    Evidence,
    Finding,
    TextQualityReport,
    Thresholds,
    analyze_text_quality,
    detect_encoding_issues,
    has_cid_control_token,
    has_dollar_as_space_pattern,
    has_private_use_text_run,
    has_replacement_text_run,
    is_cid_garbage,
    is_garbage_text,
)
from pdfq.repair import FontRepair, GlyphRepair
from pdfq.report import Document, Page

if TYPE_CHECKING:
    from pdfq import damage
    from pdfq.corpus.dataset import read_scan
    from pdfq.corpus.scanning import scan
    from pdfq.corpus.summary import ScanSummary
    from pdfq.tuning import tune

__version__ = "0.1.0"

__all__ = [
    "Box",
    "CipherGarbleStats",
    "Document",
    "Evidence",
    "Finding",
    "FontRepair",
    "Gap",
    "GlyphRepair",
    "LAParams",
    "Limits",
    "MissingExtraError",
    "OpenError",
    "OutputError",
    "Page",
    "PageStream",
    "PasswordError",
    "PdfInspector",
    "PdfqError",
    "RepairedCopy",
    "ScanSummary",
    "Table",
    "TableCell",
    "TextItem",
    "TextQualityReport",
    "Thresholds",
    "UsageError",
    "analyze_text_quality",
    "damage",
    "detect_encoding_issues",
    "has_cid_control_token",
    "has_dollar_as_space_pattern",
    "has_private_use_text_run",
    "has_replacement_text_run",
    "is_cid_garbage",
    "is_garbage_text",
    "iter_pages",
    "process_pdf",
    "read_scan",
    "rejudge",
    "repair_pdf",
    "scan",
    "tune",
]

# The workbench is imported when it is first used, to keep a plain conversion quick to start.
_LAZY = {"scan": "corpus.scanning", "read_scan": "corpus.dataset", "ScanSummary": "corpus.summary", "rejudge": "tuning", "tune": "tuning"}


def __getattr__(name: str) -> Any:
    if name == "damage":
        return import_module("pdfq.damage")
    if name in _LAZY:
        return getattr(import_module(f"pdfq.{_LAZY[name]}"), name)
    raise AttributeError(f"module 'pdfq' has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
