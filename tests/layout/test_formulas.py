"""Formulas, on pages that pdfLaTeX set (`scripts/formula_round_trips.py --save` makes them) and on pages built here."""

import io
import json
import pickle
import re
import subprocess
import sys
import unicodedata
from collections import Counter
from pathlib import Path

import numpy as np
import pikepdf
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from layout_tools import FONTS, Rendered, columns, new_page, read
from pdfminer.layout import LAParams
from random_formulas import outcome

import pdfq
from pdfq.layout import Composer, FormulaFinder, group
from pdfq.model import IMAGE, Box, Gap
from tests import pdfs
from tests.repair.old_ghostscript import pooled

FILES = Path(__file__).parent / "files"
EXAMPLE = Path(__file__).parents[2] / "docs" / "formulas.pdf"
SOURCES = json.loads((FILES / "random.json").read_text())
PROSE = "The wardens walk the rows twice a year and count the fruit on three marked branches"
ITALIC = next(index for index, font in enumerate(FONTS) if font.italic)


@pytest.fixture(scope="module")
def paper():
    return pdfq.process_pdf(EXAMPLE, ocr="off")


def opened(name):
    return pdfq.process_pdf(FILES / name, ocr="off")


def formulas_of(document):
    return [block.formula for block in document.blocks if block.kind == "formula"]


def letters_and_digits(text):
    return Counter(c for c in unicodedata.normalize("NFKD", text) if c.isascii() and c.isalnum())


@pytest.mark.parametrize("producer", SOURCES)
def test_random_formulas_come_back_as_they_were_written_or_are_marked(producer):
    found = {formula.number: formula for formula in formulas_of(opened(f"random-{producer}.pdf"))}
    outcomes = Counter(outcome(found.get(str(n)), source, producer) for n, source in enumerate(SOURCES[producer], 1))
    assert outcomes["the same"] >= (25 if producer == "libreoffice" else 28)
    assert outcomes["different"] <= 1  # a line under a numerator looks the same as one over its denominator


@pytest.mark.parametrize("font", ["computer-modern", "bitmaps"])
def test_formulas_that_are_seldom_set(font):
    found = formulas_of(opened(f"unusual-{font}.pdf"))
    assert [(formula.number, formula.doubt) for formula in found] == [(str(number), None) for number in range(1, 10)]
    assert [formula.latex for formula in found] == [
        r"A = \left[ \begin{array}{cc|c} 1 & 2 & x \\ 3 & 4 & y \end{array} \right]",
        r"B = \left( \begin{array}{c|c} P & Q \\ \hline R & \frac{a}{b} \end{array} \right)",
        r"C = \left( \begin{array}{cc} p & q \\ \hline r & s \end{array} \right)",
        r"\dddot{x} + \ddot{y} = \dddot{Q}_{k}",
        r"n = new\_count + 1",
        r"y = \frac{df}{dz}\bigg|_{z=0}z + \frac{dg}{dz}\bigg|_{z=1}w",
        r"u = \left(1 - \frac{s}{M}\right)^{-2},",
        r"v = \left|\sqrt{\frac{a}{b}}\right|",
        r"R(u) = c\sum_{v}R(v)",
    ]


def test_italics_are_told_by_their_outlines_where_the_fonts_have_codes_for_names():
    with pikepdf.open(EXAMPLE) as pdf:
        fonts = [item for item in pdf.objects if isinstance(item, pikepdf.Dictionary) and "/FontDescriptor" in item]
        for number, font in enumerate(fonts):
            if re.search(r"CM(MI|R)\d", str(font.BaseFont)):
                font.BaseFont = font.FontDescriptor.FontName = pikepdf.Name(f"/AdvP{number}")
                font.FontDescriptor.ItalicAngle, font.FontDescriptor.Flags = 0, 4
        pdf.save(renamed := io.BytesIO())
    found = formulas_of(pdfq.process_pdf(renamed.getvalue(), ocr="off"))
    assert [found[0].latex, found[2].latex] == [r"m = \frac{a + b}{2}", "f(x) = x^{2} + 1"]


def test_a_formula_in_pooled_bitmaps_is_marked_since_its_sizes_are_estimates():
    found = formulas_of(pdfq.process_pdf(pooled((FILES / "unusual-bitmaps.pdf").read_bytes()), ocr="off"))
    assert found
    assert all(formula.doubt for formula in found)


def equation(runs, shapes=(), **columns_of_glyphs):
    """The formula "z = ..." between two lines of prose. The runs start at x = 240, on the baseline 150."""
    start = [(PROSE, 50, 100), ("z", 220, 150, 10, ITALIC), ("=", 228, 150)]
    content = columns([*start, *runs, ("(7)", 450, 150), (PROSE, 50, 200)], shapes)
    for name, value in columns_of_glyphs.items():
        content.glyphs[name][len(PROSE) + 2] = value
    (formula,) = formulas_of(laid_out(content))
    return formula


A, B = ("a", 241, 143, 10, ITALIC), ("b", 241, 157, 10, ITALIC)


@pytest.mark.parametrize(
    ("runs", "shapes", "latex"),
    [
        ([A, B], [(240, 147, 247, 147.5, 1, True), (240, 147, 247, 147.5, 1, False)], r"\frac{a}{b}"),
        ([A, B, *[("-", x, 149.6) for x in (240, 241, 242)]], [], r"\frac{a}{b}"),
        ([("a", 243, 150, 10, ITALIC)], [(x, 141, x, 153, 0, False) for x in (241, 250)], r"\left|a\right|"),
        ([("a", 240, 150, 10, ITALIC), ("~", 240, 144.5)], [], r"\tilde{a}"),
        ([("a’", 240, 150, 10, ITALIC), ("i", 250, 152, 7, ITALIC), ("2", 250, 146, 7)], [], "a{'}_{i}^{2}"),
        ([("√", 240, 150), ("‾", 245, 149.5), ("‾", 250, 149.5), ("ab", 245, 150, 10, ITALIC)], [], r"\sqrt{ab}"),
        ([("Σ", 240, 153, 15), ("i", 242, 161, 7, ITALIC), ("a", 250, 150, 10, ITALIC)], [], r"\sum_{i}a"),
    ],
    ids=["a bar drawn twice", "hyphens", "bars that are lines", "a tilde", "an apostrophe", "overlines", "a sigma"],
)
def test_what_equation_editors_draw_in_their_own_way(runs, shapes, latex):
    formula = equation(runs, shapes)
    assert (formula.latex, formula.doubt) == (f"z = {latex}", None)


@pytest.mark.parametrize("order", ["⎛⎜⎝⎞⎟⎠", "⎛⎝⎜⎞⎠⎟", "⎝⎠⎜⎟⎛⎞"])
def test_the_pieces_of_tall_brackets_may_be_drawn_in_any_order(order):
    places = {piece: (x, 140 + 10 * row) for x, side in ((240, "⎛⎜⎝"), (255, "⎞⎟⎠")) for row, piece in enumerate(side)}
    runs = [("a", 247, 143, 10, ITALIC), ("b", 247, 157, 10, ITALIC), *[(piece, *places[piece]) for piece in order]]
    formula = equation(runs, [(246, 147, 253, 147.5, 1, True)])
    assert (formula.latex, formula.doubt) == (r"z = \left(\frac{a}{b}\right)", None)


@pytest.mark.parametrize(
    ("runs", "reason"),
    [
        ([("m", 240, 150, 10, ITALIC), ("k", 240.5, 156, 7, ITALIC)], "subscript or superscript"),
        ([("m", 240, 150, 10, ITALIC), ("k=", 245, 152, 7, ITALIC)], "subscript or superscript"),
        ([("m", 240, 150, 10, ITALIC), ("n", 250, 157.8, 10, ITALIC)], "rows"),
        ([("m", 240, 150, 10, ITALIC), ("k(", 245, 152, 7, ITALIC)], "bracket"),
        ([("√", 240, 150), ("m", 246, 150, 10, ITALIC)], "root"),
    ],
)
def test_a_formula_that_no_program_would_set_so_keeps_its_latex_and_says_so(runs, reason):
    formula = equation(runs)
    assert formula.parsed
    assert reason in formula.doubt
    assert Rendered(formula.markdown).comments == [f"formula not sure: {formula.doubt}"]


def test_a_bar_before_an_operator_is_no_relation_however_it_is_spaced():
    runs = [("‖", 240, 150), ("S", 245, 150, 10, ITALIC), ("‖", 252, 150), ("+", 260, 150), ("1", 268, 150)]
    assert r"\parallel" not in equation(runs).latex


def test_a_formula_with_a_glyph_that_repair_was_unsure_of_is_marked():
    runs = [("v", 240, 150, 10, ITALIC)]
    assert (equation(runs, confidence=0.97).doubt, bool(equation(runs, confidence=0.7).doubt)) == (None, True)


def test_part_of_an_inline_formula_is_not_written_as_if_it_were_whole():
    runs = [("we find", 50, 100), ("1", 102, 95), ("+", 108, 95), ("3", 108, 107), ("at last", 130, 100)]
    bar = [(95, 97.2, 125, 97.6, 1, True)]
    in_turn = [runs[0], ("n", 96, 95, 10, ITALIC), *runs[1:]]
    assert "$" in laid_out(columns([("x", 50, 60, 10, ITALIC), ("=", 58, 60), *in_turn], bar)).markdown
    late = [("x", 50, 60, 10, ITALIC), ("=", 58, 60), *runs, (PROSE, 50, 130), ("n", 114, 95, 10, ITALIC)]
    assert "$" not in laid_out(columns(late, bar)).markdown


@pytest.mark.parametrize("path", [EXAMPLE, FILES / "random-computer-modern.pdf", FILES / "random-times.pdf"])
def test_every_glyph_is_used_once(path):
    document = pdfq.process_pdf(path, ocr="off")
    for page in document.pages:
        text = re.sub(r"binom|(?:over|under)line|hat", "", page.text.replace("∛", "3"))
        raw_text = re.sub("hat", "", page.raw_text)
        assert letters_and_digits(text) == letters_and_digits(raw_text)


def test_a_displayed_formula_is_one_block_with_its_number(paper):
    first, second = [block for block in paper.blocks if block.kind == "formula"][:2]
    assert (first.markdown, first.text) == (r"$$m = \frac{a + b}{2}$$", "m = (a + b)/2")
    assert second.markdown == r"$$s = \sqrt{\frac{1}{n}\sum_{i=1}^{n}(x_{i} - \bar{x})^{2}}. \tag{1}$$"
    assert second.text.endswith("  (1)")
    assert first.box.bottom < second.box.top
    assert second.to_dict()["formula"] == {"latex": second.formula.latex, "number": "1", "parsed": True, "doubt": None}
    assert pickle.loads(pickle.dumps(paper)).markdown == paper.markdown


def test_lines_with_a_number_each_are_so_many_formulas(paper):
    assert [(formula.latex, formula.number) for formula in formulas_of(paper)[2:4]] == [
        ("f(x) = x^{2} + 1", "2"),
        (r"g(x) = \sin x \quad \text{for all} \ x \in \mathbb{R}", "3"),
    ]


def test_matrices_and_cases(paper):
    formula = formulas_of(paper)[4]
    assert r"\begin{pmatrix} 1 & 0 & \cdots \\ 0 & \lambda & \vdots \end{pmatrix}" in formula.latex
    assert r"\begin{cases} x & \text{if} \ x > 0 \\ -x & \text{otherwise} \end{cases}" in formula.latex
    assert formula.text == "P = (1, 0, ⋯; 0, λ, ⋮) |x| = {x, if x > 0; −x, otherwise}"


def test_stacked_maths_in_a_line_is_latex_and_the_rest_is_not(paper):
    block = next(block for block in paper.blocks if block.text.startswith("A tree"))
    assert re.findall(r"(?<!\\)\$(.+?)\$", block.markdown) == [r"\frac{1}{2}", "w_{i}^{2}", r"\sqrt{n + 1}"]
    assert r"x<sub>k</sub>, which costs \$5 in the village or \$7" in block.markdown.replace("*", "")
    assert "A tree gives 1/2 of its crop" in block.text
    assert "√(n + 1)" in block.text


def test_the_pages_own_text_cannot_end_a_formula_or_become_markup(paper):
    markdown = formulas_of(paper)[5].markdown
    assert markdown.count("$$") == 2
    assert r"\href" not in markdown
    assert Rendered(markdown).tags == ["p"]
    bare = re.sub(r"\\[{}]", "", markdown)
    assert bare.count("{") == bare.count("}")


def test_a_formula_that_cannot_be_parsed_keeps_its_symbols_and_says_so(paper):
    formula = formulas_of(paper)[6]
    assert (formula.parsed, formula.text) == (False, "u = W M + v")
    assert Rendered(formula.markdown).comments == ["formula not parsed: its symbols, in order"]


def test_a_formula_that_is_not_parsed_keeps_the_styles_of_its_letters():
    formula = equation([("ℭ", 240, 150), ("\ufffd", 246, 150)])
    assert (formula.parsed, formula.latex) == (False, "z = \\mathfrak{C} \\text{\ufffd}")


def test_tables_code_and_chart_labels_are_no_formulas(paper):
    assert len(formulas_of(paper)) == 7
    assert r"$\frac{3}{4}$" in next(block.markdown for block in paper.blocks if block.kind == "table")


@pytest.mark.parametrize(("width", "count"), [(200, 0), (600, 1)])
def test_a_label_on_a_picture_is_no_formula_but_one_on_the_pages_background_is(width, count):
    content = columns(
        [(PROSE, 50, 40), ("x", 245, 190, 10, ITALIC), ("=", 253, 190), ("1", 261, 190), (PROSE, 50, 330)]
    )
    picture = np.array([(255 - width / 2, 100, 255 + width / 2, 300, 90, 90, 8, 999, 0)], IMAGE)
    assert len(formulas_of(laid_out(content._replace(images=picture)))) == count


def test_a_table_with_a_column_of_remarks_is_no_formula():
    runs = [(PROSE, 50, 100), (PROSE, 50, 200)]
    for y, remark in ((140, "the first one is"), (152, "erased and")):
        runs += [("e", 170, y, 10, ITALIC), ("→", 178, y), ("C", 220, y, 10, ITALIC), (remark, 260, y)]
    assert not formulas_of(laid_out(columns(sorted(runs, key=lambda run: run[2]))))


def test_chunks_are_not_cut_inside_a_formula(paper):
    for chunk in paper.chunks(max_characters=120):
        assert len(re.findall(r"(?<!\\)\$", chunk.markdown)) % 2 == 0


def test_an_equation_typed_in_a_word_processor():
    page = new_page().text(PROSE, 72, 100).text(PROSE, 72, 114)
    x = 265
    for text, font, size, rise in [("E", pdfs.ITALIC, 11, 0), (" = ", pdfs.SANS, 11, 0), ("mc", pdfs.ITALIC, 11, 0)]:
        page.text(text, x, 140 - rise, size, font)
        x += font.width(text, size)
    page.text("2", x, 136, 7).text(PROSE, 72, 166)
    assert [formula.latex for formula in formulas_of(read(page))] == ["E = mc^{2}"]


def test_a_formula_with_an_unread_glyph_is_not_called_parsed():
    runs = [(PROSE, 50, 100), ("x", 240, 130, 10, ITALIC), ("=", 248, 130), ("1", 266, 130), (PROSE, 50, 160)]
    layout = laid_out(columns(runs), [Gap(Box(256, 122, 261, 132), "glyph_mismatch")])
    assert [formula.parsed for formula in formulas_of(layout)] == [False]


def test_a_limit_with_hardly_any_height_is_taken_once():
    runs = [(PROSE, 50, 100), ("z", 220, 150, 10, ITALIC), ("=", 228, 150), ("∑", 238, 150), ("−", 238.7, 157, 7)]
    runs += [("(7)", 450, 150), (PROSE, 50, 200)]
    assert [formula.latex for formula in formulas_of(laid_out(columns(runs)))] == [r"z = \sum_{-}"]


def test_a_centred_title_in_italics_is_no_formula():
    runs = [(PROSE, 50, 100), ("2.5. WCS Registration", 205, 130, 10, ITALIC), (PROSE, 50, 160)]
    runs += [("x", 245, 190, 10, ITALIC), ("=", 253, 190), ("1", 261, 190), (PROSE, 50, 220)]
    assert [formula.text for formula in formulas_of(laid_out(columns(runs)))] == ["x = 1"]


def test_an_inline_formula_between_two_rows_of_a_table_does_not_mix_them():
    runs = [("H", 50, 106, 10, ITALIC), ("1", 55, 102, 7), ("0", 55, 109, 7), ("=", 60, 106)]
    runs += [("3", 90, 100), ("0.133", 130, 100), ("4", 90, 112), ("0.121", 130, 112)]
    layout = laid_out(columns(runs))
    assert "$H_{0}^{1}" in layout.markdown
    assert re.search(r"3\s+0.133", layout.text)
    assert re.search(r"4\s+0.121", layout.text)


def test_a_page_with_no_maths_does_not_load_the_reader(tmp_path):
    (tmp_path / "plain.pdf").write_bytes(new_page().text("Total = 12 + 30").pdf.bytes())
    code = "import sys, pdfq; pdfq.process_pdf(sys.argv[1], ocr='off').markdown; print(*sys.modules)"
    done = subprocess.run(
        [sys.executable, "-c", code, tmp_path / "plain.pdf"], capture_output=True, text=True, check=True
    )
    assert "pdfq.layout.composer" in done.stdout
    assert "formulas.reader" not in done.stdout


def no_program(_font):
    raise LookupError("the page has no font programs")


def laid_out(content, gaps=()):
    composer = Composer(LAParams(), formulas=FormulaFinder(no_program))
    return composer.compose([(content, group(content, LAParams()), gaps)])[0]


SIGNS = st.sampled_from([*"abxy12=+−()[]{}|∑∫√ˆ¯→.,$\\<>%&#_^~`⎛⎝⏟╰", "fi", "$$", "\\end", "</b>", "]("])
GLYPHS = st.tuples(SIGNS, st.integers(0, 14), st.integers(-4, 4), st.sampled_from([5, 7, 10, 10]), st.integers(0, 3))
BARS = st.tuples(st.integers(0, 10), st.integers(1, 6), st.integers(-4, 4))


@settings(max_examples=150, deadline=None, derandomize=True)
@given(st.lists(GLYPHS, min_size=1, max_size=14), st.lists(BARS, max_size=3))
def test_any_heap_of_glyphs_gives_safe_latex_and_loses_no_digit(glyphs, bars):
    runs = [(PROSE, 50, 100), ("z", 220, 150, 10, ITALIC), ("=", 228, 150)]
    runs += [([sign], 238 + 5 * x, 150 + 3.5 * y, size, font) for sign, x, y, size, font in glyphs]
    runs += [("(7)", 450, 150), (PROSE, 50, 200)]
    shapes = [(238 + 5 * x, 147 + 3.5 * y, 238 + 5 * (x + width), 147 + 3.5 * y, 0, False) for x, width, y in bars]
    layout = laid_out(columns(runs, shapes))
    for digit in "12":
        assert letters_and_digits(layout.text)[digit] == letters_and_digits(layout.raw_text)[digit]
    for formula in formulas_of(layout):
        bare = re.sub(r"\\[^A-Za-z]", "", formula.latex)
        assert not set(bare) & set("$%#`~\n")
        assert bare.count("{") == bare.count("}")
        assert bare.count(r"\end") == bare.count(r"\begin")
        assert not Rendered(formula.markdown).links
        assert not re.search(r"<\S", formula.latex)
