"""Text that a reader cannot see stays out of `text` and `markdown`, and text that shows is never lost."""

import io
import random

import numpy as np
import pikepdf
import pypdfium2
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

import pdfq
from pdfq.extract import PdfReader
from tests import pdfs

WORD = "BT /F 12 Tf 100 500 Td (secret) Tj ET"
BOX = "95 495 60 20 re"
PICTURE = "q 60 0 0 20 95 495 cm {} Do Q"
RESOURCES = {
    "ExtGState": {
        "/Half": "<< /ca 0.5 >>",
        "/Clear": "<< /ca 0 >>",
        "/Whole": "<< /ca 1 /BM /Normal /SMask /None >>",
        "/Multiply": "<< /BM /Multiply >>",
        "/Difference": "<< /BM /Difference >>",
        "/Overprint": "<< /op true >>",
    },
    "ColorSpace": {
        name: f"[/Separation {name} /DeviceGray << /FunctionType 2 /Domain [0 1] /N 1 /C0 [1] /C1 [{grey}] >>]"
        for name, grey in {"/Navy": 0.1, "/Lemon": 0.9, "/None": 0}.items()
    }
    | {"/Palette": "[/Indexed /DeviceGray 1 <FF00>]"},
    "Shading": {
        "/S": "<< /ShadingType 2 /ColorSpace /DeviceGray /Coords [0 0 612 0] "
        "/Function << /FunctionType 2 /Domain [0 1] /N 1 >> >>"
    },
}


def page_with(operators, annotation=""):
    pdf = pdfs.Pdf()
    page = pdf.page(entries=f"/Annots [<< {annotation} >>]" if annotation else "")
    page.text("An open line of the report.", font=pdfs.HELVETICA)
    page.resource("Font", "/F", pdf.subset(pdfs.HELVETICA).reference)
    page.resource("Font", "/Z", "<< /Subtype /Type1 /BaseFont /ZapfDingbats >>")
    for category, named in RESOURCES.items():
        for name, value in named.items():
            page.resource(category, name, value)
    picture = "/Subtype /Image /Width 120 /Height 40 /BitsPerComponent 8 /ColorSpace /DeviceGray"
    black, group = pdf.add(picture, bytes(4800)), "/Subtype /Form /BBox [0 0 612 792] /Group << /S /Transparency >>"
    page.resource("XObject", "/Black", black)
    page.resource("XObject", "/Veil", pdf.add(f"{picture} /SMask {black}", bytes(4800)))
    page.resource("XObject", "/Group", pdf.add(group, f"/Whole gs {BOX} f"))
    page.resource("ExtGState", "/Masked", f"<< /SMask << /S /Luminosity /G {pdf.add(group, '')} >> >>")
    tile = "/PatternType 1 /PaintType 1 /TilingType 1 /BBox [0 0 4 4] /XStep 4 /YStep 4 /Resources << >>"
    page.resource("Pattern", "/Dots", pdf.add(tile, "0 0 1 1 re f"))
    return page.raw(operators).pdf.bytes()


def read(data):
    return pdfq.process_pdf(data, ocr="off").pages[0]


HIDDEN = {
    "under a black box": f"{WORD} {BOX} f",
    "painted over in white": f"{WORD} 1 g {BOX} f",
    "under two boxes that meet in a letter": f"{WORD} 95 495 14 20 re f 109 495 40 20 re f",
    "under a rounded shape": f"{WORD} 80 490 m 80 530 170 530 170 490 c f",
    "under a broad stroke": f"{WORD} 16 w 95 504 m 150 504 l S",
    "under a picture": f"{WORD} {PICTURE.format('/Black')}",
    "under an opaque group": f"{WORD} /Group Do",
    "under a box, once transparency has ended": f"/Multiply gs /Masked gs /Whole gs {WORD} {BOX} f",
    "turned, under a box": "BT /F 12 Tf 0 1 -1 0 110 500 Tm (secret) Tj ET 95 495 20 60 re f",
    "white on paper": f"1 g {WORD}",
    "nearly white": f"0.99 0.98 1 rg {WORD}",
    "white in CMYK": f"0 0 0 0 k {WORD}",
    "white inside a frame": f"50 50 500 600 re S 60 60 480 580 re 62 62 476 576 re f* 1 g {WORD}",
    "white across a ruling line": f"50 503.8 m 300 503.8 l S 1 g {WORD}",
    "white over other words": f"BT /F 12 Tf 100 500 Td (Other words) Tj ET 1 g {WORD}",
    "white on a white box on a picture": f"{PICTURE.format('/Black')} 1 g {BOX} f {WORD}",
    "blue on blue": f"0 0 1 rg {BOX} f {WORD}",
    "a spot colour on itself": f"/Navy cs 1 scn {BOX} f {WORD}",
    "not painted, over nothing": f"3 Tr {WORD}",
    "wholly transparent": f"/Clear gs {WORD}",
    "the layer of a scan that is blacked out": f"{PICTURE.format('/Black')} {BOX} f 3 Tr {WORD}",
}
SEEN = {
    "under a translucent box": f"{WORD} /Half gs {BOX} f",
    "under a highlighter": f"{WORD} /Multiply gs 1 1 0 rg {BOX} f",
    "under a soft mask": f"{WORD} /Masked gs {BOX} f",
    "under an overprint": f"{WORD} /Overprint gs 0 0 1 0 k {BOX} f",
    "under a translucent group": f"{WORD} /Half gs /Group Do",
    "under a pattern": f"{WORD} /Pattern cs /Dots scn {BOX} f",
    "under no colour": f"{WORD} /None cs 1 scn {BOX} f",
    "under a picture with a mask": f"{WORD} {PICTURE.format('/Veil')}",
    "inside an even-odd frame": f"{WORD} 80 480 90 50 re {BOX} f*",
    "inside a frame that winds back": f"{WORD} 80 480 90 50 re 155 495 -60 20 re f",
    "beside a triangle": f"{WORD} 0 480 m 200 480 l 200 520 l 199 481 l f",
    "outside a shaped clip": f"{WORD} 80 480 90 50 re {BOX} W* n 0 0 612 700 re f",
    "outside a clip of letters": f"{WORD} BT 7 Tr /F 99 Tf 300 100 Td (A) Tj ET 0 0 612 700 re f",
    "outside a plain clip": f"{WORD} 0 0 612 400 re W n 0 0 612 700 re f",
    "struck through": f"{WORD} 95 503 60 2 re f",
    "under a dashed stroke": f"{WORD} [1 9] 0 d 16 w 95 504 m 150 504 l S",
    "crossed by an arrow": f"{WORD} 12 w 116 480 m 116 530 l S",
    "white on a dark box": f"{BOX} f 1 g {WORD}",
    "white on a dark round shape": f"80 490 m 80 530 170 530 170 490 c f 1 g {WORD}",
    "white on a broad stroke": f"16 w 95 504 m 150 504 l S 1 g {WORD}",
    "white on many hairlines": " ".join(f"95 {495 + y / 2} m 150 {495 + y / 2} l S" for y in range(40))
    + f" 1 g {WORD}",
    "white on a picture": f"{PICTURE.format('/Black')} 1 g {WORD}",
    "white on a shading": f"q {BOX} W n /S sh Q 1 g {WORD}",
    "white on a translucent box": f"q /Half gs {BOX} f Q 1 g {WORD}",
    "white on a black disc": f"BT /Z 60 Tf 92 483 Td (l) Tj ET 1 g {WORD}",
    "white with an outline": f"1 g 2 Tr {WORD}",
    "white that inverts": f"/Difference gs 1 g {WORD}",
    "a pale watermark": f"0.93 g {WORD}",
    "one spot colour on another": f"/Lemon cs 1 scn {BOX} f /Navy cs 1 scn {WORD}",
    "an index that is not white": f"/Palette cs 1 sc {WORD}",
    "described by text that starts unpainted": "BT /F 12 Tf 100 500 Td /Span << /ActualText (secret) >> BDC "
    "3 Tr 1 g (x) Tj 0 Tr 0 g (y) Tj EMC ET",
    "the layer of a picture": f"{PICTURE.format('/Black')} 3 Tr {WORD}",
    "the layer under a picture": f"3 Tr {WORD} {PICTURE.format('/Black')}",
    "the layer of letters drawn as paths": f"101 500 m 104 508 l 107 500 l f 3 Tr {WORD}",
}


@pytest.mark.parametrize("case", HIDDEN)
def test_hidden_text_is_only_in_the_raw_text_and_the_items(case):
    page = read(page_with(HIDDEN[case]))
    assert page.text.replace("Other words", "").strip() == "An open line of the report."
    assert "secret" not in page.markdown
    assert "secret" in page.raw_text
    assert (page.items[-1].text, page.items[-1].invisible) == ("secret", True)
    assert page.to_dict()["items"][-1]["text"] == "secret"


@pytest.mark.parametrize("case", SEEN)
def test_text_that_may_show_is_kept(case):
    with PdfReader(page_with(SEEN[case])) as reader:
        content = reader.read(1)
    assert "secret" in content.drawn_text()


@pytest.mark.parametrize(("entries", "shown"), [("", False), ("/CA 0.5", True), ("/F 2", True)])
def test_an_annotation_can_cover_text(entries, shown):
    page = read(page_with(WORD, f"/Subtype /Square /Rect [95 495 155 515] /IC [0 0 0] {entries}"))
    assert ("secret" in page.text) == shown


def test_a_figure_that_is_painted_over_and_retyped():
    old, new = "BT /F 12 Tf 100 500 Td (Due: 1,480) Tj ET", "BT /F 12 Tf 138.7 500 Td (1) Tj ET"
    assert "Due: 1,180" in read(page_with(f"{old} 1 g 138.7 497 6.7 13 re f 0 g {new}")).text


def test_hidden_text_among_the_many_shapes_of_a_map():
    chance = random.Random(0)
    shapes = " ".join(f"{chance.randrange(600)} {chance.randrange(480)} 3 3 re f" for _ in range(3000))
    on_black = "100 300 90 20 re f 1 g BT /F 12 Tf 110 305 Td (harbour) Tj ET"
    page = read(page_with(f"{shapes} {WORD} {BOX} f {shapes} {on_black}"))
    assert ("secret" in page.text, "harbour" in page.text) == (False, True)


def test_white_spaces_between_black_words_stay():
    assert "a b" in read(page_with("BT /F 12 Tf -2.5 Tw 100 500 Td (a) Tj 1 g ( ) Tj 0 g (b) Tj ET")).text


@pytest.mark.parametrize("state", ["3 Tr", "", "1 g"])
def test_a_scan_keeps_the_layer_that_is_drawn_under_it(state):
    pdf = pdfs.Pdf()
    page = pdf.page()
    page.paragraphs(pdfs.PARAGRAPHS, state=state)
    page.rectangle(0, 0, 612, 792, "f", "1 g").image(pdfs.render(pdfs.simple(), dpi=72))
    assert read(pdf.bytes()).text.split() == " ".join(pdfs.PARAGRAPHS).split()


def test_a_layer_without_its_scan_is_kept():
    pdf = pdfs.Pdf()
    pdf.page().text("Only a layer", state="3 Tr")
    assert read(pdf.bytes()).text == "Only a layer"


@pytest.mark.parametrize(("size", "text"), [(2, "secret"), (12, "")])
def test_a_layer_that_stands_for_bitmaps_is_kept_though_their_boxes_miss_it(size, text):
    pdf = pdfs.Pdf()
    page = pdf.page().text("secret", y=200, size=12, state="3 Tr")
    page.raw("/Span << /ActualText () >> BDC").text("x", y=230, size=size, state="0 Tr").raw("EMC")
    assert read(pdf.bytes()).text == text


def test_a_type3_glyph_may_have_its_own_colour():
    def shown(header):
        data = pdfs.type3_page([""])
        with pikepdf.open(io.BytesIO(data)) as pdf:
            page = pdf.pages[0]
            page.Resources.Font.T.CharProcs.g0.write(f"{header} 0 0 500 700 re f".encode())
            page.contents_add(b"1 g", prepend=True)
            pdf.save(output := io.BytesIO())
        with PdfReader(output) as reader:
            return len(reader.read(1).glyphs)

    assert (shown("600 0 d0 0 g"), shown("600 0 0 0 500 700 d1")) == (1, 0)


def test_a_plain_picture_is_no_scan():
    pdf = pdfs.Pdf()
    pdf.page().text("secret").image(Image.new("L", (1, 1), 255))
    page = read(pdf.bytes())
    assert (page.text, page.raw_text) == ("", "secret")


def test_a_check_box_replaces_the_box_that_is_printed_under_it():
    printed = "BT /Z 12 Tf 100 500 Td (o) Tj /F 12 Tf ( Water) Tj ET"
    page = read(page_with(printed, "/Subtype /Widget /FT /Btn /V /Yes /Rect [98 498 110 510]"))
    assert page.text.split()[-3:] == ["report.", "☑", "Water"]


def pixels(operators):
    with pypdfium2.PdfDocument(page_with(operators)) as document:
        return document[0].render(scale=3, crop=(90, 490, 460, 275)).to_numpy().astype(int)


points = st.builds("{} {}".format, st.integers(40, 200), st.integers(470, 540))
paths = st.one_of(
    st.builds("{} {} {} re".format, points, st.integers(-90, 90), st.integers(-40, 40)),
    st.builds("{} m {} l {} l {} l".format, *[points] * 4),
    st.builds("{} m {} {} {} c".format, *[points] * 4),
)
states = st.sampled_from(["", "1 g 1 G", "1 0 0 rg", "/Half gs", "/Multiply gs 1 g", "30 w", "/Masked gs"])
clips = st.just("") | paths.map("{} W n".format)
outlines = st.lists(paths, min_size=1, max_size=2).map(" ".join)
paintings = st.builds("q {} {} {} {} Q".format, clips, states, outlines, st.sampled_from(["f", "f*", "S", "B"]))
layers = st.lists(paintings, max_size=3).map(" ".join)


@settings(max_examples=60)
@given(layers, st.sampled_from(["0 g", "1 g", "1 0 0 rg"]), layers)
def test_a_hidden_glyph_leaves_next_to_no_mark_on_the_rendered_page(under, color, over):
    text = "BT /F 12 Tf 100 500 Td (nnnnnn) Tj ET"
    with PdfReader(page_with(f"{under} q {color} {text} Q {over}")) as reader:
        hidden = reader.read(1).hidden
    if hidden:
        marked = abs(pixels(f"{under} q {color} {text} Q {over}") - pixels(f"{under} {over}")).max(axis=2) > 64
        whole = (abs(pixels(text) - pixels("")).max(axis=2) > 64).sum() / 6
        for x0, x1 in hidden.glyphs[["x0", "x1"]].tolist():
            assert np.count_nonzero(marked[:, round(3 * (x0 - 90)) : round(3 * (x1 - 90))]) < whole / 2
