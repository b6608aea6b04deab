"""Finds a document's bitmap fonts, sorts their glyphs into faces, and rewrites the pages to match."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from pdfq._fast.fonts.raster import boxes_of
from pdfq.extract.fonts import USUAL_DESCENT, PdfFont
from pdfq.extract.type3_fonts import Placement, Type3Font
from pdfq.fonts import Glyphs
from pdfq.fonts.drawings import Edges
from pdfq.model import Font, PageContent, Records, copy_of
from pdfq.repair.bitmaps.face import BitmapFace
from pdfq.repair.bitmaps.lines import Indices, Settled, settle
from pdfq.repair.bitmaps.survey import CODES, Survey, TracedBitmap, direction, survey_of

UNPLACED, DROPPED = -1, -2
FLUSH_LEFT = 0.9
SHORTEST_STROKE = 0.7
"""Ems. An overprinted glyph as tall as this is the stroke that turns = into ≠. A shorter one is an accent."""

PLACEMENT = np.dtype(
    [
        ("face", "i4"),  # the index of its BitmapFace, or UNPLACED, or DROPPED
        ("turn", "i2"),  # degrees by which the bitmap is turned against the line that draws it
        # These are in the ems of the font that the page names, with y running up.
        ("x", "f4"),  # where the glyph really starts, on its baseline
        ("y", "f4"),
        ("em", "f4"),
        ("advance", "f4"),
    ]
)


class BitmapPlacer:
    """One for each document. It adds its faces to `fonts`, and to the pages' list of the same."""

    def __init__(self, fonts: list[PdfFont], open_font: Callable[[int], Glyphs]) -> None:
        self._fonts, self._open = fonts, open_font
        self._traced: dict[int, int] = {}
        """How many of each Type 3 font's codes have been seen to."""
        self._is_pool: dict[int, bool] = {}
        """For each bitmap font."""
        self._waiting: list[TracedBitmap] = []
        """Those that the pages so far have used only where nothing shows."""
        self._faces: dict[tuple[object, ...], BitmapFace] = {}
        self._placements = np.empty(0, PLACEMENT)
        """By font and code. The last is for every glyph that is no bitmap."""

    def place(self, contents: Sequence[PageContent]) -> list[PageContent]:
        fonts = [font for font in self._fonts if type(font) is Type3Font]
        bitmaps = self._waiting + [bitmap for font in fonts for bitmap in self._new_bitmaps(font)]
        if bitmaps:
            grown = np.zeros(CODES * (max(self._is_pool) + 1) + 1 - len(self._placements), PLACEMENT)
            grown["face"] = UNPLACED
            self._placements = np.concatenate([self._placements, grown])
            self._learn(bitmaps, contents)
            self._tell_pools(bitmaps)
            self._waiting = [bitmap for bitmap in bitmaps if self._placements["face"][bitmap.key] == UNPLACED]
        if not len(self._placements):
            return list(contents)
        return [replace(content, glyphs=self._placed(content.glyphs)) for content in contents]

    def _new_bitmaps(self, font: Type3Font) -> list[TracedBitmap]:
        seen = self._traced.get(font.index, 0)
        codes = font.table.codes[seen:]
        if not codes or (seen and font.index not in self._is_pool):
            return []
        self._traced[font.index] = seen + len(codes)
        glyphs = self._open(font.index)
        if not seen and not _is_pixels(glyphs.outlines(codes[:3]).edges):
            return []
        outlines = glyphs.outlines(codes)
        boxes = boxes_of(outlines.edges, outlines.starts)
        parts = np.split(outlines.edges, outlines.starts[1:-1])
        edges = [
            None if i in outlines.missing else parts[i][: None if boxes[i].any() else 0] for i in range(len(codes))
        ]
        bitmaps = [TracedBitmap(font, *pair) for pair in zip(codes, edges, strict=True)]
        if not seen:
            self._is_pool[font.index] = _is_pool(font, bitmaps, boxes[:, 0].tolist())
        return bitmaps

    def _tell_pools(self, bitmaps: list[TracedBitmap]) -> None:
        for bitmap in bitmaps:
            face, *placement = self._placements[bitmap.key].tolist()
            if self._is_pool[bitmap.font.index] and face != UNPLACED:
                bitmap.font.pooled[bitmap.code] = None if face == DROPPED else Placement(*placement)

    def _keys(self, glyphs: Records) -> Indices:
        keys = glyphs["font"].astype(np.intp) * CODES + glyphs["code"]
        is_bitmap = (glyphs["code"] < CODES) & (keys >= 0) & (keys < len(self._placements))
        return np.where(is_bitmap, keys, len(self._placements) - 1)

    def _placed(self, glyphs: Records) -> Records:
        placements = self._placements.take(self._keys(glyphs))
        if (dropped := placements["face"] == DROPPED).any():
            glyphs, placements = glyphs.compress(~dropped), placements.compress(~dropped)
        rows = np.flatnonzero(placements["face"] >= 0)
        if not len(rows):
            return glyphs
        glyphs = copy_of(glyphs)
        glyphs.put(rows, _moved(glyphs.take(rows), placements.take(rows)))
        return glyphs

    def _learn(self, bitmaps: list[TracedBitmap], contents: Sequence[PageContent]) -> None:
        pooled = [bitmap for bitmap in bitmaps if self._is_pool[bitmap.font.index]]
        # A pool's blank glyphs only do the advancing.
        self._placements["face"][[b.key for b in pooled if b.edges is not None and not b.has_ink]] = DROPPED
        by_font: dict[int, list[TracedBitmap]] = {}
        for bitmap in bitmaps:
            if (face := self._faces.get((bitmap.font.index,))) is not None:
                self._place_as_stated(bitmap, face, face.em / bitmap.font.em)
            elif not self._is_pool[bitmap.font.index]:
                by_font.setdefault(bitmap.font.index, []).append(bitmap)
        pages = [self._placed(content.glyphs) for content in contents]
        glyphs = np.concatenate([page.view(np.uint8) for page in pages]).view(pages[0].dtype)
        page_of = np.repeat(np.arange(len(pages)), list(map(len, pages)))
        keys = self._keys(glyphs)
        drawn = np.bincount(keys, minlength=len(self._placements)) > 0
        pooled = [bitmap for bitmap in pooled if bitmap.has_ink and drawn[bitmap.key]]
        whole = [group for group in by_font.values() if any(b.has_ink and drawn[b.key] for b in group)]
        if not pooled and not whole:
            return
        survey = survey_of(pooled, whole, glyphs, keys, page_of)
        settled = settle(survey.nodes, survey.marks)
        for node, bitmap in enumerate(survey.pooled):
            self._place_by_ink(bitmap, node, survey, settled, contents[0].fonts)
        for node, group in enumerate(whole, len(pooled)):
            font, em = group[0].font, float(settled.size[node] / survey.scales[node])
            face = self._face((font.index,), font, survey.nodes.styles[node] > 0, contents[0].fonts)
            face.em = font.em * em
            for bitmap in group:
                self._place_as_stated(bitmap, face, em)

    def _face(
        self, key: tuple[object, ...], font: Type3Font, style: NDArray[np.bool_], infos: list[Font]
    ) -> BitmapFace:
        if key not in self._faces:
            bold, italic, monospace = style.tolist()
            face = BitmapFace(font, len(self._fonts), (bold, italic, monospace), self._is_pool[font.index])
            self._faces[key] = face
            self._fonts.append(face)
            infos.append(face.info)
        return self._faces[key]

    def _place_as_stated(self, bitmap: TracedBitmap, face: BitmapFace, em: float) -> None:
        advance = abs(bitmap.font.width(bitmap.code))
        face.glyphs[bitmap.code] = None if bitmap.edges is None else bitmap.edges / np.float32(em), advance / em
        self._placements[bitmap.key] = face.index, 0, 0, 0, em, advance

    def _place_by_ink(
        self, bitmap: TracedBitmap, node: int, survey: Survey, settled: Settled, infos: list[Font]
    ) -> None:
        size, style, turn = float(settled.size[node]), settled.styles[node], int(survey.turns[node])
        em, pitch = size / survey.scales[node], settled.pitch[node] / survey.scales[node]
        left, bottom, right, top = survey.boxes[node].tolist()
        before, after = survey.nodes.bearings[node] * em
        if pitch:
            before = after = (pitch - right + left) / 2
        x, y, advance = left - before, bottom - settled.depth[node] * em, max(before + right - left + after, 0)
        if settled.overprinted[node] and SHORTEST_STROKE * em < top - bottom < 1.2 * em:
            advance = 0
        face = self._face((bitmap.font.index, round(size, 2), *style.tolist()), bitmap.font, style, infos)
        face.glyphs[bitmap.code] = ((bitmap.edges - np.array([x, y, x, y])) / em).astype(np.float32), advance / em
        self._placements[bitmap.key] = face.index, turn, x, y, em, advance


def _is_pixels(edges: Edges) -> bool:
    return len(edges) > 0 and bool(((edges[:, 0] == edges[:, 2]) | (edges[:, 1] == edges[:, 3])).all())


def _is_pool(font: Type3Font, bitmaps: list[TracedBitmap], lefts: list[float]) -> bool:
    """Its ink has no width, or it is measured in pixels and has no side bearings."""
    inked = [(bitmap.code, left) for bitmap, left in zip(bitmaps, lefts, strict=True) if bitmap.has_ink]
    if 2 * sum(font.width(code) == 0 for code, _ in inked) > len(inked):
        return True
    flush = sum(abs(left) * font.em < 1.5 and font.glyph_name(code) == f"a{code}" for code, left in inked)
    return font.em != 1 and flush >= FLUSH_LEFT * len(inked)


def _moved(glyphs: Records, placements: Records) -> Records:
    """Changes `glyphs`, which is a copy."""
    glyphs["angle"] = (glyphs["angle"] + placements["turn"]) % 360
    cos, sin = direction(glyphs["angle"])
    scale = glyphs["size"].copy()
    x, y, size, advance = (placements[name] * scale for name in ("x", "y", "em", "advance"))
    glyphs["x"] += x * cos - y * sin
    glyphs["y"] -= x * sin + y * cos
    glyphs["size"], glyphs["advance"], glyphs["font"] = size, advance, placements["face"]
    low, high = USUAL_DESCENT * size, (1 + USUAL_DESCENT) * size
    for origin, along, across, least, most in (("x", cos, -sin, "x0", "x1"), ("y", -sin, -cos, "top", "bottom")):
        glyphs[least] = glyphs[origin] + np.minimum(advance * along, 0) + np.minimum(low * across, high * across)
        glyphs[most] = glyphs[origin] + np.maximum(advance * along, 0) + np.maximum(low * across, high * across)
    return glyphs
