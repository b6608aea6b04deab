"""`repair_pdf` writes what OCR read as invisible text. Poppler is the witness."""

import codecs
import io
import re
import subprocess

import numpy as np
import pikepdf
import pytest

import pdfq
from tests import pdfs
from tests.ocr.reading import TEXT, Spy, likeness, picture_of, read, shown_in, small_page

LINE = " ".join(TEXT.split()[:9])
HEADING = "Quarterly Dredging Summary"


def copy_of(data, **options):
    result = pdfq.repair_pdf(data, copy := io.BytesIO(), **options)
    assert (result.ocr_pages, result.unread_pages) == ([1], [])
    assert np.array_equal(pdfs.render(data), pdfs.render(copy.getvalue()))
    return copy.getvalue()


def poppler(data, *options):
    return subprocess.run(
        ["pdftotext", *options, "-", "-"], input=data, capture_output=True, check=True
    ).stdout.decode()


def middles(data):
    found = re.findall(
        r'xMin="(.+?)" yMin="(.+?)" xMax="(.+?)" yMax="(.+?)">(.+?)<', poppler(data, "-bbox", "-cropbox")
    )
    return {word: np.reshape(box, (2, 2)).astype(float).mean(axis=0) for *box, word in found}


def changed(data, **entries):
    with pikepdf.open(io.BytesIO(data)) as pdf:
        for name, value in entries.items():
            pdf.pages[0][f"/{name}"] = value
        pdf.save(result := io.BytesIO())
    return result.getvalue()


@pytest.mark.parametrize(
    "entries", [{}, {"Rotate": 90, "CropBox": [20, 30, 470, 250]}, {"Rotate": 180}, {"Rotate": 270, "UserUnit": 2}]
)
def test_words_stand_where_the_scan_shows_them(rapid, entries):
    original = small_page(LINE)
    expected = middles(changed(original, **entries))
    found = middles(copy_of(changed(pdfs.scanned(original, dpi=200), **entries), **rapid))
    assert found.keys() == expected.keys()
    assert max(np.abs(found[word] - expected[word]).max() for word in found) < 2.5


def test_a_skewed_scan_is_read_back_without_ocr(rapid):
    data = pdfs.scanned(small_page(), dpi=200, skew=2)
    copy = copy_of(data, **rapid)
    page = read(copy, ocr="off")
    assert page.source == "native"
    assert likeness(page.text, TEXT) == likeness(poppler(copy), TEXT) == 1
    ink = np.asarray(pdfs.render(data, dpi=72)) < 160
    assert all(ink[round(y) - 2 : round(y) + 3, round(x) - 3 : round(x) + 4].any() for x, y in middles(copy).values())


@pytest.mark.parametrize("in_form", [False, True])
def test_a_bad_layer_is_deleted(rapid, in_form):
    pdf = pdfs.Pdf()
    page = pdf.page(480, 260)
    page.image(picture_of())
    page.paragraphs([codecs.encode(TEXT, "rot13")], 40, 60, width=400, state="3 Tr")
    page.text("Filed in March", 40, 20, font=pdfs.SERIF)
    data = pdf.bytes()
    if in_form:
        with pikepdf.open(io.BytesIO(data)) as old:
            old.add_blank_page(page_size=(480, 260)).add_overlay(old.pages[0])
            del old.pages[0]
            old.save(buffer := io.BytesIO())
        data = buffer.getvalue()
    copy = copy_of(data, **rapid)
    assert likeness(poppler(copy), f"Filed in March {TEXT}") == 1
    assert likeness(read(copy, ocr="off", repair=False).raw_text, f"Filed in March {TEXT}") == 1


def test_visible_text_that_ocr_replaced_no_longer_extracts(rapid):
    pdf = pdfs.Pdf()
    page = pdf.page()
    page.text(HEADING, size=16, font=pdfs.Font(bare=True, claims=dict.fromkeys(HEADING.replace(" ", ""), "\ue123")))
    page.text(LINE, y=120)
    copy = copy_of(pdf.bytes(), force_ocr_all=True, **rapid)
    assert poppler(copy).split() == read(copy, ocr="off").text.split() == f"{HEADING} {LINE}".split()


def test_right_to_left_words_can_be_found(tessdata):
    pdf = pdfs.Pdf()
    pdf.page(480, 260).image(shown_in("he", pdfs.PROSE["he"]))
    assert likeness(poppler(copy_of(pdf.bytes())), pdfs.PROSE["he"]) > 0.9


def test_a_page_that_ocr_cannot_read_is_left_alone():
    data = pdfs.scanned(small_page())
    result = pdfq.repair_pdf(data, copy := io.BytesIO(), ocr_engine=Spy("", 0))
    assert (result.ocr_pages, result.unread_pages, poppler(copy.getvalue()).strip()) == ([], [1], "")
