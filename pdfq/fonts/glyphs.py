"""What a font of a PDF draws for each code."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from itertools import groupby
from threading import get_ident
from time import monotonic, thread_time
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from pdfq._fast.fonts.face import trace
from pdfq._fast.fonts.raster import fill, select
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
    glyph_names: Mapping[int, str]

    def open_program(self) -> Program | None: ...
    def gids(self, codes: Sequence[int]) -> list[int]: ...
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

    def part(self, glyphs: range) -> "Outlines":
        return Outlines(*self.select(list(glyphs)), [i - glyphs.start for i in self.missing if i in glyphs])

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


Request = tuple["Glyphs", Sequence[int]]


class Glyphs:
    """A font, opened. The fonts of a document should share one allowance."""

    def __init__(self, font: GlyphSource, allowance: Allowance | None = None) -> None:
        self.font, self._allowance = font, allowance or Allowance()
        deadline = self._allowance.start(1)
        try:
            self._program = font.open_program() if deadline else None
        except ContentError:
            self._program = None
        self._allowance.stop(deadline)

    def outlines(self, codes: Sequence[int], tolerance: float = TOLERANCE) -> Outlines:
        return Glyphs.together([(self, codes)], tolerance)[0]

    @staticmethod
    def together(requests: Sequence[Request], tolerance: float = TOLERANCE) -> tuple[Outlines, list[list[float]]]:
        """The outlines for some codes of each of a document's fonts, one after another, and each font's own widths.

        Those are in ems, by a TrueType program's table. Any other font has none.
        """
        allowance = requests[0][0]._allowance
        deadline = allowance.start(sum(len(codes) for _, codes in requests))
        parts: list[Outlines] = []
        widths: list[list[float]] = []
        for has_program, alike in groupby(requests, lambda request: request[0]._program is not None):
            if has_program:
                wanted = [(p, glyphs._indices(p, codes)) for glyphs, codes in alike if (p := glyphs._program)]
                parts.append(_traced(wanted, tolerance, deadline))
                widths += [program.face.widths(indices) for program, indices in wanted]
            else:
                for glyphs, codes in alike:
                    parts.append(glyphs._drawn(codes, deadline))
                    widths.append([])
        allowance.stop(deadline)
        return Outlines.join(parts), widths

    def picture(self, code: int, size: int = 48) -> NDArray[np.uint8] | None:
        """A square grey picture of a code's glyph, in which 255 is paper. None if the PDF does not hold the glyph."""
        edges, _, missing = self.outlines([code], tolerance=0.2 / size)
        return None if missing else _picture(edges, size)

    def labels(self, codes: Sequence[int]) -> list[tuple[str, str]]:
        """The name and the character under which the font itself files each code's glyph. Either may be empty."""
        if self._program is None:
            return [(self.font.glyph_names.get(code, ""), "") for code in codes]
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
        font = self.font
        if not font.subtype.startswith("CID"):
            symbolic = not font.flags & NONSYMBOLIC and font.flags != 0
            return program.glyphs_of_codes(codes, list(map(font.glyph_names.get, codes)), symbolic)
        gids = font.gids(codes)
        return gids if program.face.format == "TrueType" else list(map(program.glyph_of_cid, gids))

    def _drawn(self, codes: Sequence[int], deadline: float) -> Outlines:
        drawn = [self._draw(code) if self._allowance.now() < deadline else None for code in codes]
        starts = np.cumsum([0, *(0 if edges is None else len(edges) for edges in drawn)], dtype=np.int64)
        edges = np.concatenate([np.empty((0, 4), np.float32), *(edges for edges in drawn if edges is not None)])
        return Outlines(edges, starts, [i for i, edges in enumerate(drawn) if edges is None])

    def _draw(self, code: int) -> Edges | None:
        drawing = self.font.draw(code)
        return None if drawing is None else edges_of(drawing)


def _traced(wanted: list[tuple[Program, list[int]]], tolerance: float, deadline: float) -> Outlines:
    requests = [(program.face, [i or -1 for i in glyphs] if 0 in glyphs else glyphs) for program, glyphs in wanted]
    edges, starts, failed = trace(requests, tolerance, deadline)
    missing, first = [], 0
    for program, glyphs in wanted if failed else ():
        own = failed[bisect_left(failed, first) : bisect_left(failed, first + len(glyphs))]
        # Subsets often leave the space out, and rely on the glyph for missing characters being blank.
        if own and program.draws_nothing_for_missing(deadline):
            own = [i for i in own if program.holds(glyphs[i - first])]
        missing += own
        first += len(glyphs)
    return Outlines(edges, starts, missing)


def _picture(edges: Edges, size: int) -> NDArray[np.uint8]:
    if len(edges):
        edges[:, ::2] -= (edges[:, ::2].min() + edges[:, ::2].max()) / 2
        edges /= max(1, edges[:, ::2].max() * 2 / PICTURE_EMS, edges[:, 1::2].max() / PICTURE_BASELINE)
    edges[:, ::2] += PICTURE_EMS / 2
    edges[:, 1::2] = PICTURE_BASELINE - edges[:, 1::2]
    coverage = fill(edges * np.float32(size / PICTURE_EMS), size, size)
    return (255 * (1 - coverage)).round().astype(np.uint8)
