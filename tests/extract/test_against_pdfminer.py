"""Stock pdfminer is the oracle: the same glyphs, in the same places, wherever it has no known fault."""

import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pdfminer.converter import PDFPageAggregator
from pdfminer.layout import LTChar, LTContainer
from pdfminer.pdfinterp import PDFPageInterpreter, PDFResourceManager
from pdfminer.pdfpage import PDFPage

from pdfq.extract import PdfReader
from pdfq.model import from_codepoints
from tests import pdfs


def characters(item):
    if isinstance(item, LTChar):
        yield item
    elif isinstance(item, LTContainer):
        for child in item:
            yield from characters(child)


def stock_glyphs(data):
    resources = PDFResourceManager()
    device = PDFPageAggregator(resources)
    PDFPageInterpreter(resources, device).process_page(next(PDFPage.get_pages(io.BytesIO(data))))
    page = device.get_result()
    return [(c.get_text(), (c.x0, page.height - c.y1, c.x1, page.height - c.y0)) for c in characters(page)]


def our_glyphs(data):
    with PdfReader(data) as reader:
        content = reader.read(1)
    assert content.error is None
    text = from_codepoints(content.text)
    return [(text[g["text_start"] : g["text_start"] + g["text_length"]], g.item()[:4]) for g in content.glyphs]


def assert_same(data):
    ours, theirs = our_glyphs(data), stock_glyphs(data)
    assert [text for text, _ in ours] == [text for text, _ in theirs] != []
    assert [edge for _, box in ours for edge in box] == pytest.approx([e for _, box in theirs for e in box], abs=0.02)


@pytest.mark.parametrize("kind", ["type0", "type0-cff", "truetype", "cff", "type1"])
def test_each_kind_of_font(kind):
    assert_same(pdfs.simple(font=pdfs.Font("DejaVuSerif", kind)))


@pytest.mark.parametrize("name", ["Helvetica", "Times-Roman", "Courier-Bold"])
def test_standard_fonts(name):
    assert_same(pdfs.simple(font=pdfs.Font(name, "standard")))


@pytest.mark.parametrize("rotation", [90, 180, 270, -90])
def test_rotated_pages(rotation):
    pdf = pdfs.Pdf()
    pdf.page(entries=f"/Rotate {rotation}").text("Tides and currents", 100, 200, font=pdfs.HELVETICA, angle=30)
    assert_same(pdf.bytes())


def numbers(low, high):
    return st.integers(low * 100, high * 100).map(lambda value: value / 100)


words = st.text("abcXYZ 012", min_size=1, max_size=6).map("({})".format)
operators = st.one_of(
    words.map("{} Tj".format),
    words.map("{} '".format),
    st.lists(words | numbers(-900, 900).map(str), min_size=1).map(lambda parts: f"[{' '.join(parts)}] TJ"),
    st.builds("{} {} Td".format, numbers(-20, 20), numbers(-20, 20)),
    st.builds("{} {} TD".format, numbers(-20, 20), numbers(-20, 20)),
    st.builds("{} {} {} {} 5000 5000 Tm".format, numbers(1, 2), numbers(0, 1), numbers(-1, 0), numbers(1, 2)),
    st.builds("{} TL".format, numbers(0, 20)),
    st.builds("{} Tw".format, numbers(-2, 5)),
    st.builds("{} Tz".format, numbers(50, 150)),
    st.builds("{} Ts".format, numbers(-5, 5)),
    st.just("T*"),
)


@settings(max_examples=60)
@given(st.lists(operators, max_size=12), numbers(4, 20), numbers(-1, 1))
def test_any_text_operators(sequence, size, shear):
    pdf = pdfs.Pdf()
    page = pdf.page(14000, 14000)
    font = page.font(pdfs.HELVETICA)
    page.raw(f"1 0 {shear / 4} 1 20 30 cm BT {font} {size} Tf 5000 5000 Td (x) Tj {' '.join(sequence)} ET")
    assert_same(pdf.bytes())
