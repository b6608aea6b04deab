"""What is measured on a page's text. Evidence holds numbers and no thresholds, so it can be stored and judged again."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pdfq._fast.quality.symptoms import scan_page
from pdfq.language.assessment import assess, take_samples
from pdfq.model import Codepoints, Font, PageContent, PageText, Records
from pdfq.quality.rule import CONFIRMED
from pdfq.quality.thresholds import DEFAULTS

ENOUGH_TO_JUDGE = 100
"""Characters of a font's sample."""

_DISPUTED_FONT = next(check for check in DEFAULTS.checks["font"] if check.rule == "glyph_mismatch")


@dataclass(frozen=True, repr=False, eq=False)
class Evidence:
    """The measures of one page. docs/rules.md lists them."""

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
            **self.page,
            "fonts": [dict(row) for row in self.fonts],
            "spans": [dict(zip(names, row, strict=True)) for row in self.spans.tolist()],
        }


def measure(text: PageText, content: PageContent, search_disputed: bool = True) -> Evidence:
    """Measure a page of a PDF. Without `search_disputed`, no key is sought for a font that its outlines condemn."""
    return measure_spans(text.text, text.spans, content.fonts, text.glyph_of, content.glyphs, search_disputed)


def measure_spans(
    text: Codepoints,
    spans: Records,
    fonts: list[Font],
    glyph_of: NDArray[np.int32] | None = None,
    glyphs: Records | None = None,
    search_disputed: bool = True,
) -> Evidence:
    """Measure spans of text, which need not come with glyphs."""
    page, font_rows, span_rows, letter_counts = scan_page(text, spans, glyph_of, glyphs, fonts)
    samples = take_samples(text, spans)

    def is_open(row: dict[str, Any]) -> bool:
        return row["confirmed_share"] < CONFIRMED and (search_disputed or not _DISPUTED_FONT.holds(row))

    wording = {font: assess(samples[font], is_open(row)) for font, row in font_rows.items()}
    for font, row in font_rows.items():
        row.update(wording[font], font=font, font_name=fonts[font].name if font >= 0 else "")
    if len(wording) == 1:
        page.update(*wording.values())
    else:
        # The searches are slow, and on a whole page they only add something where each font has too little text.
        is_scattered = all(row["sample_length"] < ENOUGH_TO_JUDGE for row in wording.values())
        page.update(assess(samples[None], is_scattered and is_open(page)))
    return Evidence(page, list(font_rows.values()), span_rows, letter_counts, spans["font"].copy())
