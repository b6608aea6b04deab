"""What a page shows is what comes out, including where stock pdfminer loses or misreads it."""

import pytest

import pdfq
from pdfq.extract import PdfReader
from pdfq.model import GlyphFlag
from tests import pdfs
from tests.pdfs import HELVETICA


def read(pdf, **options):
    return pdfq.process_pdf(pdf.bytes(), ocr="off", **options).pages[0]


def page_with(operators, catalog="", entries=""):
    """A page whose raw operators have Helvetica as /F."""
    page = pdfs.Pdf(catalog).page(entries=entries)
    page.resource("Font", "/F", page.pdf.subset(HELVETICA).reference)
    return page.raw(operators)


def shown_in(font, string, **options):
    """The page that shows a string in a font, given as a function from the Pdf to its dictionary's entries."""
    page = page_with(f"BT /G 12 Tf 72 700 Td {string} Tj ET")
    page.resource("Font", "/G", page.pdf.add(f"<< /Type /Font {font(page.pdf)} >>"))
    return read(page.pdf, **options)


def form(page, name, content, entries="/BBox [0 0 612 792]"):
    page.resource("XObject", name, page.pdf.add(f"/Subtype /Form {entries}", content))


def composite(encoding, ordering="Identity", more=""):
    return (
        f"/Subtype /Type0 /BaseFont /Sample /Encoding {encoding} {more} /DescendantFonts [<< /Subtype /CIDFontType2 "
        f"/BaseFont /Sample /CIDSystemInfo << /Registry (Adobe) /Ordering ({ordering}) >> >>]"
    )


def test_items_carry_box_font_and_style():
    pdf = pdfs.Pdf()
    pdf.page().text("Harbour dues", 100, 200, size=20, font=pdfs.BOLD).text("per tonne", 100, 300, font=pdfs.ITALIC)
    heading, note = read(pdf).items
    assert (heading.text, heading.font, heading.size, heading.page) == ("Harbour dues", "DejaVuSans-Bold", 20, 1)
    assert (heading.bold, heading.italic, note.bold, note.italic, note.source) == (True, False, False, True, "native")
    assert heading.box == pytest.approx((100, 184, 100 + pdfs.BOLD.width("Harbour dues", 20), 204), abs=1)


@pytest.mark.parametrize("crop", ["[100 100 400 500]", "[400 500 100 100]"])
def test_the_crop_box_hides_text_and_sets_the_origin(crop):
    page = page_with("BT /F 10 Tf 150 400 Td (kept) Tj 0 300 Td (trimmed) Tj ET", entries=f"/CropBox {crop}")
    result = read(page.pdf)
    assert (result.text, result.width, result.height) == ("kept", 300, 400)
    assert result.items[0].box[:2] == pytest.approx((50, 92), abs=0.5)


def test_a_rotation_written_as_a_real():
    result = read(page_with("BT /F 10 Tf 0 1 -1 0 100 100 Tm (upright) Tj ET", entries="/Rotate 90.0").pdf)
    assert (result.text, result.width) == ("upright", 792)
    assert result.items[0].box[:2] == pytest.approx((100, 92), abs=0.5)


def test_boxes_are_in_points_whatever_the_user_unit():
    result = read(page_with("BT /F 10 Tf 100 692 Td (large) Tj ET", entries="/UserUnit 2").pdf)
    assert (result.width, result.items[0].box.x0, result.items[0].size) == (1224, 200, 20)


def test_clipped_text_is_left_out():
    page = page_with("q 0 0 50 50 re W n BT /F 10 Tf 72 700 Td (hidden) Tj ET Q BT /F 10 Tf 72 600 Td (seen) Tj ET")
    assert read(page.pdf).text == "seen"


def test_a_form_inherits_the_font_and_its_matrix_does_not_leak():
    page = page_with("/F 10 Tf /X Do BT 72 600 Td (after) Tj ET")
    form(page, "/X", "BT 72 600 Td (inside) Tj ET Q Q", "/BBox [0 0 612 792] /Matrix [1 0 0 1 0 100]")
    assert [(item.text, item.font, round(item.box.top)) for item in read(page.pdf).items] == [
        ("inside", "Helvetica", 84),
        ("after", "Helvetica", 184),
    ]


def test_a_form_that_draws_itself_is_drawn_once():
    page = page_with("/X Do")
    form(page, "/X", "BT /F 10 Tf 72 600 Td (once) Tj ET 1 0 0 1 0 -50 cm /X Do")
    assert read(page.pdf).text == "once"


def test_a_font_set_by_a_graphics_state():
    page = page_with("/S gs BT 72 600 Td (set) Tj ET")
    page.resource("ExtGState", "/S", f"<< /Font [{page.pdf.subset(HELVETICA).reference} 17] >>")
    assert [(item.text, item.size) for item in read(page.pdf).items] == [("set", 17)]


def test_character_spacing_carries_between_strings():
    apart, whole = (read(page_with(f"BT /F 10 Tf .3 Tc 72 600 Td {s} ET").pdf) for s in ("(ab)Tj(cd)Tj", "(abcd)Tj"))
    assert apart.items == whole.items


def test_the_double_quote_operator_starts_a_line():
    page = page_with('BT /F 10 Tf 12 TL 72 600 Td (one) Tj 0 0 (two) " ET')
    assert [round(item.box.top) for item in read(page.pdf).items] == [184, 196]


def test_inline_image_data_is_not_taken_for_operators():
    data = " EI (trap) Tj "
    page = page_with(f"BT /F 10 Tf 72 600 Td ET BI /W {len(data)} /H 1 /BPC 8 /CS /G ID {data} EI")
    assert read(page.raw("BT 72 600 Td (after) Tj ET").pdf).text == "after"


@pytest.mark.parametrize(
    ("actual", "text"),
    [("(quay)", "the quay side"), (pdfs.string("qüay"), "the qüay side"), ("<FEFF0008FFFD>", "the xxxx side")],
)
def test_actual_text(actual, text):
    page = page_with(f"BT /F 10 Tf 72 600 Td (the )Tj /Span <</ActualText {actual}>> BDC (xxxx)Tj EMC ( side)Tj ET")
    assert read(page.pdf).text == text


def test_actual_text_stands_at_its_letter_and_not_at_a_dot_that_is_drawn_first():
    page = pdfs.Pdf().page().raw("/Span <</ActualText (i)>> BDC").text("\u0307", 104, 92).text("ı", 100, 100).raw("EMC")
    with PdfReader(page.pdf.bytes()) as reader:
        assert reader.read(1).glyphs[["x", "y"]].tolist() == [(100, 100)]


@pytest.mark.parametrize(
    "image",
    [
        '/W 8 /H 8 /BPC 8 /CS /G /F /Fl ID x\x9cSd\xa0\x0c\x00\x00\x08\x80\x00"EI Q',
        "/W 1 /H 1 /BPC 8 /CS /G /F /DCT ID \xff\xd8aEI zz\x01\xff\xd9 EI\nQ\0\0",
        "/W 1 /H 1 /BPC 8 /CS /G /F /AHx ID 7F>EI/Span BMC EMC Q",
    ],
)
def test_the_text_after_an_inline_image(image):
    page = read(page_with(f"q BI {image} BT /F 10 Tf 72 600 Td (after) Tj ET q BI /W 1 /H 1 ID x EI Q").pdf)
    assert (page.text, page.error) == ("after", None)


def test_operators_inside_a_text_array():
    page = page_with("BT /F 10 Tf 72 600 Td [(Spring) 0 Tc -250 (tide) -250 1 0 0 rg (tables)] TJ [2] 0 d (.) Tj ET")
    assert read(page.pdf).text == "Spring tide tables."


def test_glyphs_at_which_a_clip_cuts_the_line():
    page = page_with("q 80 0 20 792 re W n BT /F 10 Tf 72 600 Td (0123456789) Tj 10 -20 Td (01) Tj ET Q")
    with PdfReader(page.pdf.bytes()) as reader:
        flags = reader.read(1).glyphs["flags"].tolist()
    assert flags == [GlyphFlag.CUT_BEFORE, 0, 0, 0, GlyphFlag.CUT_AFTER, 0, 0]


def test_a_strike_out_is_a_line_through_its_text():
    page = page_with("", entries="/Annots [<< /Subtype /StrikeOut /Rect [72 600 172 612] >>]")
    with PdfReader(page.pdf.bytes()) as reader:
        assert [shape[:4] for shape in reader.read(1).shapes.tolist()] == [(72, 186, 172, 186)]


@pytest.mark.parametrize(("policy", "text"), [("AnyOn", "always"), ("AllOff", "layer always")])
def test_hidden_layers(policy, text):
    page = page_with("BT /F 10 Tf 72 600 Td /OC /L BDC (layer )Tj EMC (always)Tj ET")
    group = page.pdf.add("<< /Type /OCG /Name (Draft) >>")
    page.pdf.catalog = f"/OCProperties << /OCGs [{group}] /D << /OFF [{group}] >> >>"
    page.resource("Properties", "/L", f"<< /Type /OCMD /OCGs [{group}] /P /{policy} >>")
    assert read(page.pdf).text == text


@pytest.mark.parametrize(
    ("entries", "configuration", "shown"),
    [
        ("/Usage << /View << /ViewState /ON >> >>", "/OFF [@] /AS [<< /Event /View /OCGs [@] >>]", True),
        ("/Usage << /View << /ViewState /ON >> >>", "/OFF [@] /AS [<< /Event /Print /OCGs [@] >>]", False),
        ("/Usage << /View << /ViewState /OFF >> >>", "", False),
        ("/Intent /Design", "/OFF [@]", True),
        ("/Intent [/Design /View]", "/OFF [@]", False),
        ("/Intent /Design", "/Intent /All /OFF [@]", False),
        ("", "/BaseState /OFF", False),
        ("", "/BaseState /OFF >> /OCGs [] /Other <<", True),
    ],
)
def test_a_layer_shows_as_in_a_viewer(entries, configuration, shown):
    page = page_with("BT /F 10 Tf 72 600 Td /OC /L BDC (layer )Tj EMC (always)Tj ET")
    group = page.pdf.add(f"<< /Type /OCG {entries} >>")
    page.pdf.catalog = f"/OCProperties << /OCGs [@] /D << {configuration} >> >>".replace("@", group)
    page.resource("Properties", "/L", group)
    assert read(page.pdf).text == ("layer always" if shown else "always")


def field(entries, appearance=None, catalog=""):
    page = page_with("BT /F 10 Tf 72 606 Td (Vessel:) Tj ET", catalog)
    if appearance:
        entries += f" /AP << /N {page.pdf.add('/BBox [0 0 200 20]', f'BT /F 10 Tf 2 6 Td ({appearance}) Tj ET')} >>"
    page.entries = f"/Annots [<< /Subtype /Widget /Rect [108 600 308 620] {entries} >>]"
    return " ".join(read(page.pdf).text.split())


def test_form_fields():
    assert field("/FT /Tx /V (1200)", "1,200.00") == "Vessel: 1,200.00"
    assert field(f"/Parent << /FT /Tx /V {pdfs.string('Żuraw')} >>") == "Vessel: Żuraw"
    assert field("/FT /Ch /V (p) /Opt [[(p) (Petrel)]]") == "Vessel: Petrel"
    assert field("/FT /Tx /V (new)", "old", "/AcroForm << /NeedAppearances true >>") == "Vessel: new"


@pytest.mark.parametrize(
    ("entries", "sign"),
    [
        ("/V /Yes", "☑"),
        ("/V /Off", "☐"),
        ("", "☐"),
        ("/V /Yes /AS /Off", "☐"),
        ("/AS /On /AP << /N << /On 1 >> >>", "☑"),
        ("/Ff 32768 /Parent << /V /Tug >> /AP << /N << /Tug 1 >> >>", "☑"),
        ("/Ff 32768 /Parent << /V /Tug >> /AP << /N << /Barge 1 >> >>", "☐"),
    ],
)
def test_ticked_and_empty_boxes_differ(entries, sign):
    assert field(f"/FT /Btn {entries}") == f"Vessel: {sign}"


def test_each_field_follows_its_label():
    entries = {"Vessel:": "Morning Petrel", "Berth:": "East pontoon", "Cargo:": "Salted herring", "Master:": "Absent"}
    page, fields = pdfs.Pdf().page(), ""
    for row, (label, value) in enumerate(entries.items()):
        page.text(label, 72, 186 + 27 * row, font=HELVETICA)
        fields += f"<< /Subtype /Widget /FT /Tx /V ({value}) /Rect [200 {600 - 27 * row} 400 {618 - 27 * row}] >>"
    page.entries = f"/Annots [{fields}]"
    assert read(page.pdf).text.split() == " ".join(f"{label} {value}" for label, value in entries.items()).split()


def test_hidden_and_password_fields_stay_secret():
    assert field("/FT /Tx /V (secret) /F 2", "secret") == "Vessel:"
    assert field("/FT /Tx /V (secret) /Ff 8192") == "Vessel:"


def test_an_embedded_cmap_with_codes_of_two_lengths():
    def font(pdf):
        spaces = "2 begincodespacerange <00> <7f> <8000> <ffff> endcodespacerange "
        encoding = pdf.add("", spaces + "begincidrange <00> <7f> 1 <8000> <80ff> 200 endcidrange")
        unicode = pdf.add("", "beginbfrange <00> <7f> <0000> <8001> <8002> <00e8> endbfrange")
        return composite(encoding, more=f"/ToUnicode {unicode}")

    assert shown_in(font, "<6361668002>").text == "café"


@pytest.mark.parametrize(
    ("cmap", "ordering", "codec"),
    [("90ms-RKSJ-H", "Japan1", "cp932"), ("GBK-EUC-H", "GB1", "gbk"), ("UniJIS-UTF16-H", "Japan1", "utf-16-be")],
)
def test_predefined_cmaps(cmap, ordering, codec):
    assert shown_in(lambda _: composite(f"/{cmap}", ordering), f"<{'日本港A'.encode(codec).hex()}>").text == "日本港A"


def test_vertical_writing_runs_down_the_page():
    page = shown_in(lambda _: composite("/90ms-RKSJ-V", "Japan1"), f"<{'日本の港'.encode('cp932').hex()}>")
    assert [(item.text, item.box) for item in page.items] == [("日本の港", (66, 92, 78, 140))]


@pytest.mark.parametrize(
    ("entries", "string", "text"),
    [
        ("/BaseFont /Symbol", r"(a\261b)", "α±β"),
        ("/BaseFont /Symbol /Encoding << /Differences [1 /parenlefttp] >>", r"(\1a\2)", "⎛α"),
        ("/BaseFont /ZapfDingbats", "(4l)", "✔●"),
        ("/BaseFont /Times-Roman /Encoding /MacRomanEncoding", r"(caf\216)", "café"),
        ("/BaseFont /Times-Roman /Encoding << /Differences [1 /f_i /uni0107 /summationtext] >>", r"(\1\2\3)", "fić∑"),
        ("/BaseFont /Times-Roman /Encoding /WinAnsiEncoding", r"(\0H\0i\r)", "Hi"),
    ],
)
def test_simple_encodings(entries, string, text):
    assert shown_in(lambda _: f"/Subtype /Type1 {entries}", string).text == text


def test_an_unknown_glyph_name_does_not_keep_the_base_letter():
    font = "/Subtype /Type1 /BaseFont /Times-Roman /Encoding << /Differences [88 /anchorsign] >>"
    assert shown_in(lambda _: font, "(aXb)").raw_text == "a\ufffdb"


def test_a_standard_font_obeys_its_widths():
    font = "/Subtype /Type1 /BaseFont /Helvetica /FirstChar 97 /Widths [1000]"
    assert shown_in(lambda _: font, "(aa)").items[0].box.x1 == 96


@pytest.mark.parametrize(("first", "width"), [(97, 1000), (96, 250), (-1, 700), (98, 700), (10**30, 700)])
def test_a_code_outside_the_widths_has_the_missing_width(first, width):
    font = f"/Subtype /Type1 /FirstChar {first} /Widths [1000 250] /FontDescriptor << /MissingWidth 700 >>"
    box = shown_in(lambda _: font, "(a)").items[0].box
    assert box.x1 - box.x0 == pytest.approx(12 * width / 1000)


@pytest.mark.parametrize("kind", pdfs.EMBEDDED_KINDS)
def test_every_kind_of_font_gives_its_text_and_size(kind):
    pdf = pdfs.Pdf()
    pdf.page().text("The ferry leaves at noon", size=14, font=pdfs.Font("DejaVuSans", kind))
    (item,) = read(pdf).items
    assert (item.text, item.size) == ("The ferry leaves at noon", pytest.approx(14, rel=0.15))
