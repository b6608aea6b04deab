"""Builds `TextItem`s from a page's columns, when they are asked for."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pdfq.layout import GroupedText, readable
from pdfq.model import Box, Font, GlyphFlag, PageContent, Records, TextItem
from pdfq.render.geometry import as_displayed

ITEM_FIELDS = [field.name for field in fields(TextItem)]
NAMELESS = Font("")
BOLD, INVISIBLE, REPAIRED, OCR = GlyphFlag.BOLD, GlyphFlag.INVISIBLE, GlyphFlag.REPAIRED, GlyphFlag.OCR


@dataclass(frozen=True)
class Spans:
    """The little that a `Page` keeps of its columns."""

    page: int
    text: str
    records: Records
    fonts: Sequence[Font]

    @classmethod
    def of(cls, content: PageContent, text: GroupedText) -> "Spans":
        records = text.spans
        if content.skew:
            records = records.copy()
            for span in np.flatnonzero(records["flags"] & OCR):
                edges = records[list(Box._fields)]
                edges[span] = tuple(as_displayed(Box(*edges[span].tolist()), content))
        return cls(content.number, text.string, records, content.fonts)

    def to_items(self, order: NDArray[np.int32] | None = None) -> list[TextItem]:
        return [TextItem(text, Box(*box), *rest) for text, box, *rest in self._rows(order)]

    def to_dicts(self, order: NDArray[np.int32] | None = None) -> list[dict[str, Any]]:
        return [dict(zip(ITEM_FIELDS, row, strict=True)) for row in self._rows(order)]

    def _rows(self, order: NDArray[np.int32] | None) -> Iterator[tuple[Any, ...]]:
        """The fields of `TextItem`, in its order."""
        spans = self.records if order is None else self.records.take(order)
        boxes = np.stack([spans[edge] for edge in Box._fields], axis=1).astype(float).round(2).tolist()
        sizes, confidences = (spans[name].astype(float).round(3).tolist() for name in ("size", "confidence"))
        columns = (spans[name].tolist() for name in ("start", "end", "font", "flags"))
        for box, size, confidence, start, end, index, flags in zip(boxes, sizes, confidences, *columns, strict=True):
            font = self.fonts[index] if index >= 0 else NAMELESS
            source = "ocr" if flags & OCR else "repaired" if flags & REPAIRED else "native"
            text, bold = readable(self.text[start:end]), font.bold or bool(flags & BOLD)
            yield text, box, self.page, font.name, size, bold, font.italic, source, confidence, bool(flags & INVISIBLE)
