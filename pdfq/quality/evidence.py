"""What is measured on a page's text. Evidence holds numbers and no thresholds, so it can be stored and judged again."""

from collections.abc import Mapping
from copy import copy
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pdfq._fast.quality.rows import MeasureRow
from pdfq._fast.quality.symptoms import scan_page
from pdfq.language.assessment import WORDING_MEASURES, Searches, assess, take_samples
from pdfq.model import Codepoints, Font, PageContent, PageText, Records
from pdfq.quality.rule import CONFIRMED
from pdfq.quality.thresholds import DEFAULTS, Thresholds


class Rows(NamedTuple):
    page: MeasureRow
    fonts: list[MeasureRow]


@dataclass(frozen=True, repr=False, eq=False)
class Evidence:
    """The measures of one page. docs/thresholds.md lists them.

    >>> evidence = pdfq.analyze_text_quality("Two words").evidence[1]
    >>> evidence.page["characters"], evidence.page["words"]
    (8, 2)
    """

    decisive: Rows
    """All that a verdict can rest on. It lacks the language model's measures where no rule could use them."""
    spans: Records
    """A record for each span that has a symptom, with its index, `span`. No rule can fire on the other spans."""
    letter_counts: list[int]
    """From a to z, of either case."""
    span_fonts: NDArray[np.int32]
    """The font of every span."""
    _wording: "_Wording"

    @cached_property
    def _whole(self) -> tuple[dict[str, Any], list[dict[str, Any]]]:
        page, *fonts = map(copy, (self.decisive.page, *self.decisive.fonts))
        self._wording.add_all(Rows(page, fonts))
        return page.to_dict(), [font.to_dict() for font in fonts]

    @property
    def page(self) -> dict[str, Any]:
        """The measures of the whole page."""
        return self._whole[0]

    @property
    def fonts(self) -> list[dict[str, Any]]:
        """The same for each font's share of the page, with its index, `font`, and its `font_name`."""
        return self._whole[1]

    def __repr__(self) -> str:
        return f"<Evidence: {self.page['characters']} characters, {len(self.fonts)} fonts, {len(self.spans)} odd spans>"

    def to_dict(self) -> dict[str, Any]:
        names = self.spans.dtype.names or ()
        return {
            **with_nulls(self.page),
            "fonts": list(map(with_nulls, self.fonts)),
            "spans": [dict(zip(names, row, strict=True)) for row in self.spans.tolist()],
        }


def with_nulls(row: Mapping[str, Any]) -> dict[str, Any]:
    """With None for each measure that was not taken, since neither JSON nor a column of whole numbers has NaN."""
    return {name: None if value != value else value for name, value in row.items()}


def measure(
    text: PageText, content: PageContent, thresholds: Thresholds = DEFAULTS, search_disputed: bool = True
) -> Evidence:
    """Measure a page of a PDF. Without `search_disputed`, no key is sought for a font that its outlines condemn."""
    drawn = text.glyph_of, content.glyphs, content.unaudited_fonts
    return measure_spans(text.text, text.spans, content.fonts, thresholds, *drawn, search_disputed)


def measure_spans(
    text: Codepoints,
    spans: Records,
    fonts: list[Font],
    thresholds: Thresholds = DEFAULTS,
    glyph_of: NDArray[np.int32] | None = None,
    glyphs: Records | None = None,
    unaudited: Mapping[int, str] = {},
    search_disputed: bool = True,
) -> Evidence:
    """Measure spans of text, which need not come with glyphs.

    `thresholds` decide only whether a slow measure is taken, and never its value. One that is not taken is NaN.
    """
    page, font_rows, span_rows, letter_counts = scan_page(text, spans, glyph_of, glyphs, fonts, unaudited)
    rows, wording = Rows(page, font_rows), _Wording(text, spans, thresholds, search_disputed)
    wording.add_decisive(rows)
    return Evidence(rows, span_rows, letter_counts, spans["font"], wording)


class _Wording(NamedTuple):
    """Takes the language model's measures of a page."""

    text: Codepoints
    spans: Records
    thresholds: Thresholds
    search_disputed: bool

    def add_decisive(self, rows: Rows) -> None:
        """To the rows on which a rule could use them."""
        page, fonts = rows
        self._add_to_fonts(list(filter(self._is_decisive, fonts)))
        if self._is_decisive(page) and (len(fonts) == 1 or _has_other_scripts(page) or self._is_scattered(fonts)):
            self.add_all(rows)

    def add_all(self, rows: Rows) -> None:
        page, fonts = rows
        self._add_to_fonts([font for font in fonts if "language" not in font])
        if len(fonts) == 1:
            page.update({name: fonts[0][name] for name in WORDING_MEASURES})
        elif "language" not in page:
            searches = self._searches(page) if self._is_scattered(fonts) else None
            page.update(assess(take_samples(self.text, self.spans, [None])[None], searches))

    def _add_to_fonts(self, fonts: list[MeasureRow]) -> None:
        if fonts:
            samples = take_samples(self.text, self.spans, [font["font"] for font in fonts])
            for font in fonts:
                font.update(assess(samples[font["font"]], self._searches(font)))

    def _is_decisive(self, row: MeasureRow) -> bool:
        """No rule asks about text that its outlines confirm, and only the searches judge Latin letters."""
        if row["confirmed_share"] >= CONFIRMED:
            return False
        longest_sample = 2 * row["characters"]  # with a space after each
        is_searched = longest_sample >= self.thresholds.searches.shortest and self._searches(row) is not None
        return is_searched or _has_other_scripts(row)

    def _searches(self, row: MeasureRow) -> Searches | None:
        is_condemned = (
            not self.search_disputed and row["disputed"] and self.thresholds.glyph_mismatch.fires(row, "font")
        )
        return None if is_condemned or row["confirmed_share"] >= CONFIRMED else self.thresholds.searches

    def _is_scattered(self, fonts: list[MeasureRow]) -> bool:
        """The searches are slow, and on a whole page they only add something where each font has too little text."""
        enough = self.thresholds.search.under_font_sample
        return not any("language" in font and font["sample_length"] >= enough for font in fonts)


def _has_other_scripts(row: MeasureRow) -> bool:
    return bool(row["letters"] > row["latin_letters"] or row["syllabic_letters"])
