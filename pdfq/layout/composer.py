"""Lays out a document's pages."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from pdfq.layout.grouping import GroupedText
from pdfq.model import Gap, PageContent, from_codepoints

if TYPE_CHECKING:
    from pdfminer.layout import LAParams


@dataclass(frozen=True)
class PageLayout:
    text: str
    raw_text: str
    markdown: str
    tables: list[object]
    order: NDArray[np.int32]


def claimed_text(content: PageContent, text: GroupedText, laparams: "LAParams") -> str:
    return from_codepoints(text.text).rstrip("\n")


class Composer:
    """Gives each page's lines in the order drawn."""

    def __init__(self, laparams: "LAParams") -> None:
        self.laparams = laparams

    def compose(self, pages: Sequence[tuple[PageContent, GroupedText, Sequence[Gap]]]) -> list[PageLayout]:
        texts = [(claimed_text(content, text, self.laparams), len(text.spans)) for content, text, _ in pages]
        return [PageLayout(text, text, text, [], np.arange(spans, dtype=np.int32)) for text, spans in texts]
