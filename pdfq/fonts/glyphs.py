"""What a font of a PDF draws for each code."""

from collections.abc import Sequence
from time import thread_time
from typing import TYPE_CHECKING, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from pdfq._fast.fonts.raster import fill, mask_edges
from pdfq.errors import ContentError
from pdfq.fonts.program import Program, open_program

if TYPE_CHECKING:
    from pdfq.extract.fonts import PdfFont
    from pdfq.extract.type3_fonts import Drawing, Type3Font

Edges = NDArray[np.float32]

TOLERANCE = 0.006
"""How far, in ems, the straight edges may stray from a curve."""
NONSYMBOLIC = 32
# A glyph takes microseconds to load, but a hostile one can be made to take a large part of a second.
SECONDS, SECONDS_PER_GLYPH = 1.0, 0.002
PICTURE_EMS, PICTURE_BASELINE = 1.4, 1.05


class Outlines(NamedTuple):
    """The glyphs of some codes, in ems, with y running up from the baseline."""

    edges: Edges
    """x0, y0, x1, y1 in each row."""
    starts: NDArray[np.int64]
    """The edges of glyph i are those from starts[i] to starts[i + 1]."""
    missing: list[int]
    """The glyphs that could not be drawn. Like blank ones, they have no edges."""


class Glyphs:
    """A font, opened."""

    def __init__(self, font: "PdfFont") -> None:
        self.font = font
        try:
            self._program = open_program(font.program)
        except ContentError:
            self._program = None

    def outlines(self, codes: Sequence[int], tolerance: float = TOLERANCE) -> Outlines:
        deadline = thread_time() + SECONDS + SECONDS_PER_GLYPH * len(codes)
        if self._program is not None:
            glyphs = self._indices(self._program, codes)
            edges, starts, missing = self._program.face.outlines([glyph or -1 for glyph in glyphs], tolerance, deadline)
            # Subsets often leave the space out, and rely on the glyph for missing characters being blank.
            if missing and self._program.draws_nothing_for_missing(deadline):
                missing = [i for i in missing if self._program.holds(glyphs[i])]
            return Outlines(edges, starts, missing)
        drawn = [self._draw(code) if thread_time() < deadline else None for code in codes]
        starts = np.cumsum([0, *(0 if edges is None else len(edges) for edges in drawn)], dtype=np.int64)
        edges = np.concatenate([np.empty((0, 4), np.float32), *(edges for edges in drawn if edges is not None)])
        return Outlines(edges, starts, [i for i, edges in enumerate(drawn) if edges is None])

    def picture(self, code: int, size: int = 48) -> NDArray[np.uint8] | None:
        """A square grey picture of a code's glyph, in which 255 is paper. None if the PDF does not hold the glyph."""
        edges, _, missing = self.outlines([code], tolerance=0.2 / size)
        return None if missing else _picture(edges, size)

    def labels(self, codes: Sequence[int]) -> list[tuple[str, str]]:
        """The name and the character under which the font itself files each code's glyph. Either may be empty."""
        if self._program is None:
            return [(self.font.glyph_name(code) or "", "") for code in codes]
        return [self._program.labels(glyph) if glyph else ("", "") for glyph in self._indices(self._program, codes)]

    def _indices(self, program: Program, codes: Sequence[int]) -> list[int]:
        font = self.font
        if not font.subtype.startswith("CID"):
            symbolic = not font.flags & NONSYMBOLIC and font.flags != 0
            return [program.glyph_of_code(code, font.glyph_name(code), symbolic) for code in codes]
        if program.face.format == "TrueType":
            return list(map(font.gid, codes))
        return [program.glyph_of_cid(font.gid(code)) for code in codes]

    def _draw(self, code: int) -> Edges | None:
        drawing = cast("Type3Font", self.font).draw(code) if self.font.subtype == "Type3" else None
        return None if drawing is None else _edges_of(drawing)


def _edges_of(drawing: "Drawing") -> Edges:
    rows = [(*polygon[i - 1], *point) for polygon in drawing.outlines for i, point in enumerate(polygon)]
    parts = [np.array(rows).reshape(-1, 4)]
    for (a, b, c, d, e, f), mask in drawing.masks:
        if mask.size:
            height, width = mask.shape
            corners = mask_edges(mask.view(np.uint8)).reshape(-1, 2)
            to_ems = np.array([[a / width, b / width], [-c / height, -d / height]])
            parts.append((corners @ to_ems + (c + e, d + f)).reshape(-1, 4))
    return np.nan_to_num(np.concatenate(parts)).clip(-1e6, 1e6).astype(np.float32)


def _picture(edges: Edges, size: int) -> NDArray[np.uint8]:
    if len(edges):
        edges[:, ::2] -= (edges[:, ::2].min() + edges[:, ::2].max()) / 2
        edges /= max(1, edges[:, ::2].max() * 2 / PICTURE_EMS, edges[:, 1::2].max() / PICTURE_BASELINE)
    edges[:, ::2] += PICTURE_EMS / 2
    edges[:, 1::2] = PICTURE_BASELINE - edges[:, 1::2]
    coverage = fill(edges * np.float32(size / PICTURE_EMS), size, size)
    return (255 * (1 - coverage)).round().astype(np.uint8)
