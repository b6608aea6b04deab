"""The distinct outlines that some fonts draw, at one scale, and what the fonts say of each."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pdfq._fast.fonts.raster import boxes_of
from pdfq.fonts import Outlines
from pdfq.repair.indic.scripts import Floats, scale_of

OTHER, BLANK, SPACE = -1, -2, -3
"""In place of a shape's number: a glyph that is not to be read, one with no ink, and one that is said to be a space."""


class DrawnFont(NamedTuple):
    """The glyphs that a font has drawn. Each field but the name has an entry for each."""

    name: str
    numbers: list[int]
    """In the document's census."""
    outlines: Outlines
    widths: list[float]
    claims: list[str]
    tabled: list[str]
    """The character that the font program's own map gives it, if any."""
    substituted: list[str]
    """The characters that the program sets it in place of, if any."""
    settled: list[bool]
    """Whether it is known to be of another script, and so is not to be read."""


class ShapeSet(NamedTuple):
    """Subsets of one typeface share their outlines, so each is read once, from all its words."""

    of_glyph: NDArray[np.int32]
    """For each number of the census, and for -1, its shape or what stands in for one."""
    edges: Floats
    starts: NDArray[np.int64]
    scales: Floats
    """By how much each has been enlarged."""
    boxes: Floats
    """As drawn."""
    widths: Floats
    claims: list[str]
    tabled: list[str]
    substituted: list[str]

    @property
    def stated(self) -> list[str]:
        """What the font program says of each, in one table or the other."""
        return [one or other for one, other in zip(self.tabled, self.substituted, strict=True)]


def collect(fonts: Sequence[DrawnFont], numbered: int) -> ShapeSet:
    boxes = [boxes_of(font.outlines.edges, font.outlines.starts) for font in fonts]
    namesakes = defaultdict(list)
    for font, own in zip(fonts, boxes, strict=True):
        namesakes[font.name].append(own)
    scales = {name: scale_of(np.concatenate(parts)) for name, parts in namesakes.items()}
    of_glyph = np.full(numbered + 1, OTHER, np.int32)
    known: dict[bytes, int] = {}
    firsts: list[tuple[DrawnFont, int, list[float]]] = []
    outlines = []
    for font, own in zip(fonts, boxes, strict=True):
        starts, missing = font.outlines.starts.tolist(), set(font.outlines.missing)
        for i, (number, box) in enumerate(zip(font.numbers, own.tolist(), strict=True)):
            if i in missing or font.settled[i]:
                continue
            edges = font.outlines.edges[starts[i] : starts[i + 1]]
            blank = SPACE if " " in (font.claims[i], font.tabled[i]) else BLANK
            of_glyph[number] = shape = known.setdefault(edges.tobytes(), len(firsts)) if any(box) else blank
            if shape == len(firsts):
                firsts.append((font, i, box))
                outlines.append(edges * np.float32(scales[font.name]))
    return ShapeSet(
        of_glyph,
        np.concatenate([np.empty((0, 4), np.float32), *outlines]),
        np.cumsum([0, *map(len, outlines)]),
        np.array([scales[font.name] for font, _, _ in firsts], np.float32),
        np.array([box for _, _, box in firsts], np.float32).reshape(-1, 4),
        np.array([font.widths[i] for font, i, _ in firsts], np.float32),
        [font.claims[i] for font, i, _ in firsts],
        [font.tabled[i] for font, i, _ in firsts],
        [font.substituted[i] for font, i, _ in firsts],
    )
