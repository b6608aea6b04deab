"""Whether text can be trusted: kernels measure, rules compare, and the verdict says what to do."""

from pdfq._fast.quality.counts import ENGLISH_FREQUENCIES
from pdfq.quality.evidence import Evidence, measure
from pdfq.quality.explanation import explain
from pdfq.quality.ink.rules import Ink
from pdfq.quality.strings import (
    CipherGarbleStats,
    TextQualityReport,
    analyze_text_quality,
    detect_encoding_issues,
    has_cid_control_token,
    has_dollar_as_space_pattern,
    has_private_use_text_run,
    has_replacement_text_run,
    is_cid_garbage,
    is_garbage_text,
)
from pdfq.quality.thresholds import Thresholds
from pdfq.quality.verdict import Finding, Verdict, judge

__all__ = [
    "ENGLISH_FREQUENCIES",
    "CipherGarbleStats",
    "Evidence",
    "Finding",
    "Ink",
    "TextQualityReport",
    "Thresholds",
    "Verdict",
    "analyze_text_quality",
    "detect_encoding_issues",
    "explain",
    "has_cid_control_token",
    "has_dollar_as_space_pattern",
    "has_private_use_text_run",
    "has_replacement_text_run",
    "is_cid_garbage",
    "is_garbage_text",
    "judge",
    "measure",
]
