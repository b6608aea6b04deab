"""The settings of a run."""

from dataclasses import dataclass
from typing import Literal

from pdfminer.layout import LAParams

from pdfq.layout.markdown_options import MarkdownOptions
from pdfq.limits import Limits
from pdfq.ocr import Ocr
from pdfq.quality import Thresholds


@dataclass(frozen=True)
class Options:
    password: str
    repair: bool
    thresholds: Thresholds
    laparams: LAParams
    limits: Limits
    ocr: Ocr | None
    ocr_pages: Literal["needed", "all"]
    markdown: MarkdownOptions
    whole_evidence: bool = False
    """Take the measures that decide nothing now too, so that the evidence can be judged under other thresholds."""
