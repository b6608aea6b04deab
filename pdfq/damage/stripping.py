"""Rebuilding a font so that nothing but its outlines says what its glyphs are."""

import io
from collections.abc import Collection, Iterable
from random import Random
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pdfq.damage.recoding import recode
from pdfq.errors import require
from pdfq.extract import PdfFont
from pdfq.extract.values import as_name
from pdfq.fonts import Glyphs
from pdfq.repair.write import font_dictionaries

pikepdf = require("pikepdf", "write")
font_builder = require("fontTools.fontBuilder", "write")
glyph_pen = require("fontTools.pens.ttGlyphPen", "write")
cmap_table = require("fontTools.ttLib.tables._c_m_a_p", "write")

EM = 2048
FARTHEST = 7 * EM
SPACE = 32
"""Word spacing applies to this code, so it keeps its place."""
SYMBOL_PAGE = 0xF000
SYMBOLIC, NONSYMBOLIC = 4, 32
NO_DATE = 2**32


def can_strip(font: PdfFont, codes: Collection[int]) -> bool:
    """A font that is not embedded has no outlines, and the codes of a named CJK encoding tell the truth themselves."""
    if _is_composite(font) and not as_name(font.spec.get("Encoding")).startswith("Identity"):
        return False
    return font.object_id is not None and len(Glyphs(font).outlines(list(codes)).missing) < len(codes)


def _is_composite(font: PdfFont) -> bool:
    return font.subtype.startswith("CID")


class Stripper:
    def __init__(self, pdf: Any, rng: Random) -> None:
        self._pdf, self._rng = pdf, rng
        self._translations: dict[tuple[int, int], bytes] = {}

    def strip(self, font: PdfFont, codes: Collection[int]) -> dict[int, int]:
        """Rebuild a font, and return the new code of each old one."""
        (dictionary,) = font_dictionaries(self._pdf, font)
        used = self._rng.sample(sorted(codes), len(codes))
        if _is_composite(font):
            self._strip_composite(dictionary, font, used)
            return {code: code for code in codes}
        # A simple font's codes are usually ASCII, which would give its text away.
        order = [code for code in dict.fromkeys([*used, *range(256)]) if code != SPACE]
        moved = dict(zip(order, [*range(1, SPACE), *range(SPACE + 1, 256), 0], strict=True)) | {SPACE: SPACE}
        self._translations[dictionary.objgen] = bytes(moved[code] for code in range(256))
        new_codes = {code: moved[code] for code in used}
        _move_widths(dictionary, font, new_codes)
        if font.subtype == "Type3":
            _rename_procedures(dictionary, font, new_codes)
        else:
            dictionary.Subtype = pikepdf.Name.TrueType
            _remove(dictionary, "/Encoding")
            self._embed(dictionary, _truetype(font, used, new_codes.values()))
        return new_codes

    def finish(self) -> None:
        """Bring the pages into line with the new codes."""
        if self._translations:
            recode(self._pdf, self._translations)

    def _strip_composite(self, dictionary: Any, font: PdfFont, used: list[int]) -> None:
        glyph_of_cid = np.zeros(max(used) + 1, ">u2")
        glyph_of_cid[used] = range(1, len(used) + 1)
        descendant = _copied(dictionary.DescendantFonts[0])
        descendant.Subtype = pikepdf.Name.CIDFontType2
        descendant.CIDToGIDMap = self._pdf.make_stream(glyph_of_cid.tobytes())
        descendant.CIDSystemInfo = pikepdf.Dictionary(Registry="Adobe", Ordering="Identity", Supplement=0)
        self._embed(descendant, _truetype(font, used, []))
        dictionary.DescendantFonts = [self._pdf.make_indirect(descendant)]

    def _embed(self, dictionary: Any, program: bytes) -> None:
        descriptor = _copied(dictionary.FontDescriptor)
        _remove(descriptor, "/FontFile", "/FontFile3", "/CharSet", "/CIDSet")
        descriptor.FontFile2 = self._pdf.make_stream(program, Length1=len(program))
        descriptor.Flags = int(descriptor.get("/Flags", 0)) & ~NONSYMBOLIC | SYMBOLIC
        dictionary.FontDescriptor = self._pdf.make_indirect(descriptor)


def _copied(dictionary: Any) -> Any:
    """Other fonts may share the original."""
    return pikepdf.Dictionary(dict(dictionary.items()))


def _remove(dictionary: Any, *keys: str) -> None:
    for key in keys:
        if key in dictionary:
            del dictionary[key]


def _move_widths(dictionary: Any, font: PdfFont, new_codes: dict[int, int]) -> None:
    unit = abs(float(dictionary.FontMatrix[0])) if font.subtype == "Type3" else 0.001
    widths = {new: round(font.width(old) * font.em / unit, 3) for old, new in new_codes.items()}
    dictionary.FirstChar, dictionary.LastChar = 0, max(widths)
    dictionary.Widths = [widths.get(code, 0) for code in range(max(widths) + 1)]


def _rename_procedures(dictionary: Any, font: PdfFont, new_codes: dict[int, int]) -> None:
    procedures, differences = pikepdf.Dictionary(), []
    for old, new in sorted(new_codes.items(), key=lambda pair: pair[1]):
        if (procedure := dictionary.CharProcs.get(f"/{font.glyph_names.get(old)}")) is not None:
            procedures[f"/g{new}"] = procedure
            differences += [new, pikepdf.Name(f"/g{new}")]
    dictionary.CharProcs = procedures
    dictionary.Encoding = pikepdf.Dictionary(Differences=differences)


def _truetype(font: PdfFont, codes: list[int], symbol_codes: Iterable[int]) -> bytes:
    """A program whose glyph n + 1 is the font's glyph for `codes[n]`, with no names and no Unicode."""
    edges, starts, _ = Glyphs(font).outlines(codes, tolerance=1 / EM)
    names = [f"g{index}" for index in range(len(codes) + 1)]
    glyphs = [_glyph(own) for own in np.split(edges, starts[:-1])]
    widths = [0, *(int(np.clip(round(font.width(code) * EM), 0, FARTHEST)) for code in codes)]
    builder = font_builder.FontBuilder(EM, isTTF=True)
    builder.updateHead(created=NO_DATE, modified=NO_DATE)
    builder.setupGlyphOrder(names)
    builder.setupGlyf(dict(zip(names, glyphs, strict=True)))
    metrics = [(width, getattr(glyph, "xMin", 0)) for width, glyph in zip(widths, glyphs, strict=True)]
    builder.setupHorizontalMetrics(dict(zip(names, metrics, strict=True)))
    builder.setupHorizontalHeader(ascent=EM, descent=round(font.descent * EM))
    builder.setupPost(keepGlyphNames=False)
    if mapping := {SYMBOL_PAGE + code: names[index] for index, code in enumerate(symbol_codes, 1)}:
        subtable = cmap_table.CmapSubtable.newSubtable(4)
        subtable.platformID, subtable.platEncID, subtable.language, subtable.cmap = 3, 0, 0, mapping
        builder.font["cmap"] = table = cmap_table.table__c_m_a_p()
        table.tableVersion, table.tables = 0, [subtable]
    builder.save(file := io.BytesIO())
    return file.getvalue()


def _glyph(edges: NDArray[np.float32]) -> Any:
    """Edges that follow on from each other make a contour."""
    pen = glyph_pen.TTGlyphPen(None)
    breaks = np.flatnonzero((edges[1:, :2] != edges[:-1, 2:]).any(axis=1)) + 1
    corners = np.rint(edges[:, :2] * EM).clip(-FARTHEST, FARTHEST).astype(int)
    for contour in np.split(corners, breaks) if len(edges) else []:
        first, *rest = map(tuple, contour.tolist())
        pen.moveTo(first)
        for corner in rest:
            pen.lineTo(corner)
        pen.closePath()
    return pen.glyph()
