"""Type3 fonts, whose glyphs are small content streams."""

from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from pdfminer.pdfinterp import PDFResourceManager
from pdfminer.pdftypes import PDFStream
from pdfminer.utils import Matrix

from pdfq._fast.extract.content import Canvas
from pdfq.errors import ContentError, LimitError
from pdfq.extract.fonts import USUAL_DESCENT
from pdfq.extract.pictures import mask_pixels
from pdfq.extract.simple_fonts import SimpleFont
from pdfq.extract.streams import decode_leniently
from pdfq.extract.values import Dictionary, as_dict, as_matrix, as_stream
from pdfq.fonts import Drawing
from pdfq.limits import Limits

Tracer = Callable[[PDFStream, Dictionary, Matrix], Canvas]

USUAL_MATRIX: Matrix = (0.001, 0, 0, 0.001, 0, 0)
ONE_PROCEDURE = Limits(inflated_bytes=2**16)
LONGEST_HEADER = 200  # bytes
USUAL_WIDTH = 0.55  # ems
PLAUSIBLE_WIDTHS = (0.2, 1.5)


class Placement(NamedTuple):
    """Where a bitmap's type really stands, in the ems that its font states, with y running up."""

    turn: int
    """Degrees against the line that draws it."""
    x: float
    y: float
    em: float
    advance: float


class Type3Font(SimpleFont):
    def __init__(
        self,
        spec: Dictionary,
        index: int,
        object_id: int | None,
        limits: Limits,
        manager: PDFResourceManager,
        trace: Tracer,
    ) -> None:
        self.pooled: dict[int, Placement | None] = {}
        """By code, once repair has found the font to be a pool of bitmaps. None is a blank that only advances."""
        self._trace = trace
        self._matrix = as_matrix(spec.get("FontMatrix"), USUAL_MATRIX)
        super().__init__(spec, index, object_id, limits, manager)
        scale = self.width_unit = self._matrix[0]  # pdfminer adds a slanted font's shear to it
        # Bitmap fonts measure in pixels, so their em can be told only from how wide their letters are.
        widths = [abs(width * scale) for width in self.widths if width]
        typical = sorted(widths)[len(widths) // 2] if widths else 0
        if typical and not PLAUSIBLE_WIDTHS[0] <= typical <= PLAUSIBLE_WIDTHS[1]:
            self.em = typical / USUAL_WIDTH

    @property
    def descent(self) -> float:
        return USUAL_DESCENT

    def has_own_colors(self) -> bool:
        """A procedure that starts with d1 takes the page's colour. The last one stands for them all."""
        procedure = as_stream(next(reversed(as_dict(self.spec.get("CharProcs")).values()), None))
        with suppress(LimitError):
            return b"d1" not in decode_leniently(procedure, ONE_PROCEDURE)[:LONGEST_HEADER]
        return True

    def draw(self, code: int) -> Drawing | None:
        """None if the glyph's procedure is missing or corrupt."""
        up = -1 if self.table.mirrored else 1
        a, b, c, d, e, f = (value / self.em for value in self._matrix)
        try:
            procedure = as_stream(as_dict(self.spec.get("CharProcs")).get(self.glyph_names.get(code, "")))
            if procedure is None:
                return None
            canvas = self._trace(procedure, as_dict(self.spec.get("Resources")), (a, up * b, c, up * d, e, up * f))
            masks = [(matrix, mask_pixels(stream, self.limits)) for matrix, stream, *_ in canvas.pictures]
        except ContentError:
            return None
        return None if canvas.glyph_count else Drawing(canvas.outlines, canvas.even_odd, canvas.strokes, masks)

    def _pdfminer_spec(self) -> Dictionary:
        return super()._pdfminer_spec() | {"FontMatrix": self._matrix}
