"""Writes what OCR read into a PDF as invisible text, so that any viewer can search it."""

import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
import pikepdf
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from numpy.typing import NDArray
from pdfminer.layout import LAParams

from pdfq.extract import PdfFont, PdfReader
from pdfq.extract.type3_fonts import Type3Font
from pdfq.model import GlyphFlag, PageContent, Records, from_codepoints
from pdfq.render.geometry import about_centre, rotation
from pdfq.repair.silence import own_resources, silence
from pdfq.repair.spelt_words import with_whole_words
from pdfq.repair.write import font_dictionaries, to_unicode_map
from pdfq.segment.strips import DESCENT

FONT_NAME = "PdfqInvisible"
EM = 1000
MOST_CODES = 0xFFFF
MAX_SLOPE = 0.1


@dataclass(frozen=True)
class TextLayer:
    """What to change on one page."""

    number: int
    false_fonts: frozenset[tuple[int, bool]]
    """Each font whose text OCR replaced, and whether that text was invisible."""
    texts: tuple[str, ...]
    matrices: NDArray[np.float64]
    """For each text, from its own space, in which it is one unit wide and tall, to the page as displayed."""
    has_ocr: bool


def text_layer(
    before: PageContent, after: PageContent, fonts: Sequence[PdfFont], laparams: LAParams
) -> TextLayer | None:
    """A font is silenced for the whole page, so those of its glyphs that were sound are written again too.

    No map can give pooled bitmaps their widths and baselines, so a page that is mostly of those is written again whole.
    """
    is_read = after.glyphs["flags"] & GlyphFlag.OCR != 0
    pools = [font.index for font in fonts if isinstance(font, Type3Font) and font.pooled]
    is_whole = before.error is None
    is_pooled = bool(pools) and is_whole and 2 * np.isin(before.glyphs["font"], pools).sum() > len(before.glyphs)
    if not is_read.any() and not is_pooled:
        return None
    after = with_whole_words(after, laparams)
    kinds, kept_kinds = _kinds(before.glyphs), _kinds(after.glyphs)
    false_kinds = [kind for kind in np.unique(kinds).tolist() if (kinds == kind).sum() > (kept_kinds == kind).sum()]
    if is_pooled:
        false_kinds = [*np.unique(kinds).tolist(), *(2 * index for index in pools)]
    is_drawn = after.glyphs["flags"] & GlyphFlag.ANNOTATION == 0
    glyphs = after.glyphs[(is_read | (np.isin(kept_kinds, false_kinds) & is_drawn)) & (after.glyphs["text_length"] > 0)]
    text = from_codepoints(after.text)
    texts = tuple(text[start : start + length] for start, length in glyphs[["text_start", "text_length"]].tolist())
    false_fonts = frozenset((kind // 2, bool(kind % 2)) for kind in false_kinds)
    return TextLayer(after.number, false_fonts, texts, _matrices(glyphs, after), bool(is_read.any()))


def _kinds(glyphs: Records) -> NDArray[np.int_]:
    return 2 * glyphs["font"] + (glyphs["flags"] & GlyphFlag.INVISIBLE != 0)


def _matrices(glyphs: Records, content: PageContent) -> NDArray[np.float64]:
    matrices = np.zeros((len(glyphs), 3, 2))
    is_read = glyphs["flags"] & GlyphFlag.OCR != 0
    angles = glyphs["angle"] + is_read * content.skew
    for angle in np.unique(angles).tolist():
        matrices[angles == angle, :2] = rotation(angle).T
    matrices[:, 0] *= np.abs(glyphs["advance"]).clip(0.01)[:, None]
    matrices[:, 1] *= -glyphs["size"].clip(0.01)[:, None]
    matrices[:, 2] = np.column_stack([glyphs["x"], glyphs["y"]])
    matrices[is_read, 2] = about_centre(matrices[is_read, 2], content.skew, content)
    return matrices


def add_text_layers(pdf: pikepdf.Pdf, reader: PdfReader, layers: Sequence[TextLayer]) -> None:
    """`pdf` is the file that `reader` has open. Each page renders as it did."""
    if not layers:
        return
    texts = list(dict.fromkeys(text for layer in layers for text in layer.texts))[:MOST_CODES]
    codes = {text: code for code, text in enumerate(texts, start=1)}
    font = _invisible_font(pdf, codes)
    for layer in layers:
        page = pdf.pages[layer.number - 1]
        stated = {(_stated(reader.fonts[index]), is_invisible) for index, is_invisible in layer.false_fonts}
        false_fonts = [
            (dictionary, is_invisible)
            for index, is_invisible in stated
            for dictionary in font_dictionaries(pdf, reader.fonts[index])
        ]
        resources = own_resources(page.obj, page.resources)
        silence(pdf, page, false_fonts)
        name = next(name for count in range(len(resources.Font) + 1) if (name := f"/OCR{count}") not in resources.Font)
        resources.Font[name] = font
        opening = f"q {_numbers(_to_user_space(reader.page(layer.number)))} cm BT 3 Tr {name} 1 Tf"
        # It goes first, where the graphics state is known whatever the page leaves unbalanced.
        page.contents_add("\n".join([opening, *_words(layer, codes), "ET Q\n"]).encode(), prepend=True)


def _stated(font: PdfFont) -> int:
    return font.index if font.info.part_of is None else font.info.part_of


def _words(layer: TextLayer, codes: dict[str, int]) -> Iterator[str]:
    """Glyphs of one width that follow one another, as a word's do, are shown together.

    A word on a skewed scan is set level about its middle, since viewers end a word where its baseline moves.
    """
    matrices = layer.matrices
    following = matrices[:-1].copy()
    following[:, 2] += following[:, 0]
    is_first = np.ones(len(matrices), bool)
    is_first[1:] = np.abs(matrices[1:] - following).max(axis=(1, 2)) > 0.01
    bounds, words = np.append(np.flatnonzero(is_first), len(matrices)), matrices[is_first]
    is_slight = np.abs(words[:, :2]) < MAX_SLOPE * np.abs(words[:, :2]).max(axis=2, keepdims=True)
    words[:, 2] += words[:, 0] * is_slight[:, 0] * np.diff(bounds)[:, None] / 2
    words[:, :2] *= ~is_slight
    for matrix, (start, end) in zip(words, pairwise(bounds.tolist()), strict=True):
        shown = "".join(f"{codes.get(text, 0):04x}" for text in layer.texts[start:end])
        yield f"{_numbers(matrix)} Tm <{shown}> Tj"


def _to_user_space(page: Any) -> NDArray[np.float64]:
    x0, y0, x1, y1 = page.cropbox
    top_left = {0: (x0, y1), 90: (x0, y0), 180: (x1, y0), 270: (x1, y1)}[page.rotate]
    return np.vstack([rotation(page.rotate).T * [1, -1] / page.unit, top_left])


def _numbers(matrix: NDArray[np.float64]) -> str:
    return " ".join(f"{value:.5f}".rstrip("0").rstrip(".") for value in matrix.ravel().tolist())


def _invisible_font(pdf: pikepdf.Pdf, codes: dict[str, int]) -> Any:
    """Every code shows one empty glyph, an em wide."""
    name, descent = pikepdf.Name, -round(DESCENT * EM)
    descriptor = pikepdf.Dictionary(
        Type=name.FontDescriptor,
        FontName=name(f"/{FONT_NAME}"),
        Flags=4,
        FontBBox=[0, descent, EM, EM + descent],
        ItalicAngle=0,
        Ascent=EM + descent,
        Descent=descent,
        CapHeight=EM + descent,
        StemV=80,
        FontFile2=pdf.make_stream(_empty_font_program(descent)),
    )
    descendant = pikepdf.Dictionary(
        Type=name.Font,
        Subtype=name.CIDFontType2,
        BaseFont=descriptor.FontName,
        CIDSystemInfo=pikepdf.Dictionary(Registry="Adobe", Ordering="Identity", Supplement=0),
        FontDescriptor=pdf.make_indirect(descriptor),
        DW=EM,
        CIDToGIDMap=pdf.make_stream(b"\0\1" * (len(codes) + 1)),
    )
    cmap = to_unicode_map([(b"\0\0", b"\xff\xff")], {code.to_bytes(2): text for text, code in codes.items()})
    font = pikepdf.Dictionary(
        Type=name.Font,
        Subtype=name.Type0,
        BaseFont=descriptor.FontName,
        Encoding=name("/Identity-H"),
        DescendantFonts=[pdf.make_indirect(descendant)],
        ToUnicode=pdf.make_stream(cmap),
    )
    return pdf.make_indirect(font)


def _empty_font_program(descent: int) -> bytes:
    builder, glyphs = FontBuilder(EM), [".notdef", "empty"]
    builder.setupGlyphOrder(glyphs)
    builder.setupCharacterMap({})
    builder.setupGlyf({glyph: TTGlyphPen(None).glyph() for glyph in glyphs})
    builder.setupHorizontalMetrics(dict.fromkeys(glyphs, (EM, 0)))
    builder.setupHorizontalHeader(ascent=EM + descent, descent=descent)
    builder.setupNameTable({"familyName": FONT_NAME, "styleName": "Regular"})
    builder.setupPost(keepGlyphNames=False)
    builder.save(program := io.BytesIO())
    return program.getvalue()
