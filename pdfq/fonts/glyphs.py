"""What a font of a PDF draws for each code."""

from collections.abc import Sequence
from itertools import repeat
from threading import get_ident
from time import monotonic, thread_time
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from pdfq._fast.fonts.outline_cache import select
from pdfq._fast.fonts.raster import fill
from pdfq.errors import ContentError
from pdfq.fonts.drawings import Drawing, Edges, edges_of
from pdfq.fonts.program import Program

TOLERANCE = 0.006
"""How far, in ems, the straight edges may stray from a curve."""
NONSYMBOLIC = 32
PICTURE_EMS, PICTURE_BASELINE = 1.4, 1.05


class GlyphSource(Protocol):
    """What drawing needs of a PDF's font. `extract.PdfFont` explains each member."""

    subtype: str
    flags: int

    def open_program(self) -> Program | None: ...
    def glyph_name(self, code: int) -> str | None: ...
    def gid(self, code: int) -> int: ...
    def width(self, code: int) -> float: ...
    def draw(self, code: int) -> Drawing | None: ...


class Outlines(NamedTuple):
    """The glyphs of some codes, in ems, with y running up from the baseline."""

    edges: Edges
    """x0, y0, x1, y1 in each row."""
    starts: NDArray[np.int64]
    """The edges of glyph i are those from starts[i] to starts[i + 1]."""
    missing: list[int]
    """The glyphs that could not be drawn. Like blank ones, they have no edges."""

    def select(self, glyphs: list[int]) -> tuple[Edges, NDArray[np.int64]]:
        """The edges and starts of some of the glyphs."""
        return select(self.edges, self.starts, glyphs)

    @staticmethod
    def join(parts: Sequence["Outlines"]) -> "Outlines":
        if len(parts) == 1:
            return parts[0]
        starts, missing, glyphs, edges = [np.zeros(1, np.int64)], [], 0, 0
        for part in parts:
            missing += [glyphs + i for i in part.missing]
            starts.append(part.starts[1:] + edges)
            glyphs, edges = glyphs + len(part.starts) - 1, edges + len(part.edges)
        return Outlines(np.concatenate([part.edges for part in parts]), np.concatenate(starts), missing)


class Allowance:
    """The processor time left for drawing glyphs. One takes microseconds, but a hostile one can take most of a second.

    Glyphs that the allowance does not cover count as missing. No real document comes near it.
    """

    SPARE_SECONDS = 3.0
    SECONDS_PER_GLYPH = 0.002

    def __init__(self) -> None:
        self._seconds = self.SPARE_SECONDS
        self._reading_of, self._reading = (0, 0), 0.0

    def start(self, glyphs: int) -> float:
        """The deadline for drawing them, by `time.thread_time()`, or 0 if no time is left."""
        self._seconds += self.SECONDS_PER_GLYPH * glyphs
        return self.now() + self._seconds if self._seconds > 0 else 0.0

    def stop(self, deadline: float) -> None:
        if deadline:
            self._seconds = min(deadline - self.now(), self.SPARE_SECONDS)

    def now(self) -> float:
        """The thread's time, to a hundredth of a second. Its clock can take as long to read as a glyph to draw."""
        if (moment := (get_ident(), int(100 * monotonic()))) != self._reading_of:
            self._reading_of, self._reading = moment, thread_time()
        return self._reading


class Glyphs:
    """A font, opened. The fonts of a document should share one allowance."""

    def __init__(self, font: GlyphSource, allowance: Allowance | None = None) -> None:
        self.font, self._allowance = font, allowance or Allowance()
        self._last_codes: list[int] = []
        self._last_indices: list[int] = []
        deadline = self._allowance.start(1)
        try:
            self._program = font.open_program() if deadline else None
        except ContentError:
            self._program = None
        self._allowance.stop(deadline)

    def outlines(self, codes: Sequence[int], tolerance: float = TOLERANCE) -> Outlines:
        deadline = self._allowance.start(len(codes))
        outlines = self._outlines(codes, tolerance, deadline)
        self._allowance.stop(deadline)
        return outlines

    def _outlines(self, codes: Sequence[int], tolerance: float, deadline: float) -> Outlines:
        if self._program is not None:
            glyphs = self._indices(self._program, codes)
            edges, starts, missing = self._program.face.outlines([glyph or -1 for glyph in glyphs], tolerance, deadline)
            # Subsets often leave the space out, and rely on the glyph for missing characters being blank.
            if missing and self._program.draws_nothing_for_missing(deadline):
                missing = [i for i in missing if self._program.holds(glyphs[i])]
            return Outlines(edges, starts, missing)
        drawn = [self._draw(code) if self._allowance.now() < deadline else None for code in codes]
        starts = np.cumsum([0, *(0 if edges is None else len(edges) for edges in drawn)], dtype=np.int64)
        edges = np.concatenate([np.empty((0, 4), np.float32), *(edges for edges in drawn if edges is not None)])
        return Outlines(edges, starts, [i for i, edges in enumerate(drawn) if edges is None])

    def own_widths(self, codes: Sequence[int]) -> list[float]:
        """In ems, by a TrueType program's own table. Empty for any other font."""
        if self._program is None or self._program.face.format != "TrueType":
            return []
        return self._program.face.widths(self._indices(self._program, codes))

    def picture(self, code: int, size: int = 48) -> NDArray[np.uint8] | None:
        """A square grey picture of a code's glyph, in which 255 is paper. None if the PDF does not hold the glyph."""
        edges, _, missing = self.outlines([code], tolerance=0.2 / size)
        return None if missing else _picture(edges, size)

    def labels(self, codes: Sequence[int]) -> list[tuple[str, str]]:
        """The name and the character under which the font itself files each code's glyph. Either may be empty."""
        if self._program is None:
            return [(self.font.glyph_name(code) or "", "") for code in codes]
        return [self._program.labels(glyph) if glyph else ("", "") for glyph in self._indices(self._program, codes)]

    def shaped_texts(self, codes: Sequence[int], block: range) -> list[tuple[str, str]]:
        """The character that each glyph is filed under, and those of a block of Unicode that it is set in place of.

        Either may be empty, and both are in a font that has nothing of the block.
        """
        program = self._program
        if program is None or (substituted := program.substituted(block)) is None:
            return [("", "")] * len(codes)
        return [(program.labels(glyph)[1], substituted.get(glyph, "")) for glyph in self._indices(program, codes)]

    def _indices(self, program: Program, codes: Sequence[int]) -> list[int]:
        """Several questions are asked about the same codes, so the last answer is kept."""
        if codes != self._last_codes:
            self._last_codes, self._last_indices = list(codes), self._look_up(program, codes)
        return self._last_indices

    def _look_up(self, program: Program, codes: Sequence[int]) -> list[int]:
        font = self.font
        if not font.subtype.startswith("CID"):
            symbolic = not font.flags & NONSYMBOLIC and font.flags != 0
            return list(map(program.glyph_of_code, codes, map(font.glyph_name, codes), repeat(symbolic)))
        if program.face.format == "TrueType":
            return list(map(font.gid, codes))
        return [program.glyph_of_cid(font.gid(code)) for code in codes]

    def _draw(self, code: int) -> Edges | None:
        drawing = self.font.draw(code)
        return None if drawing is None else edges_of(drawing)


def _picture(edges: Edges, size: int) -> NDArray[np.uint8]:
    if len(edges):
        edges[:, ::2] -= (edges[:, ::2].min() + edges[:, ::2].max()) / 2
        edges /= max(1, edges[:, ::2].max() * 2 / PICTURE_EMS, edges[:, 1::2].max() / PICTURE_BASELINE)
    edges[:, ::2] += PICTURE_EMS / 2
    edges[:, 1::2] = PICTURE_BASELINE - edges[:, 1::2]
    coverage = fill(edges * np.float32(size / PICTURE_EMS), size, size)
    return (255 * (1 - coverage)).round().astype(np.uint8)
