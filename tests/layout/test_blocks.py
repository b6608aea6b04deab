"""Blocks, what runs over a page break, and chunks."""

import pickle
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from layout_tools import Rendered, new_page, read, words

import pdfq
from pdfq.layout.output.cutting import cut_text
from tests import pdfs
from tests.pdfs import BOLD, MONO, PARAGRAPHS

HEADER = ["Tree", "Kind", "Fruit"]
ROWS = [[f"Tree {number}", ("Apple", "Pear", "Plum")[number % 3], str(317 * number % 900)] for number in range(45)]


def pipes(rows):
    return "\n".join(f"| {' | '.join(row)} |" for row in [rows[0], ["---"] * len(rows[0]), *rows[1:]])


@pytest.fixture(scope="module")
def report():
    pdf = pdfs.Pdf()
    for number in (1, 2):
        page = pdf.page().text("Annual Report of the Harbour", 72, 40, 9).text(str(number), 300, 760, 9)
        page.text(f"Part {'AB'[number - 1]}", y=100, size=20, font=BOLD).text("Traffic", y=135, size=14, font=BOLD)
        y = page.paragraphs(PARAGRAPHS[number], y=160)
        page.text("• Ships", y=y).text("• Barges", x=92, y=y + 15).text("print(ships)", y=y + 50, font=MONO)
        page.text(f"Table {number}. Fruit by tree", y=y + 90, size=10)
        page.table([HEADER, *ROWS[:4]], y=y + 100)
        page.text(f"* Counted in {'May' if number == 1 else 'June'}.", y=600, size=8)
    return read(page)


def test_each_kind_of_block(report):
    blocks = report.pages[0].blocks
    assert [(block.kind, block.level) for block in blocks] == [
        *[("running_head", 0), ("heading", 1), ("heading", 2), ("paragraph", 0), ("list_item", 1), ("list_item", 2)],
        *[("code", 0), ("caption", 0), ("table", 0), ("footnote", 0), ("running_head", 0)],
    ]
    assert (blocks[1].text, blocks[1].markdown, blocks[1].page) == ("Part A", "# Part A", 1)
    assert blocks[1].box == pytest.approx((72, 84, 72 + BOLD.width("Part A", 20), 104), abs=0.1)
    assert blocks[8].table.rows == [HEADER, *ROWS[:4]]
    assert report.blocks == [*blocks, *report.pages[1].blocks]
    assert pickle.loads(pickle.dumps(report)).blocks == report.blocks


def test_text_and_markdown_are_those_of_the_blocks(report):
    assert report.text == "\n\n".join(block.text for block in report.blocks)
    assert report.markdown.split() == " ".join(block.markdown for block in report.blocks).split()
    assert Counter(words(report.text)) == Counter(words(" ".join(i.text for p in report.pages for i in p.items)))


def test_a_sentence_that_names_a_table_is_no_caption():
    page = new_page()
    page.paragraphs(["Table 3 shows the ships that came in.", PARAGRAPHS[0]])
    assert [block.kind for block in read(page).blocks] == ["paragraph"] * 2


def broken_paragraph(end="inter-", start="national", next_page=None):
    pdf = pdfs.Pdf()
    first, second = pdf.page(), next_page or pdf.page()
    line = "The harbour board met in the spring and agreed that the new quay should be"
    first.text(line, y=650).text(f"{line[:-10]} {end}", y=664).text("* A note on the board.", y=720, size=8)
    second.text(f"{start} and open to all. It was built that year.", y=100)
    for number, page in enumerate(pdf.pages, 1):
        page.text(str(number), 300, 760, 9)
    return second


def test_a_paragraph_is_joined_across_a_page_break():
    document = read(broken_paragraph())
    assert "quay international and open to all. It was built that year.\n\n\\* A note" in document.markdown
    assert document.pages[0].markdown.split("\n\n")[0].endswith("inter-")
    assert [block.page for block in document.blocks if block.continues] == [2]
    (chunk,) = document.chunks()
    assert (chunk.markdown, chunk.pages, [page for page, _ in chunk.boxes]) == (document.markdown, [1, 2], [1, 2, 1])


def test_a_paragraph_that_has_ended_is_not_joined():
    assert not any(block.continues for block in read(broken_paragraph("stand.", "Free")).blocks)


def test_two_halves_cannot_make_markup():
    assert "&lt- t;" in Rendered(read(broken_paragraph("a&lt-", "t;")).markdown).text


def long_table(second_header, ruled=True, caption="", pages=(28, 17)):
    pdf, done = pdfs.Pdf(), 0
    for count in pages:
        page, header = pdf.page(), second_header if done else HEADER
        rows = ROWS[done : done + count]
        page.text(caption if done else "", y=90, size=10)
        page.table([header, *rows] if header else rows, y=100, ruled=ruled, header=BOLD if header else pdfs.SANS)
        done += count
    return page


@pytest.mark.parametrize("ruled", [True, False])
@pytest.mark.parametrize("header", [HEADER, None])
def test_a_table_is_joined_across_a_page_break(header, ruled):
    document = read(long_table(header, ruled))
    assert document.markdown == pipes([HEADER, *ROWS])
    assert [len(page.tables) for page in document.pages] == [1, 1]


@pytest.mark.parametrize("ruled", [True, False])
def test_one_row_that_is_carried_over_joins_its_table(ruled):
    page = long_table(None, ruled, pages=(28, 1))
    page.paragraphs(pdfs.PARAGRAPHS[0], y=160)
    document = read(page)
    assert document.markdown == f"{pipes([HEADER, *ROWS[:29]])}\n\n{pdfs.PARAGRAPHS[0]}"
    assert document.pages[1].tables[0].rows == [ROWS[28]]


def test_a_carried_row_may_have_an_empty_cell_and_a_cell_of_two_lines():
    page = long_table(None, pages=(28,)).pdf.page()
    for x in (72, 182, 292):
        page.rectangle(x, 100, x + 110, 132)
    page.text("Far", 77, 113, 10).text("shed", 77, 125, 10).text("12", 297, 113, 10)
    assert read(page).markdown.endswith(" |\n| Far shed |  | 12 |")


@pytest.mark.parametrize("parts", [[("Signed", 77), ("Dated", 297)], [("A sentence that runs across the columns", 77)]])
def test_a_line_that_does_not_fit_the_columns_is_no_row(parts):
    page = long_table(None, pages=(28,)).pdf.page()
    for text, x in parts:
        page.text(text, x, 113, 10)
    assert not read(page).pages[1].tables


def test_a_caption_that_says_continued_follows_the_whole_table():
    document = read(long_table(HEADER, caption="Table 1 (continued)"))
    assert document.markdown == pipes([HEADER, *ROWS]) + "\n\nTable 1 (continued)"


@pytest.mark.parametrize(
    "options",
    [
        {"second_header": ["Shed", "Crop", "Crates"]},
        {"second_header": HEADER, "caption": "Table 2. Last year"},
        {"second_header": HEADER, "pages": (5, 5)},
    ],
)
def test_another_table_on_the_next_page_stays_apart(options):
    assert read(long_table(**options)).markdown.count("| --- | --- | --- |") == 2


def test_pages_that_are_not_neighbours_are_not_joined():
    document = read(long_table(HEADER))
    assert "".join(pdfq.iter_markdown(document.pages[1:])) == document.pages[1].markdown
    assert "".join(pdfq.iter_markdown(document.pages[::-1])).count("| --- | --- | --- |") == 2


def test_a_table_is_joined_across_many_pages():
    pdf = pdfs.Pdf()
    for number in range(66):
        pdf.page(height=200).table([HEADER, *ROWS[number % 40 :][:5]], y=50)
    markdown = "".join(pdfq.iter_markdown(pdfq.iter_pages(pdf.bytes(), ocr="off")))
    assert markdown == pipes([HEADER, *(row for number in range(66) for row in ROWS[number % 40 :][:5])])


def test_chunks_are_cut_at_sections(report):
    chunks = report.chunks()
    assert [(chunk.headings, chunk.pages) for chunk in chunks] == [
        (["Part A", "Traffic"], [1]),
        (["Part B", "Traffic"], [2]),
    ]
    assert "\n\n".join(chunk.markdown for chunk in chunks) == report.markdown
    assert chunks[0].boxes == [(1, block.box) for block in report.pages[0].blocks[1:-1]]


@pytest.mark.parametrize("most", [80, 150, 400])
def test_chunks_keep_to_their_size_and_lose_nothing(report, most):
    chunks = report.chunks(most)
    assert max(len(chunk.markdown) for chunk in chunks) <= most
    shown = [word for chunk in chunks for word in words(Rendered(chunk.markdown).text) if word not in HEADER]
    assert shown == [word for word in words(Rendered(report.markdown).text) if word not in HEADER]
    assert not any(chunk.markdown.splitlines()[-1].startswith("#") for chunk in chunks)


@pytest.mark.parametrize("most", [1, 300])
def test_a_table_is_cut_between_rows_under_its_header(most):
    document, rows = read(long_table(HEADER)), []
    for chunk in document.chunks(most):
        header, _, *lines = chunk.markdown.split("\n")
        assert header == "| Tree | Kind | Fruit |"
        assert len(chunk.markdown) <= most or len(lines) == 1
        assert chunk.pages == sorted({1 + (index >= 28) for index in range(len(rows), len(rows) + len(lines))})
        assert sum(box.bottom - box.top + 10 for _, box in chunk.boxes) == pytest.approx(20 * len(lines))
        rows += lines
    assert rows == pipes([HEADER, *ROWS]).split("\n")[2:]


@pytest.mark.parametrize("most", [0, -1, 2.5, "2000", None])
def test_a_size_that_is_not_one(report, most):
    with pytest.raises(pdfq.UsageError, match="max_characters"):
        report.chunks(most)


SPANS = ["word", "End.", "#", "1.", "\\*", "&lt;b>", "`a <b> c`", "**bold `<i>` text**", "*two words*", "x<sup>2</sup>"]


@settings(max_examples=300)
@given(st.lists(st.sampled_from(SPANS), max_size=12), st.integers(20, 60))
def test_a_cut_paragraph_shows_the_same_text(spans, room):
    markdown = " ".join(["Start", *spans])
    pieces = [piece for piece, _, _ in cut_text(markdown, room, room)]
    assert max(map(len, pieces)) <= room
    assert "".join(Rendered("\n\n".join(pieces)).text.split()) == "".join(Rendered(markdown).text.split())


def test_a_paragraph_in_two_columns_has_a_box_in_each():
    page, lines = new_page(), pdfs.wrap(" ".join(PARAGRAPHS).replace(".", ",").lower(), 220)[:20]
    for index, line in enumerate(lines):
        page.text(line, 72 + 250 * (index // 10), 100 + 14 * (index % 10))
    (block,) = read(page).blocks
    assert [box.x0 for box in block.boxes] == [72, 322]
    assert block.box == block.boxes[0].union(block.boxes[1])


def test_a_long_run_of_signs_is_escaped_whole():
    run = "x<1," * 50_000
    assert read(pdfs.Pdf().page(width=200_000).text(run, y=300, size=1)).markdown == run
