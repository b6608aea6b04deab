"""Runs pdfminer's own interpreter and layout analysis, with fonts that give pdfq's characters."""

import math
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from pdfminer.converter import PDFPageAggregator
from pdfminer.fontmetrics import FONT_METRICS
from pdfminer.layout import LAParams, LTChar, LTPage
from pdfminer.pdffont import PDFFont, PDFUnicodeNotDefined
from pdfminer.pdfinterp import PDFPageInterpreter, PDFResourceManager
from pdfminer.pdfpage import PDFPage
from pdfminer.pdftypes import PDFStream
from pdfminer.utils import Matrix, mult_matrix, translate_matrix

from pdfq.errors import ContentError
from pdfq.extract.cid_fonts import CidFont
from pdfq.extract.fonts import UNDECODABLE, USUAL_DESCENT, PdfFont, font_key
from pdfq.extract.interpreter import Resources
from pdfq.extract.streams import decode_leniently
from pdfq.extract.type3_fonts import Placement
from pdfq.extract.values import as_dict, as_name, as_stream

USUAL_VERTICAL_ORIGIN = 880
LARGEST_AREA = 50_000**2  # PDF allows 14,400 units each way


@dataclass
class Corrections:
    """What repair found out about one font's codes."""

    texts: dict[int, str] = field(default_factory=dict)
    pooled: dict[int, Placement | None] = field(default_factory=dict)


class RepairedFont(PDFFont):
    """One of pdfq's fonts, as pdfminer's devices ask for it. What they call a CID is here the character code."""

    def __init__(self, font: PdfFont, corrections: Corrections) -> None:
        # The name and the height of a character stay as pdfminer has them.
        standard = FONT_METRICS.get(as_name(font.spec.get("BaseFont"))) if font.subtype != "Type3" else None
        super().__init__(standard[0] if standard else font.pdfminer_font.descriptor, {})
        if font.subtype == "Type3":
            self.descent, self.vscale = font.pdfminer_font.descent, font.pdfminer_font.vscale
        if corrections.pooled:
            self.descent, self.vscale = USUAL_DESCENT, 1
        self.em, self.pooled = font.em, corrections.pooled
        self._font, self._texts = font, corrections.texts
        self._known: dict[int, tuple[str, float]] = {}

    def is_vertical(self) -> bool:
        return self._font.vertical

    def is_multibyte(self) -> bool:
        return isinstance(self._font, CidFont)

    def decode(self, bytes: bytes) -> Iterable[int]:
        return self._font.table.split(bytes)

    def to_unichr(self, cid: int) -> str:
        text, _ = self._known.get(cid) or self._learn(cid)
        if text == UNDECODABLE:
            raise PDFUnicodeNotDefined(self.fontname, cid)
        return text

    def char_width(self, cid: int) -> float:
        return (self._known.get(cid) or self._learn(cid))[1]

    def char_disp(self, cid: int) -> float | tuple[float | None, float]:
        if isinstance(self._font, CidFont) and self._font.vertical:
            return 1000 * self._font.vertical_metrics(cid)[1], USUAL_VERTICAL_ORIGIN
        return 0

    def _learn(self, code: int) -> tuple[str, float]:
        claimed, _, advance = self._font.describe(code)
        if isinstance(self._font, CidFont) and self._font.vertical:
            advance, _ = self._font.vertical_metrics(code)
        self._known[code] = self._texts.get(code, claimed), advance
        return self._known[code]


class RepairedResources(PDFResourceManager):
    """Serves any of pdfminer's interpreters on the file that `resources` came from, whoever has opened it."""

    def __init__(self, resources: Resources, corrections: Mapping[object, Corrections]) -> None:
        """`corrections` are by each font's `font_key`."""
        super().__init__()
        self.resources, self._corrections = resources, corrections

    def get_font(self, objid: Any, spec: Mapping[str, object]) -> PDFFont:
        key = font_key(objid, dict(spec))
        if key not in self._cached_fonts:
            font = None
            with suppress(ContentError):  # pdfminer asks for a page's unused fonts too
                font = self.resources.font(objid, dict(spec))
            self._cached_fonts[key] = RepairedFont(
                font or self.resources.font(None, {}), self._corrections.get(key, Corrections())
            )
        return self._cached_fonts[key]


class StockInterpreter(PDFPageInterpreter):
    """pdfminer's interpreter, on streams that are decoded within the limits."""

    rsrcmgr: RepairedResources

    def init_resources(self, resources: Any) -> None:
        """pdfminer fails on a malformed colour space, though text does not need it."""
        try:
            super().init_resources(resources)
        except LookupError:
            super().init_resources(dict(as_dict(resources), ColorSpace={}))  # type: ignore[arg-type]

    def execute(self, streams: Sequence[object]) -> None:
        found = list(filter(None, map(as_stream, streams)))
        for stream in found:
            stream.data = decode_leniently(stream, self.rsrcmgr.resources.limits)
        super().execute(found)
        for stream in found:
            stream.data = None


class PageCollector(PDFPageAggregator):
    def render_char(
        self, matrix: Matrix, font: Any, fontsize: float, scaling: float, rise: float, cid: int, *state: Any
    ) -> float:
        """A pooled bitmap has no true size, width or baseline of its own, so it gets those that repair found."""
        if cid not in getattr(font, "pooled", ()):
            return super().render_char(matrix, font, fontsize, scaling, rise, cid, *state)
        if (place := font.pooled[cid]) is not None:
            size, (a, b, c, d, _, _) = fontsize * font.em, matrix
            up = math.copysign(1, (a * d - b * c) * scaling)  # such fonts are often stored upside down
            cos, sin = round(math.cos(math.radians(place.turn))), round(math.sin(math.radians(place.turn)))
            upright = mult_matrix((size * scaling, 0, 0, size * up, 0, rise), matrix)
            own = translate_matrix(mult_matrix((cos, sin, -sin, cos, 0, 0), upright), (place.x, place.y))
            try:
                text = font.to_unichr(cid)
            except PDFUnicodeNotDefined:
                text = self.handle_undefined_char(font, cid)
            self.cur_item.add(LTChar(own, font, place.em, 1, 0, text, place.advance / place.em, 0, *state))
        return font.char_width(cid) * fontsize * scaling

    def render_image(self, name: str, stream: PDFStream) -> None:
        """Its data is a view of the file until now, and users expect bytes."""
        stream.rawdata = stream.rawdata and bytes(stream.rawdata)
        super().render_image(name, stream)


def stock_layout(page: PDFPage, number: int, resources: RepairedResources, laparams: LAParams) -> LTPage:
    """Each page has its own device, since one that has failed inside a form fails the next page too."""
    x0, y0, x1, y1 = page.mediabox
    if (x1 - x0) * (y1 - y0) > LARGEST_AREA:
        raise ContentError("it is too large for pdfminer's layout analysis, which divides it into cells")
    device = PageCollector(resources, number, laparams)
    StockInterpreter(resources, device).process_page(page)
    return device.get_result()
