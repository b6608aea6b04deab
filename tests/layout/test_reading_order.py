"""Columns, paragraphs, hyphens and running heads."""

import random

import pytest
from layout_tools import columns, lay_out, new_page, read, words

from tests import pdfs

TEXTS = [pdfs.sentences(3, seed) for seed in range(9)]


def drawn(order, draw):
    """A page whose lines are drawn in the given order: as set, row by row, or shuffled."""
    page, lines = new_page(), []
    draw(page, lambda *line: lines.append(line))
    if order == "rows":
        lines.sort(key=lambda line: (line[2], line[1]))
    elif order == "shuffled":
        random.Random(0).shuffle(lines)
    for line in lines:
        page.text(*line)
    return page


@pytest.mark.parametrize("order", ["as set", "rows", "shuffled"])
@pytest.mark.parametrize("count", [2, 3])
def test_columns_under_a_title_and_above_a_wide_paragraph(count, order):
    width = (468 - 14 * (count - 1)) / count

    def draw(page, text):
        text("The Harbour Committee Meets Again This Week", 90, 90, 16, pdfs.BOLD)
        bottom = max(
            page.paragraphs(TEXTS[2 * i : 2 * i + 2], 72 + i * (width + 14), 120, 9, width=width, draw=text)
            for i in range(count)
        )
        page.paragraphs(TEXTS[8], 72, bottom + 10, 9, draw=text)

    expected = ["# The Harbour Committee Meets Again This Week", *TEXTS[: 2 * count], TEXTS[8]]
    document = read(drawn(order, draw))
    assert document.markdown.split("\n\n") == expected
    assert words(" ".join(item.text for item in document.pages[0].items)) == words(" ".join(expected))
    assert document.pages[0].tables == []


def test_a_paragraph_runs_on_into_the_next_column_past_a_footnote():
    page, text = new_page(), " ".join(TEXTS[:3])
    lines = pdfs.wrap(text, 220, 10)
    half = next(index for index in range(len(lines) // 2, len(lines)) if lines[index][0].islower())
    for index, line in enumerate(lines):
        page.text(line, 72 if index < half else 320, 100 + 13 * (index if index < half else index - half), 10)
    page.text("1", 72, 110 + 13 * half, 5).text("See the minutes of the last meeting.", 76, 113 + 13 * half, 8)
    assert read(page).markdown == f"{text}\n\n<sup>1</sup>See the minutes of the last meeting."


def test_a_sidebar_and_a_caption_stay_whole():
    page = new_page()
    page.paragraphs(TEXTS[:3], 72, 100, 10, width=300)
    page.paragraphs(["Figure 1. The pier seen from the north, before the storm.", TEXTS[3]], 400, 135, 8, width=140)
    assert read(page).markdown.split("\n\n") == [
        *TEXTS[:3],
        "Figure 1. The pier seen from the north, before the storm.",
        TEXTS[3],
    ]


def test_columns_flow_round_a_pull_quote():
    page = new_page()
    texts = [" ".join(pdfs.PARAGRAPHS[:2]), " ".join(pdfs.PARAGRAPHS[2:4])]
    for x, indent, text in zip((72, 316), (0, 64), texts, strict=True):
        for y in range(100, 500, 13):
            is_beside = 160 < y < 235
            for line in pdfs.wrap(text, 160 if is_beside else 224, 10)[:1]:
                page.text(line, x + indent * is_beside, y, 10)
                text = text[len(line) + 1 :]
    page.paragraphs("The sea gives and the sea takes.", 250, 185, 14, width=115)
    first, quote, second = read(page).markdown.split("\n\n")
    assert [first, second] == texts
    assert quote.endswith("The sea gives and the sea takes.")


def test_a_right_to_left_page_starts_at_the_right():
    page, text = new_page(), pdfs.PROSE["he"]
    lines = pdfs.wrap(text, 130, 10)
    half = len(lines) // 2
    for index, line in enumerate(lines):
        right, row = (450, index) if index < half else (290, index - half)
        page.text(line[::-1], right - pdfs.SANS.width(line, 10), 100 + 13 * row, 10)
    assert words(read(page).markdown) == words(text)


@pytest.mark.parametrize("leading", [1.15, 1.5, 2.2])
def test_indents_part_paragraphs_at_any_leading(leading):
    page, y = new_page(), 100
    for text in TEXTS[:3]:
        for index, line in enumerate(pdfs.wrap("xxx " + text, 460)):
            page.text(line.removeprefix("xxx "), 72 if index else 95, y)
            y += 11 * leading
    assert read(page).markdown.split("\n\n") == TEXTS[:3]


def test_short_lines_keep_their_breaks():
    page = new_page()
    for index, line in enumerate(["Harbour Office", "12 Quay Street", "Port Ellen"]):
        page.text(line, 72, 100 + 13 * index)
    page.paragraphs(TEXTS[0], y=170)
    assert read(page).markdown == f"Harbour Office  \n12 Quay Street  \nPort Ellen\n\n{TEXTS[0]}"


@pytest.mark.parametrize("leading", [1.3, 1.8])
def test_chinese_lines_join_without_spaces(leading):
    page = new_page()
    page.paragraphs(pdfs.PROSE["zh"], font=pdfs.CHINESE, width=200, leading=leading)
    assert read(page).markdown == pdfs.PROSE["zh"]


def test_line_margin_decides_what_parts_paragraphs():
    page = new_page().text("The first line is here.", y=200).text("The second line is here.", y=220)
    assert read(page).text.count("\n") == 2
    assert read(page, line_margin=1.0).text.count("\n") == 1


@pytest.mark.parametrize(
    ("flow", "order"), [(0.5, [0, 1, 2, 3]), (-1, [0, 1, 2, 3]), (1, [0, 2, 1, 3]), (None, [0, 2, 1, 3])]
)
def test_boxes_flow_decides_between_columns_and_positions(flow, order):
    page = new_page()
    for index, (x, y) in enumerate([(72, 100), (72, 240), (320, 160), (320, 300)]):
        page.paragraphs(TEXTS[index], x, y, 9, width=220)
    assert words(read(page, boxes_flow=flow).text) == words(" ".join(TEXTS[index] for index in order))


@pytest.mark.parametrize(
    ("end", "start", "elsewhere", "expected"),
    [
        ("recom-", "mended", "", "recommended"),
        ("with-", "out", "", "without"),
        ("high-", "lighted", "", "highlighted"),
        ("well-", "known", "", "well-known"),
        ("self-", "contained", "", "self-contained"),
        ("state-of-", "the-art", "", "state-of-the-art"),
        ("anti-", "Roman", "", "anti-Roman"),
        ("COVID-", "19", "", "COVID-19"),
        ("pre-", "and post-war", "", "pre- and post-war"),
        ("co-", "operate", "They co-operate.", "co-operate"),
        ("break-", "water", "A breakwater. Give the water a break.", "breakwater"),
        ("late--", "the", "", "late--the"),
        ("heavy-", "duty", "", "heavy-duty"),
        ("in-", "depth", "", "in-depth"),
        ("the-", "ory", "", "theory"),
        ("thou-", "sand", "", "thousand"),
        ("col-", "or", "", "color"),
    ],
)
def test_hyphens_at_the_ends_of_lines(end, start, elsewhere, expected):
    page = new_page().text(f"The committee heard that the whole of the plan was {end}", y=200)
    page.text(f"{start} by then.", y=214).text(elsewhere, y=300)
    document = read(page)
    assert f"was {expected} by then." in document.markdown
    assert f"{end}\n{start}" in document.text


def book(head=lambda number: "Annual Report of the Harbour", foot=str):
    pdf = pdfs.Pdf()
    for number in range(1, 5):
        page = pdf.page().text(head(number), 72, 40, 9).text(foot(number), 290, 760, 9)
        page.paragraphs(TEXTS[number], y=100)
    return page


@pytest.mark.parametrize("foot", [str, "- {} -".format, "Page {} of 4".format, lambda number: f"Quays {number + 1200}"])
def test_running_heads_leave_the_markdown_and_stay_in_the_text(foot):
    for page in read(book(foot=foot)).pages:
        assert page.markdown == TEXTS[page.page_number]
        assert page.text.startswith("Annual Report of the Harbour\n\n")
        assert page.text.endswith("\n\n" + foot(page.page_number))
        assert page.items[0].text == "Annual Report of the Harbour"


@pytest.mark.parametrize("head", [lambda number: f"Balance {number * 731}", "2.{} Methods".format])
def test_first_lines_that_differ_stay(head):
    for page in read(book(head=head)).pages:
        assert head(page.page_number) in page.markdown


def test_a_note_beside_the_page_number_stays():
    page = new_page().text("* Figures are rounded to the nearest tonne.", 72, 760, 8).text("1", 530, 760, 8)
    page.paragraphs(TEXTS[0], y=100)
    assert "Figures are rounded" in read(page).markdown


def test_copies_of_a_page_and_pages_with_nothing_else_keep_their_text():
    pdf = pdfs.Pdf()
    for _ in range(3):
        page = pdf.page().text("Receipt", y=40).text("Paid in full.", y=300)
    assert [page.markdown for page in read(page).pages] == ["Receipt\n\nPaid in full."] * 3
    assert read(new_page().text("Page 1", y=760)).markdown == "Page 1"
    assert lay_out(columns([("Page 1", 72, 760), ("\x00", 72, 300)])).markdown == "Page 1"


@pytest.mark.parametrize("is_drawn_first", [True, False])
def test_a_box_beside_prose_is_read_where_the_author_put_it(is_drawn_first):
    def box():
        for index, line in enumerate(["Born 943", "Died 975", "Wessex"]):
            page.text(line, 400, 104 + 23 * index, 9)

    page = new_page()
    parts = [box, lambda: page.paragraphs(TEXTS[0], y=100, width=280)]
    for draw in parts if is_drawn_first else parts[::-1]:
        draw()
    assert read(page).markdown.startswith("Born") == is_drawn_first
