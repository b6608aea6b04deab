"""Headings, lists, code, inline styles, links and gaps."""

import pytest
from layout_tools import Rendered, columns, lay_out, new_page, read, styled

import pdfq
from pdfq.model import Box, Gap
from tests import pdfs
from tests.pdfs import BOLD, ITALIC, MONO, PARAGRAPHS, SANS


def headings(markdown):
    return [line for line in markdown.splitlines() if line.startswith("#")]


def sections(page, *titles):
    y = 120
    for text, size, font in titles:
        y = page.text(text, 72, y, size, font).paragraphs(PARAGRAPHS[0], y=y + 20, size=10) + 15
    return page


def test_heading_levels_hold_across_pages():
    pdf = pdfs.Pdf()
    sections(pdf.page(), ("Harbour Works", 20, BOLD), ("The Pier", 14, BOLD), ("Piles", 10, BOLD))
    last = sections(pdf.page(), ("Decking", 10, BOLD), ("The Wall", 14, BOLD))
    assert headings(read(last).markdown) == [
        "# Harbour Works",
        "## The Pier",
        "### Piles",
        "### Decking",
        "## The Wall",
    ]


def test_heading_levels_hold_across_a_long_document():
    pdf = pdfs.Pdf()
    sections(pdf.page(), ("Harbour Works", 20, BOLD), ("Pier", 14, BOLD))
    for number in range(70):
        pdf.page().text("Berth " + "ABCDEFG"[number % 7], 72, 300, 14, BOLD).text(
            f"It holds {number} boats.", y=330, size=10
        )
    pages = list(pdfq.iter_pages(pdf.bytes(), ocr="off"))
    assert headings(pages[-1].markdown) == ["## Berth G"]


def test_numbers_give_the_level_where_the_type_is_the_same():
    page = sections(new_page(), ("1. Methods", 10, BOLD), ("1.1 Divers", 10, BOLD), ("2. Results", 10, BOLD))
    assert headings(read(page).markdown) == ["# 1. Methods", "## 1.1 Divers", "# 2. Results"]


@pytest.mark.parametrize("text", ["Table 2. Tides by month", "Do not moor here when the red flag is flying."])
def test_captions_and_bold_sentences_are_not_headings(text):
    assert headings(read(sections(new_page(), (text, 10, BOLD))).markdown) == []


def listed(*items):
    page, y = new_page(), 200
    for depth, marker, text in items:
        page.text(marker, 72 + 24 * depth, y)
        y = page.paragraphs(text, 92 + 24 * depth, y, width=250) - 8
    return read(page).markdown


def test_nested_lists():
    long = "Check every mooring chain for wear before the winter gales arrive"
    markdown = listed((0, "1.", "Survey"), (1, "•", long), (2, "–", "Shackles"), (1, "•", "Ropes"), (0, "2.", "Repair"))
    assert markdown == f"1. Survey\n   - {long}\n     - Shackles\n   - Ropes\n2. Repair"
    assert Rendered(markdown).tags == ["ol", "li", "ul", "li", "ul", "li", "li", "li"]


def test_a_list_keeps_its_own_numbers_and_letters():
    html = Rendered(listed((0, "3.", "Piers"), (0, "7.", "Walls"), (1, "(a)", "North"), (1, "(b)", "South"))).html
    assert '<ol start="3">' in html
    assert '<ol start="7">' in html
    assert "<li>(b) South</li>" in html


def test_bullets_drawn_as_shapes():
    page = new_page()
    for index, text in enumerate(["Ropes", "Chains", "Fenders"]):
        page.rectangle(72, 194 + 15 * index, 76, 198 + 15 * index, "f").text(text, 86, 200 + 15 * index)
    assert read(page).markdown == "- Ropes\n- Chains\n- Fenders"


@pytest.mark.parametrize("with_prose", [True, False])
def test_code_keeps_its_indentation(with_prose):
    code = ["def tide(hour):", "    if hour < 6:    # ebb", '        return "```"', "", "    return hour * 2  # flood"]
    page = new_page()
    page.paragraphs(PARAGRAPHS[:with_prose])
    for index, line in enumerate(code):
        page.text(line, 90, 300 + 12 * index, 10, MONO)
    assert read(page).markdown.endswith("````\n" + "\n".join(code) + "\n````")


def test_typewritten_prose_is_not_code():
    page = new_page()
    page.paragraphs(PARAGRAPHS[:2], font=MONO, size=10)
    assert read(page).markdown == "\n\n".join(PARAGRAPHS[:2])


def test_inline_styles():
    page = new_page()
    parts = [("A ", SANS), ("very firm", BOLD), (", ", SANS), ("gentle", ITALIC), (" call to ", SANS), ("f(*x)", MONO)]
    x = styled(page, 72, 200, *parts, (" is un", SANS), ("usual", BOLD), (" at 3 m", SANS))
    page.text("2", x, 196, 7).text("of CO", x + 8, 200).text("2", x + 8 + SANS.width("of CO", 11), 202, 7)
    assert read(page).markdown == (
        "A **very firm**, *gentle* call to `f(*x)` is un<b>usual</b> at 3 m<sup>2</sup> of CO<sub>2</sub>"
    )


@pytest.mark.parametrize(
    ("uri", "links"),
    [
        ("https://example.org/a b(c)", ["https://example.org/a%20b%28c%29"]),
        ("mailto:office@example.org", ["mailto:office@example.org"]),
        ("javascript:alert(1)", []),
        (" JaVaScRiPt:https://x", []),
        ("data:text/html,hello", []),
        ("file:///notes.txt", []),
    ],
)
def test_links(uri, links):
    action = f"/A << /S /URI /URI <{uri.encode().hex()}> >>"
    page = pdfs.Pdf().page(entries=f"/Annots [<< /Subtype /Link /Rect [117 588 160 603] {action} >>]")
    page.text("See the [tables] for tides.", y=200)
    rendered = Rendered(read(page).markdown)
    assert (rendered.links, rendered.text.strip()) == (links, "See the [tables] for tides.")


@pytest.mark.parametrize("cap_first", [True, False])
def test_a_drop_cap_joins_its_word(cap_first):
    page, lines = new_page(), pdfs.wrap(PARAGRAPHS[0][1:], 300)
    calls = [(line, 104 if index < 3 else 72, 200 + 14 * index) for index, line in enumerate(lines)]
    calls.insert(0 if cap_first else len(calls), (PARAGRAPHS[0][0], 72, 228, 48))
    for call in calls:
        page.text(*call)
    assert read(page).markdown == PARAGRAPHS[0]


@pytest.mark.parametrize(
    "text",
    [
        "# not a heading",
        "> not a quotation",
        "a | b | c",
        "**not bold** and _not_italic_ and ~~not struck~~",
        "<script>alert(1)</script> <!-- x --> <https://example.org>",
        "[x](javascript:alert(1)) ![y](z.png)",
        "[x]: https://example.org",
        "&lt; &amp; &#42; `tick` back\\slash\\",
        "+ 1",
        "---",
        "1986.",
    ],
)
def test_text_stays_text(text):
    rendered = Rendered(read(new_page().text(text, y=300)).markdown)
    assert (rendered.tags, rendered.comments, rendered.text.strip()) == (["p"], [], text)


@pytest.mark.parametrize("parts", [("[x]", "(javascript:alert)"), ("[x]", ":y"), ("]&", "amp;"), ("]<1", "@a.b>")])
def test_markup_cannot_be_split_between_fonts(parts):
    page = new_page()
    page.paragraphs(PARAGRAPHS[0])
    styled(page, 72, 300, (parts[0], MONO), (parts[1], SANS))
    rendered = Rendered(read(page).markdown)
    assert (rendered.tags, rendered.text.split()[-1]) == (["p", "p"], "".join(parts))


def test_text_stays_text_in_headings_and_cells():
    page = sections(new_page(), ("<b>C*</b> and C #", 20, BOLD))
    page.table([["a|b", "<i>"], ["\\", "`x|`"], ["*", "[x](y)"]], y=400)
    html = Rendered(read(page).markdown).html
    assert "<h1>&lt;b&gt;C*&lt;/b&gt; and C #</h1>" in html
    for cell in ("<th>a|b</th>", "<th>&lt;i&gt;</th>", "<td>\\</td>", "<td>`x|`</td>", "<td>[x](y)</td>"):
        assert cell in html


def test_a_gap_is_marked_where_it_lies_and_once():
    content = columns([("Before the gap.", 72, 200), ("Then", 72, 300), ("a word.", 130, 300)])
    lines = [Gap(Box(72, top, 300, top + 10), "private_use") for top in (220, 232, 244)]
    layout = lay_out(content, [*lines, Gap(Box(97, 292, 125, 302), "c1_controls")])
    assert layout.markdown == (
        "Before the gap.\n\n<!-- unread: private_use -->\n\nThen <!-- unread: c1_controls --> a word."
    )
    assert layout.text == "Before the gap.\n\nThen a word."


def test_text_after_a_gap_is_not_taken_for_html():
    layout = lay_out(columns([("<b>*x*", 130, 300)]), [Gap(Box(72, 292, 125, 302), "scanned")])
    rendered = Rendered(layout.markdown)
    assert (rendered.comments, rendered.tags, rendered.text.strip()) == (["unread: scanned"], ["p"], "<b>*x*")
