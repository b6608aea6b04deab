"""Text you can trust out of PDFs."""

from importlib import import_module
from typing import Any

__version__ = "0.2.0"

# Each name is imported when it is first used, so that a program loads only the part that it needs.
# __init__.pyi has the same list for type checkers.
_NAMES = {
    "pdfminer.layout": ["LAParams"],
    "pdfq.attachments": ["Attachment"],
    "pdfq.corpus.converting": ["ConversionSummary", "convert"],
    "pdfq.corpus.dataset": ["read_scan"],
    "pdfq.corpus.scanning": ["scan"],
    "pdfq.corpus.summary": ["ScanSummary"],
    "pdfq.errors": ["MissingExtraError", "OpenError", "OutputError", "PasswordError", "PdfqError", "UsageError"],
    "pdfq.for_pdfminer": ["extract_pages", "repaired_resources"],
    "pdfq.inspector": ["PdfInspector", "RepairedCopy", "iter_pages", "process_pdf", "repair_pdf"],
    "pdfq.layout": ["Block", "Chunk", "Formula", "PageBox", "Table", "TableCell"],
    "pdfq.limits": ["Limits"],
    "pdfq.model": ["Box", "Gap", "OutlineEntry", "TextItem"],
    "pdfq.ocr": ["Engine", "Reading"],
    "pdfq.pipeline": ["PageStream", "Progress"],
    "pdfq.quality": [
        "CipherGarbleStats",
        "Evidence",
        "Finding",
        "TextQualityReport",
        "Thresholds",
        "analyze_text_quality",
        "detect_encoding_issues",
        "has_cid_control_token",
        "has_dollar_as_space_pattern",
        "has_private_use_text_run",
        "has_replacement_text_run",
        "is_cid_garbage",
        "is_garbage_text",
    ],
    "pdfq.repair": ["FontRepair", "GlyphRepair"],
    "pdfq.report": ["Document", "Page", "iter_chunks", "iter_markdown"],
    "pdfq.texts": ["RepairStep", "RepairedText", "repair_text", "score_texts"],
    "pdfq.tuning": ["rejudge", "review", "tune"],
}
_MODULE_OF = {name: module for module, names in _NAMES.items() for name in names}
_SUBPACKAGES = ["damage", "language", "ocr", "quality", "tuning"]

__all__ = sorted(_MODULE_OF)


def __getattr__(name: str) -> Any:
    if name in _SUBPACKAGES:
        return import_module(f"pdfq.{name}")
    if name not in _MODULE_OF:
        raise AttributeError(f"module 'pdfq' has no attribute {name!r}")
    value = globals()[name] = getattr(import_module(_MODULE_OF[name]), name)
    return value


def __dir__() -> list[str]:
    return sorted({*globals(), *_MODULE_OF, *_SUBPACKAGES})
