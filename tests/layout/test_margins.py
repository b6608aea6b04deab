"""What stands around a page's text or across it: running heads, line numbers and watermarks."""

import pytest
from layout_tools import new_page, read

import pdfq
from tests import pdfs
from tests.pdfs import BOLD, PARAGRAPHS, wrap

ROWS = [["Account", "2019", "2020"], ["Cider", "48,210", "51,975"], ["Grants", "7,300", "6,150"]]
TABLE = "| Account | 2019 | 2020 |\n| --- | --- | --- |\n| Cider | 48,210 | 51,975 |\n| Grants | 7,300 | 6,150 |"


def pages_with(draw, count=3):
    pdf = pdfs.Pdf()
    for number in range(1, count + 1):
        page = pdf.page()
        page.paragraphs(PARAGRAPHS[number - 1], y=200)
        draw(page, number)
    return page


@pytest.mark.parametrize("name", ["Invoice {}", "Order no. {}", "Receipt #{}", "Ticket: {}"])
@pytest.mark.parametrize("first", [1, 1001])
@pytest.mark.parametrize(("y", "beside"), [(40, ""), (100, ""), (760, "Page {}")])
def test_the_number_of_an_invoice_stays(name, first, y, beside):
    def draw(page, number):
        page.text(name.format(first + number - 1), 72, y, 9).text(beside.format(number), 480, y, 9)

    for index, page in enumerate(read(pages_with(draw)).pages):
        assert name.format(first + index) in page.markdown


@pytest.mark.parametrize("totals", [["450"], ["450", "87", "450"], ["Total $4.50"] * 3])
def test_a_total_near_the_foot_stays(totals):
    document = read(pages_with(lambda page, number: page.text(totals[number - 1], 480, 680), len(totals)))
    assert [page.markdown.rsplit("\n", 1)[-1] for page in document.pages] == totals


def test_a_number_in_the_middle_of_the_foot_is_the_page_number():
    assert read(pages_with(lambda page, _: page.text("45", 300, 690), 1)).markdown == PARAGRAPHS[0]


def test_an_instruction_on_every_page_stays():
    instruction = "Before completing this form, read the notes on the back."
    assert read(pages_with(lambda page, _: page.text(instruction, 72, 40))).markdown.count(instruction) == 3


def test_running_heads_can_be_kept():
    data = pages_with(lambda page, number: page.text("Harbour Report", 72, 40, 9).text(str(number), 300, 760, 9))
    page = pdfq.process_pdf(data.pdf.bytes(), ocr="off", keep_running_heads=True).pages[1]
    assert page.markdown == f"Harbour Report\n\n{PARAGRAPHS[1]}\n\n2"
    assert [block.kind for block in page.blocks] == ["running_head", "paragraph", "running_head"]


@pytest.mark.parametrize(("x", "step"), [(50, 1), (58, 1), (50, 5), (470, 1)])
def test_line_numbers_stay_out_of_sentences(x, step):
    page, text = new_page(), " ".join(PARAGRAPHS)
    lines = wrap(text, 380)
    for number, line in enumerate(lines, 1):
        page.text(str(number) * (number % step == 0), x, 100 + 14 * number, 6).text(line, 72, 100 + 14 * number)
    document = read(page)
    assert " ".join(document.markdown.split()) == text
    assert document.blocks[-1].kind == "line_numbers"
    assert document.blocks[-1].text.split() == [str(number) for number in range(step, len(lines) + 1, step)]


def test_the_numbers_of_pleading_paper():
    page = new_page().text("NOTICE OF MOTION", 250, 200, font=BOLD).text("Dated today.", 100, 400)
    for number in range(1, 29):
        page.text(str(number), 50, 50 + 24 * number)
    assert [block.kind for block in read(page).blocks].count("line_numbers") == 1


def test_numbered_rows_and_paragraphs_keep_their_numbers():
    page, y = new_page(), 300
    page.table([[str(number), "timber and rope", f"{number * 37 % 50}.5"] for number in range(1, 8)], ruled=False)
    for number in range(1, 6):
        y = page.text(str(number), 50, y).paragraphs(PARAGRAPHS[number % 4], y=y)
    assert "line_numbers" not in [block.kind for block in read(page).blocks]


@pytest.mark.parametrize(("text", "angle", "grey"), [("DRAFT", 0, 0.85), ("NOT FOR SALE", 0, 0.8), ("COPY", 30, 0.5)])
def test_a_watermark_stays_out_of_cells_and_is_written_once(text, angle, grey):
    def draw(page, _):
        page.text(text, 100, 450, 48, angle=angle, state=f"{grey} g").table(ROWS, y=400)

    pages = read(pages_with(draw, 2)).pages
    assert [page.markdown for page in pages] == [f"{text}\n\n{PARAGRAPHS[0]}\n\n{TABLE}", f"{PARAGRAPHS[1]}\n\n{TABLE}"]
    assert (pages[1].blocks[0].kind, pages[1].blocks[0].text) == ("watermark", text)


def test_a_watermark_stays_out_of_sentences():
    page = pages_with(lambda page, _: page.text("Property of the board", 100, 225, 36, state="0.8 g"), 1)
    assert read(page).markdown == f"Property of the board\n\n{PARAGRAPHS[0]}"


@pytest.mark.parametrize("ruled", [True, False])
def test_a_table_on_its_side_between_upright_paragraphs(ruled):
    page = new_page()
    page.paragraphs(PARAGRAPHS[0], y=100)
    for row, cells in enumerate(ROWS):
        for column, cell in enumerate(cells):
            x, y = 100 + 20 * row, 450 - 70 * column
            page.text(cell, x + 14, y - 5, 10, BOLD if row == 0 else pdfs.SANS, angle=90)
            if ruled:
                page.rectangle(x, y - 70, x + 20, y)
    page.paragraphs(PARAGRAPHS[1], y=500)
    assert read(page).markdown == f"{PARAGRAPHS[0]}\n\n{TABLE}\n\n{PARAGRAPHS[1]}"
