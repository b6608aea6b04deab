"""Telling, with no OCR engine, whether a page shows text that its text layer lacks."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont, ImageOps

import pdfq
from pdfq.quality.ink import pixels
from tests import pdfs
from tests.ocr.reading import OTHER_TEXT, TEXT, photograph, picture_of, read


def judged(draw, text=TEXT, **options):
    pdf = pdfs.Pdf()
    page = pdf.page()
    draw(page)
    page.paragraphs([text] if text else [], y=40)
    return read(pdf.bytes(), ocr="off", **options)


@pytest.fixture
def renders(monkeypatch):
    """The number of the page, for each time that its pixels are asked for."""
    numbers, draw = [], pixels._pixels
    monkeypatch.setattr(pixels, "_pixels", lambda *given: numbers.append(given[0].number) or draw(*given))
    return numbers


@pytest.fixture(scope="module")
def scan():
    return pdfs.render(pdfs.simple())


def bar_chart():
    picture = Image.new("L", (700, 500), 255)
    draw = ImageDraw.Draw(picture)
    for index in range(8):
        draw.rectangle((60 + 80 * index, 400 - 40 * index, 110 + 80 * index, 450), 90)
        draw.text((60 + 80 * index, 460), str(2010 + index), 0, font_size=18)
    return picture


def test_a_scan(scan):
    page = judged(lambda page: page.image(scan), text="")
    assert (page.ocr_reason, page.page_type, page.source) == ("scanned", "scanned", "unread")


@pytest.mark.parametrize(
    "change",
    [
        lambda scan: scan,
        lambda scan: scan.rotate(3, Image.Resampling.BICUBIC, fillcolor=255),
        lambda scan: scan.rotate(90, fillcolor=255),
        lambda scan: scan.convert("1", dither=Image.Dither.NONE),
        ImageOps.invert,
    ],
    ids=["level", "skewed", "sideways", "bilevel", "negative"],
)
def test_a_native_header_does_not_excuse_a_scan(scan, change):
    page = judged(lambda page: page.image(change(scan)), text="Records office copy, received 14 March")
    assert (page.ocr_reason, page.page_type, page.source) == ("scanned", "mixed", "unread")
    assert page.text.strip() == "Records office copy, received 14 March"


def test_turned_lines_are_found_though_their_direction_is_mistaken_for_that_of_their_columns(scan, monkeypatch):
    direction = pixels.text_direction
    monkeypatch.setattr(pixels, "text_direction", lambda *given: direction(*given) - 90)
    turned = scan.rotate(30, Image.Resampling.BICUBIC, fillcolor=255)
    assert judged(lambda page: page.image(turned), "Sheet 1").ink.picture_letters > 200


def test_a_scan_cut_into_bands(scan):
    def draw(page):
        for band in range(22):
            page.image(scan.crop((0, 75 * band, scan.width, 75 * band + 75)), (0, 36 * band, 612, 36 * band + 36))

    assert judged(draw, text="Page 3 of 12").ocr_reason == "scanned"


def test_a_picture_of_prose_below_prose():
    page = judged(lambda page: page.image(picture_of(OTHER_TEXT), (50, 200, 530, 460)))
    assert page.ocr_reason == "scanned"
    assert page.gaps[0].box == pytest.approx((50, 200, 530, 460))


@pytest.mark.parametrize("picture", [photograph(), photograph(seed=1), bar_chart()], ids=["photo", "photo2", "chart"])
def test_photographs_and_charts_condemn_nothing(picture):
    assert judged(lambda page: page.image(picture, (72, 200, 540, 700), jpeg=True)).source == "native"


@pytest.mark.parametrize(
    ("draw", "text"),
    [
        (lambda page: page.image(picture_of("TRUST", size=60), (450, 700, 550, 750)), TEXT),
        (lambda page: page.image(photograph()), " ".join(pdfs.PARAGRAPHS * 2)),
        (lambda page: page.image(Image.new("L", (4, 4), 220)), "A title"),
        (lambda page: page.image(bar_chart(), (72, 100, 540, 450)), "Figure 3. Traffic by year"),
        (lambda page: page.table([["a", "b"], ["c", "d"]], y=300), TEXT),
    ],
    ids=["logo", "background", "tint", "figure", "table"],
)
def test_geometry_settles_ordinary_pages(renders, draw, text):
    assert judged(draw, text).source == "native"
    assert renders == []


@pytest.mark.parametrize("background", [photograph(), bar_chart().crop((0, 0, 300, 500))], ids=["photo", "lettered"])
def test_a_slide_background_is_looked_at_once(renders, background):
    pdf = pdfs.Pdf()
    for title in ("Dredging", "Traffic", "Costs"):
        page = pdf.page(720, 540)
        page.image(background.resize((900, 700)))
        page.text(title, size=30)
    assert pdfq.process_pdf(pdf.bytes(), ocr="off").pages_needing_ocr == []
    assert renders == [1]


def test_pictures_of_the_same_size_are_not_taken_for_each_other():
    pdf, prose = pdfs.Pdf(compress=False), picture_of(OTHER_TEXT)
    for picture in (Image.new(prose.mode, prose.size, "white"), prose):
        pdf.page().image(picture, (50, 200, 530, 460)).text("Records office copy")
    assert pdfq.process_pdf(pdf.bytes(), ocr="off").pages_needing_ocr == [2]


def test_letters_drawn_as_paths_over_a_picture_count_with_it():
    def draw(page):
        page.image(Image.new("L", (600, 600), 235), (50, 200, 550, 700)).paths(TEXT[:60], 72, 400)

    assert judged(draw).ink.picture_letters > 30


def lettered(words, size=20):
    """A picture of one line, at 4 pixels to the point."""
    font = ImageFont.load_default(4 * size)
    picture = Image.new("L", (int(font.getlength(words)) + 1, 5 * size), 255)
    ImageDraw.Draw(picture).text((0, 0), words, 0, font)
    return picture


def stencil(page, picture, box):
    """As Word draws text in a font that it cannot embed."""
    grey = "/Subtype /Image /ColorSpace /DeviceGray /BitsPerComponent 1"
    bits = ImageOps.invert(picture).convert("1", dither=Image.Dither.NONE).tobytes()
    mask = page.pdf.add(f"{grey} /Width {picture.width} /Height {picture.height}", bits)
    page.place(page.pdf.add(f"{grey} /Width 2 /Height 2 /SMask {mask}", b"\0\0"), box)


def in_a_row(pictures, draw=pdfs.Page.image, gap=6):
    def row(page):
        x = 72
        for picture in pictures:
            draw(page, picture, (x, 300, x + picture.width / 4, 300 + picture.height / 4))
            x += picture.width / 4 + gap

    return row


HEADING = [lettered(word) for word in ("Dredging", "the", "northern", "channel")]


@pytest.mark.parametrize(
    "draw",
    [
        in_a_row(HEADING),
        in_a_row([word.convert("1", dither=Image.Dither.NONE) for word in HEADING]),
        in_a_row(HEADING, stencil),
        in_a_row([lettered("Costs")], stencil),
    ],
    ids=["grey", "bilevel", "stencils", "one stencil"],
)
def test_a_heading_drawn_as_small_pictures(draw):
    page = judged(draw)
    assert (page.ocr_reason, page.source) == ("scanned", "unread")
    assert [gap.box.top for gap in page.gaps] == [pytest.approx(300)]
    assert TEXT[:40] in page.text


@pytest.mark.parametrize(
    "draw",
    [
        in_a_row([lettered("Harbour Trust and Company")]),
        in_a_row([lettered("Harbour Trust and Company").convert("1")]),
        in_a_row([lettered(piece) for piece in ("H", "ARBO", "UR")], gap=0),
        in_a_row([lettered(name) for name in ("Harbour", "Ferries & Co", "Pilots")], gap=25),
        in_a_row([photograph(seed=seed).resize((width, 100)) for seed, width in enumerate((150, 300, 200, 260))]),
        in_a_row([lettered("@")] * 12),
        in_a_row([lettered("*")], stencil),
        in_a_row([lettered(" " * 20)], stencil),
        lambda page: (in_a_row(HEADING, stencil)(page), page.text("Dredging the northern channel", 72, 320, 20)),
    ],
    ids=["logo", "bilevel logo", "sliced logo", "sponsors", "photos", "icons", "bullet", "spaces", "shadow"],
)
def test_other_small_pictures_condemn_nothing(draw):
    assert judged(draw).source == "native"


@pytest.mark.parametrize("text", ["", "Sheet 1"])
def test_letters_drawn_as_paths(text):
    page = judged(lambda page: page.paragraphs([TEXT], y=200, draw=page.paths), text)
    assert (page.ocr_reason, page.page_type) == ("vector_text", "mixed" if text else "image")
    assert page.ink.path_letters == pytest.approx(len(TEXT.replace(" ", "")), rel=0.15)


@pytest.mark.parametrize(("distance", "reason"), [(0, "vector_text"), (60, None)])
def test_paths_that_carry_on_a_line_of_text_are_missing_from_it(distance, reason):
    start = "The ferry leaves "
    x = 72 + pdfs.SANS.width(start, 11)

    def draw(page):
        page.text(start, 72, 400).paths("twice a day from the southern quay", x + distance, 400)

    assert judged(draw).ocr_reason == reason


def test_paths_under_an_invisible_layer_are_not_missing():
    def draw(page):
        page.paragraphs([TEXT], y=200, draw=page.paths)
        page.paragraphs([TEXT], y=200, state="3 Tr")

    assert judged(draw, "").source == "native"


def test_markers_bars_and_a_wordmark_are_not_missing_text():
    def draw(page):
        page.paths("Harbour Trust", 400, 700, 20)
        for index in range(200):
            x, y = 80 + 2 * index, 400 + 30 * np.sin(index / 20)
            page.raw(f"{x} {y} m {x} {y + 3} {x + 3} {y + 3} {x + 3} {y} c {x + 3} {y - 3} {x} {y - 3} {x} {y} c f")
        for index in range(40):
            page.rectangle(80 + 10 * index, 600 - index, 86 + 10 * index, 620, "f")

    assert judged(draw, "Depth soundings along the north channel, 2019 to 2024").source == "native"


def test_a_drawing_with_no_text():
    page = judged(lambda page: page.rectangle(100, 100, 300, 300, "f"), text="")
    assert (page.ocr_reason, page.page_type) == ("no_text", "image")


@pytest.mark.parametrize(
    "draw",
    [
        lambda page: None,
        lambda page: page.rectangle(0, 0, 612, 792, "f", "0.9 g"),
        lambda page: page.image(Image.effect_noise((850, 1100), 4).point(lambda value: value + 110), jpeg=True),
    ],
    ids=["empty", "tinted", "blank scan"],
)
def test_blank_pages(draw):
    page = judged(draw, text="")
    assert (page.source, page.page_type, page.needs_ocr) == ("blank", "blank", False)


@pytest.mark.parametrize("spaces", ["", "  "])
def test_a_page_that_draws_nothing_is_not_rendered(renders, spaces):
    page = judged(lambda page: page.text(spaces, 72, 100, 11, pdfs.Font(kind="standard", face="Helvetica")), text="")
    assert (page.source, renders) == ("blank", [])


def test_a_page_with_only_a_drawn_annotation_is_not_blank():
    pdf = pdfs.Pdf()
    pdf.page(entries="/Annots [<< /Subtype /Ink /Rect [90 90 310 310] /C [0 0 0] /InkList [[100 100 300 300]] >>]")
    assert read(pdf.bytes(), ocr="off").ocr_reason == "no_text"


def test_an_image_too_large_to_decode_is_not_rendered(scan):
    pdf = pdfs.Pdf()
    pdf.page().image(scan)
    (page,) = pdfq.process_pdf(pdf.bytes(), ocr="off", limits=pdfq.Limits(inflated_bytes=100_000)).pages
    assert page.source == "unread"
    assert "inflated_bytes" in page.error


def test_threads_share_pdfium():
    files = [pdfs.scanned(pdfs.simple(text), dpi=72) for text in pdfs.PARAGRAPHS]

    def ink(data):
        return read(data, ocr="off").ink

    with ThreadPoolExecutor(4) as pool:
        assert repr(list(pool.map(ink, files * 5))) == repr(list(map(ink, files)) * 5)  # NaN is not equal to NaN


@pytest.mark.parametrize(
    ("kind", "unwanted"), [("text", "pypdfium2 pdfq.ocr.page torch onnxruntime"), ("scan", "pypdfium2 cv2 PIL torch")]
)
def test_nothing_is_imported_before_it_is_needed(tmp_path, scan, kind, unwanted):
    pdf = pdfs.Pdf()
    page = pdf.page()
    page.text("Records office copy", y=30)
    if kind == "scan":
        page.image(scan)
    pdf.save(tmp_path / "page.pdf")
    program = "import sys, pdfq; pdfq.process_pdf(sys.argv[1], ocr=sys.argv[2]); print(*sys.modules)"
    command = [sys.executable, "-c", program, tmp_path / "page.pdf", "off" if kind == "scan" else "auto"]
    modules = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()
    assert "pdfq.ocr" in modules
    assert not set(unwanted.split()) & set(modules)


def test_a_scan_in_black_and_white_is_known_by_its_size(renders):
    pdf = pdfs.Pdf()
    pdf.page().paragraphs([TEXT, OTHER_TEXT] * 4)
    scan = pdfs.render(pdf.bytes(), dpi=300).convert("1", dither=Image.Dither.NONE)
    page = judged(lambda page: page.image(scan), text="")
    assert (page.ocr_reason, renders) == ("scanned", [])
    measured = judged(lambda page: page.image(scan.convert("L")), text="").ink.ink_share
    assert 0.5 < page.ink.ink_share / measured < 2


@pytest.mark.parametrize("compress", [True, False])
def test_a_blank_scan_in_black_and_white(compress):
    pdf = pdfs.Pdf(compress=compress)
    pdf.page().image(Image.new("1", (850, 1100), 1))
    assert read(pdf.bytes(), ocr="off").source == "blank"
