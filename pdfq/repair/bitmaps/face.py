"""The bitmaps of a Type 3 font that share a size and a style, as a font of their own."""

from pdfq.extract.type3_fonts import Type3Font
from pdfq.fonts import Drawing
from pdfq.fonts.drawings import Edges

Style = tuple[bool, bool, bool]
"""Bold, italic and monospace."""


class BitmapFace(Type3Font):
    """It has its source's codes and claims. Its glyphs are in true ems, and stand on their baseline."""

    def __init__(self, source: Type3Font, index: int, style: Style, is_pooled: bool) -> None:
        vars(self).update(vars(source))
        self.share_tables(source)
        self.index = index
        stated = source.info
        bold, italic, monospace = (stated.bold or style[0], stated.italic or style[1], stated.monospace or style[2])
        self.info = stated._replace(
            bold=bold, italic=italic, monospace=monospace, part_of=source.index, is_pooled=is_pooled
        )
        self.glyphs: dict[int, tuple[Edges | None, float]] = {}
        """The edges and width of each code."""

    def draw(self, code: int) -> Drawing | None:
        edges = self.glyphs[code][0]
        return None if edges is None else Drawing([], False, [], [], edges)

    def width(self, code: int) -> float:
        return self.glyphs[code][1]
