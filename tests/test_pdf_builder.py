"""The builder's PDFs mean to other readers what the tests take them to mean."""

import io

import numpy as np
import pytest
from pdfminer.high_level import extract_text

from tests import pdfs

SAMPLE = "Quiet ﬁgures: 1,250 café жук"


def ink(data):
    return 255.0 - np.asarray(pdfs.render(data).crop((140, 80, 1100, 180)).reduce(4))


@pytest.mark.parametrize("bare", [False, True])
@pytest.mark.parametrize("kind", pdfs.EMBEDDED_KINDS)
def test_each_kind_of_font_shows_and_extracts_its_text(kind, bare):
    data = pdfs.simple(SAMPLE, font=pdfs.Font("DejaVuSerif", kind, bare=bare), size=24)
    outlines = pdfs.Pdf()
    outlines.page().paths(SAMPLE, size=24, font=pdfs.Font("DejaVuSerif"))
    assert extract_text(io.BytesIO(data)).split() == SAMPLE.replace("ﬁ", "fi").split()
    assert np.corrcoef(ink(data).ravel(), ink(outlines.bytes()).ravel())[0, 1] > 0.95


@pytest.mark.parametrize(
    ("font", "text"), [(pdfs.HELVETICA, "café"), (pdfs.CHINESE, "港口"), (pdfs.JAPANESE, "港の船")]
)
def test_fonts_that_are_not_embedded(font, text):
    assert extract_text(io.BytesIO(pdfs.simple(text, font=font))).strip() == text


def test_a_font_can_lie():
    data = pdfs.simple("abc", font=pdfs.Font(claims={"a": "xy", "b": None}))
    assert extract_text(io.BytesIO(data)).strip() == "xy(cid:2)c"


def test_a_scan_has_ink_and_no_text():
    scan = pdfs.scanned(pdfs.simple())
    assert not extract_text(io.BytesIO(scan)).strip()
    assert ink(scan).max() > 100
