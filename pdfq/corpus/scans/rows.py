"""The rows that a scan stores of one file."""

import unicodedata
from collections import Counter
from dataclasses import asdict, dataclass, replace
from functools import cache
from typing import Any

from pdfq.corpus.inputs import Input, stored_name
from pdfq.corpus.workers.job import RETRY, Outcome
from pdfq.extract import Source
from pdfq.inspector import PdfInspector
from pdfq.pipeline import OnProgress, PageStream
from pdfq.printable import storable
from pdfq.quality.stored import to_record
from pdfq.report import Page

PageRow = dict[str, Any]

SAMPLED_CHARACTERS = 200
MOSTLY_UNREAD = 0.5
_SCRIPTS = {"CJK": "Han", "HIRAGANA": "Japanese", "KATAKANA": "Japanese", "MATHEMATICAL": "Latin", "FULLWIDTH": "Latin"}


@dataclass(frozen=True)
class ScanTask:
    text: bool
    markdown: bool

    def settings(self) -> dict[str, Any]:
        return asdict(self)

    def __call__(self, inspector: PdfInspector, source: Source, item: Input, progress: OnProgress) -> Outcome:
        with PageStream(source, None, replace(inspector.options, whole_evidence=True), progress) as pages:
            about = {"page_count": pages.page_count, "producer": _text(pages.metadata["producer"])}
            rows = [about | self._columns(page) for page in pages]
        return Outcome(item, RETRY if pages.lacks_engine else item.stamp, rows)

    def _columns(self, page: Page) -> PageRow:
        row = to_record(page.evidence, page.ink)
        for font in row["fonts"]:
            font["font_name"] = storable(font["font_name"])
        return row | {
            "page_number": page.page_number,
            "has_encoding_issues": page.has_encoding_issues,
            "needs_ocr": page.needs_ocr,
            "ocr_reason": page.ocr_reason,
            "source": page.source,
            "error": _text(page.error),
            "rules": page.rules,
            "ocr_engine": page.ocr_engine,
            "ocr_problem": _text(page.ocr_problem),
            "broken_share": page.broken_share,
            "unread_share": page.unread_share,
            "expected_characters": page.character_counts.expected,
            "script": _script_of_page(page),
            "text": storable(page.text) if self.text else None,
            "markdown": storable(page.markdown) if self.markdown else None,
        }


def rows_of(outcome: Outcome) -> list[PageRow]:
    """One for each page, or one with the error. Its flags are not null, so that they work as masks in pandas."""
    item = outcome.item
    about = {"file": stored_name(item.file), "location": stored_name(item.location), "file_stamp": outcome.stamp}
    failure = {"has_encoding_issues": False, "needs_ocr": False, "source": "unread", "error": _text(outcome.error)}
    return [row | about for row in ([failure] if outcome.error else outcome.value)]


def _script_of_page(page: Page) -> str | None:
    """A broken text layer that claims Latin may hide any script. One that claims another is mostly right about that."""
    if page.unread_share < MOSTLY_UNREAD:
        return main_script(page.text)
    claimed = main_script(page.raw_text)
    return None if claimed == "Latin" else claimed


def main_script(text: str) -> str | None:
    """The script of most of the letters, such as `Latin` or `Devanagari`."""
    letters = Counter(map(_script_of, filter(str.isalpha, text[:: len(text) // SAMPLED_CHARACTERS + 1])))
    if "Japanese" in letters:
        letters["Japanese"] += letters.pop("Han", 0)
    return letters.most_common(1)[0][0] if letters else None


@cache
def _script_of(letter: str) -> str:
    word = unicodedata.name(letter, "OTHER").split()[0].partition("-")[0]
    return _SCRIPTS.get(word, word.title())


def _text(text: str | None) -> str | None:
    return text and storable(text)
