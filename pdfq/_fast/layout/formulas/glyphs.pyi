from collections.abc import Callable

from pdfq._fast.layout.formulas.nodes import Node, Sign
from pdfq.fonts import Outlines
from pdfq.layout.lines.grouping import GroupedText
from pdfq.model import Font, PageContent, Records

class NodeMaker:
    def __init__(
        self, describe: Callable[[str, Font, int], Sign], outlines: Callable[[int, list[int]], Outlines | None]
    ) -> None: ...
    def glyph_nodes(self, content: PageContent, grouped: GroupedText) -> list[Node]: ...

def rules_of_page(content: PageContent) -> tuple[list[Node], Records, Records]: ...
