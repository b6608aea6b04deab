"""The font audit on sound pages, a whole repair, and their kernels. Compare times only within a group."""

import io

import freetype
import numpy as np
import pytest

from pdfq import damage, repair_pdf
from pdfq._fast.fonts.layers import Perceptron
from pdfq._fast.fonts.raster import describe, sketch
from pdfq.extract import PdfReader
from pdfq.fonts import Glyphs
from pdfq.repair.audit.auditor import Auditor
from pdfq.repair.repairer import Repairer
from tests import indic_pdfs, pdfs
from tests.repair import papers
from tests.repair.old_ghostscript import pooled
from tests.repair.test_indic_fonts import DEVANAGARI, HINDI
from tests.typefaces import typeface


@pytest.mark.parametrize("kind", pdfs.EMBEDDED_KINDS)
def test_audit_of_a_sound_page(benchmark, kind):
    benchmark.group = "audit of a sound page"
    with PdfReader(pdfs.simple(font=pdfs.Font(kind=kind))) as reader:
        page = reader.read(1)
        (audited,) = benchmark(lambda: Auditor(reader.fonts).audit([page]))
    assert audited.content.glyphs["agreement"].min() >= 0


@pytest.mark.parametrize("kind", ["swap", "permutation", "missing-map"])
def test_audit_and_repair(benchmark, kind):
    benchmark.group = "audit and repair of a damaged page"

    def repair(page):
        auditor = Auditor(reader.fonts)
        repairer = Repairer(auditor)
        repairer.repair(auditor.audit([page]))
        return len(repairer.repairs)

    with PdfReader(damage.pdf(pdfs.simple(), kind, strip=True).data) as reader:
        assert benchmark.pedantic(repair, setup=lambda: ((reader.read(1),), {}), rounds=30) == 1


@pytest.mark.parametrize("pages", [1, 8, 64])
def test_reading_a_legacy_indic_font(benchmark, pages):
    benchmark.group = "audit and repair of pages in a legacy Devanagari font"

    def repair():
        auditor = Auditor(reader.fonts)
        repairer = Repairer(auditor)
        repairer.repair(auditor.audit(contents))
        return len(repairer.repairs)

    with PdfReader(indic_pdfs.in_a_legacy_font(DEVANAGARI, [HINDI * 5] * pages, cut="कसमअ")) as reader:
        contents = [reader.read(number) for number in range(1, pages + 1)]
        assert benchmark(repair) == 1


@pytest.mark.parametrize("pool", [False, True], ids=["new maps", "a new text layer"])
def test_a_repaired_copy_of_bitmap_fonts(benchmark, pool):
    benchmark.group = "repair_pdf of a page in bitmap fonts"
    data = pooled(papers.read("dvips_600")) if pool else papers.read("dvips_600")
    assert not benchmark(lambda: repair_pdf(data, io.BytesIO(), ocr="off")).unread_pages


@pytest.mark.parametrize("way", ["sketch", "describe", "freetype-py"])
def test_describing_an_alphabet(benchmark, way):
    benchmark.group = "loading and describing a font's glyphs"
    text = "".join(set(pdfs.PROSE["en"]))
    face = freetype.Face(str(typeface("DejaVuSans").path))
    face.set_pixel_sizes(0, 32)

    def render():
        return [face.load_char(c, freetype.FT_LOAD_RENDER) or np.array(face.glyph.bitmap.buffer) for c in text]

    with PdfReader(pdfs.simple(text)) as reader:
        codes, glyphs = reader.read(1).glyphs["code"].tolist(), Glyphs(reader.fonts[0])
        describer = {"sketch": sketch, "describe": describe}.get(way)
        benchmark(render if describer is None else lambda: describer(*glyphs.outlines(codes)[:2]))


@pytest.mark.parametrize("rows", [2, 64])
@pytest.mark.parametrize("way", ["kernel", "numpy"])
def test_a_layer(benchmark, way, rows):
    benchmark.group = f"a layer of 8-bit weights, {rows} glyphs"
    rng = np.random.default_rng(0)
    inputs, scales = rng.random((rows, 520), np.float32), rng.random(640, np.float32)
    weights = rng.integers(-127, 128, (640, 520), np.int8)
    layer = Perceptron([(weights, scales, np.zeros_like(scales))])
    benchmark(lambda: layer.apply(inputs) if way == "kernel" else inputs @ weights.T * scales)
