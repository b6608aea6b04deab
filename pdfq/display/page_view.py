"""`page.show()`: the page, with broken, repaired and OCR spans marked, or with its blocks."""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pdfq.display import html
from pdfq.display.results import source_badge
from pdfq.errors import ContentError, UsageError, require
from pdfq.model import Box
from pdfq.render import Renderer
from pdfq.report import Page

POINTS_AN_INCH = 72
MOST_PIXELS = 25_000_000
FILL_OPACITY = 56
MARKS = {"repaired": "repaired", "read by OCR": "ocr", "unread": "bad", "broken as found": "bad"}
"""The tint of each mark. Broken text is outlined, so that the fill can say what became of it."""
OUTLINED = "broken as found"
BLOCK_TINTS = {"heading": "bad", "table": "good", "figure": "ocr", "formula": "ocr", "running_head": "plain"}
"""Blocks of other kinds have the tint of text."""
TEXT_TINT = "repaired"


@dataclass(frozen=True, repr=False)
class PageView:
    page: Page
    image: Any
    """A PIL image."""
    marks: dict[str, list[Box]]

    def save(self, path: str | Path) -> None:
        self.image.save(path)

    def __repr__(self) -> str:
        counts = "".join(f", {len(boxes)} {mark}" for mark, boxes in self.marks.items() if boxes)
        return f"<PageView of page {self.page.page_number}: {self.image.width} x {self.image.height} pixels{counts}>"

    def _repr_html_(self) -> str:
        legend = [
            html.badge(f"{mark}: {len(boxes):,}", _tint_of(mark) + " hollow" * (mark == OUTLINED))
            for mark, boxes in self.marks.items()
            if boxes
        ]
        title = f"Page {self.page.page_number}"
        return html.view(
            html.tag("h4", f"{title} ", source_badge(self.page)),
            html.tag("p", html.join(legend, " ")),
            html.picture(html.to_png(self.image), title, classes="sheet"),
        )


def show(page: Page, dpi: float = 100, blocks: bool = False) -> PageView:
    if not 0 < dpi < math.inf:
        raise UsageError(f"dpi must be a positive number, not {dpi!r}")
    scale = min(dpi / POINTS_AN_INCH, math.sqrt(MOST_PIXELS / max(page.width * page.height, 1)))
    image = picture_of(page, scale).convert("RGB")
    marks = _block_marks(page) if blocks else _marks(page)
    pen = require("PIL.ImageDraw", "notebook").Draw(image, "RGBA")
    for mark, boxes in marks.items():
        tint = html.TINTS[_tint_of(mark)]
        style = {"outline": tint} if mark == OUTLINED else {"fill": f"{tint}{FILL_OPACITY:02x}"}
        for box in boxes:
            x0, x1 = sorted(min(max(x, 0), page.width) * scale for x in (box.x0, box.x1))
            top, bottom = sorted(min(max(y, 0), page.height) * scale for y in (box.top, box.bottom))
            pen.rectangle((x0, top, x1, bottom), **style)
    if blocks:
        _number_blocks(page, pen, scale)
    return PageView(page, image, marks)


def _tint_of(mark: str) -> str:
    return MARKS.get(mark) or BLOCK_TINTS.get(mark, TEXT_TINT)


def _block_marks(page: Page) -> dict[str, list[Box]]:
    marks: dict[str, list[Box]] = {}
    for block in page.blocks:
        marks.setdefault(block.kind, []).extend(block.boxes)
    return marks


def _number_blocks(page: Page, pen: Any, scale: float) -> None:
    """Write each block's index in `page.blocks` beside its corner."""
    for index, block in enumerate(page.blocks):
        x0, top, x1, bottom = pen.textbbox((0, 0), str(index))
        x, y = max(block.boxes[0].x0 * scale - x1 - 2, 0), max(block.boxes[0].top * scale, 0)
        pen.rectangle((x + x0 - 1, y, x + x1 + 1, y + bottom + top), fill=html.TINTS[_tint_of(block.kind)])
        pen.text((x, y), str(index), fill="white")


def picture_of(page: Page, scale: float) -> Any:
    """A PIL image, with `scale` pixels to a point."""
    if page.error:
        # What stopped extraction can hang or abort the renderer.
        raise ContentError(f"{page.origin.name}: page {page.page_number} cannot be drawn: {page.error}")
    with page.origin.open() as reader, Renderer(reader) as renderer:
        pixels = renderer.render(reader.read(page.page_number), Box(0, 0, page.width, page.height), scale).pixels
    return require("PIL.Image", "notebook").fromarray(pixels)


def _marks(page: Page) -> dict[str, list[Box]]:
    return {
        "repaired": [item.box for item in page.items if item.source == "repaired"],
        "read by OCR": [item.box for item in page.items if item.source == "ocr"],
        "unread": [gap.box for gap in page.gaps],
        OUTLINED: [Box(*edges) for edges in page.broken_spans[list(Box._fields)].tolist()],
    }
