"""Files that viewers open, open. Those built to hang a reader cost one page, and say why."""

import io
import random
import re
import weakref
import zlib

import pikepdf
import pytest

import pdfq
from pdfq.extract import PdfReader
from tests import pdfs

TEXTS = ["Tide tables come first.", "Berths are listed second.", "Harbour dues come last."]


def three_pages(compress=False):
    pdf = pdfs.Pdf(compress=compress, title="Almanac")
    for text in TEXTS:
        pdf.page().text(text, font=pdfs.HELVETICA)
    return pdf


def texts(data, **options):
    return [page.text for page in pdfq.process_pdf(data, ocr="off", **options).pages]


def resaved(data, **options):
    with pikepdf.open(io.BytesIO(data)) as pdf:
        pdf.save(output := io.BytesIO(), **options)
    return output.getvalue()


SOUND = three_pages().bytes()
PACKED = resaved(SOUND, object_stream_mode=pikepdf.ObjectStreamMode.generate)
XREF_OFFSET = int(SOUND.split(b"startxref")[1].split()[0])

OPENABLE = {
    "object streams": PACKED,
    "linearised": resaved(SOUND, linearize=True),
    "junk before the header": b"HTTP/1.1 200 OK\r\n\r\n" * 20 + SOUND,
    "junk after the end": SOUND + bytes(10_000),
    "no header": SOUND.replace(b"%PDF-1.7", b"        "),
    "no xref or trailer": SOUND[:XREF_OFFSET],
    "no xref stream": PACKED[: PACKED.rindex(b"/Type /XRef")],
    "wrong startxref": SOUND.replace(b"startxref\n%d" % XREF_OFFSET, b"startxref\n17"),
    "shifted offsets": SOUND.replace(b"1 0 obj", b"% padding\n1 0 obj", 1),
    "table numbered from 1": SOUND.replace(b"xref\n0 ", b"xref\n1 "),
    "line ends converted": SOUND.replace(b"\n", b"\r\n"),
    "short length": re.sub(rb"/Length \d\d", b"/Length 10", SOUND),
    "long length": re.sub(rb"/Length \d\d", b"/Length 99", SOUND),
    "no endobj": SOUND.replace(b"endobj", b"      "),
    "looping /Prev": SOUND.replace(b"/Size", b"/Prev %d /Size" % XREF_OFFSET),
    "wrong count": SOUND.replace(b"/Count 3", b"/Count 1"),
    "no kids": SOUND.replace(b"/Kids", b"/Kidz"),
    "a garbled kid": re.sub(rb"\d+ 0 R\]", lambda match: match[0].replace(b"R", b"?"), SOUND),
    "no catalog": SOUND.replace(b"/Catalog /Pages", b"/Catalox /Pagez"),
    "pages without a type": SOUND.replace(b"/Type /Page ", b"            "),
    "a cycle in the tree": re.sub(rb"(\d+) 0 obj\n(<< /Type /Pages /Count 3 /Kids \[)", rb"\1 0 obj\n\2\1 0 R ", SOUND),
    "the offset beside startxref": SOUND.replace(b"startxref\n", b"startxref "),
    "a broken /Info": SOUND.replace(b"/Title", b"/Deep " + b"[" * 300 + b"/Title"),
    "bad page labels": SOUND.replace(b"/Type /Catalog", b"/PageLabels 7 "),
}


@pytest.mark.parametrize("damage", OPENABLE)
def test_what_viewers_open(damage):
    assert texts(OPENABLE[damage]) == TEXTS


def test_a_long_document_is_read_like_a_short_one():
    pdf = three_pages()
    for _ in range(1000):
        pdf.page()
    pdf.page().text("The end.", font=pdfs.HELVETICA)
    assert texts(pdf.bytes(), pages=[2, 1004]) == [TEXTS[1], "The end."]


def test_a_closed_reader_is_freed_without_waiting_for_the_collector():
    with PdfReader(SOUND) as reader:
        reader.read(1)
    alive = weakref.ref(reader)
    del reader
    assert alive() is None


def test_an_update_replaces_an_object():
    number = int(re.search(rb"(\d+) 0 obj\n<< /Length", SOUND)[1])
    content = re.search(rb"stream\n(.*?)\nendstream", SOUND, re.DOTALL)[1].replace(b"BT", b"BT 3 Tr")
    update = b"%d 0 obj\n<< /Length %d >>\nstream\n%s\nendstream\nendobj\n" % (number, len(content), content)
    table = b"xref\n%d 1\n%010d 00000 n \ntrailer\n<< /Prev %d >>\n" % (number, len(SOUND), XREF_OFFSET)
    for data in (SOUND + update + table + b"startxref\n%d\n%%%%EOF" % len(SOUND + update), SOUND + update):
        assert pdfq.process_pdf(data, ocr="off").pages[0].items[0].invisible


def test_a_truncated_file_keeps_its_first_pages():
    data = resaved(SOUND, compress_streams=False)
    second = [match.end() for match in re.finditer(rb"\bstream\n", data)][1]
    pages = pdfq.process_pdf(data[: second + 5], ocr="off").pages
    assert pages[0].text == TEXTS[0]
    assert [(page.source, bool(page.error)) for page in pages[1:]] == [("unread", True)] * 2


@pytest.mark.parametrize("packed", [False, True])
@pytest.mark.parametrize(("revision", "aes"), [(2, False), (3, False), (4, False), (4, True), (6, True)])
def test_every_standard_encryption(revision, aes, packed):
    encryption = pikepdf.Encryption(user="sésame", owner="keeper", R=revision, aes=aes, metadata=aes)
    data = resaved(PACKED if packed else SOUND, encryption=encryption)
    assert texts(data, password="sésame") == texts(data, password="keeper") == TEXTS
    assert pdfq.process_pdf(data, password="keeper").metadata["title"] == "Almanac"
    assert texts(data.replace(b"startxref", b"startxxxx"), password="keeper") == TEXTS
    for password, message in [("", "needs a password"), ("wrong", "password is wrong"), ("鍵", "password is wrong")]:
        with pytest.raises(pdfq.PasswordError, match=message):
            texts(data, password=password)


def test_a_file_locked_only_against_editing_opens():
    data = resaved(SOUND, encryption=pikepdf.Encryption(owner="keeper"))
    assert texts(data) == texts(data, password="meant for another file") == TEXTS


def nested_forms(page, depth, calls, leaf):
    reference = page.pdf.add("/Subtype /Form", leaf)
    for _ in range(depth):
        reference = page.pdf.add(f"/Subtype /Form /Resources << /XObject << /X {reference} >> >>", "/X Do " * calls)
    return reference


def draw_forms(page, *shape):
    page.raw(f"{page.resource('XObject', '/X', nested_forms(page, *shape))} Do")


def use_font(page, entries):
    page.raw(f"BT {page.resource('Font', '/Bad', page.pdf.add(f'<< {entries} >>'))} 9 Tf 99 99 Td <0041> Tj ET")


def draw_stream(page, filters, data):
    page.raw(f"{page.resource('XObject', '/X', page.pdf.add(f'/Subtype /Form /Filter {filters}', data))} Do")


def use_many_large_fonts(page):
    large = page.pdf.add("", "beginbfrange <00000000> <000FFFFF> <0041> endbfrange")
    for index in range(10):
        page.raw(f"{page.resource('Font', f'/Large{index}', page.pdf.add(f'<< /ToUnicode {large} >>'))} 9 Tf")


def fill_with_fields(page):
    field = page.pdf.add("<< /Subtype /Widget /FT /Tx /V (a) /Rect [9 9 99 29] >>")
    page.entries = f"/Annots [{f'{field} ' * 2000}]"


def chain_references(page):
    reference = page.pdf.add("0")
    for _ in range(100):
        reference = page.pdf.add(reference)
    page.entries = f"/Rotate {reference}"


SMALL = pdfq.Limits(inflated_bytes=10**7, glyphs=10**4, form_calls=10**5, operators=10**6)
HARMS = {
    "inflated_bytes": lambda page: draw_stream(page, "[/Fl /Fl]", zlib.compress(zlib.compress(bytes(2 * 10**7)))),
    "inflated_bytes=": use_many_large_fonts,
    "operators=": fill_with_fields,
    "form_calls": lambda page: draw_forms(page, 30, 2, ""),
    "form_depth": lambda page: draw_forms(page, 400, 1, ""),
    "glyphs": lambda page: draw_forms(page, 30, 2, f"BT {page.font(pdfs.HELVETICA)} 9 Tf 9 9 Td (flood) Tj ET"),
    "operators": lambda page: draw_forms(page, 30, 2, "n " * 1000),
    "operands": lambda page: page.raw("1 " * 200_000),
    "range_entries": lambda page: use_font(page, "/Subtype /Type0 /DescendantFonts [<< /W [0 2000000000 500] >>]"),
    "range_entries=": lambda page: use_font(
        page, f"/ToUnicode {page.pdf.add('', 'beginbfrange <00000000> <FFFFFFFF> <0041> endbfrange')}"
    ),
    "reference_chain": chain_references,
    "Flate stream is corrupt": lambda page: draw_stream(page, "/FlateDecode", b"x\x9c\xff\xffnot deflate"),
    "Flate stream is cut short": lambda page: draw_stream(page, "/FlateDecode", zlib.compress(bytes(range(200)))[:50]),
    "content stream is corrupt": lambda page: page.raw("(never closed Tj" + " 0 0 Td" * 10),
    "unsupported filter": lambda page: draw_stream(page, "/Unheard", b"data"),
}


@pytest.mark.parametrize("cause", HARMS)
def test_a_harmful_page_names_its_cause_and_spares_the_others(cause):
    pdf = three_pages()
    HARMS[cause](pdf.pages[1])
    first, harmed, last = pdfq.process_pdf(pdf.bytes(), limits=SMALL).pages
    assert (first.text, last.text, harmed.source) == (TEXTS[0], TEXTS[2], "unread")
    assert cause in harmed.error
    assert "<!--" in harmed.markdown


@pytest.mark.parametrize("place", ["pattern", "soft mask", "annotation", "hidden layer"])
def test_forms_that_only_a_renderer_would_draw_never_reach_it(place):
    pdf = three_pages()
    page = pdf.page()
    scope = f"/BBox [0 0 9 9] /Resources << /XObject << /X {nested_forms(page, 40, 2, '')} >> >>"
    form = pdf.add(f"/Subtype /Form {scope} /PatternType 1 /PaintType 1 /TilingType 1 /XStep 9 /YStep 9", "/X Do")
    if place == "pattern":
        page.raw(f"/Pattern cs {page.resource('Pattern', '/P', form)} scn")
    elif place == "soft mask":
        page.raw(f"{page.resource('ExtGState', '/S', f'<< /SMask << /S /Alpha /G {form} >> >>')} gs")
    elif place == "annotation":
        page.entries = f"/Annots [<< /Subtype /Square /Rect [0 0 99 99] /AP << /N {form} >> >>]"
    else:
        layer = page.resource("Properties", "/L", group := pdf.add("<< /Type /OCG >>"))
        pdf.catalog = f"/OCProperties << /OCGs [{group}] /D << /OFF [{group}] >> >>"
        page.raw(f"/OC {layer} BDC {page.resource('XObject', '/F', form)} Do EMC")
    page.raw("0 0 99 99 re f")
    *sound, harmed = pdfq.process_pdf(pdf.bytes()).pages
    assert ([page.text for page in sound], harmed.source) == (TEXTS, "unread")
    assert "rendered_forms" in harmed.error


def test_a_pattern_that_a_page_does_not_use_is_not_run():
    pdf = three_pages()
    page = pdf.pages[1].raw("/Pattern cs")
    scope = f"/BBox [0 0 9 9] /Resources << /XObject << /X {nested_forms(page, 40, 2, '')} >> >>"
    page.resource("Pattern", "/P", pdf.add(f"/PatternType 1 {scope}", "/X Do"))
    with PdfReader(pdf.bytes()) as reader:
        assert reader.preflight(2) < 1


def test_a_deep_structure_tree_is_followed_only_so_far():
    pdf = three_pages()
    elements = [root := pdf.add()]
    for _ in range(200):
        elements.append(pdf.add(f"<< /S /Sect /P {elements[-1]} >>"))
    pdf.put(root, f"<< /ParentTree << /Nums [9 [] 4 [{' '.join(elements[1:])}]] >> >>")
    pdf.catalog, pdf.pages[0].entries = f"/StructTreeRoot {root}", "/StructParents 4"
    with PdfReader(pdf.bytes()) as reader:
        depths = [len(element.place) for element in map(reader.structure.page_tags(1), range(200))]
    assert depths == [min(depth, 64) for depth in range(1, 201)]


def test_limits_can_be_raised():
    pdf = three_pages()
    draw_forms(pdf.pages[1], 100, 1, "")
    assert texts(pdf.bytes(), limits=pdfq.Limits(form_depth=200)) == TEXTS


def test_harmless_oddities_cost_nothing():
    pdf = three_pages()
    loop = pdf.add()
    pdf.pages[1].entries = f"/Rotate {pdf.put(loop, loop)}"
    pdf.pages[1].resource("Font", "/Unused", "<< /Subtype /Type0 >>")
    stream = zlib.compress(f"BT {pdf.pages[1].font(pdfs.HELVETICA)} 11 Tf 72 72 Td (Extra) Tj ET".encode())
    draw_stream(pdf.pages[1], "/FlateDecode", stream[:-4] + b"oops")
    page = pdfq.process_pdf(pdf.bytes()).pages[1]
    assert (page.source, page.text.split()) == ("native", [*TEXTS[1].split(), "Extra"])


@pytest.mark.parametrize("kind", pdfs.EMBEDDED_KINDS)
def test_mutations_raise_nothing_but_pdfq_errors(kind):
    pdf = pdfs.Pdf(compress=False)
    pdf.page().text("Tides 123", font=pdfs.Font("DejaVuSans", kind))
    original, chance = pdf.bytes(), random.Random(kind)
    for _ in range(60):
        data = bytearray(original)
        for _ in range(chance.choice([1, 5, 40])):
            data[chance.randrange(len(data))] = chance.choice(b"0123456789 ()<>[]/-\xff\0")
        try:
            pages = pdfq.process_pdf(data, ocr="off").pages
        except pdfq.PdfqError:
            continue
        # An error that names a Python exception is one that pdfq did not foresee.
        assert not any("Error" in (page.error or "") for page in pages)


@pytest.mark.parametrize("key", [b"/P ", b"/O ", b"/U ", b"/R "])
def test_an_encryption_dictionary_that_has_lost_an_entry(key):
    data = resaved(SOUND, encryption=pikepdf.Encryption(owner="keeper"))
    start = data.rindex(b"/Filter /Standard")
    with pytest.raises(pdfq.OpenError, match="its encryption is damaged"):
        pdfq.process_pdf(data[:start] + data[start:].replace(key, b"/X ", 1), ocr="off")
