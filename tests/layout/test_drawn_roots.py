"""Root signs that are lines and no glyph, in the ways that equation editors draw them."""

import io
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pdfq
from pdfq import damage
from tests import pdfs

SIZE, BASELINE, SIGN = 11, 200, 7
PROSE = "The wardens walk the rows twice a year and count the fruit on three marked branches"


def path(page, points, paint="S"):
    first, *others = (f"{x:.2f} {page.height - y:.2f}" for x, y in points)
    page.raw(f"q 0.5 w {first} m {' l '.join(others)} l {paint} Q")


def one_line(page, points):
    path(page, points)


def tail_apart(page, points):
    path(page, points[2:])
    path(page, points[2::-1])


def four_lines(page, points):
    for segment in pairwise(points):
        path(page, segment)


def four_slivers(page, points):
    for (x0, y0), (x1, y1) in pairwise(points):
        dx, dy = (0, 0.6) if y0 == y1 else (0.6, 0)
        path(page, [(x0, y0), (x1, y1), (x1 + dx, y1 + dy), (x0 + dx, y0 + dy)], "h f")


def filled_and_stroked(page, points):
    path(page, points + [(x + 0.3, y + 0.5) for x, y in reversed(points)], "h f")
    path(page, points)


WAYS = [one_line, tail_apart, four_lines, four_slivers, filled_and_stroked]


def root(page, x, width, top=BASELINE - 10, bottom=BASELINE + 1, draw=one_line):
    points = [(x, bottom - 3.5), (x + 1.3, bottom - 4.2), (x + 3.5, bottom), (x + SIGN, top)]
    draw(page, [*points, (x + SIGN + width + 1, top)])


def page_of_prose():
    pdf = pdfs.Pdf()
    page = pdf.page()
    for line in (-2, -1, 1, 2):
        page.text(PROSE, y=BASELINE + 15 * line)
    return pdf, page


def sentence(radicand, draw=one_line, is_drawn_last=False, x=pdfs.MARGIN):
    pdf, page = page_of_prose()
    before, after = "and they take the height of a tree to be ", " metres, or a little more than that"
    start, width = x + pdfs.SANS.width(before, SIZE), pdfs.SANS.width(radicand, SIZE)
    parts = [(before, x), (radicand, start + SIGN + 0.5), (after, start + SIGN + width + 1)]
    if is_drawn_last:
        parts.append(parts.pop(1))
    for text, left in parts:
        if text is radicand and is_drawn_last:
            page.text(PROSE, y=BASELINE + 45)
        page.text(text, left, BASELINE)
    root(page, start, width, draw=draw)
    return pdf.bytes()


def read(data):
    (page,) = pdfq.process_pdf(data, ocr="off").pages
    assert page.source == "native"
    return page


@pytest.mark.parametrize("is_drawn_last", [False, True])
@pytest.mark.parametrize("draw", WAYS)
def test_a_drawn_root_stands_in_its_sentence(draw, is_drawn_last):
    page = read(sentence("20 + 15", draw, is_drawn_last))
    assert r"a tree to be $\sqrt{20 + 15}$ metres, or" in page.markdown
    assert "a tree to be √(20 + 15) metres, or" in page.text
    assert page.raw_text.count("√") == 1


@settings(max_examples=30, derandomize=True, deadline=None)
@given(st.integers(1, 10**6), st.sampled_from(WAYS), st.floats(20, 90), st.booleans())
def test_any_number_keeps_its_root(number, draw, x, is_drawn_last):
    assert rf"be $\sqrt{{{number}}}$ metres" in read(sentence(str(number), draw, is_drawn_last, x)).markdown


def displayed():
    pdf = pdfs.Pdf()
    page = pdf.page()
    page.paragraphs([PROSE + " " + PROSE], y=130)
    page.text("7 =", 270, BASELINE)
    return pdf, page


def latex_of(pdf, page):
    page.text("(1)", 520, BASELINE).paragraphs([PROSE + " " + PROSE], y=250)
    (formula,) = [block.formula for block in read(pdf.bytes()).blocks if block.formula]
    assert formula.doubt is None
    return formula.latex


def test_a_tall_root_covers_a_fraction():
    pdf, page = displayed()
    page.text("98", 303, BASELINE - 7).text("2", 306.5, BASELINE + 9).line(302.5, BASELINE - 3, 317.5, BASELINE - 3)
    root(page, 295, 16, BASELINE - 18, BASELINE + 11)
    assert latex_of(pdf, page) == r"7 = \sqrt{\frac{98}{2}}"


def test_a_root_may_have_an_index_and_hold_another():
    pdf, page = displayed()
    page.text("3", 295, BASELINE - 6, 6).text("1+", 303, BASELINE).text("9", 328, BASELINE)
    root(page, 320, 8)
    root(page, 295, 35, BASELINE - 13, BASELINE + 2)
    assert latex_of(pdf, page) == r"7 = \sqrt[3]{1 + \sqrt{9}}"


X, Y = 300, 400
OTHER_DRAWINGS = {
    "a tick": [(X - 7, Y - 4), (X - 4, Y), (X, Y - 10)],
    "a slanted box": [(X - 4, Y + 1), (X, Y - 10), (X + 18, Y - 10), (X + 14, Y + 1), (X - 4, Y + 1)],
    "a leader to a label": [(X - 4, Y + 1), (X, Y - 10), (X + 16, Y - 10)],
    "a plateau in a chart": [(X - 7, Y - 4), (X - 4, Y + 1), (X, Y - 10), (X + 60, Y - 10)],
    "a line that goes on": [(X - 60, Y + 20), (X - 7, Y - 4), (X - 4, Y + 1), (X, Y - 10), (X + 16, Y - 10)],
    "the sign for a surface's finish": [(X - 17, Y), (X - 11.5, Y + 10), (X, Y - 10), (X + 16, Y - 10)],
}


@pytest.mark.parametrize("name", OTHER_DRAWINGS)
def test_other_drawings_over_a_number_are_no_roots(name):
    pdf, page = page_of_prose()
    path(page.text("16", X + 1, Y), OTHER_DRAWINGS[name])
    assert read(pdf.bytes()).text.endswith("branches\n\n16")


def test_a_sign_over_hidden_text_or_none_adds_nothing():
    pdf, page = page_of_prose()
    root(page, 100, 14)
    root(page.text("16", 308, BASELINE, state="1 g"), 300, 14)
    assert "√" not in read(pdf.bytes()).raw_text


def test_a_page_with_a_root_can_be_damaged_and_repaired():
    broken = damage.pdf(sentence("49"), "shift").data
    copy = pdfq.repair_pdf(broken, mended := io.BytesIO(), ocr="off")
    assert copy.repairs
    assert r"a tree to be $\sqrt{49}$ metres" in read(mended.getvalue()).markdown
    assert np.array_equal(pdfs.render(mended.getvalue()), pdfs.render(broken))
