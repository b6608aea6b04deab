"""OCR reads only what is missing, and leaves sound text as it is."""

import codecs
import io
from dataclasses import replace

import numpy as np
import pikepdf
import pytest
from pdfminer.layout import LAParams

import pdfq
from pdfq import damage
from pdfq.extract import PdfReader
from pdfq.layout import group
from pdfq.ocr.spans import with_whole_words
from tests import pdfs
from tests.ocr.reading import OTHER_TEXT, TEXT, Spy, likeness, photograph, picture_of, read
from tests.ocr.test_ocr_ink import lettered, stencil

SOUND = "The survey cost £420 ± 15 at 20° below “datum”."
HEADING = "Quarterly Dredging Summary"
LYING = pdfs.Font(bare=True, claims={letter: "\ufffd" for letter in HEADING + TEXT if letter != " "})


@pytest.mark.parametrize("angle", [0, 90, 180, 30])
def test_only_the_broken_line_is_read(engine, angle):
    pdf = pdfs.Pdf()
    page = pdf.page()
    page.text(HEADING, 300, 300, 16, LYING, angle=angle)
    page.paragraphs([SOUND, TEXT], y=400)
    page = read(pdf.bytes(), repair=False, **engine)
    assert [item.text for item in page.items if item.source == "ocr"] == [HEADING]
    assert SOUND in page.text
    assert (page.source, page.has_encoding_issues) == ("mixed", True)


def test_the_engine_sees_nothing_but_the_broken_line():
    pdf = pdfs.Pdf()
    page = pdf.page()
    page.text(HEADING, font=LYING)
    page.paragraphs([TEXT], y=120)
    spy = Spy(HEADING)
    assert read(pdf.bytes(), repair=False, ocr_engine=spy).text.startswith(HEADING)
    (line,) = spy.lines
    assert line.shape[1] / line.shape[0] == pytest.approx(LYING.width(HEADING, 11) / 11 / 1.44, rel=0.15)


def test_a_broken_word_takes_its_place_in_a_sound_line(engine):
    pdf = pdfs.Pdf()
    page, x = pdf.page(), 72
    for text, font in (("Read the ", pdfs.SANS), ("Summary", LYING), (", then pay £5.", pdfs.SANS)):
        page.text(text, x, font=font)
        x += font.width(text, 11)
    assert read(pdf.bytes(), repair=False, **engine).text.strip() == "Read the Summary, then pay £5."


def test_light_text_in_a_broken_font(easy):
    pdf = pdfs.Pdf()
    page = pdf.page()
    page.rectangle(60, 50, 400, 85, "f", "0 0 0.4 rg")
    page.text(HEADING, size=16, font=LYING, state="1 g")
    assert read(pdf.bytes(), repair=False, **easy).text.strip() == HEADING


@pytest.mark.parametrize("kind", ["type0", "type1", "type3", "type3-bitmap"])
@pytest.mark.parametrize("entries", ["", "/Rotate 90 /CropBox [20 30 600 780]", "/UserUnit 2"])
def test_a_whole_page_in_a_broken_font(easy, kind, entries):
    pdf = pdfs.Pdf()
    pdf.page(entries=entries).paragraphs([TEXT[:160]], font=pdfs.Font(kind=kind))
    page = read(damage.pdf(pdf.bytes(), "private-use", strip=True).data, repair=False, **easy)
    assert page.source == "ocr"
    assert likeness(page.text, TEXT[:160]) > 0.92


def test_a_scan_under_a_native_header(engine):
    pdf = pdfs.Pdf()
    page = pdf.page(480, 260)
    page.image(picture_of())
    page.text(SOUND, 40, 20)
    page = read(pdf.bytes(), **engine)
    assert page.text.startswith(SOUND)
    assert likeness(page.text, f"{SOUND} {TEXT}") > 0.95
    assert (page.source, page.ocr_reason) == ("mixed", "scanned")


def test_a_watermark_hides_nothing_of_the_scan_beneath(easy):
    pdf = pdfs.Pdf()
    page = pdf.page(480, 260)
    page.image(picture_of())
    page.text("DRAFT", 80, 180, 90, angle=20, state="0.4 g")
    assert likeness(read(pdf.bytes(), **easy).text, f"DRAFT {TEXT}") > 0.95


def test_a_picture_of_text_between_paragraphs(easy):
    pdf = pdfs.Pdf()
    page = pdf.page()
    page.paragraphs([OTHER_TEXT])
    page.image(picture_of(), (50, 200, 530, 460), jpeg=True)
    page.text(SOUND, y=500)
    text = read(pdf.bytes(), **easy).text
    assert likeness(text, f"{OTHER_TEXT} {TEXT} {SOUND}") > 0.97
    assert text.index(OTHER_TEXT[:30]) < text.index(TEXT[:20]) < text.index(SOUND)


def test_letters_drawn_as_paths_beside_real_text(engine):
    pdf = pdfs.Pdf()
    page = pdf.page()
    page.text(SOUND)
    page.paragraphs([TEXT], y=110, draw=page.paths)
    page = read(pdf.bytes(), **engine)
    assert page.ocr_reason == "vector_text"
    assert page.text.startswith(SOUND)
    assert likeness(page.text, f"{SOUND} {TEXT}") > 0.95


def scan_with_layer(layer):
    pdf = pdfs.Pdf()
    page = pdf.page(480, 260)
    page.image(picture_of(f"{TEXT} {OTHER_TEXT}"))
    page.paragraphs([layer], 40, 60, width=400, state="3 Tr")
    return pdf.bytes()


def test_a_good_invisible_layer_is_kept():
    spy = Spy()
    page = read(scan_with_layer(f"{TEXT} {OTHER_TEXT}"), ocr_engine=spy)
    assert (page.source, spy.lines) == ("native", [])


def test_a_gibberish_invisible_layer_is_replaced(easy):
    page = read(scan_with_layer(codecs.encode(f"{TEXT} {OTHER_TEXT}", "rot13")), **easy)
    assert page.source == "ocr"
    assert likeness(page.text, f"{TEXT} {OTHER_TEXT}") > 0.95


def test_a_layer_with_a_quarter_of_its_words_misread_is_replaced_or_else_flagged(rapid):
    words = f"{TEXT} {OTHER_TEXT}".split()
    words[::3] = [word.replace("e", "c").replace("m", "rn").replace("l", "1") for word in words[::3]]
    data = scan_with_layer(" ".join(words))
    page = read(data, **rapid)
    assert (page.source, page.ocr_reason) == ("ocr", "misread_layer")
    assert likeness(page.text, f"{TEXT} {OTHER_TEXT}") > 0.98
    assert read(data, ocr="off").source == "unread"


def test_a_layer_that_has_ruling_lines_read_as_text_is_replaced(rapid):
    debris = "! r··· ------------------ j ----·---t---- ! ____----- l ! " * 3
    page = read(scan_with_layer(f"{debris} {TEXT} {OTHER_TEXT}"), **rapid)
    assert (page.source, page.ocr_reason) == ("ocr", "misread_layer")
    assert page.text.split() == f"{TEXT} {OTHER_TEXT}".split()


def test_the_leaders_and_blanks_of_a_form_do_not_condemn_its_layer():
    form = "Name ______________________ Date ....................... Signed_______________ " * 3
    assert read(scan_with_layer(f"{TEXT} {form}"), ocr_engine=Spy()).source == "native"


@pytest.mark.parametrize("shift", [(0, 7), (20, 0)])
def test_lines_are_taken_from_the_ink_where_a_fonts_boxes_do_not_fit_it(rapid, shift):
    """Each glyph is drawn away from its place, by the font's matrix."""
    pdf = pdfs.Pdf()
    pdf.page(480, 260).paragraphs([TEXT[:200]], 40, 60, width=380, font=pdfs.Font(kind="type3"))
    with pikepdf.open(io.BytesIO(damage.pdf(pdf.bytes(), "private-use", strip=True).data)) as shifted:
        for font in shifted.pages[0].Resources.Font.values():
            font.FontMatrix[4], font.FontMatrix[5] = shift[0] / 11, shift[1] / 11
        shifted.save(buffer := io.BytesIO())
    page = read(buffer.getvalue(), repair=False, **rapid)
    assert (page.source, page.text.split()) == ("ocr", TEXT[:200].split())


def test_a_layer_that_stops_short_is_completed(easy):
    page = read(scan_with_layer(pdfs.wrap(TEXT, 400)[0]), **easy)
    assert page.source == "mixed"
    assert likeness(page.text, f"{TEXT} {OTHER_TEXT}") > 0.95


def test_a_photograph_and_a_logo_trigger_nothing():
    pdf = pdfs.Pdf()
    page = pdf.page()
    page.image(picture_of("HARBOUR TRUST", size=40), (400, 10, 500, 60))
    page.paragraphs([TEXT])
    page.image(photograph(), (72, 250, 540, 700), jpeg=True)
    spy = Spy()
    assert (read(pdf.bytes(), ocr_engine=spy).source, spy.lines) == ("native", [])


def test_an_illegible_line_stays_a_gap():
    pdf = pdfs.Pdf()
    page = pdf.page()
    page.text(HEADING, font=LYING)
    page.paragraphs([TEXT], y=120)
    page = read(pdf.bytes(), repair=False, ocr_engine=Spy("Qnarterlv", 0.3))
    assert (page.source, likeness(page.text, TEXT)) == ("unread", 1)
    assert "could not read 1" in page.ocr_problem
    assert page.gaps[0].box.top == pytest.approx(63, abs=4)


def test_confident_gibberish_is_caught_by_the_quality_rules():
    pdf = pdfs.Pdf()
    pdf.page(480, 260).image(picture_of())
    spy, gibberish = Spy(), pdfs.wrap(codecs.encode(TEXT, "rot13"), 400)
    spy.recognise = lambda lines, languages: [(text, 0.99) for text in (gibberish * len(lines))[: len(lines)]]
    page = read(pdf.bytes(), ocr_engine=spy)
    assert (page.source, page.text) == ("unread", "")
    assert "gibberish" in page.ocr_problem


def test_the_limit_on_rendered_pixels_costs_only_that_page():
    pdf = pdfs.Pdf()
    pdf.page(480, 260).image(picture_of())
    pdf.page().paragraphs([TEXT])
    first, second = pdfq.process_pdf(pdf.bytes(), ocr_engine=Spy(), limits=pdfq.Limits(rendered_pixels=50_000)).pages
    assert (first.source, second.source) == ("unread", "native")
    assert "rendered_pixels" in first.error


def test_a_broken_font_that_is_not_embedded_and_leaves_no_ink_is_a_gap_not_a_blank():
    pdf = pdfs.Pdf()
    pdf.page().text(HEADING, font=pdfs.HELVETICA, state="0.96 g")
    data = damage.pdf(pdf.bytes(), "private-use").data
    assert read(data, repair=False, ocr_engine=Spy()).source == "unread"


@pytest.mark.parametrize("runs", ["down", "across"])
def test_a_broken_vertical_font(rapid, runs):
    pdf = pdfs.Pdf()
    page = pdf.page()
    if runs == "down":
        page.text("Summary", 300, 100, 16, LYING)
    for index, letter in enumerate("Summary" if runs == "across" else ""):
        page.text(letter, 300 + LYING.width("Summary"[:index], 16) + LYING.width(letter, 16) / 2, 100, 16, LYING)
    data = pdf.bytes().replace(b"/Identity-H", b"/Identity-V")
    assert "".join(read(data, repair=False, **rapid).text.split()) == "Summary"


@pytest.mark.parametrize(("letters", "taken"), [("कखगघङचछ", "cdef"), ("abcdefg", "e")])
def test_a_piece_of_an_indic_word_is_read_with_the_rest_of_it(letters, taken):
    pdf = pdfs.Pdf()
    page, x = pdf.page(), 40
    for text, font in (("ab cd", pdfs.SANS), ("e", pdfs.SERIF), ("f g", pdfs.SANS)):
        page.text(text, x, 60, font=font)
        x += font.width(text, 11)
    with PdfReader(pdf.bytes()) as reader:
        text = group(reader.read(1), LAParams())
    text = replace(text, string=text.string.translate(str.maketrans("abcdefg", letters)))
    chosen = np.array([False, True, False])
    is_taken = ~with_whole_words(text, chosen).glyphs_outside(chosen)
    assert "".join(np.array(list("ab cdef g"))[is_taken]) == taken


def test_a_drawing_between_two_headings_in_pictures_is_not_read(rapid):
    pdf = pdfs.Pdf()
    page = pdf.page()
    page.paragraphs([TEXT], y=40)
    for words, top in (("Business risk", 300), ("Valuation risk", 400)):
        picture = lettered(words)
        stencil(page, picture, (72, top, 72 + picture.width / 4, top + picture.height / 4))
    for x in range(80, 180, 22):  # a rating, as a row of rings
        page.raw(f"q 2 w {x} 425 m {x - 10} 425 {x - 10} 445 {x} 445 c {x + 10} 445 {x + 10} 425 {x} 425 c S Q")
    page = read(pdf.bytes(), **rapid)
    assert [item.text for item in page.items if item.source == "ocr"] == ["Business risk", "Valuation risk"]
    assert page.source == "mixed"
