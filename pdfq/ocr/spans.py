"""Cuts out lines whose places the PDF gives, so that they are read with no search."""

import re
from collections.abc import Iterator, Sequence
from copy import deepcopy
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from pdfq.layout import GroupedText
from pdfq.model import Box, GlyphFlag, PageContent, Records
from pdfq.render.geometry import area, around, edges, rotation
from pdfq.render.picture import Picture, inked
from pdfq.render.renderer import Renderer
from pdfq.segment.blobs import find_blobs
from pdfq.segment.cover import Cover
from pdfq.segment.strips import (
    ABOVE,
    ASCENT,
    BELOW,
    BESIDE,
    DESCENT,
    Strip,
    blank_margins,
    dark_on_light,
    erase_intruders,
)

INDIC_WORD = re.compile(r"(?<!\S)\S*?[\u0900-\u0dff]\S*")
EM_PIXELS = 48
MAX_GAP = 1.5
"""In ems. A line is cut at wider gaps, which would only cost time."""
MAX_PIXELS = 16_000_000
"""Lines that lie within this many pixels are rendered together."""
MAX_LINE_PIXELS = 30_000
MOST_MISFITS = 0.15
"""The share of the lines, by length, whose boxes may be wrong before all are sought in the ink instead."""


def with_whole_words(text: GroupedText, chosen: NDArray[np.bool_]) -> GroupedText:
    """A piece of an Indic word cannot be read alone, so a `chosen` span takes the rest of its words."""
    span_of_glyph, is_chosen = text.span_of_glyph.copy(), np.append(chosen, False)
    for word in INDIC_WORD.finditer(text.string):
        glyphs = text.glyph_of[slice(*word.span())]
        glyphs = glyphs[glyphs >= 0]
        spans = text.span_of_glyph[glyphs]
        if is_chosen[spans].any() and not is_chosen[spans].all():
            drawn = np.arange(glyphs.min(), glyphs.max() + 1)  # marks have no place of their own in the text
            span_of_glyph[drawn if len(drawn) <= 2 * len(glyphs) else glyphs] = spans[is_chosen[spans]][0]
    return replace(text, span_of_glyph=span_of_glyph)


def runs_of(
    content: PageContent, span_of_glyph: NDArray[np.int32], spans: Records, chosen: NDArray[np.bool_]
) -> list[Records]:
    """The glyphs of the `chosen` spans, in runs that follow one another along a line."""
    continues = np.append(False, chosen[:-1] & (spans["line"][1:] == spans["line"][:-1]))
    run_of_span = np.append(np.where(chosen, np.cumsum(~continues), 0), 0)
    run_of_glyph = run_of_span[span_of_glyph]
    indices = np.flatnonzero(run_of_glyph)
    indices = indices[np.argsort(run_of_glyph[indices], kind="stable")]
    groups = np.split(indices, np.flatnonzero(np.diff(run_of_glyph[indices])) + 1)
    return [run for group in groups if len(group) for run in _cut_at_gaps(_as_set(content.glyphs[group]))]


def _as_set(glyphs: Records) -> Records:
    """Some producers place the glyphs of a vertical font one by one along a level line."""
    if glyphs["flags"][0] & GlyphFlag.VERTICAL and np.ptp(glyphs["x"]) > np.ptp(glyphs["y"]):
        glyphs["x"], glyphs["y"] = glyphs["x0"], glyphs["bottom"] - DESCENT / 2 * glyphs["size"]
        glyphs["advance"], glyphs["angle"], glyphs["flags"] = glyphs["x1"] - glyphs["x0"], 0, 0
    return glyphs


def _along(glyphs: Records) -> NDArray[np.float64]:
    """Each glyph's origin, as a distance along the line and a distance below it."""
    return np.column_stack([glyphs["x"], glyphs["y"]]) @ rotation(glyphs["angle"][0])


def _cut_at_gaps(glyphs: Records) -> list[Records]:
    glyphs = glyphs[np.argsort(_along(glyphs)[:, 0], kind="stable")]
    starts = _along(glyphs)[:, 0]
    gaps = starts[1:] - np.maximum.accumulate(starts + np.abs(glyphs["advance"]))[:-1]
    return np.split(glyphs, np.flatnonzero(gaps > MAX_GAP * glyphs["size"][1:]) + 1)


def strips_of_runs(runs: Sequence[Records], content: PageContent, renderer: Renderer) -> list[Strip]:
    boxes = [around(edges(run), content, float(run["size"].max())) for run in runs]
    ems = [max(float(np.median(run["size"])), 1.0) for run in runs]
    pictures = _pictures(boxes, ems, content, renderer)
    return [_strip_of_run(*each) for each in zip(pictures, runs, ems, strict=True)]


def boxes_fit(strips: Sequence[Strip], sound: Cover) -> bool:
    """Whether the PDF's boxes are where the ink is. A font's sizes and widths may be as false as its map."""
    strips = sorted((strip for strip in strips if strip.has_ink()), key=lambda strip: -len(strip.boxes))
    cut_out, is_doubled = deepcopy(sound), []
    for strip in strips:
        is_doubled.append(cut_out.holds_most(strip.boxes) and not sound.holds_most(strip.boxes))
        cut_out.add(strip.boxes)
    misfits = [
        len(strip.boxes)
        for strip, doubled in zip(strips, is_doubled, strict=True)
        if doubled or _is_clipped(strip, cut_out) or _is_off_its_ink(strip)
    ]
    return sum(misfits) <= MOST_MISFITS * sum(len(strip.boxes) for strip in strips)


def _is_clipped(strip: Strip, cut_out: Cover) -> bool:
    """Whether its ink runs on at an end, where no other text is known to be."""
    beyond = np.array([[-0.4 * strip.ascent, 0], [strip.picture.pixels.shape[1] + 0.4 * strip.ascent, 0]])
    is_known = cut_out.holds(strip.picture.to_page(beyond + np.array([0, strip.baseline - strip.ascent / 2])))
    return bool((~is_known & np.array(strip.overruns)).any())


def _is_off_its_ink(strip: Strip) -> bool:
    """Whether its letters are far smaller or larger than its size says, or do not stand on its baseline."""
    blobs = find_blobs(inked(strip.picture.pixels).view(np.uint8))
    heights = blobs[:, 3] - blobs[:, 1]
    blobs = blobs[heights >= 0.5 * heights.max(initial=0)]
    if len(blobs) < 3:
        return False
    baseline = np.quantile(blobs[:, 3], 0.35)
    ascent = baseline - np.quantile(blobs[:, 1], 0.1)
    is_too_large = not np.median(blobs[:, 1])
    return bool(abs(baseline - strip.baseline) > 0.35 * strip.ascent or ascent < 0.4 * strip.ascent or is_too_large)


def strips_of_boxes(boxes: Sequence[Box], content: PageContent, renderer: Renderer) -> list[Strip]:
    """For level lines whose boxes are one em tall."""
    sizes = [max(box.bottom - box.top, 1.0) for box in boxes]
    padded = [around(np.array([box]), content, size) for box, size in zip(boxes, sizes, strict=True)]
    pictures = _pictures(padded, sizes, content, renderer)
    return [
        _cut(picture, np.array([box.x0, box.bottom - DESCENT * size]), 0, box.x1 - box.x0, size)
        for picture, box, size in zip(pictures, boxes, sizes, strict=True)
    ]


def _pictures(boxes: list[Box], sizes: list[float], content: PageContent, renderer: Renderer) -> Iterator[Picture]:
    """A picture that shows each box: the same one for all, unless that would be huge."""
    if not boxes:
        return
    whole, scale = around(np.array(boxes), content), EM_PIXELS / float(np.quantile(sizes, 0.25))
    shared = renderer.render(content, whole, scale) if area(whole) * scale**2 <= MAX_PIXELS else None
    for box, size in zip(boxes, sizes, strict=True):
        yield shared or renderer.render(content, box, min(EM_PIXELS / size, (MAX_PIXELS / area(box)) ** 0.5))


def _strip_of_run(picture: Picture, run: Records, size: float) -> Strip:
    if run["flags"][0] & GlyphFlag.VERTICAL:
        return _strip_of_column(picture, run, size)
    starts, depths = _along(run).T
    angle = int(run["angle"][0])
    origin = rotation(angle) @ [starts[0], np.median(depths)]
    return _cut(picture, origin, angle, float((starts + np.abs(run["advance"])).max() - starts[0]), size)


def _cut(picture: Picture, origin: NDArray[np.float64], angle: float, length: float, size: float) -> Strip:
    """The line that starts at `origin` on its baseline."""
    ascent = ASCENT * size * picture.scale
    zoom = min(1.0, EM_PIXELS * ASCENT / ascent)
    length = min(max(length, 0.3 * size) * picture.scale, MAX_LINE_PIXELS / zoom)
    corner = picture.from_page(origin) - rotation(angle) @ [BESIDE * ascent, ABOVE * ascent]
    cut = picture.cut(corner, angle, (length + 2 * BESIDE * ascent, (ABOVE + BELOW) * ascent), zoom)
    cut = dark_on_light(cut)
    strip = Strip(cut, ABOVE * ascent * zoom, ascent * zoom, size).with_overruns(1)
    erase_intruders(strip)
    blank_margins(cut, int(0.7 * BESIDE * ascent * zoom))
    return strip


def _strip_of_column(picture: Picture, run: Records, size: float) -> Strip:
    """Upright characters that run down the page are set side by side."""
    x0, top, x1, _ = picture.from_page(edges(run).reshape(-1, 2)).reshape(-1, 4).T
    em, bottom = size * picture.scale, top[-1] + size * picture.scale
    pitch = max((bottom - top[0]) / len(run), 1.0)
    cells = [
        picture.cut(np.array([x - pitch / 2, y - 0.15 * em]), 0, (pitch, 1.3 * em))
        for x, y in zip((x0 + x1) / 2, top, strict=True)
    ]
    # The strip's place on the page is the column's, turned on its side.
    column = picture.cut(np.array([(x0[0] + x1[0]) / 2 + 0.65 * em, top[0]]), 270, (1, 1))
    pixels = np.hstack([cell.pixels for cell in cells])
    return Strip(dark_on_light(Picture(pixels, column.placement)), em, ASCENT * em, size)
