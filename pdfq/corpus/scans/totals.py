"""A scan's rows, added up: in all, and by rule, folder, script and producer."""

import heapq
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

import numpy as np

from pdfq.corpus.dataset import pa, pc
from pdfq.quality.shares import CharacterCounts

ERRORS_KEPT = 100
WORST_FILES_KEPT = 20
LONGEST_PRODUCER = 200
BANDS = {"under 1%": 0.01, "1% to 5%": 0.05, "5% to 25%": 0.25, "25% to 75%": 0.75, "75% or more": np.inf}
"""Of a page's broken share, each with its upper end."""
COLUMNS = (
    *("file", "page_number", "has_encoding_issues", "needs_ocr", "ocr_reason", "source", "error", "rules", "producer"),
    *("ocr_problem", "script", "characters", "expected_characters", "broken_share", "unread_share"),
)
NO_PRODUCER, NO_SCRIPT = "(not stated)", "(unknown)"
FAMILIES = {
    "Ghostscript": "ghostscript",
    "Acrobat Distiller": "distiller",
    "Microsoft Office": "microsoft.*(word|excel|powerpoint|office|publisher)",
    "LibreOffice": "(libre|open|neo|star)office",
    "Quartz": "quartz",
    "Skia": "skia",
    "iText": "^itext",
    "dvipdfm": "dvipdfm",
    "pdfTeX": "pdfe?tex",
}
"""The makers that go by several names. Any other is known by its name without the version."""

_AFTERTHOUGHT = re.compile(r"\(.*?\)|\[.*?\]|[®™]|(?:[;,©]| for | by | - | Copyright).*")
_VERSION = re.compile(r"(?:[-_/\s]+(?:version|ver\.?|build))?[-_/\s]+[a-z]?\d\S*|(?<=[a-z])\d+\.\S*", re.IGNORECASE)


@dataclass
class ScanCounts:
    """Of some of a scan's pages.

    >>> ScanCounts(files=1, pages=4, encoding_issues=1) + ScanCounts(files=1, pages=2) == ScanCounts(2, 6, 1)
    True
    """

    files: int = 0
    pages: int = 0
    encoding_issues: int = 0
    needing_ocr: int = 0
    character_counts: CharacterCounts = field(default_factory=CharacterCounts)

    def __add__(self, other: "ScanCounts") -> "ScanCounts":
        return ScanCounts(*(value + getattr(other, name) for name, value in vars(self).items()))

    @property
    def broken_share(self) -> float:
        return self.character_counts.broken_share

    @property
    def unread_share(self) -> float:
        return self.character_counts.unread_share


@dataclass(repr=False)
class ScanTotals:
    """Counts over the whole dataset. Those by reason, rule and source are of pages."""

    out: str
    resumed: int = 0
    """Files that an earlier run had finished."""
    missing: int = 0
    """Files that are gone or out of reach, and whose rows were kept."""
    pruned: int = 0
    failed_files: int = 0
    failed_pages: int = 0
    unmeasured_pages: int = 0
    """Pages that an older pdfq scanned, which have no broken or unread share."""
    total: ScanCounts = field(default_factory=ScanCounts)
    """Of the files that could be read."""
    by_reason: Counter[str] = field(default_factory=Counter)
    """Pages that need OCR, by the rule that decided."""
    by_rule: Counter[str] = field(default_factory=Counter)
    """Pages on which each rule fired, whether or not repair then mended them."""
    by_source: Counter[str] = field(default_factory=Counter)
    by_broken_share: Counter[str] = field(default_factory=Counter)
    """Pages with encoding issues, by how much of their text was wrong."""
    by_folder: dict[str, ScanCounts] = field(default_factory=dict)
    by_script: dict[str, ScanCounts] = field(default_factory=dict)
    by_producer: dict[str, ScanCounts] = field(default_factory=dict)
    by_producer_family: dict[str, ScanCounts] = field(default_factory=dict)
    worst_files: list[tuple[str, ScanCounts]] = field(default_factory=list)
    """By their broken and unread shares together."""
    ocr_problems: Counter[str] = field(default_factory=Counter)
    errors: list[tuple[str, int | None, str]] = field(default_factory=list)
    """The file, page and error of the first few failures."""

    @property
    def files(self) -> int:
        return self.total.files + self.failed_files

    @property
    def pages(self) -> int:
        return self.total.pages

    @property
    def broken_share(self) -> float:
        """The share of all the text layers' characters that were wrong as found."""
        return self.total.broken_share

    @property
    def unread_share(self) -> float:
        """The share of all the characters that are still missing."""
        return self.total.unread_share

    def add(self, table: Any) -> None:
        """Count some whole files' rows."""
        failures = table.filter(table["error"].is_valid()).select(["file", "page_number", "error"])
        errors = [*self.errors, *(tuple(row.values()) for row in failures.to_pylist())]
        self.errors = heapq.nsmallest(ERRORS_KEPT, errors, key=lambda error: (error[0], error[1] or 0))
        self.failed_files += failures["page_number"].null_count
        self.failed_pages += len(failures) - failures["page_number"].null_count
        pages = table.filter(table["page_number"].is_valid())
        self.unmeasured_pages += pages["broken_share"].null_count
        self.by_source += _counted(pages["source"])
        self.by_rule += _counted(pc.list_flatten(pages["rules"]))
        self.by_reason += _counted(pages["ocr_reason"])
        self.ocr_problems += _counted(pages["ocr_problem"])
        shares = pages["broken_share"].filter(pages["has_encoding_issues"]).drop_null().to_numpy()
        self.by_broken_share.update(map(list(BANDS).__getitem__, np.searchsorted([*BANDS.values()], shares, "right")))
        for (script, _), counts in _sums(pages, ["script", "location"]):
            _add(self.by_script, script or NO_SCRIPT, counts)
        files = []
        for (file, producer, _), counts in _sums(pages, ["file", "producer", "location"]):
            self.total += counts
            _add(self.by_folder, re.sub(r"[^/\\]*$", "", file) or "./", counts)
            _add(self.by_producer, producer or NO_PRODUCER, counts)
            _add(self.by_producer_family, producer_family(producer or ""), counts)
            files += [(file, counts)] if counts.broken_share or counts.unread_share else []
        self.worst_files = heapq.nsmallest(WORST_FILES_KEPT, self.worst_files + files, key=_worst_first)


@lru_cache(1024)
def producer_family(producer: str) -> str:
    """Without versions and platforms.

    >>> producer_family("AFPL Ghostscript 8.14"), producer_family("cairo 1.16.0 (https://cairographics.org)")
    ('Ghostscript', 'cairo')
    """
    producer = producer[:LONGEST_PRODUCER]
    if family := next((name for name, pattern in FAMILIES.items() if re.search(pattern, producer, re.I)), None):
        return family
    return " ".join(_VERSION.sub("", _AFTERTHOUGHT.sub(" ", producer)).split()) or producer.strip() or NO_PRODUCER


def _worst_first(file: tuple[str, ScanCounts]) -> tuple[float, float, int, str]:
    name, counts = file
    both, unread = round(counts.broken_share + counts.unread_share, 2), round(counts.unread_share, 2)
    return -both, -unread, -counts.character_counts.expected, name


def _add(groups: dict[str, ScanCounts], name: str, counts: ScanCounts) -> None:
    groups[name] = groups[name] + counts if name in groups else counts


def _counted(column: Any) -> Counter[str]:
    return Counter({row["values"]: row["counts"] for row in pc.value_counts(column.drop_null()).to_pylist()})


def _sums(pages: Any, keys: list[str]) -> Iterable[tuple[tuple[Any, ...], ScanCounts]]:
    """Each group lies within one file. Pages that an older pdfq stored have no shares, and count for none."""
    found = pc.if_else(pages["broken_share"].is_valid(), pages["characters"], 0)
    values = {
        "pages": pages["page_number"].is_valid(),
        "issues": pages["has_encoding_issues"],
        "ocr": pages["needs_ocr"],
        "found": found,
        "broken": pc.multiply(pages["broken_share"], found),
        "expected": pages["expected_characters"],
        "unread": pc.multiply(pages["unread_share"], pages["expected_characters"]),
    }
    table = pa.table({key: pages[key] for key in keys} | values)
    for row in table.group_by(keys, use_threads=False).aggregate([(name, "sum") for name in values]).to_pylist():
        count, issues, ocr, *characters = (round(row[f"{name}_sum"] or 0) for name in values)
        yield tuple(row[key] for key in keys), ScanCounts(1, count, issues, ocr, CharacterCounts(*characters))
