"""Glyphs to words, lines and spans."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from pdfq._fast.language.order import has_syllables, order_page
from pdfq._fast.layout.lines.grouping import group_glyphs, have_same_words
from pdfq.model import PageContent, PageText, Records, from_codepoints

if TYPE_CHECKING:
    from pdfminer.layout import LAParams


@dataclass(frozen=True)
class GroupedText(PageText):
    """A `PageText`, with what the rest of layout needs. Its lines come in the order drawn."""

    string: str
    """`text` as a string."""
    words: Records
    span_of_glyph: NDArray[np.int32]
    """Each glyph's span, or -1. Unlike `glyph_of`, it covers accents and the second copies of overdrawn text."""
    right_to_left: bool
    """Whether most of the page's letters are."""
    claimed: "GroupedText | None" = None
    """The same words as the fonts claim them, where repair has changed their text."""

    def glyphs_outside(self, spans: NDArray[np.bool_]) -> NDArray[np.bool_]:
        """Which glyphs are left once the marked spans are dropped. A glyph that is in no span stays."""
        return ~np.append(spans, False)[self.span_of_glyph]

    def has_the_words_of(self, other: "GroupedText") -> bool:
        """Whether the two have the same glyphs in the same words, whatever their text."""
        return have_same_words(self, other)


def group(content: PageContent, laparams: "LAParams") -> GroupedText:
    """Group a page's glyphs by their text and their places alone. The text stays what the fonts claim."""
    margins = laparams.line_overlap, laparams.char_margin, laparams.word_margin
    grouped = GroupedText(*group_glyphs(content.glyphs, content.text, content.shapes, *margins))
    return _with_syllables_in_order(grouped, content.glyphs) if has_syllables(grouped.text) else grouped


def _with_syllables_in_order(drawn: GroupedText, glyphs: Records) -> GroupedText:
    """Parts of a letter become one character, so a word or a span that held only a part is gone."""
    text, glyph_of, moved = order_page(drawn.text, drawn.glyph_of, np.ascontiguousarray(glyphs))
    spans, words = drawn.spans.copy(), drawn.words.copy()
    spans["start"], spans["end"] = moved[spans["start"]], moved[spans["end"]]
    words["first"], words["stop"] = moved[words["first"]], moved[words["stop"]]
    kept = spans["end"] > spans["start"]
    renumbered = np.append(np.maximum(kept.cumsum() - 1, 0), -1).astype(np.int32)
    words["span"] = renumbered[words["span"]]
    return replace(
        drawn,
        text=text,
        glyph_of=glyph_of,
        string=from_codepoints(text),
        spans=spans.compress(kept),
        words=words.compress(words["stop"] > words["first"]),
        span_of_glyph=renumbered[drawn.span_of_glyph],
    )
