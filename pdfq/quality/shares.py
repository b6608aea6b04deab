"""How much of a page is wrong, in characters. One piece of code counts for a single page and for stored ones."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pdfq.quality.rule import SHARE, Section, at_least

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


class Fired(NamedTuple):
    """The rows on which one clause holds, all of one level."""

    rule: str
    on_pages: bool
    places: Places
    """Of the pages or, for fonts and spans, of the fonts."""
    wrong: Counts
    """Each row's count of wrong characters."""


def count_broken(characters: Counts, font_pages: Places, fired: Iterable[Fired]) -> Counts:
    """For each page, how many of its `characters` the rules find wrong. `font_pages` has the page of each font.

    Several rules may find the same characters, so each font counts by the rule that finds most in it. A rule that fires
    on the page counts only if it names no font there.
    """
    in_fonts = np.zeros(len(font_pages))
    on_pages: list[Fired] = []
    fonts_named: dict[str, list[Places]] = defaultdict(list)
    for rows in fired:
        if rows.on_pages:
            on_pages.append(rows)
        else:
            in_fonts = np.maximum(in_fonts, np.bincount(rows.places, np.fmax(rows.wrong, 1.0), len(font_pages)))
            fonts_named[rows.rule].append(rows.places)
    broken = np.bincount(font_pages, in_fonts, len(characters))
    for rule, _, pages, wrong in on_pages:
        in_pages = np.zeros(len(characters))
        in_pages[pages] = np.fmax(wrong, 1)
        for fonts in fonts_named[rule]:
            in_pages[font_pages[fonts]] = 0
        broken = np.maximum(broken, in_pages)
    return np.fmin(broken, characters)
