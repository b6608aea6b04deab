"""What is measured on a page's text. Evidence holds numbers and no thresholds, so it can be stored and judged again."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pdfq._fast.quality.symptoms import scan_page
from pdfq.language.assessment import Searches, assess, take_samples
from pdfq.model import Codepoints, Font, PageContent, PageText, Records
from pdfq.quality.rule import CONFIRMED, Row
from pdfq.quality.thresholds import DEFAULTS, Thresholds


class Rows(NamedTuple):
    page: dict[str, Any]
    fonts: list[dict[str, Any]]


@dataclass(frozen=True, repr=False, eq=False)
class Evidence:
    """The measures of one page. docs/thresholds.md lists them.

    >>> evidence = pdfq.analyze_text_quality("Two words").evidence[1]
    >>> evidence.page["characters"], evidence.page["words"]
    (8, 2)
    """

    decisive: Rows
    """All that a verdict can rest on. No rule asks the language model about text that its outlines confirm."""
    spans: Records
    """A record for each span that has a symptom, with its index, `span`. No rule can fire on the other spans."""
    letter_counts: list[int]
    """From a to z, of either case."""
    span_fonts: NDArray[np.int32]
    """The font of every span."""
    _add_wording: Callable[[Rows, bool], None]

    @cached_property
    def _whole(self) -> Rows:
        if "language" in self.decisive.page:
            return self.decisive
        rows = Rows(self.decisive.page.copy(), [row.copy() for row in self.decisive.fonts])
        self._add_wording(rows, True)
        return rows

    @property
    def page(self) -> dict[str, Any]:
        """The measures of the whole page."""
        return self._whole.page

    @property
    def fonts(self) -> list[dict[str, Any]]:
        """The same for each font's share of the page, with its index, `font`, and its `font_name`."""
        return self._whole.fonts

    def __repr__(self) -> str:
        return f"<Evidence: {self.page['characters']} characters, {len(self.fonts)} fonts, {len(self.spans)} odd spans>"

    def to_dict(self) -> dict[str, Any]:
        names = self.spans.dtype.names or ()
        return {
            **with_nulls(self.page),
            "fonts": list(map(with_nulls, self.fonts)),
            "spans": [dict(zip(names, row, strict=True)) for row in self.spans.tolist()],
        }


def with_nulls(row: Row) -> dict[str, Any]:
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
    page, font_rows, span_rows, letter_counts = scan_page(text, spans, glyph_of, glyphs, fonts)
    for font, row in font_rows.items():
        row["font"], row["font_name"] = font, fonts[font].name if font >= 0 else ""
        row["unaudited"], row["audit_error"] = row["characters"] if font in unaudited else 0, unaudited.get(font, "")
    rows = Rows(page, list(font_rows.values()))
    add_wording = partial(_add_wording, text, spans, thresholds, search_disputed)
    add_wording(rows, not _is_confirmed(page))
    return Evidence(rows, span_rows, letter_counts, spans["font"], add_wording)


def _is_confirmed(row: Row) -> bool:
    return bool(row["confirmed_share"] >= CONFIRMED)


def _add_wording(
    text: Codepoints, spans: Records, thresholds: Thresholds, search_disputed: bool, rows: Rows, everywhere: bool
) -> None:
    """The language model's measures, for all the rows that lack them, or for those of unconfirmed fonts only."""
    page, fonts = rows
    lacking = [row for row in fonts if "language" not in row and (everywhere or not _is_confirmed(row))]
    wanted = [row["font"] for row in lacking] + [None] * (everywhere and len(fonts) != 1)
    if not wanted:
        return
    samples = take_samples(text, spans, wanted)

    def searches(row: Row) -> Searches | None:
        is_settled = _is_confirmed(row) or (not search_disputed and thresholds.glyph_mismatch.fires(row, "font"))
        return None if is_settled else thresholds.searches

    for row in lacking:
        row |= (wording := assess(samples[row["font"]], searches(row)))
        if len(fonts) == 1:
            page |= wording
    if None in wanted:
        # The searches are slow, and on a whole page they only add something where each font has too little text.
        is_scattered = all(row["sample_length"] < thresholds.search.under_font_sample for row in fonts)
        page |= assess(samples[None], searches(page) if is_scattered else None)
