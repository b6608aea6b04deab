from collections.abc import Callable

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
    def glyph_atoms(self, content: PageContent, grouped: GroupedText) -> list[Atom]: ...

def rules_of_page(content: PageContent) -> tuple[list[Atom], Records, Records]: ...
