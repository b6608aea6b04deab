import numpy as np
from numpy.typing import NDArray

Traced = tuple[NDArray[np.float32], NDArray[np.int64], list[int]]

class Face:
    format: str
    """"TrueType", "CFF", "Type 1" or "CID Type 1"."""
    glyph_count: int
    charmaps: dict[tuple[int, int], int]
    """The number of each charmap, which methods take, by its platform and encoding."""

    def __init__(self, program: bytes, index: int = 0) -> None:
        """Raises ValueError if the program cannot be opened."""
    def glyph_at(self, charmap: int, code: int) -> int:
        """0 if there is none."""
    def mapping(self, charmap: int) -> dict[int, int]:
        """Every code of a charmap, with its glyph."""
    def glyph_named(self, name: str) -> int:
        """0 if there is none."""
    def glyphs_named(self, names: list[str | None]) -> list[int]: ...
    def name_of(self, glyph: int) -> str:
        """Empty if it has none."""
    @property
    def has_cids(self) -> bool: ...
    def glyphs_by_cid(self) -> dict[int, int]:
        """Empty unless the font is CID-keyed."""
    def widths(self, glyphs: list[int]) -> list[float]:
        """In ems, from a TrueType program's table of them, and 0 where it has none. Empty for any other program."""
    def outlines(self, glyphs: list[int], tolerance: float, deadline: float) -> Traced:
        """Edges (x0, y0, x1, y1) in ems, where each glyph's edges start, and the positions of glyphs that failed.

        Glyphs fail once `time.thread_time()` has passed the deadline.
        """

def trace(requests: list[tuple[Face, list[int]]], tolerance: float, deadline: float) -> Traced:
    """The `outlines` of several faces' glyphs, one after another. The GIL is released once for them all."""
