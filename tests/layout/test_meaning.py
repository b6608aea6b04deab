"""Words and figures keep their meaning: scripts, ligatures, the spaces round maths, clipped cells and struck words."""

import pytest
from layout_tools import Rendered, columns, lay_out, new_page, read

from tests import pdfs

SIZE = 11


def with_script(base, script, rise, rest=" cells"):
    page = new_page().text(base, 72, 100)
    x = 72 + pdfs.SANS.width(base, SIZE)
    page.text(script, x, 100 - rise, 7)
    return page.text(rest, x + pdfs.SANS.width(script, 7), 100)


@pytest.mark.parametrize(
    ("base", "script", "rise", "expected"),
    [
        ("It held 4 × 10", "6", 4, "It held 4 × 10⁶"),
        ("It held 10", "-12", 4, "It held 10⁻¹²"),
        ("Built in 1987", "2,3", 4, "Built in 1987²,³"),
        ("It held 10", "1.5", 4, "It held 10^(1.5)"),
        ("It held 2", "n", 4, "It held 2^n"),
        ("It held 2", "n+1", 4, "It held 2^(n+1)"),
        ("On the 21", "st", 4, "On the 21st"),
        ("It held 101", "2", -2, "It held 101₂"),
        ("It held CO", "2", -2, "It held CO2"),
    ],
)
def test_a_script_never_joins_the_number_before_it(base, script, rise, expected):
    (page,) = read(with_script(base, script, rise)).pages
    tag = "sup" if rise > 0 else "sub"
    assert page.text == expected + " cells"
    assert page.markdown == f"{base}<{tag}>{script}</{tag}> cells"
    assert page.raw_text == f"{base}{script} cells"


def test_an_exponent_in_a_table_cell_is_marked():
    page = new_page()
    page.table([["Sample", "Cells"], ["Pear", "10"], ["Plum", "12"]])
    cell = next(item for item in read(page).pages[0].items if item.text == "10")
    page.text("6", cell.box.x1, cell.box.bottom - 6, 6.5)
    assert "10⁶" in [cell.text for cell in read(page).pages[0].tables[0].cells]


@pytest.mark.parametrize("ligature", ["fi", "ﬁ"])
def test_a_space_drawn_inside_a_ligature_does_not_split_the_word(ligature):
    runs = [("con", 0, 50), ([ligature], 15, 50), (" ", 17, 50, 6), ("rm it", 20, 50)]
    assert lay_out(columns(runs)).text == "confirm it"


def test_a_space_after_a_ligature_stays():
    runs = [("sta", 0, 50), (["ff"], 15, 50), (" ", 17, 50, 6), (" room", 20, 50)]
    assert lay_out(columns(runs)).text == "staff room"


def test_the_gaps_round_maths_are_not_taken_for_letter_spacing():
    runs = [
        ("yielding", 0, 50),
        ("a", 42.2, 50),
        ("K", 49.8, 50, 10, 2),
        ("×", 55.9, 50, 10, 1),
        ("N", 61.4, 50, 10, 2),
    ]
    assert lay_out(columns(runs)).text.startswith("yielding a K")


@pytest.mark.parametrize(
    ("first", "width", "second", "sign"), [("\u0338", 0, "=", "≠"), ("↦", 0, "→", "↦"), ("−", 3.3, "→", "⟶")]
)
def test_a_sign_drawn_in_two_parts_is_one(first, width, second, sign):
    page = columns([("x", 0, 50), (first, 8, 50), (second, 8 + width, 50), ("y", 16 + width, 50)])
    page.glyphs["advance"][1] *= width > 0
    assert lay_out(page).text == f"x {sign} y"


@pytest.mark.parametrize("ruled", [True, False])
@pytest.mark.parametrize("edge", [150, 152, 154, 156])
def test_a_clipped_cell_does_not_take_its_neighbours_number(ruled, edge):
    page = new_page()
    rows = [("Item", "Count", "Shed"), ("Longhandledpruningsaws", "14", "North"), ("Basket", "32", "South")]
    for y, (item, count, shed) in zip((100, 114, 128), rows, strict=True):
        page.raw(f"q 70 0 {edge - 70} 792 re W n").text(item, 72, y, 10).raw("Q")
        page.text(count, edge + 1, y, 10).text(shed, 240, y, 10)
    for x in (70, edge, 238, 300) * ruled:
        page.line(x, 89, x, 131)
    for y in (89, 103, 117, 131) * ruled:
        page.line(70, y, 300, y)
    result = read(page)
    assert "14" in result.text.split()
    assert not ruled or "| 14 | North |" in result.markdown


def struck(before, crossed, after, height=0.3, overshoot=0):
    page = new_page().text(before + crossed + after, 72, 100)
    x0, x1 = (72 + pdfs.SANS.width(text, SIZE) for text in (before, before + crossed))
    return read(page.line(x0 - overshoot, 100 - height * SIZE, x1 + overshoot, 100 - height * SIZE)).pages[0]


@pytest.mark.parametrize("parts", [("The fee is ", "forty pounds", " fifty pounds"), ("Due in 20", "19", "20 at last")])
def test_struck_words_are_marked(parts):
    page = struck(*parts)
    assert page.text == page.markdown == "{}~~{}~~{}".format(*parts)
    assert page.raw_text == "".join(parts)


def test_struck_punctuation_inside_a_word_is_still_struck_in_markdown():
    shown = Rendered(struck("The fee", "(s)", "due").markdown)
    assert "<del>(s)</del>" in shown.html


@pytest.mark.parametrize("line", [{"height": -0.12}, {"height": 0.8}, {"overshoot": 40}])
def test_an_underline_or_a_grid_line_strikes_nothing(line):
    assert struck("", "Forty pounds", "", **line).markdown == "Forty pounds"


def test_a_wide_stroke_behind_text_strikes_nothing():
    page = new_page().line(70, 97, 74 + pdfs.SANS.width("Forty pounds", SIZE), 97, "14 w 1 1 0.6 RG")
    assert read(page.text("Forty pounds", 72, 100)).markdown == "Forty pounds"


@pytest.mark.parametrize(
    ("text", "markdown"), [("Pay $5 or US$7 now", r"Pay \$5 or US\$7 now"), ("Pay $5 now", "Pay $5 now")]
)
def test_a_price_never_starts_a_formula(text, markdown):
    assert read(new_page().text(text)).markdown == markdown
