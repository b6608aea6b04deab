"""Font programs of every format give the glyphs that a viewer draws, and corrupt or hostile ones do no harm."""

import io
import math
import random
from itertools import pairwise

import numpy as np
import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.misc.psCharStrings import T2CharString
from fontTools.ttLib import TTFont, newTable
from fontTools.ttLib.tables._g_l_y_f import Glyph, GlyphComponent

import pdfq
from pdfq import damage
from pdfq._fast.fonts.face import Face, trace
from pdfq.extract import PdfReader
from pdfq.fonts import Allowance, Glyphs, open_program
from tests import embedding, pdfs, typefaces

FACE = typefaces.typeface("DejaVuSans")
NAMES = {"a": "a", "é": "eacute"}
TEXT = pdfs.PARAGRAPHS[0]


def picture(kind, **options):
    with PdfReader(pdfs.simple("é", font=pdfs.Font(kind=kind, **options))) as reader:
        (code,) = reader.read(1).glyphs["code"].tolist()
        return Glyphs(reader.fonts[0]).picture(code, 56)


@pytest.mark.parametrize("bare", [False, True])
@pytest.mark.parametrize("kind", pdfs.EMBEDDED_KINDS)
def test_a_picture_matches_the_rendered_glyph(kind, bare):
    pdf, left, right = pdfs.Pdf(), 55, 562
    pdf.page(56, 56).text("é", x=28 - (left + right) / 2 * 0.04, y=42, size=40)
    rendered = np.array(pdfs.render(pdf.bytes(), dpi=72), float)
    assert np.corrcoef(rendered.ravel(), picture(kind, bare=bare).ravel())[0, 1] > 0.9


def test_a_font_that_is_not_embedded_has_no_pictures():
    assert picture("standard", face="Helvetica") is None


def test_builtin_encodings():
    type1 = b"".join(typefaces.type1(FACE, NAMES, {"a": 7, "é": 200}))
    assert open_program(type1).encoding() == {7: "a", 200: "eacute"}
    assert open_program(typefaces.cff(FACE, NAMES)).encoding() == {97: "a"}
    assert open_program(typefaces.truetype(FACE, NAMES, {97: "a"}, (3, 1))).encoding() == {}
    assert open_program(b"") is open_program(b"no font") is None


def test_glyphs_are_found_by_name():
    face = Face(typefaces.cff(FACE, NAMES))
    assert face.glyphs_named(["eacute", "absent", None, "a"]) == [2, 0, 0, 1]


def test_several_faces_are_traced_as_each_is_alone():
    first, second = Face(typefaces.cff(FACE, NAMES)), Face(typefaces.truetype(FACE, NAMES, {97: "a"}, (3, 1)))
    edges, starts, failed = trace([(first, [1, 99]), (second, []), (second, [-1, 2])], 0.006, math.inf)
    one, other = first.outlines([1], 0.006, math.inf)[0], second.outlines([2], 0.006, math.inf)[0]
    assert 0 < len(one) < len(edges)
    assert edges.tolist() == one.tolist() + other.tolist()
    assert (starts.tolist(), failed) == ([0, len(one), len(one), len(one), len(edges)], [1, 2])


def with_program(monkeypatch, change, kind):
    """A page of sound text whose font program has been changed."""
    embed = embedding.Subset._program

    def program(subset, add):
        return embed(subset, lambda entries, data: add(entries, change(data)))

    with monkeypatch.context() as patch:
        patch.setattr(embedding.Subset, "_program", program)
        return pdfs.simple(TEXT, font=pdfs.Font(kind=kind))


def test_opentype(monkeypatch):
    def wrapped(bare):
        builder = FontBuilder(1000, isTTF=False)
        builder.font["CFF "] = table = newTable("CFF ")
        table.decompile(bare, builder.font)
        builder.setupGlyphOrder(order := table.cff.topDictIndex[0].charset)
        builder.setupHorizontalMetrics(dict.fromkeys(order, (600, 0)))
        builder.setupHorizontalHeader()
        builder.setupMaxp()
        builder.setupPost()
        builder.setupCharacterMap({})
        builder.setupNameTable({})
        builder.font.sfntVersion = "OTTO"
        builder.save(file := io.BytesIO())
        return file.getvalue()

    for kind in ("cff", "type0-cff"):
        data = damage.pdf(with_program(monkeypatch, wrapped, kind), "permutation").data
        assert pdfq.process_pdf(data, ocr="off").text.split() == TEXT.split()


def test_glyphs_stored_upside_down(monkeypatch):
    def flipped(program):
        font = TTFont(io.BytesIO(program))
        for name in font.getGlyphOrder():
            if font["glyf"][name].numberOfContours:
                font["glyf"][name].coordinates.scale((1, -1))
        font.save(file := io.BytesIO())
        return file.getvalue()

    data = with_program(monkeypatch, flipped, "type0")
    assert pdfq.process_pdf(data, ocr="off").repairs == []
    assert pdfq.process_pdf(damage.pdf(data, "permutation").data, ocr="off").text.split() == TEXT.split()


@pytest.mark.parametrize("kind", ["type0", "truetype", "cff", "type1"])
def test_corrupt_programs_never_fail_a_page(monkeypatch, kind):
    rng = random.Random(kind)

    def corrupt(data):
        data = bytearray(data[: rng.choice([len(data), len(data), rng.randrange(len(data))])])
        for _ in range(rng.choice([1, 5, 50]) * bool(data)):
            data[rng.randrange(len(data))] = rng.randrange(256)
        return bytes(data)

    for _ in range(12):
        assert pdfq.process_pdf(with_program(monkeypatch, corrupt, kind), ocr="off").pages[0].error is None


def composites_that_fan_out(program):
    font = TTFont(io.BytesIO(program), recalcBBoxes=False)
    order = font.getGlyphOrder()
    for inner, outer in pairwise(order):
        font["glyf"][outer] = glyph = Glyph()
        component = GlyphComponent()
        component.glyphName, component.x, component.y, component.flags = inner, 0, 0, 0
        glyph.numberOfContours, glyph.components = -1, [component] * 4
        glyph.xMin = glyph.yMin = glyph.xMax = glyph.yMax = 0
    font.save(file := io.BytesIO())
    return file.getvalue()


def subroutines_that_fan_out(_):
    builder, order = FontBuilder(1000, isTTF=False), [".notdef", *(f"g{index}" for index in range(60))]
    builder.setupGlyphOrder(order)
    builder.setupCFF("Slow", {}, {name: T2CharString(program=[-107, "callgsubr", "endchar"]) for name in order}, {})
    for depth in range(9):
        calls = [depth - 106, "callgsubr"] * 40 * (depth < 8)
        builder.font["CFF "].cff.GlobalSubrs.append(T2CharString(program=[*calls, "return"]))
    builder.font.recalcBBoxes = False
    return builder.font["CFF "].compile(builder.font)


@pytest.mark.parametrize(
    ("change", "kind"), [(composites_that_fan_out, "type0"), (subroutines_that_fan_out, "type0-cff")]
)
def test_hostile_programs_use_up_their_allowance_and_the_text_survives(monkeypatch, change, kind):
    monkeypatch.setattr(Allowance, "SPARE_SECONDS", 0.1)
    data = with_program(monkeypatch, change, kind)
    assert pdfq.process_pdf(data, ocr="off").text.split() == TEXT.split()
