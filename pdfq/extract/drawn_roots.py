"""Gives a glyph to each root sign that an equation editor has drawn as lines. Without it, √3 would read as 3."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from pdfq.extract.interpreter import Resources
from pdfq.model import GLYPH, Box, DrawnRoot, GlyphFlag, PageContent, Records, ShapeKind, to_codepoints

FONT = {"BaseFont": b"DrawnMath"}
ROOT = to_codepoints("√")
MOST_COMPARISONS = 50_000_000
# In ems.
LOOSEST_FIT = 0.8
"""The room that a bar may leave at either end of what it covers, and above it."""
AXIS = 0.25
ONE_LINE = 1.7
"""A taller sign covers a fraction, and is centred on its line."""


def with_drawn_roots(content: PageContent, roots: Sequence[DrawnRoot], resources: Resources) -> PageContent:
    """A sign counts only if text fills the room under its bar. Its shapes give way to a glyph and a rule."""
    if not roots or not len(content.text):
        return content
    glyphs, shapes, is_kept = content.glyphs, content.shapes.copy(), np.ones(len(content.shapes), bool)
    initials = content.text.take(glyphs["text_start"], mode="clip")
    inked = np.flatnonzero((glyphs["angle"] == 0) & (glyphs["text_length"] > 0) & (initials != ord(" ")))
    x, y = (glyphs["x0"] + glyphs["x1"])[inked] / 2, (glyphs["y"] - AXIS * glyphs["size"])[inked]
    found: list[tuple[int, float, Records]] = []
    for edges, right, parts in roots[: MOST_COMPARISONS // (len(inked) + 1)]:
        sign = Box(*edges)
        is_within = (sign.x0 < x) & (x < right) & (sign.top < y) & (y < sign.bottom)
        covered, beside = inked[is_within & (x > sign.x1)], inked[is_within & (x <= sign.x1)]
        # A hidden text layer may have the sign already.
        if len(covered) and _fills(glyphs[covered], sign, right) and ROOT[0] not in initials[beside]:
            found.append((covered[0], sign.x0, _glyph(sign, glyphs[covered])))
            is_kept[parts[1:]] = False
            bar = shapes[parts[0] :][:1]
            bar[["x0", "top", "x1", "bottom"]] = sign.x1, sign.top, right, sign.top
            bar[["segments", "kind", "filled", "stroked"]] = 1, ShapeKind.LINE, False, True
    if not found:
        return content
    found.sort(key=lambda root: root[:2])
    places, added = np.array([place for place, _, _ in found]), np.concatenate([glyph for _, _, glyph in found])
    added["font"], added["text_start"] = resources.font(None, FONT).index, len(content.text)
    return content._replace(
        text=np.concatenate([content.text, ROOT]),
        glyphs=np.insert(glyphs, places, added),
        shapes=shapes[is_kept],
        images=_after_insertion(content.images, places),
    )


def _fills(covered: Records, sign: Box, right: float) -> bool:
    size = covered["size"].max()
    room = covered["x0"].min() - sign.x1, right - covered["x1"].max(), covered["top"].min() - sign.top
    return bool(max(map(abs, room)) < LOOSEST_FIT * size and sign.bottom - sign.top > 2 * AXIS * size)


def _glyph(sign: Box, covered: Records) -> Records:
    largest, glyph = covered[covered["size"].argmax()], np.zeros(1, GLYPH)
    size = largest["size"]
    baseline = largest["y"] if sign.bottom - sign.top < ONE_LINE * size else (sign.top + sign.bottom) / 2 + AXIS * size
    glyph[["x0", "top", "x1", "bottom"]] = tuple(sign)
    glyph[["x", "y", "advance", "size"]] = sign.x0, baseline, sign.x1 - sign.x0, size
    glyph[["confidence", "text_length", "mcid", "color"]] = 1, 1, largest["mcid"], largest["color"]
    glyph["flags"] = GlyphFlag.DRAWN | GlyphFlag.ACTUAL_TEXT | largest["flags"] & GlyphFlag.ANNOTATION
    return glyph


def _after_insertion(images: Records, places: NDArray[np.intp]) -> Records:
    images = images.copy()
    images["glyphs_before"] += np.searchsorted(places, images["glyphs_before"])
    return images
