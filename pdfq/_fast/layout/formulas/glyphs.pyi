from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from pdfq._fast.layout.formulas.atoms import Atom, Sign
from pdfq.fonts import Outlines
from pdfq.layout.lines.grouping import GroupedText
from pdfq.model import Font, PageContent

class Typeface:
    def __init__(
        self, sign_of: Callable[[str, int], Sign], is_estimated: bool, if_slanted: Typeface | None
    ) -> None: ...

class FormulaFonts:
    def __init__(
        self, typeface_of: Callable[[Font], Typeface], outlines: Callable[[int, list[int]], Outlines | None]
    ) -> None: ...

class GlyphAtoms:
    uses: NDArray[np.uint8]
    glyph_of_word: NDArray[np.int32]
    def __init__(self, fonts: FormulaFonts, content: PageContent, grouped: GroupedText) -> None: ...
    def abridged(self, rules: list[Atom]) -> list[Atom]: ...
    def in_full(self, atoms: list[Atom]) -> list[Atom]: ...
