"""What is measured on a page's text. Evidence holds numbers and no thresholds, so it can be stored and judged again."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pdfq._fast.quality.symptoms import scan_page
from pdfq.language.assessment import Searches, assess, take_samples
from pdfq.model import Codepoints, Font, PageContent, PageText, Records
from pdfq.quality.rule import CONFIRMED, Row
from pdfq.quality.thresholds import DEFAULTS, Thresholds


@dataclass(frozen=True, repr=False, eq=False)
class Evidence:
    """The measures of one page. docs/thresholds.md lists them.

    >>> evidence = pdfq.analyze_text_quality("Two words").evidence[1]
    >>> evidence.page["characters"], evidence.page["words"]
    (8, 2)
    """

    page: dict[str, Any]
    fonts: list[dict[str, Any]]
    """The same measures for each font's share of the page, with its index, `font`, and its `font_name`."""
    spans: Records
    """A record for each span that has a symptom, with its index, `span`. No rule can fire on the other spans."""
    letter_counts: list[int]
    """From a to z, of either case."""
    span_fonts: NDArray[np.int32]
    """The font of every span."""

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
    samples = take_samples(text, spans)

    def searches(row: dict[str, Any]) -> Searches | None:
        is_confirmed = row["confirmed_share"] >= CONFIRMED
        is_settled = is_confirmed or (not search_disputed and thresholds.glyph_mismatch.fires(row, "font"))
        return None if is_settled else thresholds.searches

    wording = {font: assess(samples[font], searches(row)) for font, row in font_rows.items()}
    for font, row in font_rows.items():
        row.update(wording[font], font=font, font_name=fonts[font].name if font >= 0 else "")
        row.update(unaudited=row["characters"] if font in unaudited else 0, audit_error=unaudited.get(font, ""))
    if len(wording) == 1:
        page.update(*wording.values())
    else:
        # The searches are slow, and on a whole page they only add something where each font has too little text.
        is_scattered = all(row["sample_length"] < thresholds.search.under_font_sample for row in wording.values())
        page.update(assess(samples[None], searches(page) if is_scattered else None))
    return Evidence(page, list(font_rows.values()), span_rows, letter_counts, spans["font"].copy())
