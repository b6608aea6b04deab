"""How much of a page is wrong, in characters. One piece of code counts for a single page and for stored ones."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pdfq.model import NOT_TAKEN
from pdfq.quality.rule import SHARE, Check, Level, Row, Rule, Section, at_least

Counts = NDArray[np.float64]
Places = NDArray[np.intp]


class VerdictLimits(Section):
    """How much of a page's text the rules must find wrong for it to have encoding issues."""

    name = "verdict"

    min_broken_share: float = at_least("broken_share", 0.0, SHARE)
    """A page with less keeps all its text as it is, wrong characters included, and is not sent to OCR for them."""


@dataclass(frozen=True, slots=True)
class CharacterCounts:
    """Of a page or, added up, of many. White space is not counted.

    >>> CharacterCounts(found=200, broken=50, expected=200, unread=2).shares()
    {'broken_share': 0.25, 'unread_share': 0.01}
    """

    found: int = 0
    """In the text layer."""
    broken: int = 0
    """Those of them that were wrong."""
    expected: int = 0
    """That a reader sees, in pictures too."""
    unread: int = 0
    """Those of them that are still missing."""

    def __add__(self, other: "CharacterCounts") -> "CharacterCounts":
        return CharacterCounts(
            self.found + other.found,
            self.broken + other.broken,
            self.expected + other.expected,
            self.unread + other.unread,
        )

    @property
    def broken_share(self) -> float:
        return self.broken / (self.found or 1)

    @property
    def unread_share(self) -> float:
        return self.unread / (self.expected or 1)

    def shares(self) -> dict[str, float]:
        return {"broken_share": self.broken_share, "unread_share": self.unread_share}


def count_broken(
    rows: Mapping[Level, Row], page_of: Mapping[Level, Places], checks: Iterable[tuple[Rule, Check, Level]]
) -> Counts:
    """For each page, how many characters the rules find wrong. `rows` are columns of pages, fonts and spans.

    Several rules may find the same characters, so each font counts by the rule that finds most in it. A rule that fires
    on the page counts only if it names no font there.
    """
    characters, font_pages = rows["page"]["characters"], page_of["font"]
    in_fonts, in_pages = np.zeros(len(font_pages)), np.zeros(len(characters))
    on_pages: list[tuple[Rule, Places]] = []
    names_a_font: dict[str, NDArray[np.bool_]] = defaultdict(lambda: np.zeros(len(characters), bool))
    for rule, check, level in checks:
        hits = np.flatnonzero(check.holds(rows[level]))
        if not len(hits):
            continue
        if level == "page":
            on_pages.append((rule, hits))
            continue
        fonts = hits if level == "font" else _fonts_of(hits, rows, page_of)
        wrong = np.fmax(rows[level][rule.wrong][hits], 1)
        in_fonts = np.maximum(in_fonts, np.bincount(fonts, wrong, len(font_pages)))
        names_a_font[rule.name][font_pages[fonts]] = True
    for rule, hits in on_pages:
        pages = hits[~names_a_font[rule.name][hits]]
        in_pages[pages] = np.fmax(in_pages[pages], np.fmax(rows["page"][rule.wrong][pages], 1))
    return np.fmin(np.maximum(in_pages, np.bincount(font_pages, in_fonts, len(characters))), characters)


def count_broken_on_page(
    page: Row, fonts: Sequence[Row], spans: Any, checks: Iterable[tuple[Rule, Check, Level]]
) -> int:
    rows: dict[Level, Row] = {"page": _Columns([page]), "font": _Columns(fonts), "span": spans}
    page_of: dict[Level, Places] = {"font": np.zeros(len(fonts), np.intp), "span": np.zeros(len(spans), np.intp)}
    return int(count_broken(rows, page_of, checks)[0])


def _fonts_of(spans: Places, rows: Mapping[Level, Row], page_of: Mapping[Level, Places]) -> Places:
    """For each of some spans, the row of its font on its page."""
    keys = (page_of["font"].astype(np.int64) << 32) + rows["font"]["font"]
    wanted = (page_of["span"][spans].astype(np.int64) << 32) + rows["span"]["font"][spans]
    order = np.argsort(keys)
    return order[np.searchsorted(keys, wanted, sorter=order)]


class _Columns(Mapping[str, Any]):
    def __init__(self, rows: Sequence[Row]) -> None:
        self._rows = rows

    def __getitem__(self, name: str) -> Any:
        return np.array([row.get(name, NOT_TAKEN) for row in self._rows])

    def __iter__(self) -> Iterator[str]:
        return iter(self._rows[0])

    def __len__(self) -> int:
        return len(self._rows[0])
