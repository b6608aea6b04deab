"""The rules on text from any extractor, with no PDF."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from pdfminer.layout import LTItem

from pdfq._fast.quality.symptoms import scan_string
from pdfq.errors import UsageError
from pdfq.language.assessment import odd_lines
from pdfq.model import NO_FONT, SPAN, Codepoints, Font, GlyphFlag, Records, TextItem, to_codepoints
from pdfq.quality.evidence import Evidence, measure_spans
from pdfq.quality.pdfminer_items import items_of
from pdfq.quality.rule import Row
from pdfq.quality.thresholds import GivenThresholds, Thresholds
from pdfq.quality.verdict import Finding, judge
from pdfq.views import display

PAGE_BREAK = "\n\f"
"""What pdfminer and pdftotext write between pages."""
ODD_LINES = NO_FONT - 1
"""The font index of the lines that have no font and read badly."""
_Spans = tuple[Codepoints, Records, list[Font]]
_CID = re.compile(r"\(cid:\d+\)")


@dataclass(frozen=True, repr=False)
class TextQualityReport:
    """What `analyze_text_quality` found.

    >>> pdfq.analyze_text_quality("A sound page.\\n\\f(cid:3)(cid:9)(cid:4)").pages_needing_ocr
    [2]
    """

    findings: list[Finding]
    """A finding's `spans` count the lines of a string, or the items of a page, from 0."""
    evidence: dict[int, Evidence]
    """By page number."""

    @property
    def has_encoding_issues(self) -> bool:
        return bool(self.findings)

    @property
    def pages_needing_ocr(self) -> list[int]:
        return sorted({finding.page for finding in self.findings if finding.page is not None})

    def __repr__(self) -> str:
        rules = ", ".join(dict.fromkeys(finding.rule for finding in self.findings))
        return f"<TextQualityReport: {rules or 'no issues'}>"

    def _repr_html_(self) -> str:
        return display().to_html(self)

    def to_dict(self) -> dict[str, Any]:
        return {
            "has_encoding_issues": self.has_encoding_issues,
            "pages_needing_ocr": self.pages_needing_ocr,
            "findings": [finding.to_dict() for finding in self.findings],
            "evidence": [{"page_number": number, **page.to_dict()} for number, page in self.evidence.items()],
        }


def analyze_text_quality(
    text_or_items: str | LTItem | Iterable[TextItem | LTItem], thresholds: GivenThresholds = None
) -> TextQualityReport:
    """Judge text as `process_pdf` does, less what needs a font. Each line of a string is a span.

    It also takes pdfminer's `LTPage`, any part of one, or several.

    >>> analyze_text_quality("The quick $brown$fox jumps over the lazy dog.").has_encoding_issues
    True
    """
    thresholds = Thresholds.of(thresholds)
    pages = _pages_of_string(text_or_items) if isinstance(text_or_items, str) else _pages_of_items(text_or_items)
    evidence = {number: _measure(*page, thresholds) for number, page in pages}
    findings = [found for number, page in evidence.items() for found in judge(page, None, thresholds, number).findings]
    return TextQualityReport(findings, evidence)


def decoded(text: str) -> str:
    """With pdfminer's `(cid:N)` as the undecodable glyph that it stands for."""
    if not isinstance(text, str):
        raise UsageError(f"expected a string, not {type(text).__name__}")
    return _CID.sub("\ufffd", text) if "(" in text else text


def _measure(text: Codepoints, spans: Records, fonts: list[Font], thresholds: Thresholds) -> Evidence:
    """With no fonts to go by, the lines that read badly are judged as one, so that sound text cannot hide them."""
    unnamed = spans["font"] == NO_FONT
    if np.count_nonzero(unnamed) > 1:
        spans["font"][odd_lines(text, spans, thresholds.searches) & unnamed] = ODD_LINES
    return measure_spans(text, spans, fonts, thresholds)


def _pages_of_string(text: str) -> Iterator[tuple[int, _Spans]]:
    pages = decoded(text).split(PAGE_BREAK)
    if len(pages) > 1 and not pages[-1]:
        pages.pop()
    for number, page in enumerate(pages, 1):
        codepoints = to_codepoints(page)
        breaks = np.flatnonzero(codepoints == ord("\n"))
        spans = np.zeros(len(breaks) + 1, SPAN)
        spans["font"] = NO_FONT
        spans["start"][1:] = breaks + 1
        spans["end"][:-1] = breaks
        spans["end"][-1] = len(codepoints)
        yield number, (codepoints, spans, [])


def _pages_of_items(items: LTItem | Iterable[TextItem | LTItem]) -> Iterator[tuple[int, _Spans]]:
    pages = defaultdict(list)
    for entry in items if isinstance(items, Iterable) and not isinstance(items, LTItem) else [items]:
        if not isinstance(entry, TextItem | LTItem):
            given = items if isinstance(items, bytes) else entry
            raise UsageError(f"expected a string, TextItems or an LTPage, not {type(given).__name__}")
        for item in items_of(entry) if isinstance(entry, LTItem) else [entry]:
            pages[item.page].append(item)
    for number, page in sorted(pages.items()):
        texts = [decoded(item.text) for item in page]
        fonts = {name: index for index, name in enumerate(dict.fromkeys(item.font for item in page))}
        lengths = np.array([len(text) for text in texts])
        spans = np.zeros(len(page), SPAN)
        spans["end"] = np.cumsum(lengths + 1) - 1
        spans["start"] = spans["end"] - lengths
        spans["font"] = [fonts[item.font] if item.font else NO_FONT for item in page]
        spans["flags"] = [
            item.invisible * GlyphFlag.INVISIBLE + (item.source == "ocr") * GlyphFlag.OCR for item in page
        ]
        yield number, (to_codepoints("\n".join(texts)), spans, [Font(name) for name in fonts])


def _row(text: str) -> Row:
    return scan_string(to_codepoints(decoded(text)))[0]


def detect_encoding_issues(text: str, thresholds: GivenThresholds = None) -> bool:
    """Whether the text has even one undecodable character, `$` for spaces, placeholders, or a cipher's statistics.

    >>> pdfq.detect_encoding_issues("T(cid:12)tal"), pdfq.detect_encoding_issues("It costs $5.")
    (True, False)
    """
    row, thresholds = _row(text), Thresholds.of(thresholds)
    return (
        (thresholds.replacement_character.enabled and row["replacements"] > 0)
        or thresholds.dollar_as_space.fires(row, "page")
        or thresholds.placeholder_symbols.fires(row, "page")
        or thresholds.substitution_cipher.fires(row, "page")
    )


def is_garbage_text(text: str, thresholds: GivenThresholds = None) -> bool:
    """Whether the text is mostly punctuation and symbols.

    >>> pdfq.is_garbage_text("!%&'()+,/:" * 6)
    True
    """
    return Thresholds.of(thresholds).garbage_text.fires(_row(text), "page")


def is_cid_garbage(text: str, thresholds: GivenThresholds = None) -> bool:
    """Whether the text looks like glyph numbers: garbage, C1 controls, high Latin-1, or runs of placeholders.

    >>> pdfq.is_cid_garbage("Ðûáíûé ðûíîê îòêðûâàåòñÿ ðàíî")
    True
    """
    row, thresholds = _row(text), Thresholds.of(thresholds)
    placeholders = thresholds.placeholder_symbols
    return (
        thresholds.garbage_text.fires(row, "page")
        or thresholds.c1_controls.fires(row, "page")
        or thresholds.high_latin1.fires(row, "page")
        or placeholders.holds(placeholders.RUNS, row)
    )


def has_dollar_as_space_pattern(text: str, thresholds: GivenThresholds = None) -> bool:
    """Whether `$` stands between the words.

    >>> pdfq.has_dollar_as_space_pattern("The$ferry$leaves$at$six")
    True
    """
    return Thresholds.of(thresholds).dollar_as_space.fires(_row(text), "page")


def has_replacement_text_run(text: str, thresholds: GivenThresholds = None) -> bool:
    """Whether the text has enough undecodable characters to condemn a span.

    >>> pdfq.has_replacement_text_run("T(cid:12)(cid:7)al")
    True
    """
    return Thresholds.of(thresholds).replacement_character.fires(_row(text), "span")


def has_private_use_text_run(text: str, thresholds: GivenThresholds = None) -> bool:
    """Whether the text has enough private-use characters to condemn a span.

    >>> pdfq.has_private_use_text_run("\\ue000\\ue001\\ue002"), pdfq.has_private_use_text_run("\\uf0b7 A bullet")
    (True, False)
    """
    return Thresholds.of(thresholds).private_use.fires(_row(text), "span")


def has_cid_control_token(text: str, thresholds: GivenThresholds = None) -> bool:
    """Whether some token of the text has enough C1 controls to condemn a span.

    >>> pdfq.has_cid_control_token("The T\\x81t\\x8dl is due")
    True
    """
    rule = Thresholds.of(thresholds).c1_controls
    return rule.holds(rule.TOKEN, _row(text))


@dataclass(frozen=True)
class CipherGarbleStats:
    """The letter statistics behind the rule `substitution_cipher`.

    >>> stats = pdfq.CipherGarbleStats.from_text("The ferry leaves at six.")
    >>> round(stats.vowel_ratio, 2), stats.looks_garbled()
    (0.37, False)
    """

    letter_counts: list[int]
    """From a to z, of either case."""
    vowel_ratio: float
    case_shift_rate: float
    english_cosine: float
    shape_cosine: float
    measures: Row = field(repr=False)

    @classmethod
    def from_text(cls, text: str) -> "CipherGarbleStats":
        row, counts = scan_string(to_codepoints(decoded(text)))
        return cls(
            counts,
            row["vowel_ratio"],
            row["case_shift_rate"],
            row["english_cosine"],
            row["shape_cosine"],
            row.to_dict(),
        )

    def looks_garbled(self, thresholds: GivenThresholds = None) -> bool:
        return Thresholds.of(thresholds).substitution_cipher.fires(self.measures, "page")
