from collections.abc import Callable

from pdfq.layout.lines.grouping import GroupedText
from pdfq.model import PageContent

class MathsScreen:
    def __init__(self, is_maths_font: Callable[[str], bool]) -> None: ...
    def may_hold_formula(self, content: PageContent, grouped: GroupedText) -> bool: ...
