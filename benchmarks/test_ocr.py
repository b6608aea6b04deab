"""OCR beside stock EasyOCR, and each pixel kernel beside numpy or scipy. Compare times only within a group."""

import os
from pathlib import Path

import numpy as np
import pytest
from scipy import ndimage

import pdfq
from benchmarks.documents import document
from pdfq._fast.render import pixels
from pdfq.extract import PdfReader
from pdfq.layout import group
from pdfq.quality.gates import PictureGates
from pdfq.quality.ink.measure import measure_ink
from pdfq.render import Renderer
from pdfq.render.collage import collage
from pdfq.render.geometry import rotation, whole_page
from pdfq.render.picture import Picture
from pdfq.segment.blobs import find_blobs, ink_mask, letter_height
from pdfq.segment.lines import find_lines
from tests import pdfs

DPI = 200
HEADING = "Quarterly Dredging Summary"


def dense_page(heading_font=pdfs.BOLD):
    pdf = pdfs.Pdf()
    page = pdf.page().text(HEADING, size=16, font=heading_font)
    page.paragraphs(pdfs.PARAGRAPHS * 2, y=105, size=10.5, font=pdfs.SERIF)
    return pdf.bytes()


PAGES = {
    "scan": lambda: pdfs.scanned(dense_page(), DPI, skew=0.8),
    "broken-heading": lambda: dense_page(pdfs.Font(bare=True, claims=dict.fromkeys(HEADING, "\ufffd"))),
}


@pytest.fixture(scope="module")
def weights():
    own = Path(os.environ.get("EASYOCR_MODULE_PATH", "~/.EasyOCR")).expanduser() / "model"
    folder = Path(os.environ.get("PDFQ_OCR_WEIGHTS", own))
    if not (folder / "craft_mlt_25k.pth").is_file():
        pytest.skip(f"EasyOCR's weights are not in {folder}")
    return folder


@pytest.fixture(scope="module")
def picture():
    return Picture(np.array(pdfs.render(dense_page(), dpi=DPI)), np.eye(2, 3) * 72 / DPI)


@pytest.mark.parametrize("engine", ["easyocr", "rapidocr"])
@pytest.mark.parametrize("name", PAGES)
def test_pdfq(benchmark, weights, name, engine):
    benchmark.group = f"ocr {name}"
    inspector = pdfq.PdfInspector(repair=False, ocr_engine=engine, ocr_weights=weights)
    result = benchmark.pedantic(inspector.process, [PAGES[name]()], rounds=3, warmup_rounds=1)
    assert result.text.startswith(HEADING)


@pytest.mark.parametrize("name", PAGES)
def test_stock_easyocr(benchmark, weights, name):
    import easyocr

    benchmark.group = f"ocr {name}"
    reader = easyocr.Reader(["en"], model_storage_directory=str(weights), download_enabled=False, verbose=False)
    data = PAGES[name]()
    assert benchmark.pedantic(lambda: reader.readtext(np.array(pdfs.render(data, dpi=DPI)), detail=0))


@pytest.mark.parametrize("tool", ["cython", "scipy"])
def test_blobs(benchmark, picture, tool):
    benchmark.group = "ocr blobs"
    ways = {"cython": find_blobs, "scipy": lambda mask: ndimage.find_objects(ndimage.label(mask, np.ones((3, 3)))[0])}
    assert len(benchmark(ways[tool], ink_mask(picture))) > 2000


@pytest.mark.parametrize("tool", ["cython", "scipy"])
def test_deskew(benchmark, picture, tool):
    benchmark.group = "ocr deskew"
    grey, turn = picture.pixels, rotation(1)
    ways = {
        "cython": lambda: pixels.resample(grey, np.column_stack([turn, [0, 0]]), *grey.shape),
        "scipy": lambda: ndimage.affine_transform(grey, turn.T, order=1, mode="nearest"),
    }
    assert benchmark(ways[tool]).shape == grey.shape


@pytest.mark.parametrize("tool", ["collage", "pdfium"])
def test_drawing_a_scan_for_a_look(benchmark, tool):
    def draw():
        with Renderer(reader) as renderer:
            arguments = content, whole_page(content), 1.6
            return collage(*arguments, renderer.limits) if tool == "collage" else renderer.render(*arguments)

    benchmark.group = "ocr look"
    with PdfReader(PAGES["scan"]()) as reader:
        content = reader.read(1)
        assert benchmark(draw).pixels.min() < 100


def test_finding_lines(benchmark, picture):
    def find():
        blobs = find_blobs(ink_mask(picture))
        return find_lines(blobs, letter_height(blobs), picture.scale)

    benchmark.group = "ocr lines"
    assert len(benchmark(find)) > 30


@pytest.mark.parametrize("name", ["table", "map", "scan"])
def test_measure_ink(benchmark, name):
    benchmark.group = "ocr ink"
    pdf = pdfs.Pdf()
    pdf.page().table([["Berth", "Depth", "Dues"]] * 30)
    data = {"table": pdf.bytes, "map": lambda: document("map"), "scan": PAGES["scan"]}[name]()
    reader = PdfReader(data)
    content = reader.read(1)
    text = group(content, pdfq.LAParams())

    def measure():
        with Renderer(reader) as renderer:
            return measure_ink(content, text, renderer, PictureGates())

    assert (benchmark(measure).picture_share > 0) == (name == "scan")
