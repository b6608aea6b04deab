"""Headings that their size and weight alone do not show."""

from layout_tools import new_page, read

from tests import pdfs
from tests.pdfs import BOLD, PARAGRAPHS, SERIF, string


def headings(page):
    return [(block.level, block.text) for block in read(page).blocks if block.kind == "heading"]


def test_a_roman_number_in_capitals_over_a_caption():
    page = new_page()
    y = page.paragraphs(PARAGRAPHS[0], y=100)
    page.text("III. RESULTS", 250, y + 10).text("Table 1. Ships", 250, y + 40)
    assert headings(page) == [(1, "III. RESULTS")]


def test_a_font_of_its_own_with_no_space_under_it():
    page, y = new_page(), 100
    for title, text in zip(("Methods", "Results"), PARAGRAPHS, strict=False):
        y = page.text(title, y=y, font=SERIF).paragraphs(text, y=y + 14)
    page.text("Discussion", y=y, font=SERIF)  # only its type shows what it is
    assert headings(page) == [(1, "Methods"), (1, "Results"), (1, "Discussion")]


def test_the_outline_names_headings_and_gives_their_depth():
    pdf = pdfs.Pdf()
    page, y = pdf.page(), 100
    for title, text in zip(("1 The harbour", "Its quays", "Not listed"), PARAGRAPHS, strict=False):
        y = page.text(title, y=y).paragraphs(text, y=y + 25)
    inner = pdf.add(f"<< /Title {string('Its Quays')} /Dest [{page.reference} /Fit] >>")
    outer = pdf.add(f"<< /Title {string('The harbour')} /Dest [{page.reference} /Fit] /First {inner} >>")
    pdf.catalog = f"/Outlines << /First {outer} >>"
    assert headings(page) == [(1, "1 The harbour"), (2, "Its quays")]


def test_the_parts_of_a_form_cut_its_grid():
    page, y = new_page(), 100
    for name in ("Part I Income", "Part II Costs"):
        page.rectangle(72, y, 402, y + 20).text(name, 77, y + 14, 10, BOLD)
        y = page.table([["Item", "2019", "2020"], ["Fruit", "12", "14"], ["Cider", "7", "9"]], y=y + 20)
    assert [block.kind for block in read(page).blocks] == ["heading", "table"] * 2
