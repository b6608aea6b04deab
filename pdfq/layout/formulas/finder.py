"""Passes the pages that may hold maths to the formula reader, which is not even imported until one does."""

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING

from pdfq._fast.layout.formulas.screening import MathsScreen
from pdfq._fast.layout.frames import Frame
from pdfq.fonts import Glyphs
from pdfq.layout.formulas.typefaces import is_maths_font
from pdfq.layout.lines.grouping import GroupedText
from pdfq.model import PageContent

if TYPE_CHECKING:
    from pdfq.layout.formulas.reader import FormulaReader


class FormulaFinder:
    """One for each document. `open_font` gives the glyphs of a font, by its index."""

    def __init__(self, open_font: Callable[[int], Glyphs]) -> None:
        self._open_font, self._screen = open_font, MathsScreen(is_maths_font)

    def take_formulas(self, frame: Frame, content: PageContent, text: GroupedText) -> None:
        """Make one word of each of a frame's inline formulas, and note those that are displayed."""
        if not frame.angle and self._screen.may_hold_formula(content, text):
            self._reader.take_formulas(frame, content, text)

    @cached_property
    def _reader(self) -> "FormulaReader":
        from pdfq.layout.formulas.reader import FormulaReader

        return FormulaReader(self._open_font)
