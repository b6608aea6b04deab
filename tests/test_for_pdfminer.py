"""pdfminer's and pdfplumber's users get the repair, and otherwise what they are used to."""

import io

import pdfplumber
import pikepdf
import pytest
from pdfminer.high_level import extract_pages
from pdfminer.layout import LTChar, LTContainer, LTImage, LTPage, LTTextBoxHorizontal
from PIL import Image

import pdfq
from pdfq import damage
from tests import pdfs
from tests.repair import papers
from tests.repair.old_ghostscript import pooled

SOUND = pdfs.simple()
WORDS = " ".join(pdfs.PARAGRAPHS).split()


@pytest.fixture(scope="module")
def broken():
    return damage.pdf(SOUND, "shift").data


def walk(item):
    yield item
    for child in item if isinstance(item, LTContainer) else ():
        yield from walk(child)


def words(page):
    return "".join(box.get_text() for box in page if isinstance(box, LTTextBoxHorizontal)).split()


def described(pages):
    return [
        (type(item), [round(edge, 3) for edge in getattr(item, "bbox", ())], getattr(item, "fontname", None))
        + ((item.get_text(),) if isinstance(item, LTChar) else ())
        for page in pages
        for item in walk(page)
    ]


def test_a_broken_font_gives_the_words_on_the_page(broken):
    (page,) = pdfq.extract_pages(broken)
    assert type(page) is LTPage
    assert words(page) == WORDS != words(next(extract_pages(io.BytesIO(broken))))


def test_a_font_that_is_written_in_place_is_repaired_too(broken):
    with pikepdf.open(io.BytesIO(broken)) as pdf:
        fonts = pdf.pages[0].Resources.Font
        for name, font in fonts.items():
            fonts[name] = pikepdf.Dictionary(dict(font.items()))
        pdf.save(output := io.BytesIO())
    assert words(next(pdfq.extract_pages(output))) == WORDS


@pytest.mark.parametrize("font", [pdfs.SANS, pdfs.HELVETICA, pdfs.Font("DejaVuSerif", "type1"), pdfs.JAPANESE])
def test_a_sound_file_gives_pdfminers_own_tree(font):
    pdf = pdfs.Pdf()
    page = pdf.page(entries="/Rotate 90 /CropBox [9 9 600 700]")
    page.text("潮の満ち引き" if font is pdfs.JAPANESE else "Tides and currents", font=font).line(72, 99, 300, 99)
    page.image(Image.new("L", (2, 2), 7), (300, 300, 400, 400))
    data, laparams = pdf.bytes(), pdfq.LAParams(detect_vertical=True)
    ours = list(pdfq.extract_pages(data, laparams))
    assert described(ours) == described(extract_pages(io.BytesIO(data), laparams=laparams))
    assert [item.stream.get_data() for item in walk(ours[0]) if isinstance(item, LTImage)] == [b"\7" * 4]


@pytest.mark.parametrize("turned", [False, True])
def test_pooled_bitmaps_make_words_and_lines(turned):
    data = pooled(papers.read("dvips_600"), turned)
    (page,) = pdfq.extract_pages(data)
    characters = [item for item in walk(page) if isinstance(item, LTChar)]
    assert {item.upright for item in characters} == {not turned}
    first = pdfq.process_pdf(data, ocr="off").pages[0].items[0].box
    corner = (first.x0, page.height - first.bottom)
    assert min(max(abs(item.x0 - corner[0]), abs(item.y0 - corner[1])) for item in characters) < 0.5
    assert turned or " ".join(pdfs.PARAGRAPHS[0].split()[:8]) in " ".join(words(page))


def test_pages_are_chosen_in_either_way():
    data = pdfs.simple("One", "Two", "Three", font=pdfs.HELVETICA)

    def chosen(**arguments):
        return [(page.pageid, *words(page)) for page in pdfq.extract_pages(data, **arguments)]

    assert chosen(pages="2-3") == chosen(page_numbers={1, 2}) == [(2, "Two"), (3, "Three")]
    assert chosen(maxpages=1) == [(1, "One")]
    assert chosen(page_numbers=[7]) == []
    with pytest.raises(pdfq.UsageError, match="not both"):
        chosen(pages=[1], page_numbers=[0])


def test_a_locked_and_damaged_file_opens(broken):
    with pikepdf.open(io.BytesIO(broken)) as pdf:
        pdf.save(output := io.BytesIO(), encryption=pikepdf.Encryption(user="sesame", owner="keeper"))
    data = output.getvalue().replace(b"startxref", b"startxxxx")
    assert words(next(pdfq.extract_pages(data, password="sesame"))) == WORDS
    with pytest.raises(pdfq.PasswordError):
        pdfq.extract_pages(data)


def test_a_page_over_a_limit_is_empty_and_spares_the_next(caplog):
    pdf = pdfs.Pdf()
    pdf.page().raw("1 " * 200_000)
    pdf.page().text("Spared", font=pdfs.HELVETICA)
    assert [words(page) for page in pdfq.extract_pages(pdf.bytes())] == [[], ["Spared"]]
    assert "page 1 is left empty: over the limit operands" in caplog.text


def test_a_malformed_colour_space_costs_nothing_and_a_vast_page_does_not_hang():
    pdf = pdfs.Pdf()
    pdf.page().text("Spared", font=pdfs.HELVETICA).resource("ColorSpace", "/C", f"[/ICCBased {pdf.add('', b'')}]")
    pdf.page(10**6, 10**6).text("Q", y=500_000, size=220_000, font=pdfs.HELVETICA)
    assert [words(page) for page in pdfq.extract_pages(pdf.bytes())] == [["Spared"], []]


def test_a_layout_can_be_judged(broken):
    stock, repaired = next(extract_pages(io.BytesIO(broken))), next(pdfq.extract_pages(broken))
    stock.pageid = 4
    assert pdfq.analyze_text_quality(stock).pages_needing_ocr == [4]
    assert pdfq.analyze_text_quality([repaired, stock]).pages_needing_ocr == [4]
    assert not pdfq.analyze_text_quality(repaired).has_encoding_issues


def test_pdfplumber_gets_the_repair(broken):
    with pdfplumber.open(io.BytesIO(broken)) as pdf:
        pdf.rsrcmgr = pdfq.repaired_resources(broken)
        assert pdf.pages[0].extract_text().split() == WORDS
    with pdfplumber.open(io.BytesIO(broken)) as pdf:
        assert pdf.pages[0].extract_text().split() != WORDS
