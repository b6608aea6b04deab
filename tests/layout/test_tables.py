"""Tables, and what is not one."""

import json
import pickle

import pytest
from layout_tools import Rendered, new_page, read

from tests import pdfs

ROWS = [
    ["Cargo", "Tonnes", "Value"],
    ["Granite blocks", "1,240", "$18.50"],
    ["Timber", "86", "$7.25"],
    ["Salted herring", "410", "$102.00"],
    ["Rope", "9", "$3.10"],
]


def decorate(page, style, top=200, column=110):
    right, bottom = 72 + 3 * column, top + 20 * len(ROWS)
    if style == "three rules":
        for y in (top, top + 20, bottom):
            page.line(72, y, right, y)
    elif style == "column rules":
        page.rectangle(72, top, right, bottom).line(72, top + 20, right, top + 20)
        for x in (72 + column, 72 + 2 * column):
            page.line(x, top, x, bottom)
    elif style == "stripes":
        for y in range(top, bottom, 40):
            page.rectangle(72, y, right, y + 20, "f", "0.9 g")


def only_table(page):
    (table,) = read(page).pages[0].tables
    return table


@pytest.mark.parametrize("style", ["grid", "three rules", "column rules", "stripes", "alignment"])
def test_a_table_between_paragraphs(style):
    page = new_page()
    page.paragraphs(pdfs.PARAGRAPHS[0], y=90, size=10)
    decorate(page, style)
    page.paragraphs(pdfs.PARAGRAPHS[1], y=page.table(ROWS, y=200, ruled=style == "grid") + 25, size=10)
    result = read(page).pages[0]
    (table,) = result.tables
    assert (table.rows, table.header_rows) == (ROWS, 1)
    assert result.markdown == f"{pdfs.PARAGRAPHS[0]}\n\n{table.markdown}\n\n{pdfs.PARAGRAPHS[1]}"
    assert Rendered(table.markdown).tags.count("td") == 12
    assert "Timber  86  $7.25\n" in result.text


@pytest.mark.parametrize("ruled", [True, False])
def test_a_label_centred_on_two_rows_does_not_make_them_one(ruled):
    page = new_page()
    rows = [["Quay", "Cargo", "In", "Out"]]
    rows += [["North", "Timber", "78.4", "79.4"], ["", "Rope", "76.6", "79.8"]]
    rows += [["South", "Salt", "41.5", "56.8"], ["", "Tar", "38.8", "57.9"]]
    for y, row in zip((213, 232, 244, 264, 276), rows, strict=True):
        for column, text in enumerate(row):
            if text:
                page.text(text, 76 + 80 * column, y + 6 * (column == 0 and row is not rows[0]), 10)
    for y in (200, 219, 251, 283):
        page.line(72, y, 392, y)
    for column in range(5 * ruled):
        page.line(72 + 80 * column, 200, 72 + 80 * column, 283)
    assert only_table(page).rows == rows


def test_a_frame_may_hold_a_table_beside_something_else():
    page = new_page()
    page.table(ROWS, y=200, ruled=True)
    page.rectangle(72, 200, 540, 300).line(402, 247, 540, 247)
    notes = [f"{name} quay" for name in ("North", "South", "East", "West", "Old", "New", "Long")]
    for y, note in zip((209, 218, 227, 238, 258, 268, 279), notes, strict=True):
        page.text(note, 410, y, 8)
    result = read(page).pages[0]
    assert [table.rows for table in result.tables] == [ROWS]
    assert result.text.split()[-14:] == " ".join(notes).split()


def test_a_sections_label_is_a_row_of_its_own_with_no_rule_under_it():
    page = new_page()
    sections = {"Wood": ROWS[2], "Fish": ROWS[3], "Stores": ROWS[4]}
    page.rectangle(72, 200, 402, 310).line(182, 200, 182, 310).line(292, 200, 292, 310)
    for column, text in enumerate(ROWS[0]):
        page.text(text, 76 + 110 * column, 214, 10)
    for index, (label, row) in enumerate(sections.items()):
        top = 220 + 30 * index
        page.line(72, top, 402, top).text(label, 76, top + 12, 10, pdfs.BOLD)
        for column, text in enumerate(row):
            page.text(text, 88 + 110 * column, top + 25, 10)
    assert only_table(page).rows[1:] == [cells for label, row in sections.items() for cells in ([label, "", ""], row)]


@pytest.mark.parametrize("ruled", [True, False])
def test_cells_of_several_lines(ruled):
    rows = [
        ["Task", "What it takes", "Days"],
        ["Survey", "Divers inspect the wall and report on each pile in turn", "12"],
        ["Repair of the outer breakwater", "New blocks are laid", "140"],
        ["Lighting", "The old lamps are taken down and sold for scrap", "6"],
    ]
    page, y = new_page(), 200
    for row in rows:
        bottom = max(page.paragraphs(cell, 77 + 130 * i, y + 14, 10, width=120) for i, cell in enumerate(row)) - 14
        for i in range(3 * ruled):
            page.rectangle(72 + 130 * i, y, 202 + 130 * i, bottom)
        y = bottom
    assert only_table(page).rows == rows


def spanning_table():
    page = new_page()
    for text, column, row, width, height in [("Port", 0, 0, 1, 2), ("Ships", 1, 0, 2, 1), ("North", 0, 2, 1, 2)]:
        page.rectangle(72 + 110 * column, 200 + 20 * row, 72 + 110 * (column + width), 200 + 20 * (row + height))
        page.text(text, 57 + 110 * column + 55 * width, 203.5 + 20 * row + 10 * height, 10)
    page.table([["In", "Out"], ["12", "14"], ["7", "9"]], x=182, y=220)
    return only_table(page)


def test_cells_that_span():
    table = spanning_table()
    assert table.rows == [["Port", "Ships", ""], ["", "In", "Out"], ["North", "12", "14"], ["", "7", "9"]]
    spans = {cell.text: (cell.row_span, cell.column_span) for cell in table.cells}
    assert (spans["Port"], spans["Ships"], spans["North"], spans["In"]) == ((2, 1), (1, 2), (2, 1), (1, 1))
    assert 182 < table.cells[1].box.x0 < table.cells[1].box.x1 < 402


def test_a_header_spans_the_columns_that_it_is_centred_over():
    page = new_page()
    for x, text in ((195, "Arrivals"), (330, "Departures")):
        page.text(text, x, 196, 10, pdfs.BOLD)
    rows = [["Port", "Day", "Night", "Day", "Night"], *[[name, "12", "140", "15", "160"] for name in ("Ayr", "Oban")]]
    page.table(rows, 95, 200, column=70, ruled=False)
    table = only_table(page)
    assert [(cell.text, cell.column, cell.column_span) for cell in table.cells[1:3]] == [
        ("Arrivals", 1, 2),
        ("Departures", 3, 2),
    ]
    assert table.header_rows == 2


def test_exports():
    table = spanning_table()
    frame = table.to_pandas()
    assert list(frame.columns) == [("Port", ""), ("Ships", "In"), ("Ships", "Out")]
    assert frame.to_numpy().tolist() == [["North", "12", "14"], ["North", "7", "9"]]
    assert json.loads(json.dumps(table.to_dict()))["cells"][1]["column_span"] == 2
    assert pickle.loads(pickle.dumps(table)) == table


def test_figures_with_leaders_and_no_header():
    page = new_page()
    for index, (name, tonnes, value) in enumerate(ROWS[1:]):
        page.text(f"{name} {'. ' * 20}"[:30], 72, 200 + 14 * index, 10, pdfs.MONO)
        page.text(f"{tonnes:>6} {value:>8}", 260, 200 + 14 * index, 10, pdfs.MONO)
    table = only_table(page)
    assert (table.rows, table.header_rows) == (ROWS[1:], 0)
    assert Rendered(table.markdown).tags.count("td") == 12


@pytest.mark.parametrize(
    "rows",
    [
        [["Item", "Qty"], ["Mooring rope", "4"], ["Anchor chain", "12"], ["Deck paint", "30"]],
        [["Name", "Role", "Port"], ["Ann Lee", "Pilot", "Ayr"], ["Bo Chan", "Diver", "Oban"], ["Cy", "Cook", "Wick"]],
    ],
)
def test_a_table_drawn_column_by_column(rows):
    page = new_page()
    for index, column in enumerate(zip(*rows, strict=True)):
        page.table([[cell] for cell in column], 72 + 250 * index // (len(rows[0]) - 1), 200, ruled=False)
    assert only_table(page).rows == rows


def test_unruled_cells_of_prose():
    rows = [["Problem", "Cause"], *([pdfs.sentences(1, seed), pdfs.sentences(1, seed + 5)] for seed in range(3))]
    page, y = new_page(), 200
    for row in rows:
        y = max(page.paragraphs(cell, 72 + 240 * index, y, 10, width=200) for index, cell in enumerate(row)) + 4
    assert only_table(page).rows == rows


def test_a_header_on_every_page_is_not_a_running_head():
    pdf = pdfs.Pdf()
    for row in ROWS[1:4]:
        page = pdf.page()
        page.table([ROWS[0], row, ROWS[4]], y=40, ruled=False)
    assert [page.tables[0].rows[0] for page in read(page).pages] == [ROWS[0]] * 3


def test_a_table_in_one_of_two_columns():
    page = new_page()
    y = page.paragraphs(pdfs.PARAGRAPHS[0], 72, 100, 9, width=225)
    page.paragraphs(pdfs.PARAGRAPHS[1], 72, page.table(ROWS, 72, y, 80, 9, ruled=False) + 20, 9, width=225)
    page.paragraphs(pdfs.PARAGRAPHS[1:], 320, 100, 9, width=225)
    assert only_table(page).rows == ROWS


def test_a_sideways_table_and_sideways_headers():
    page = pdfs.Pdf().page(entries="/Rotate 90")
    page.table(ROWS, y=200)
    assert only_table(page).rows == ROWS

    page = new_page()
    page.table(ROWS[1:], y=200)
    for index, text in enumerate(ROWS[0]):
        page.rectangle(72 + 110 * index, 140, 182 + 110 * index, 200).text(text, 120 + 110 * index, 195, 10, angle=90)
    assert only_table(page).rows == ROWS


@pytest.mark.parametrize("leader", ["", " ." * 25])
def test_a_contents_page_is_not_a_table(leader):
    page = new_page()
    titles = ["History of the harbour", "Survey methods", "Tides and currents", "Design options", "Public comments"]
    for index, title in enumerate(titles):
        y = 200 + 14 * index
        page.text(f"{index + 1}", 72, y).text(title + leader, 100, y).text(str(3 + 7 * index), 420, y)
    result = read(page).pages[0]
    assert result.tables == []
    assert result.markdown.splitlines()[1].strip() == f"2 Survey methods{' ...' if leader else ''} 10"


REFERENCES = [
    "A. Marsh and G. Reed, Tides of the northern ports, Journal of Harbours, 41, 1994, pp. 21-35.",
    "C. Wick, On the loading of barges, Proceedings of the Dock Society, second series, 1996.",
    "P. Holm, Salt and timber, Quay Press, 1980.",
    "D. Voss, The weighing of rope and tar at small quays, Harbour Letters, 7, 1985, pp. 96-117.",
]


@pytest.mark.parametrize(
    ("keys", "kind"),
    [
        (["[MR94]", "[Wick96a]", "[Hol+80]", "[V1]"], "list_item"),
        (["[MR]", "[Wic]", "[Ho]", "[Vos]"], "list_item"),
        (["[Marsh 94]", "[Wick 1996]", "[Holm 80]", "[Voss 85]"], "paragraph"),
    ],
)
def test_a_bibliography_is_not_a_table(keys, kind):
    page, y = new_page(), 200
    for key, reference in zip(keys, REFERENCES, strict=True):
        y = page.text(key, 72, y, 10).paragraphs(reference, x=150, y=y, size=10, width=260)
    blocks = [(block.kind, " ".join(block.text.split())) for block in read(page).blocks]
    assert blocks == [(kind, f"{key} {reference}") for key, reference in zip(keys, REFERENCES, strict=True)]


@pytest.mark.parametrize("columns", [2, 3])
def test_a_table_of_cited_works_is_one(columns):
    rows = [
        ["Work", "Cargo", "Port"],
        ["[MR94]", "Salt", "Wick"],
        ["[Ho80]", "Tar", "Holm"],
        ["[Vo85]", "Rope", "Voss"],
    ]
    rows, page = [row[:columns] for row in rows], new_page()
    page.table(rows, y=200, ruled=False)
    for y in (200, 220, 280) if columns == 2 else ():
        page.line(72, y, 292, y)
    assert only_table(page).rows == rows


def test_a_sentence_that_starts_with_a_citation_is_no_list_item():
    page = new_page().text("[MR94] measured the tides of the northern ports.", y=200)
    assert [block.kind for block in read(page).blocks] == ["paragraph"]


def test_a_chart_is_not_a_table():
    page = new_page().rectangle(100, 200, 400, 360)
    for index, value in enumerate([80, 60, 40, 20, 0]):
        page.line(100, 200 + 40 * index, 400, 200 + 40 * index).text(str(value), 80, 203 + 40 * index, 9)
    for index, value in enumerate([31, 68, 47, 12, 53]):
        x = 115 + 58 * index
        page.rectangle(x, 360 - 2 * value, x + 30, 360, "B", "0.5 g").text(str(value), x + 8, 356 - 2 * value, 9)
        page.text(str(2019 + index), x + 3, 375, 9)
    assert read(page).pages[0].tables == []


def test_framed_columns_of_prose_are_not_a_table():
    page = new_page().rectangle(60, 60, 552, 700).line(306, 60, 306, 700).line(60, 100, 552, 100)
    page.text("Harbour News", 72, 85).text("Spring issue", 320, 85)
    page.paragraphs(pdfs.PARAGRAPHS[:2], 72, 130, 10, width=220)
    page.paragraphs(pdfs.PARAGRAPHS[2:], 320, 130, 10, width=220)
    result = read(page).pages[0]
    assert result.tables == []
    assert all(paragraph in result.markdown for paragraph in pdfs.PARAGRAPHS)


@pytest.mark.parametrize(("dash", "gap"), [(1, 2), (4, 4), (8, 5), (2, 6)])
def test_a_grid_whose_rules_are_drawn_dash_by_dash(dash, gap):
    page = new_page()
    for start in range(0, 330, dash + gap):
        for y in (100, 140, 180):
            page.line(72 + start, y, min(72 + start + dash, 402), y)
    for start in range(0, 80, dash + gap):
        for x in (72, 182, 292, 402):
            page.line(x, 100 + start, x, min(100 + start + dash, 180))
    rows = [["Quay", "Main cargo", "Keeper"], ["North side", "Rope", "Ann Reed"]]
    for row, cells in enumerate(rows):
        for column, cell in enumerate(cells):
            for line, word in enumerate(cell.split()):
                page.text(word, 77 + 110 * column, 115 + 40 * row + 12 * line, 10)
    assert [table.rows for table in read(page).pages[0].tables] == [rows]


def test_a_word_that_is_broken_in_a_cell_is_whole_in_both_texts():
    page = new_page()
    page.table([["Town", "Count"], ["Ely", "12"], ["", "14"]], y=100, size=20, column=160)
    page.text("the popu-", 80, 195, 10).text("lation", 80, 207, 10)
    (result,) = read(page).pages
    assert "the population  14" in result.text
    assert "| the population | 14 |" in result.markdown
    assert "the popu- lation" in result.raw_text
