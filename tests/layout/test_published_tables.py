"""Tables as papers and financial statements set them."""

from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from layout_tools import Rendered, new_page, read

import pdfq
from pdfq._fast.layout.output.html import inline_html
from tests import pdfs
from tests.pdfs import BOLD, ITALIC, PARAGRAPHS, SANS

CENTRES = (130, 220, 310, 380, 450)


def centred(page, y, *texts, font=SANS, centres=CENTRES):
    for centre, text in zip(centres, texts, strict=False):
        if text:
            page.text(text, centre - font.width(text, 10) / 2, y, 10, font)


def rules(page, *heights):
    for y in heights:
        page.line(90, y, 490, y)
    return page


def only_table(page):
    (table,) = read(page).pages[0].tables
    return table


def spans(table):
    return {
        cell.text: (cell.row_span, cell.column_span) for cell in table.cells if cell.row_span + cell.column_span > 2
    }


def grouped(page, counts, top=200, ruled=True, angle=0, label_offset=0):
    """A header, and groups of rows that each have a label halfway down."""
    rules(page, top, top + 18)
    centred(page, top + 13, "Quay", "Cargo", "In", "Out", "Held")
    y = top + 31
    for name, count in zip(("North", "South"), counts, strict=True):
        middle = y + 6 * (count - 1) + label_offset
        page.text(name, 115 + 15 * bool(angle), middle + 10 * bool(angle), 10, angle=angle)
        for row in range(count):
            centred(page, y, "", ("Timber", "Salt", "Rope", "Tar")[row], f"{y / 7:.1f}", f"{y / 3:.1f}", "2.5")
            y += 12
        if ruled or name == "South":
            rules(page, y - 7)
            y += 6
    return page


@pytest.mark.parametrize("counts", [(2, 3), (4, 2), (3, 3)])
@pytest.mark.parametrize("ruled", [True, False])
def test_a_label_spans_the_rows_that_it_is_centred_on(counts, ruled):
    table = only_table(grouped(new_page(), counts, ruled=ruled))
    assert spans(table) == {"North": (counts[0], 1), "South": (counts[1], 1)}
    assert [row[0] for row in table.rows if row[0]] == ["Quay", "North", "South"]
    assert table.row_count == 1 + sum(counts)


@pytest.mark.parametrize("options", [{"angle": 90}, {"label_offset": 4}])
def test_a_label_that_is_turned_or_off_its_line(options):
    table = only_table(grouped(new_page(), (3, 4), **options))
    assert (table.row_count, spans(table)) == (8, {"North": (3, 1), "South": (4, 1)})


def test_labels_that_span_are_written_in_html_unless_that_is_turned_off():
    page = grouped(new_page(), (2, 3))
    document = read(page)
    (table,) = document.pages[0].tables
    assert document.markdown == table.html
    assert table.html.split("\n")[2].startswith('<tr><td rowspan="2">North</td> <td>Timber</td>')
    assert pdfq.process_pdf(page.pdf.bytes(), ocr="off", html_tables=False).markdown == table.markdown
    assert [chunk.markdown.split("\n")[2][:17] for chunk in document.chunks(1)] == [
        *["| North | Timber ", "| North | Salt | "],
        *["| South | Timber ", "| South | Salt | ", "| South | Rope | "],
    ]


def test_a_table_in_html_is_joined_across_page_breaks():
    pdf = pdfs.Pdf()
    for _ in range(3):
        page = grouped(pdf.page(height=330), (2, 3))
    rendered = Rendered(read(page).markdown)
    assert [rendered.tags.count(tag) for tag in ("table", "tr", "th")] == [1, 16, 5]
    assert rendered.html.count("</table>") == 1


def test_a_header_spans_the_columns_of_its_rule():
    page = rules(new_page(), 200, 236, 272)
    centred(page, 213, "Ships", "Barges", centres=(250, 415))
    page.line(195, 218, 330, 218).line(360, 218, 470, 218).text("Quay", 115, 221, 10)
    centred(page, 231, "", "In", "Out", "In", "Out")
    centred(page, 250, "North", "12", "14", "3", "1")
    centred(page, 264, "South", "7", "9", "0", "2")
    table = only_table(page)
    assert (table.header_rows, spans(table)) == (2, {"Quay": (2, 1), "Ships": (1, 2), "Barges": (1, 2)})


def test_a_centred_label_of_a_section_spans_the_table_and_words_make_rows_too():
    page = rules(new_page(), 200, 218, 262, 306)
    centred(page, 213, "Quay", "Cargo", "Open", "Lit", "Crane")
    rows = [["North", "timber", "yes", "no", "yes"], ["South", "salt", "no", "no", "yes"]]
    for y, name in ((231, "Summer months"), (275, "Winter months")):
        centred(page, y, name, font=ITALIC, centres=[290])
        centred(page, y + 13, *rows[0])
        centred(page, y + 26, *rows[1])
    table = only_table(page)
    assert spans(table) == {"Summer months": (1, 5), "Winter months": (1, 5)}
    assert table.rows[2:4] == table.rows[5:] == rows


def test_two_tables_of_one_width_stay_apart():
    page = grouped(new_page(), (2, 3), top=100)
    page.paragraphs(PARAGRAPHS[0], x=90, y=215, width=400, size=10)
    grouped(page, (3, 3), top=320)
    assert [block.kind for block in read(page).blocks] == ["table", "paragraph", "table"]


def test_a_rule_between_rows_of_maths_is_no_fraction_bar():
    """pdfLaTeX set the file from the source beside it."""
    document = pdfq.process_pdf(Path(__file__).parent / "files" / "plus-minus.pdf", ocr="off")
    assert [block.kind for block in document.blocks] == ["paragraph", "table", "paragraph"]
    assert document.blocks[1].table.rows[2:] == [["Plum", "35.6 ± 0.1", "212"], ["Quince", "13.6 ± 0.9", "100"]]


STATEMENT = [
    *[["Sales:"], ["Fruit", "220,747", "213,883"], ["Cider", "53,768", "46,291"], ["Total", "274,515", "260,174"], []],
    *[["Costs:"], ["Wages", "151,286", "144,996"], ["Repairs", "8,273", "16,786"], ["Total", "159,559", "161,782"], []],
    *[["Profit for each share:"], ["Basic", "3.31", "2.99"], ["Diluted", "3.28", "2.97"]],
]


@pytest.mark.parametrize("ruling", ["none", "stripes", "lines"])
def test_a_financial_statement_is_one_table_under_its_years(ruling):
    page = new_page().text("Years ended", 420, 174, 8, BOLD)
    for index, row in enumerate([["", "2020", "2019"], *STATEMENT]):
        y = 187 + 13 * index
        if ruling == "stripes" and index % 2 == 0 and index:
            page.rectangle(70, y - 10, 520, y + 3, "f", "0.9 g")
        if len(row) > 1 and (ruling == "lines" or row[0] == "Total"):
            page.line(70 if ruling == "lines" else 380, y + 3, 520, y + 3)
        for column, text in enumerate(row):
            x = 350 + 80 * column - SANS.width(text, 8) if column else 72 + 10 * (len(row) > 1)
            page.text(text, x, y, 8)
    rows = [["", "2020", "2019"], ["---"] * 3, *([*row, "", ""][:3] for row in STATEMENT if row)]
    assert read(page).markdown.endswith("\n\n" + "\n".join(f"| {' | '.join(row)} |" for row in rows))


MARKUP = ["a", "\\*", "\\\\", "&lt;b>", "1<2", "&", "\\|", "**b**", "***c***", "**d *e***", "`<i>`", "[f](http://g/&h)"]


@settings(max_examples=200)
@given(st.lists(st.sampled_from(MARKUP), min_size=1, max_size=6).map(" ".join))
def test_a_cell_shows_the_same_in_html(markdown):
    expected, found = Rendered(markdown), Rendered(f"<p>{inline_html(markdown)}</p>")
    assert (found.text.strip(), found.links, len(found.tags)) == (
        expected.text.strip(),
        expected.links,
        len(expected.tags),
    )
