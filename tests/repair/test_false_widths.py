"""A font whose stated widths are false, on a page that looks right since each glyph is put in its place."""

import io

import pikepdf
import pytest

import pdfq
from tests import pdfs

TEXT = "Let me give an example of what Software will make of it"


def with_one_width_for_all(width, step=None):
    pdf, font, x = pdfs.Pdf(), pdfs.Font("DejaVuSans", "type0"), 72
    page = pdf.page()
    for character in TEXT:
        page.text(character, x, 100, 10, font)
        x += step or font.width(character, 10)
    with pikepdf.open(io.BytesIO(pdf.bytes())) as opened:
        (face,) = next(iter(opened.pages[0].Resources.Font.values())).DescendantFonts
        del face.W
        face.DW = width
        opened.save(output := io.BytesIO())
    return pdfq.process_pdf(output.getvalue(), ocr="off").pages[0]


@pytest.mark.parametrize("width", [300, 500, 1000])
def test_words_are_neither_split_nor_joined(width):
    page = with_one_width_for_all(width)
    assert (page.text, page.source) == (TEXT, "native")


def test_letters_that_are_set_as_widely_as_stated_stay_words():
    assert with_one_width_for_all(1000, step=10).text == TEXT
