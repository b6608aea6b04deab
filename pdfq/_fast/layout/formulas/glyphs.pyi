from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from pdfq._fast.layout.formulas.atoms import Atom, Sign
from pdfq.fonts import Outlines
from pdfq.layout.lines.grouping import GroupedText
from pdfq.model import Font, PageContent, Records

class AtomMaker:
    def __init__(
        self,
        signs_of: Callable[[Font], Callable[[str, int], Sign]],
        outlines: Callable[[int, list[int]], Outlines | None],
    ) -> None: ...
    def glyph_atoms(
        self, content: PageContent, uses: NDArray[np.uint8], first: int, stop: int, abridged: bool
    ) -> list[Atom]: ...

def uses_of_glyphs(content: PageContent, grouped: GroupedText) -> tuple[NDArray[np.uint8], NDArray[np.int32]]: ...
def rules_of_page(content: PageContent) -> tuple[list[Atom], Records, Records]: ...
