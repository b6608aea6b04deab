import csv
import io

import numpy as np
import pikepdf
import pytest
from fontTools.ttLib import TTFont
from pdfminer.high_level import extract_text

from pdfq import damage
from pdfq.errors import UsageError
from tests import pdfs

WORDS = "The ﬁrst café sold 4,372 boxes in 2019."


def text_of(data, page=1):
    return extract_text(io.BytesIO(data), page_numbers=[page - 1])


def looks_the_same(first, second):
    a, b = (np.asarray(pdfs.render(data).reduce(3)).ravel() for data in (first, second))
    return np.corrcoef(a, b)[0, 1] > 0.99


def two_fonts(kind="type0"):
    pdf = pdfs.Pdf()
    page = pdf.page(400, 150)
    page.text("Harbour news", 20, 40, 20, pdfs.Font("DejaVuSans-Bold", kind))
    page.text(WORDS, 20, 80, 16, pdfs.Font("DejaVuSerif", kind), state="2 Tw")
    pdf.page(400, 150).text("Nothing", 20, 80, 16, pdfs.Font("DejaVuSerif", kind))
    return pdf.bytes()


@pytest.mark.parametrize("strip", [False, True])
@pytest.mark.parametrize("kind", damage.KINDS)
def test_the_page_looks_the_same_and_the_labels_are_true(kind, strip):
    clean = two_fonts()
    damaged = damage.pdf(clean, kind, seed=1, strip=strip)
    assert looks_the_same(clean, damaged.data)
    assert damaged.broken_pages == tuple(n for n in (1, 2) if text_of(clean, n) != text_of(damaged.data, n))
    assert 1 in damaged.broken_pages
    assert damaged == damage.pdf(clean, kind, seed=1, strip=strip)


@pytest.mark.parametrize("font_kind", pdfs.EMBEDDED_KINDS)
def test_every_kind_of_font_can_be_stripped(font_kind):
    clean = two_fonts(font_kind)
    lost, lying = damage.pdf(clean, "missing-map"), damage.pdf(clean, "accents", strip=True)
    assert looks_the_same(clean, lost.data)
    assert "sold" not in text_of(lost.data)
    assert text_of(lying.data) == text_of(clean).replace("é", "e")


def test_a_stripped_program_has_no_unicode_and_no_names():
    with pikepdf.open(io.BytesIO(damage.pdf(two_fonts("truetype"), "shift", strip=True).data)) as pdf:
        font = pdf.pages[0].Resources.Font.F1
        program = TTFont(io.BytesIO(font.FontDescriptor.FontFile2.read_bytes()))
        assert "/Encoding" not in font
    assert program.getBestCmap() is None
    assert program["post"].formatType == 3


def test_new_codes_reach_a_form_that_inherits_its_font():
    pdf, font = pdfs.Pdf(), pdfs.Font(kind="cff")
    page = pdf.page(400, 150)
    form = pdf.add("/Subtype /Form /BBox [0 0 400 150]", f"BT 20 80 Td [{page.encode(WORDS, font)}] TJ ET")
    page.raw(f"{page.font(font)} 16 Tf {page.resource('XObject', '/X', form)} Do")
    assert looks_the_same(pdf.bytes(), damage.pdf(pdf.bytes(), "missing-map").data)


def test_one_font_alone():
    for damaged in damage.pdf(two_fonts(), "minor-font"), damage.pdf(two_fonts(), "shift", fonts=["DejaVuSans-Bold"]):
        assert (damaged.fonts, damaged.broken_pages) == (("DejaVuSans-Bold",), (1,))
        assert "4,372 boxes" in text_of(damaged.data)


def test_a_font_that_is_not_embedded_can_lie_but_has_nothing_to_strip():
    clean = pdfs.simple("one two", font=pdfs.HELVETICA)
    assert text_of(damage.pdf(clean, "dollar").data).strip() == "one$two"
    with pytest.raises(damage.NothingToDamageError):
        damage.pdf(clean, "dollar", strip=True)


def test_a_labelled_set(tmp_path):
    for folder in "ab":
        (tmp_path / "in" / folder).mkdir(parents=True)
        (tmp_path / "in" / folder / "news.pdf").write_bytes(two_fonts())
    (tmp_path / "in" / "junk.pdf").write_text("junk")
    made = damage.write_set(tmp_path / "in", tmp_path / "set", kinds=["shift", "digits"])
    rows = list(csv.DictReader(made.labels.read_text().splitlines()))
    assert made.pages == {"clean": 6, "shift": 4, "digits": 2}
    assert {row["document"] for row in rows} == {"news.pdf", "news-2.pdf"}
    assert "junk.pdf" in made.skipped[0]
    for row in rows:
        data, page = (made.folder / row["file"]).read_bytes(), int(row["page"])
        assert (text_of(data, page) != text_of(two_fonts(), page)) == (row["broken"] == "1")
    with pytest.raises(UsageError, match="not an empty folder"):
        damage.write_set(tmp_path / "in", tmp_path / "set")
