"""Whole pages of pixels, read by the real engines."""

import numpy as np
import pytest
from PIL import Image, ImageOps

import pdfq
from pdfq.ocr.recogniser import Recogniser
from tests import pdfs
from tests.ocr.reading import (
    OTHER_TEXT,
    TEXT,
    Spy,
    likeness,
    page_of,
    photograph,
    picture_of,
    read,
    shown_in,
    small_page,
)


@pytest.fixture
def detections(monkeypatch):
    """The images that the neural detector was shown."""
    shown, detect = [], Recogniser.detect
    monkeypatch.setattr(Recogniser, "detect", lambda self, image: shown.append(image) or detect(self, image))
    return shown


def test_a_scan_is_read_without_the_detector(engine, detections):
    page = read(pdfs.scanned(small_page(), dpi=200), **engine)
    assert likeness(page.text, TEXT) > 0.95
    assert (page.source, page.needs_ocr, page.ocr_reason) == ("ocr", True, "scanned")
    assert page.ocr_engine == engine["ocr_engine"]
    assert not page.has_encoding_issues
    assert not detections


@pytest.mark.parametrize("degrees", [-4, 1.5, 12, 90, 180, 272])
def test_skewed_and_turned_scans_read_in_order(easy, degrees):
    picture = picture_of().rotate(degrees, Image.Resampling.BICUBIC, expand=True, fillcolor=255)
    page = read(page_of(picture), **easy)
    assert likeness(page.text, TEXT) > 0.93
    assert page.text.split()[:2] == TEXT.split()[:2]
    assert "\n" not in page.markdown.strip()


def test_rapidocr_reads_an_upside_down_scan(rapid):
    assert likeness(read(page_of(picture_of().rotate(180)), **rapid).text, TEXT) > 0.95


@pytest.mark.parametrize("skew", [0, 3])
def test_boxes_lie_on_the_ink_as_displayed(easy, skew):
    data = pdfs.scanned(small_page(), dpi=200, skew=skew)
    ink = np.asarray(pdfs.render(data, dpi=72)) < 160
    boxed = np.zeros_like(ink)
    for item in read(data, **easy).items:
        x0, top, x1, bottom = map(round, item.box)
        boxed[top - 1 : bottom + 1, x0 - 1 : x1 + 1] = True
        assert (item.source, item.size) == ("ocr", pytest.approx(11, rel=0.15))
    assert (ink & boxed).sum() > 0.99 * ink.sum()
    assert boxed.mean() < 0.35


def test_confidence_does_not_fall_with_length(engine):
    pdf = pdfs.Pdf()
    page = pdf.page(900, 150)
    page.text(TEXT[:20], 30, 50)
    page.text(TEXT[:140], 30, 90)
    short, long = read(pdfs.scanned(pdf.bytes(), dpi=200), **engine).items
    assert short.confidence > 0.97
    assert long.confidence > 0.97


def shaded(picture):
    light = np.linspace(1, 0.5, picture.width)
    grain = np.random.default_rng(0).normal(0, 5, picture.size[::-1])
    return Image.fromarray(((np.asarray(picture) * 0.75 + 40) * light + grain).clip(0, 255).astype(np.uint8))


def speckled(picture):
    pixels = np.array(picture)
    pixels[np.random.default_rng(0).random(pixels.shape) < 0.002] = 0
    return Image.fromarray(pixels)


def bordered(picture):
    return ImageOps.expand(picture, 60, 0)


def faint(picture):
    return picture.point(lambda value: 190 + value // 4)


@pytest.mark.parametrize("spoil", [shaded, speckled, bordered, faint, ImageOps.invert])
def test_poor_scans(easy, spoil):
    page = read(page_of(spoil(picture_of())), **easy)
    assert page.source == "ocr"
    assert likeness(page.text, TEXT) > 0.9


@pytest.mark.parametrize(("size", "dpi"), [(3, 700), (11, 100), (60, 50)])
def test_the_resolution_follows_the_text(easy, size, dpi):
    pdf = pdfs.Pdf()
    pdf.page(45 * size, 20 * size).paragraphs([TEXT], 2 * size, 3 * size, size, width=40 * size)
    assert likeness(read(pdfs.scanned(pdf.bytes(), dpi=dpi), **easy).text, TEXT) > 0.9


def test_a_huge_page_is_tiled_with_no_word_lost_or_doubled(easy):
    pdf = pdfs.Pdf()
    page = pdf.page(3000, 3000)
    lines = [pdfs.sentences(8, seed)[:400].rsplit(" ", 1)[0] for seed in range(3)]
    for line, y in zip(lines, (100, 1003, 1500), strict=True):
        page.paths(line, 300, y, size=10)
    assert likeness(read(pdf.bytes(), **easy).text, " ".join(lines)) > 0.97


def test_a_light_heading_on_a_dark_band(easy):
    pdf = pdfs.Pdf()
    page = pdf.page(480, 260)
    page.rectangle(30, 20, 450, 50, "f", "0 g")
    page.text("Quarterly Dredging Summary", 40, 41, 16, pdfs.BOLD, state="1 g")
    page.paragraphs([TEXT], 40, 80, width=400)
    page = read(pdfs.scanned(pdf.bytes(), dpi=200), **easy)
    assert page.text.startswith("Quarterly Dredging Summary")
    assert likeness(page.text, "Quarterly Dredging Summary " + TEXT) > 0.95


def test_a_label_that_runs_up_the_page(easy):
    pdf = pdfs.Pdf()
    page = pdf.page(480, 260)
    page.text("Depth in metres", 25, 200, angle=90)
    page.paragraphs([TEXT], 60, 60, width=380)
    assert likeness(read(pdfs.scanned(pdf.bytes(), dpi=200), **easy).text, TEXT + " Depth in metres") > 0.96


def test_a_scan_keeps_its_structure(engine):
    rows = [["Item", "Count", "Price"], ["Granite", "7", "1,250.50"], ["Chain", "14", "-38.25"], ["Piles", "3", "9.75"]]
    pdf = pdfs.Pdf()
    page = pdf.page(480, 420)
    page.text("Harbour Report", 40, 50, 22, pdfs.BOLD)
    y = page.paragraphs([TEXT], 40, 85, width=400)
    page.text("•  Mend the wall", 50, y + 10)
    page.text("•  Dredge the channel", 50, y + 26)
    page.table(rows, 40, y + 60)
    page = read(pdfs.scanned(pdf.bytes(), dpi=200, skew=1), **engine)
    assert page.markdown.startswith("# Harbour Report\n")
    assert [item.text for item in page.items if item.bold] == ["Harbour Report", *rows[0]]
    assert "- Mend the wall\n- Dredge the channel" in page.markdown
    for row in rows:
        assert f"| {' | '.join(row)} |" in page.markdown


def test_dot_leaders_do_not_become_digits(easy):
    entries = [("Introduction", "3"), ("Survey methods", "17"), ("Tides and currents", "28")]
    pdf = pdfs.Pdf()
    page = pdf.page(480, 160)
    for index, (title, number) in enumerate(entries):
        page.text(title + "." * (90 - 2 * len(title)) + number, 40, 50 + 20 * index)
    text = read(pdfs.scanned(pdf.bytes(), dpi=200), **easy).text
    assert text.split() == " ".join(part for entry in entries for part in entry).split()


@pytest.mark.parametrize("font", [pdfs.SANS, pdfs.SERIF])
def test_easyocr_punctuation_is_checked_against_the_ink(easy, font):
    text = "However, the wall held. It cost 1,250.75 in all, or more by 12/03/2019. Note: tides vary; winds too."
    assert read(pdfs.scanned(small_page(text, font=font), dpi=200), **easy).text.split() == text.split()


def test_the_detector_finds_text_that_the_cheap_way_cannot(engine, detections):
    """Each word runs its own way."""
    words = ["harbour", "channel", "granite", "timber", "anchor", "lantern"]
    pdf = pdfs.Pdf()
    page = pdf.page(480, 260)
    for index, word in enumerate(words):
        page.text(word, 40 + 140 * (index % 3), 80 + 110 * (index // 3), 18, angle=[-40, 25, -12, 55, 0, 40][index])
    assert likeness(read(pdfs.scanned(pdf.bytes(), dpi=150), **engine).text, " ".join(words)) > 0.8
    assert detections


def test_a_photograph_lacks_no_text(engine):
    page = read(page_of(photograph(), jpeg=True), **engine)
    assert (page.text, page.source, page.needs_ocr) == ("", "blank", True)


@pytest.mark.parametrize(("language", "script"), [("ru", "Cyrillic"), ("he", "Hebrew")])
def test_another_script_is_left_unread_with_the_reason(engine, language, script):
    page = read(page_of(shown_in(language, pdfs.PROSE[language])), **engine)
    assert page.source == "unread"
    assert page.text == ""
    assert f"has {script} text" in page.ocr_problem


def test_forced_ocr_replaces_the_text_layer(easy):
    page = read(small_page(), force_ocr_all=True, **easy)
    assert page.source == "ocr"
    assert likeness(page.text, TEXT) > 0.95
    assert likeness(page.raw_text, TEXT) == 1


def test_scans_merge_in_page_order(easy):
    pdf = pdfs.Pdf()
    pdf.page(480, 260).image(picture_of(OTHER_TEXT))
    pdf.page().paragraphs([TEXT])
    pdf.page()
    document = pdfq.process_pdf(pdf.bytes(), **easy)
    assert [page.source for page in document.pages] == ["ocr", "native", "blank"]
    assert document.text.split()[:2] == OTHER_TEXT.split()[:2]
    assert (document.pdf_type, document.pages_needing_ocr) == ("mixed", [1])


@pytest.mark.parametrize("font", [pdfs.SANS, pdfs.SERIF])
@pytest.mark.parametrize("ruled", [True, False])
def test_no_cell_of_a_table_of_small_figures_is_lost(engine, font, ruled):
    rows = [["Berth", "North", "South", "East", "West"]]
    rows += [[str((7 * row + 3 * column) % 12) for column in range(5)] for row in range(8)]
    pdf = pdfs.Pdf()
    pdf.page(480, 260).table(rows, 40, 40, 70, font=font, ruled=ruled)
    page = read(pdfs.scanned(pdf.bytes(), dpi=200, skew=0.6), **engine)
    assert likeness(page.text, " ".join(cell for row in rows for cell in row)) == 1


@pytest.mark.parametrize("dashes", ["[2 1]", "[0.8 0.8]"])
def test_dashed_rules_make_a_table_and_no_text(rapid, dashes):
    rows = [["Berth", "Boats", "Fee"], ["North", "1", "1,250"], ["South", "1", "310"], ["East", "1", "75"]]
    pdf = pdfs.Pdf()
    page = pdf.page(400, 160)
    page.table(rows, 40, 40, 100, header=pdfs.SANS, ruled=False)
    for index in range(5):
        page.line(38, 40 + 20 * index, 338, 40 + 20 * index, f"0.6 w {dashes} 0 d")
    for index in range(4):
        page.line(38 + 100 * index, 40, 38 + 100 * index, 120, f"0.6 w {dashes} 0 d")
    page = read(pdfs.scanned(pdf.bytes(), dpi=300, skew=0.4), **rapid)
    assert page.text.split() == [cell for row in rows for cell in row]
    assert "| North | 1 | 1,250 |" in page.markdown


def test_lines_are_not_joined_across_a_narrow_gutter():
    pdf = pdfs.Pdf()
    page, line = pdf.page(480, 160), "the morning boats came in again"
    for index in range(5):
        page.text(line, 40, 40 + 14 * index)
        page.text(line, 51 + pdfs.SANS.width(line, 11), 41.5 + 14 * index)
    spy = Spy()
    read(pdfs.scanned(pdf.bytes(), dpi=200), ocr_engine=spy)
    assert len(spy.lines) == 10


def test_small_print_under_large_type(easy):
    large = "Annual Harbour Regatta Saturday Morning Everyone Welcome Bring Boats"
    small = "entries close on monday and are accepted in the order received"
    pdf = pdfs.Pdf()
    page = pdf.page(480, 260)
    page.paragraphs([large], 30, 50, 32, pdfs.BOLD, width=430)
    page.text(small, 30, 240, 7)
    assert likeness(read(pdfs.scanned(pdf.bytes(), dpi=300), **easy).text, f"{large} {small}") > 0.9


def test_a_ruined_copy_is_not_vouched_for(engine):
    page = read(page_of(picture_of(dpi=200).reduce(5).resize((1333, 722), Image.Resampling.BICUBIC)), **engine)
    assert page.source == "unread" or likeness(page.text, TEXT) > 0.9


@pytest.mark.parametrize(("font", "leading"), [(pdfs.MONO, 0.85), (pdfs.SERIF, 0.84), (pdfs.SANS, 1.0)])
def test_lines_that_touch_are_all_read_and_with_no_ink_of_their_neighbours(weights, font, leading):
    page = read(page_of(picture_of(font=font, leading=leading)), ocr_weights=weights)
    assert len(page.text.strip().splitlines()) == len(pdfs.wrap(TEXT, 400, font=font))
    assert likeness(page.text, TEXT) > 0.93
    assert "_" not in page.text
