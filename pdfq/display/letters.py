"""`page.plot_letters()`: the letter histogram against English."""

from collections.abc import Iterable
from string import ascii_lowercase
from typing import Any

import numpy as np

from pdfq.display import html
from pdfq.display.font_view import choose_fonts, count_codes, stated_font
from pdfq.errors import require
from pdfq.quality import ENGLISH_FREQUENCIES, CipherGarbleStats
from pdfq.report import Page

BARS_WIDTH = 0.8


def plot_letters(page: Page, font: str | int | None = None, ax: Any = None) -> Any:
    """Draw the page's letters, or one font's, as claimed and as finally read. Returns the matplotlib axes."""
    claimed, read = (page.raw_text, page.text) if font is None else _texts_of_font(page, font)
    series = {
        "as the PDF claims": (CipherGarbleStats.from_text(claimed), "bad" if page.has_encoding_issues else "good")
    }
    if page.source != "native" and read:
        series["as read"] = (CipherGarbleStats.from_text(read), "repaired")
    if ax is None:
        _, ax = require("matplotlib.pyplot", "notebook").subplots(figsize=(8, 3), layout="constrained")
    places, width = np.arange(len(ascii_lowercase)), BARS_WIDTH / len(series)
    for index, (name, (stats, tint)) in enumerate(series.items()):
        label = f"{name} (cosine with English {stats.english_cosine:.2f})"
        offset = (index - (len(series) - 1) / 2) * width
        ax.bar(places + offset, _percentages(stats.letter_counts), width, color=html.TINTS[tint], label=label)
    ax.plot(places, _percentages(ENGLISH_FREQUENCIES), "k_", markersize=14, markeredgewidth=2, label="English")
    ax.set_xticks(places, list(ascii_lowercase))
    ax.set_ylabel("% of letters")
    ax.margins(x=0.01, y=0.2)
    ax.set_title(f"Page {page.page_number}" + ("" if font is None else f", font {font!a}"), parse_math=False)
    ax.legend(frameon=False, fontsize="small", loc="upper center", ncols=len(series) + 1, columnspacing=1)
    return ax


def _texts_of_font(page: Page, font: str | int) -> tuple[str, str]:
    chosen = choose_fonts([page], font)
    with page.origin.open() as reader:
        counts = count_codes(reader, [page], chosen)
        claimed = "".join(font.claimed(code) * uses for font, codes in counts.items() for code, uses in codes.items())
    spans = page.spans
    own = spans.records[["font", "start", "end"]].tolist()
    return claimed, "".join(spans.text[start:end] for i, start, end in own if i >= 0 and stated_font(page, i) in chosen)


def _percentages(counts: Iterable[float]) -> Any:
    values = np.array(list(counts), float)
    return 100 * values / (values.sum() or 1)
