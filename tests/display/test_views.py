import pickle
from dataclasses import replace
from html.parser import HTMLParser

import numpy as np
import pytest
from matplotlib.figure import Figure

import pdfq
from pdfq import damage, display
from pdfq.display.html import escape
from tests import pdfs

MARKUP = '<script>alert("x")</script><img src=x onerror=alert(1)>'
OUR_TAGS = {"div", "style", "h4", "p", "span", "table", "thead", "tbody", "tr", "th", "td", "pre", "details", "summary"}
OUR_TAGS |= {"b", "bdi", "code", "small", "img"}


class Parsed(HTMLParser):
    def __init__(self, view):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(view._repr_html_())

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data


@pytest.fixture(scope="module")
def data():
    pdf = pdfs.Pdf(title=MARKUP)
    pdf.page().text(MARKUP, font=pdfs.MONO)
    page = pdf.page()
    page.text("A sound heading", font=pdfs.BOLD)
    page.paragraphs(pdfs.PARAGRAPHS, y=120)
    pdf.page()
    return damage.pdf(pdf.bytes(), "private-use", fonts=["DejaVuSans"]).data


@pytest.fixture(scope="module")
def document(data):
    return pickle.loads(pickle.dumps(pdfq.process_pdf(data, ocr="off")))


def test_text_from_the_pdf_stays_text_in_every_view(document):
    lying = pdfs.simple(font=pdfs.Font(claims={"e": "<", "z": MARKUP}), title=MARKUP)
    lying = pdfq.process_pdf(lying.replace(b"+DejaVuSans", b"+#3Ci#3Exxx"), ocr="off")
    page = lying.pages[0]
    assert lying.repairs[0].name == "<i>xxx"
    for view in (document, document.pages[0], lying, page, page.show_font()):
        assert MARKUP in Parsed(view).text
    for view in (document, document.pages[0], lying, page, page.show_font(), page.explain(), page.show()):
        for tag, attributes in Parsed(view).tags:
            assert tag in OUR_TAGS
            assert attributes.get("src", "data:image/png").startswith("data:image/png")


def test_no_escape_reaches_a_terminal(document):
    page = document.pages[-1]
    finding = replace(pdfq.analyze_text_quality("\ue000\ue001\ue002").findings[0], font="\x1b[2J")
    for printed in (repr(replace(page, error="no font \x1b[2J")), str(finding)):
        assert "\\u001b[2J" in printed


def test_unseen_characters_are_spelled_out():
    assert escape("a\x1b\x9b\u202e\ud800\ue000\U000f0041<") == r"a\x1b\x9b\u202e\ud800\ue000\U000f0041&lt;"


def test_reports_and_repairs_have_html(document):
    report = pdfq.analyze_text_quality(damage.text(pdfs.PROSE["en"], "dollar"))
    assert "dollar_as_space" in display.to_html(report)
    assert display.to_html(document.repairs[0]).count("<tr>") == len(document.repairs[0].changes) + 1


def test_explain_sets_values_beside_thresholds(document):
    page = document.pages[1]
    table = page.explain().to_pandas().set_index("threshold")
    assert set(table.rule) == set(page.thresholds.rules)
    assert set(table[table.fired].rule) == {finding.rule for finding in page.findings}
    assert table.limit["private_use.min_run"] == page.thresholds.private_use.min_run
    assert "private_use: FIRED" in repr(page.explain())
    assert "private_use.min_run" in Parsed(page.explain()).text


@pytest.mark.parametrize(("repair", "mark", "channel"), [(True, "repaired", 2), (False, "unread", 0)])
def test_show_tints_the_broken_text_alone(data, repair, mark, channel):
    view = pdfq.process_pdf(data, pages=[2], ocr="off", repair=repair).pages[0].show(dpi=72)
    pixels = np.asarray(view.image).astype(int)
    heading, body = pixels[60:76, 72:200], pixels[113:120, 80:400]
    assert view.image.size == (612, 792)
    assert {name for name, boxes in view.marks.items() if boxes} == {mark, "broken as found"}
    assert heading.min() < 100
    assert np.ptp(heading, axis=2).max() == 0
    assert body.mean(axis=(0, 1)).argmax() == channel


def test_the_font_view_shows_the_suspect_font(document):
    view = document.pages[1].show_font()
    table = view.to_pandas().set_index("repaired")
    assert set(table.font) == {"DejaVuSans"}
    assert table.uses["e"] == pdfs.PROSE["en"].count("e")
    assert "\ue000" <= table.claimed["e"] <= "\uf8ff"
    assert sum(tag == "img" for tag, _ in Parsed(view).tags) == len(table)
    assert document.show_font().to_pandas().equals(view.to_pandas())
    assert [font.name for font in document.show_font("DejaVuSansMono").fonts] == ["DejaVuSansMono"]
    with pytest.raises(pdfq.UsageError, match="DejaVuSans-Bold"):
        document.pages[1].show_font("Comic")


@pytest.mark.parametrize("font", [None, "DejaVuSans"])
def test_the_plot_has_letters_as_claimed_and_as_read(document, font):
    claimed, read = document.pages[1].plot_letters(font, Figure().subplots()).containers
    assert np.argmax(read.datavalues) == ord("e") - ord("a")
    assert sum(read.datavalues) == pytest.approx(100)
    assert sum(claimed.datavalues) == pytest.approx(0 if font else 100)


def test_data_frames(document):
    assert list(document.to_pandas().source) == ["native", "repaired", "blank"]
    assert list(document.to_pandas("items").text) == [item.text for page in document.pages for item in page.items]
    assert document.to_pandas("fonts")[["page_number", "font_name", "repaired"]].to_numpy().tolist() == [
        [1, "DejaVuSansMono", False],
        [2, "DejaVuSans-Bold", False],
        [2, "DejaVuSans", True],
    ]
    assert list(document.to_pandas("evidence").characters) == [p.evidence.page["characters"] for p in document.pages]
    assert len(document.to_pandas("repairs")) == len(document.repairs[0].changes)
    assert "private_use" in set(document.to_pandas("findings").rule)
    with pytest.raises(pdfq.UsageError, match="pages, items"):
        document.to_pandas("words")


def test_a_blank_page_has_every_view(document):
    blank = document.pages[2]
    assert list(blank.to_pandas().columns) == list(document.pages[0].to_pandas().columns)
    assert not any(row["fired"] for row in blank.explain())
    assert "No font" in Parsed(blank.show_font()).text
    assert blank.show().image.getextrema() == ((255, 255),) * 3
    assert not any(blank.plot_letters(ax=Figure().subplots()).containers[0].datavalues)


def test_a_page_that_failed_is_not_rendered(data):
    page = pdfq.process_pdf(data, ocr="off", limits=pdfq.Limits(glyphs=100)).pages[1]
    assert "glyphs=100" in Parsed(page).text
    assert "glyphs=100" in Parsed(page.explain()).text
    with pytest.raises(pdfq.PdfqError, match="cannot be drawn"):
        page.show()


def test_a_view_of_a_file_that_has_gone_says_so(tmp_path, data):
    (tmp_path / "gone.pdf").write_bytes(data)
    page = pdfq.process_pdf(tmp_path / "gone.pdf", ocr="off").pages[1]
    (tmp_path / "gone.pdf").unlink()
    assert "repaired" in Parsed(page).text
    with pytest.raises(pdfq.OpenError, match=r"gone\.pdf"):
        page.show()
