"""Finds a document's bitmap fonts, sorts their glyphs into faces, and rewrites the pages to match."""

from collections.abc import Callable, Sequence
from itertools import chain, pairwise

import numpy as np
from numpy.typing import NDArray

from pdfq._fast.fonts.raster import boxes_of
from pdfq._fast.repair.bitmaps import CODES, DROPPED, PLACEMENT, UNPLACED, beside_bitmaps, placed
from pdfq.extract.fonts import USUAL_DESCENT, PdfFont
from pdfq.extract.type3_fonts import Placement, Type3Font
from pdfq.fonts import Glyphs
from pdfq.fonts.drawings import Edges
from pdfq.model import Font, PageContent, Records
from pdfq.repair.bitmaps.face import BitmapFace
from pdfq.repair.bitmaps.lines import Settled, settle, sizes_of
from pdfq.repair.bitmaps.survey import Survey, TracedBitmap, survey_of

TELLING_GLYPHS = 3
"""Enough to show whether a font is of bitmaps."""
FLUSH_LEFT = 0.9
SHORTEST_STROKE = 0.7
"""Ems. An overprinted glyph as tall as this is the stroke that turns = into ≠. A shorter one is an accent."""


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
        """By font and code."""

    def place(self, contents: Sequence[PageContent]) -> list[PageContent]:
        fonts = [font for font in self._fonts if type(font) is Type3Font]
        bitmaps = self._waiting + [bitmap for font in fonts for bitmap in self._new_bitmaps(font)]
        if bitmaps:
            known, self._placements = self._placements, np.zeros(CODES * (max(self._is_pool) + 1), PLACEMENT)
            self._placements["face"] = UNPLACED
            self._placements[: len(known)] = known
            self._learn(bitmaps, contents)
            self._tell_pools(bitmaps)
            self._waiting = [bitmap for bitmap in bitmaps if self._placements["face"][bitmap.key] == UNPLACED]
        if not len(self._placements):
            return list(contents)
        moved = zip(contents, self._placed(contents), strict=True)
        return [content if glyphs is content.glyphs else content._replace(glyphs=glyphs) for content, glyphs in moved]

    def _new_bitmaps(self, font: Type3Font) -> list[TracedBitmap]:
        seen = self._traced.get(font.index, 0)
        codes = font.table.codes[seen:]
        if not codes or (seen and font.index not in self._is_pool):
            return []
        self._traced[font.index] = seen + len(codes)
        glyphs = self._open(font.index)
        first = glyphs.outlines(codes if seen else codes[:TELLING_GLYPHS])
        if not seen and not _is_pixels(first.edges):
            return []
        traced, starts, missing = first if seen or len(codes) <= TELLING_GLYPHS else glyphs.outlines(codes)
        boxes, bounds = boxes_of(traced, starts).tolist(), pairwise(starts.tolist())
        edges = [
            None if i in missing else traced[start : stop if any(boxes[i]) else start]
            for i, (start, stop) in enumerate(bounds)
        ]
        bitmaps = [TracedBitmap(font, *pair) for pair in zip(codes, edges, strict=True)]
        if not seen:
            self._is_pool[font.index] = _is_pool(font, bitmaps, [box[0] for box in boxes])
        return bitmaps

    def _tell_pools(self, bitmaps: list[TracedBitmap]) -> None:
        for bitmap in bitmaps:
            face, *placement = self._placements[bitmap.key].tolist()
            if self._is_pool[bitmap.font.index] and face != UNPLACED:
                bitmap.font.pooled[bitmap.code] = None if face == DROPPED else Placement(*placement)

    def _placed(self, contents: Sequence[PageContent]) -> list[Records]:
        return [placed(content.glyphs, self._placements, USUAL_DESCENT) for content in contents]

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
        is_new = bytearray(len(self._placements))
        for bitmap in chain(pooled, *by_font.values()):
            is_new[bitmap.key] = bitmap.has_ink or not self._is_pool[bitmap.font.index]
        pages = self._placed(contents)
        glyphs, keys, runs, other_sizes = beside_bitmaps(pages, is_new)
        drawn = np.bincount(keys[keys >= 0], minlength=len(is_new)).tolist()
        pooled = [bitmap for bitmap in pooled if drawn[bitmap.key]]
        whole = [group for group in by_font.values() if any(b.has_ink and drawn[b.key] for b in group)]
        if not pooled and not whole:
            return
        survey = survey_of(pooled, whole, glyphs, keys, runs, other_sizes)
        if pooled:
            settled = settle(survey.nodes, survey.marks)
            for node, bitmap in enumerate(survey.pooled):
                self._place_by_ink(bitmap, node, survey, settled, contents[0].fonts)
        sizes = settled.size if pooled else sizes_of(survey.nodes, survey.marks)
        for node, group in enumerate(whole, len(pooled)):
            font, em = group[0].font, float(sizes[node] / survey.scales[node])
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
    flush = sum(abs(left) * font.em < 1.5 and font.glyph_names.get(code) == f"a{code}" for code, left in inked)
    return font.em != 1 and flush >= FLUSH_LEFT * len(inked)
