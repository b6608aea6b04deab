"""PDFs of shaped Indic and Arabic text, with the kinds of font that real producers write."""

import io
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import uharfbuzz
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.recordingPen import DecomposingRecordingPen
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib import TTFont

from tests.pdfs import Pdf
from tests.typefaces import path_of

SIZE = 12
LEGACY_CODES = [*range(33, 127), *range(161, 256)]


class Shaped(NamedTuple):
    glyph: int
    cluster: int
    x: float
    y: float


class IndicTypeface:
    """Lengths are in its own units."""

    def __init__(self, name):
        self.data = path_of(name).read_bytes()
        self.font = TTFont(io.BytesIO(self.data))
        self.em, self.names = self.font["head"].unitsPerEm, self.font.getGlyphOrder()
        self.characters = {self.font.getGlyphID(name): chr(code) for code, name in self.font.getBestCmap().items()}

    def width(self, glyph):
        return self.font["hmtx"][self.names[glyph]][0]

    def shape(self, line):
        buffer = uharfbuzz.Buffer()
        buffer.add_str(line)
        buffer.guess_segment_properties()
        uharfbuzz.shape(uharfbuzz.Font(uharfbuzz.Face(self.data)), buffer)
        shaped, pen = [], 0
        for info, position in zip(buffer.glyph_infos, buffer.glyph_positions, strict=True):
            shaped.append(Shaped(info.codepoint, info.cluster, pen + position.x_offset, position.y_offset))
            pen += position.x_advance
        return shaped

    def outline(self, glyph, left=-1e4, right=1e4, shift=0):
        """The part of a glyph between two uprights, moved to the left by `shift`."""
        glyphs = self.font.getGlyphSet()
        recording, pen = DecomposingRecordingPen(glyphs), TTGlyphPen(None)
        glyphs[self.names[glyph]].draw(recording)
        for operator, points in recording.value:
            getattr(pen, operator)(*(point and (min(max(point[0], left), right) - shift, point[1]) for point in points))
        return pen.glyph()

    def without_tables(self, tables):
        font = TTFont(io.BytesIO(self.data))
        for table in tables:
            del font[table]
        font.save(file := io.BytesIO())
        return file.getvalue()


indic_typeface = cache(IndicTypeface)


def _program(em, glyphs):
    """`glyphs` has an outline and a width for each, from number 1. Nothing says what they are."""
    names = [".notdef", *(f"g{i}" for i in range(len(glyphs)))]
    outlines, widths = zip((TTGlyphPen(None).glyph(), 0), *glyphs, strict=True)
    builder = FontBuilder(em, isTTF=True)
    builder.setupGlyphOrder(names)
    builder.setupGlyf(dict(zip(names, outlines, strict=True)))
    lefts = [getattr(outline, "xMin", 0) for outline in outlines]
    builder.setupHorizontalMetrics(dict(zip(names, zip(widths, lefts, strict=True), strict=True)))
    builder.setupHorizontalHeader(ascent=em, descent=-em // 3)
    builder.setupPost(keepGlyphNames=False)
    builder.save(file := io.BytesIO())
    return file.getvalue()


def _document(em, program, widths, claims, pages):
    """A page is a list of lines, and a line a list of operators, and of glyphs as (code, x, y)."""
    pdf = Pdf()
    descriptor = f"/Type /FontDescriptor /FontName /Indic /Flags 4 /Descent -300 /FontFile2 {pdf.add('', program)}"
    listed = " ".join(f"{code} [{width * 1000 / em:.1f}]" for code, width in widths.items())
    descendant = pdf.add(
        "<< /Type /Font /Subtype /CIDFontType2 /BaseFont /Indic /CIDToGIDMap /Identity "
        "/CIDSystemInfo << /Registry (Adobe) /Ordering (Identity) /Supplement 0 >> "
        f"/FontDescriptor {pdf.add(f'<< {descriptor} >>')} /W [{listed}] >>"
    )
    pairs = (
        f"1 beginbfchar <{code:04x}> <{text.encode('utf-16-be').hex()}> endbfchar" for code, text in claims.items()
    )
    mapping = "\n".join(["begincmap 1 begincodespacerange <0000> <ffff> endcodespacerange", *pairs, "endcmap"])
    to_unicode = f"/ToUnicode {pdf.add('', mapping)}" if claims else ""
    font = pdf.add(
        f"<< /Type /Font /Subtype /Type0 /BaseFont /Indic /Encoding /Identity-H /DescendantFonts [{descendant}] "
        f"{to_unicode} >>"
    )
    for lines in pages:
        page = pdf.page()
        page.raw(f"BT {page.resource('Font', '/I1', font)} {SIZE} Tf")
        for row, line in enumerate(lines):
            for item in line:
                if not isinstance(item, str):
                    code, x, y = item
                    item = f"1 0 0 1 {60 + x * SIZE / em:.3f} {720 - 20 * row + y * SIZE / em:.3f} Tm <{code:04x}> Tj"
                page.raw(item)
        page.raw("ET")
    return pdf.bytes()


def _unicode_document(face, program, claims, pages):
    used = {item[0] for lines in pages for line in lines for item in line if not isinstance(item, str)}
    return _document(face.em, program, {glyph: face.width(glyph) for glyph in sorted(used)}, claims, pages)


def as_word_writes(name, lines, without=()):
    """Each glyph claims the character that stood in its place when it was first drawn."""
    face, claims, drawn = indic_typeface(name), {}, []
    for line in lines:
        shaped = face.shape(line)
        for i, (glyph, cluster, *_) in enumerate(shaped):
            place = cluster + sum(other.cluster == cluster for other in shaped[:i])
            claims.setdefault(glyph, line[min(place, len(line) - 1)])
        drawn.append([(glyph, x, y) for glyph, _, x, y in shaped])
    return _unicode_document(face, face.without_tables(without) if without else face.data, claims, [drawn])


def with_false_claims(name, lines, false, without=()):
    """Each glyph claims the letters of its cluster, after `false` has been applied to them."""
    face, claims, drawn = indic_typeface(name), {}, []
    for line in lines:
        drawn.append([(glyph, x, y) for glyph, _, x, y in face.shape(line)])
        claims |= {glyphs[-1][0]: text.translate(str.maketrans(false)) for text, glyphs in _clusters(face, line)}
    return _unicode_document(face, face.without_tables(without) if without else face.data, claims, [drawn])


def _clusters(face, line):
    shaped = face.shape(line)
    starts = sorted({glyph.cluster for glyph in shaped})
    for start, stop in pairwise([*starts, len(line)]):
        yield line[start:stop], [(glyph, x, y) for glyph, cluster, x, y in shaped if cluster == start]


def _spelt(text, glyphs):
    return [f"/Span << /ActualText <feff{text.encode('utf-16-be').hex()}> >> BDC", *glyphs, "EMC"]


def as_a_browser_writes(name, lines):
    """Sound: a glyph claims its own character, and any other cluster has /ActualText."""
    face, drawn = indic_typeface(name), []
    for line in lines:
        drawn.append([])
        for text, glyphs in _clusters(face, line):
            is_plain = [face.characters.get(glyph) for glyph, *_ in glyphs] == list(text)
            drawn[-1] += glyphs if is_plain else _spelt(text, glyphs)
    return _unicode_document(face, face.data, face.characters, [drawn])


def as_indesign_writes(name, lines):
    """A cluster's characters are dealt out to its glyphs, with /ActualText where a glyph has claimed others before."""
    face, claims, drawn = indic_typeface(name), {}, []
    for line in lines:
        items = []
        for text, glyphs in _clusters(face, line):
            if len(text) != len(glyphs):
                items += _spelt(text, glyphs)
                continue
            for character, glyph in zip(text, glyphs, strict=True):
                items += [glyph] if claims.setdefault(glyph[0], character) == character else _spelt(character, [glyph])
        drawn.append(items)
    return _unicode_document(face, face.data, claims, [drawn])


def in_a_legacy_font(name, pages, cut="", scribbled="", mapped=True, strikes=1):
    """The glyphs are filed under Latin codes.

    The letters in `cut` are drawn in two pieces each, and those in `scribbled` as no letter at all.
    """
    face, codes, glyphs, drawn = indic_typeface(name), {}, [], []

    def code_of(key, make, width):
        if key not in codes:
            glyphs.append((make(), width))
            codes[key] = len(glyphs)
        return codes[key]

    def struck(glyph, x, y):
        return [(code, left + 8 * i, y) for code, left, _ in pieces(glyph, x, y) for i in range(strikes)]

    def pieces(glyph, x, y):
        width, character = face.width(glyph), face.characters.get(glyph, "-")
        if character in scribbled:
            return [(code_of(glyph, lambda: _scribble(width, face.em), width), x, y)]
        if character not in cut:
            return [(code_of(glyph, lambda: face.outline(glyph), width), x, y)]
        middle = width // 2
        left = code_of((glyph, "left"), lambda: face.outline(glyph, right=middle), middle)
        right = code_of((glyph, "right"), lambda: face.outline(glyph, left=middle, shift=middle), width - middle)
        return [(left, x, y), (right, x + middle, y)]

    for lines in pages:
        drawn.append([[piece for g, _, x, y in face.shape(line) for piece in struck(g, x, y)] for line in lines])
    claims = {code: " " if face.characters.get(key) == " " else chr(LEGACY_CODES[code]) for key, code in codes.items()}
    widths = {code: width for code, (_, width) in enumerate(glyphs, 1)}
    return _document(face.em, _program(face.em, glyphs), widths, claims if mapped else {}, drawn)


def _scribble(width, em):
    """A lattice, which is no letter of any script."""
    pen, side = TTGlyphPen(None), em // 9
    for x, y in (
        (x, y) for x in range(0, width - side, side) for y in range(0, 6 * side, side) if (x + y) % (2 * side)
    ):
        pen.moveTo((x, y))
        for corner in ((x, y + side), (x + side, y + side), (x + side, y)):
            pen.lineTo(corner)
        pen.closePath()
    return pen.glyph()
