"""How much of a page was wrong, and how much is still missing."""

import pytest

import pdfq
from pdfq import damage
from tests import pdfs

SHIFTED = {chr(code): chr(code + 3) for code in range(ord("a"), ord("x"))}
HEADING = "The harbour office has written this short line"


def visible(*texts):
    return len("".join("".join(texts).split()))


def with_a_broken_paragraph():
    pdf = pdfs.Pdf()
    page = pdf.page()
    y = page.paragraphs(pdfs.PARAGRAPHS[:2])
    page.paragraphs(pdfs.PARAGRAPHS[2], y=y, font=pdfs.Font("STIXGeneral", claims=SHIFTED, bare=True))
    pdf.page().paragraphs(pdfs.PARAGRAPHS[0])
    return pdf.bytes()


def with_a_few_bad_characters():
    pdf = pdfs.Pdf()
    page = pdf.page()
    page.text(
        "a mark RED here", y=50, font=pdfs.Font("STIXGeneral", claims={"R": "\ue012", "E": "\ue013", "D": "\ue014"})
    )
    page.paragraphs(pdfs.PARAGRAPHS)
    return pdf.bytes()


def test_a_broken_font_counts_for_its_characters():
    broken, on_page = visible(pdfs.PARAGRAPHS[2]), visible(*pdfs.PARAGRAPHS[:3])
    left = pdfq.process_pdf(with_a_broken_paragraph(), ocr="off", repair=False)
    assert left.pages[0].unread_share == pytest.approx(broken / on_page)
    assert left.unread_share == pytest.approx(broken / (on_page + visible(pdfs.PARAGRAPHS[0])))
    assert (left.pages[1].broken_share, left.pages[1].unread_share) == (0, 0)
    mended = pdfq.process_pdf(with_a_broken_paragraph(), ocr="off")
    assert mended.unread_share == 0
    for document in (left, mended):
        assert document.pages[0].broken_share == pytest.approx(broken / on_page, abs=0.04)
    assert mended.to_dict()["broken_share"] == mended.broken_share < mended.to_dict()["pages"][0]["broken_share"]


def test_a_scan_is_unread_and_not_broken():
    pdf = pdfs.Pdf()
    pdf.page().image(pdfs.render(pdfs.simple())).text(HEADING, y=40)
    pdf.page()
    headed, blank = pdfq.process_pdf(pdf.bytes(), ocr="off").pages
    assert (headed.broken_share, blank.broken_share, blank.unread_share) == (0, 0, 0)
    assert headed.unread_share == pytest.approx(1 - visible(HEADING) / visible(HEADING, *pdfs.PARAGRAPHS), abs=0.03)
    assert pdfq.process_pdf(pdfs.scanned(pdfs.simple()), ocr="off").unread_share == 1


def test_a_scanned_page_weighs_about_as_much_as_its_text():
    pdf = pdfs.Pdf()
    pdf.page().paragraphs(pdfs.PARAGRAPHS)
    pdf.page().image(pdfs.render(pdfs.simple(pdfs.PARAGRAPHS[0], font=pdfs.SERIF)))
    scanned = visible(pdfs.PARAGRAPHS[0])
    expected = scanned / (scanned + visible(*pdfs.PARAGRAPHS))
    assert pdfq.process_pdf(pdf.bytes(), ocr="off").unread_share == pytest.approx(expected, rel=0.3)


def test_a_page_that_fails_is_never_wholly_read():
    assert pdfq.process_pdf(pdfs.simple(), limits=pdfq.Limits(glyphs=3)).pages[0].unread_share > 0


@pytest.mark.parametrize(("least", "is_flagged"), [(0.0, True), (0.001, True), (0.01, False)])
def test_a_least_share_lets_a_few_bad_characters_pass(least, is_flagged):
    thresholds = pdfq.Thresholds().replace({"verdict.min_broken_share": least})
    options = {"ocr": "off", "repair": False, "thresholds": thresholds}
    page = pdfq.process_pdf(with_a_few_bad_characters(), **options).pages[0]
    assert page.broken_share == pytest.approx(3 / visible("a mark RED here", *pdfs.PARAGRAPHS))
    assert page.has_encoding_issues == page.needs_ocr == is_flagged == ("a mark" not in page.text)
    assert ("min_broken_share" in repr(page.explain())) != is_flagged
    assert pdfq.process_pdf(damage.pdf(pdfs.simple(), "shift").data, **options).has_encoding_issues
