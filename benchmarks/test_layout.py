"""Grouping and Markdown, beside pdfminer's layout analysis, and as a page grows. Compare times only within a group."""

import io
import random

import pytest
from pdfminer.converter import PDFPageAggregator
from pdfminer.layout import LAParams, LTPage
from pdfminer.pdfinterp import PDFPageInterpreter, PDFResourceManager
from pdfminer.pdfpage import PDFPage

from benchmarks.documents import document
from pdfq.extract import PdfReader
from pdfq.layout import Composer, chunks_of, group
from tests import pdfs

LAPARAMS = LAParams()


def contents_of(data):
    with PdfReader(data) as reader:
        return [reader.read(number) for number in range(1, reader.page_count + 1)]


def grouped(contents):
    return [(content, group(content, LAPARAMS), ()) for content in contents]


def laid_out(contents):
    return Composer(LAPARAMS).compose(grouped(contents))


@pytest.mark.benchmark(group="layout of 20 pages")
@pytest.mark.parametrize("stage", [grouped, laid_out])
def test_pdfq(benchmark, stage):
    assert len(benchmark(stage, contents_of(document("20-pages")))) == 20


@pytest.mark.benchmark(group="layout of 20 pages")
def test_pdfminer(benchmark):
    resources, drawn = PDFResourceManager(), []
    device = PDFPageAggregator(resources)
    for page in PDFPage.get_pages(io.BytesIO(document("20-pages"))):
        PDFPageInterpreter(resources, device).process_page(page)
        drawn.append(device.get_result())

    def analyse():
        for source in drawn:
            page = LTPage(source.pageid, source.bbox)
            page.extend(source)
            page.analyze(LAPARAMS)

    benchmark(analyse)


def scattered_words(page, count):
    chance = random.Random(0)
    for _ in range(count):
        page.text("buoy", chance.uniform(0, 4900), chance.uniform(10, 4990), 4)


def ruled_cells(page, count):
    page.table([[str(row * column) for column in range(50)] for row in range(count // 50)], column=40, size=5)


def aligned_cells(page, count):
    page.table([[str(row * column) for column in range(50)] for row in range(count // 50)], 72, 72, 40, 5, ruled=False)


@pytest.mark.parametrize("count", [2_000, 20_000])
@pytest.mark.parametrize("fill", [scattered_words, ruled_cells, aligned_cells])
def test_growth(benchmark, fill, count):
    benchmark.group = f"layout of {fill.__name__}"
    page = pdfs.Pdf().page(5000, 5000)
    fill(page, count)
    assert benchmark(laid_out, contents_of(page.pdf.bytes()))[0].markdown


@pytest.mark.benchmark(group="layout of a million path operators")
def test_map(benchmark):
    assert benchmark(laid_out, contents_of(document("map")))[0].markdown


@pytest.mark.benchmark(group="layout of 20 pages")
def test_chunks(benchmark):
    layouts = laid_out(contents_of(document("20-pages")))
    assert benchmark(lambda: list(chunks_of(layouts, 500)))
