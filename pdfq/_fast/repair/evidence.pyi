from typing import Literal

import numpy as np
from numpy.typing import NDArray

from pdfq._fast.repair.context import Chances

class GlyphEvidence:
    """The evidence about one code."""

    claim: str
    chances: dict[str, float]
    """How likely the outline is to stand for each text, likeliest first. Twins each get their shape's whole chance."""
    support: float | None
    """How likely the outline is to be one that an honest font would draw for the claim. None for unknown claims."""
    exact: float
    """How likely it is to be the claim's own shape."""
    certainty: float
    """How likely it is to look like the first of `chances`."""
    symbol: float
    foreign: float
    """How likely it is to be a letter or a sign that has no class."""
    table: str
    """The text by a table of the font's that the outlines bear out."""
    layout: str
    """The text at its code, in a well-known order of glyphs that the outlines bear out."""
    layout_support: int
    """How many of the font's other glyphs do."""
    origin: Literal["map", "name", "default"]
    """Where the claim comes from: a ToUnicode map, a glyph's name, or only a default encoding."""
    claim_is_code: bool
    width: float
    passed: bool
    """Whether screening's word for it was taken."""
    blank: bool
    missing: bool

    def __init__(
        self,
        claim: str,
        text: str = "",
        support: float | None = None,
        *,
        table: str = "",
        passed: bool = False,
        blank: bool = False,
        missing: bool = False,
    ) -> None:
        """Of a glyph that is not classified. `text` is what it surely shows, if anything."""

    def fit(self, text: str) -> float:
        """How well the outline alone fits a text."""

    @property
    def is_stray(self) -> bool:
        """A plain letter or digit that claims to be something the classifier does not know, and unrelated to it."""

    @property
    def best(self) -> str: ...
    @property
    def sure(self) -> bool: ...
    @property
    def doubt(self) -> float:
        """From 0, if it is all but certain to look like the first of `chances`, to 1."""

    @property
    def confirmed(self) -> bool: ...
    @property
    def contradicted(self) -> bool:
        """Whether it is surely something other than its claim."""

def classified(claim: str, weighed: Chances, alone: NDArray[np.float32]) -> GlyphEvidence:
    """`alone` is the glyph's chance of being each shape, whatever the rest of the font."""

def likeliest_first(chances: dict[str, float]) -> dict[str, float]: ...

class FontTally:
    """Counts of a font's glyphs with ink."""

    unpassed: dict[int, GlyphEvidence]
    """The glyphs, with ink or without, for which screening's word was not taken."""
    blanks: int
    """Those with none, which claim more than a space."""
    strays: int
    false_glyphs: list[GlyphEvidence]
    """The contradicted ones, junk included."""

    def __init__(self, glyphs: dict[int, GlyphEvidence]) -> None: ...
    @property
    def glyphs(self) -> int: ...
    @property
    def contradicted(self) -> int:
        """With the strays, and without those that claim nothing."""

    @property
    def junk(self) -> int: ...
    @property
    def letters(self) -> int: ...
    @property
    def foreign(self) -> int: ...
    @property
    def doubt(self) -> float:
        """The sum of their `GlyphEvidence.doubt`, which is high for handwriting."""
