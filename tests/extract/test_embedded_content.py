"""What a file holds beside its pages: attachments, a portfolio's files, and an XFA form."""

import io
import pickle
import re

import pikepdf
import pytest

import pdfq
from tests import pdfs

INNER = pdfs.simple("The inner report.", font=pdfs.HELVETICA)


def cover(catalog=""):
    pdf = pdfs.Pdf(catalog, compress=False)
    pdf.page().text("Please use another viewer.", font=pdfs.HELVETICA)
    return pdf


def specification(pdf, name, data):
    stream = pdf.add("/Type /EmbeddedFile /Subtype /application#2Fpdf", data)
    return pdf.add(f"<< /UF {pdfs.string(name)} /Desc (A file) /EF << /F {stream} >> >>")


def with_attachment(catalog=""):
    pdf = cover(catalog)
    pdf.catalog += f" /Names << /EmbeddedFiles << /Names [(a) {specification(pdf, 'räp.pdf', INNER)}] >> >>"
    return pdf


def test_attachments_of_the_file_and_of_a_page():
    pdf = with_attachment()
    pdf.pages[0].entries = f"/Annots [<< /Subtype /FileAttachment /FS {specification(pdf, '../up/x.csv', b'1,2')} >>]"
    document = pickle.loads(pickle.dumps(pdfq.process_pdf(pdf.bytes(), ocr="off")))
    assert [(file.name, file.page, file.data) for file in document.attachments] == [
        ("räp.pdf", None, INNER),
        ("x.csv", 1, b"1,2"),
    ]
    assert (document.attachments[0].media_type, document.pages[0].source) == ("application/pdf", "native")


def test_the_cover_of_a_portfolio_is_not_vouched_for():
    document = pdfq.process_pdf(with_attachment("/Collection << >>").bytes())
    assert document.unread_pages == [1]
    assert "portfolio" in document.pages[0].error
    assert pdfq.process_pdf(document.attachments[0].data).text == "The inner report."


def test_a_file_with_only_its_attachments_encrypted():
    """No writer at hand makes one, so a plain file is given the key and the attachment of an encrypted one."""
    with pikepdf.open(io.BytesIO(with_attachment().bytes())) as pdf:
        lock = pikepdf.Encryption(user="sesame", owner="keeper", R=6)
        pdf.save(output := io.BytesIO(), encryption=lock, compress_streams=False)
    locked = output.getvalue()
    header = re.search(rb"/Length (\d+)[^>]*>>\nstream\n", locked[locked.rindex(b"<<", 0, locked.index(b"2fpdf")) :])
    start = locked.index(header[0]) + len(header[0])
    encrypt = re.search(rb"<< /CF .*/V 5 >>", locked)[0].replace(b"F /StdCF", b"F /Identity")[:-2] + b"/EFF /StdCF >>"
    pdf = cover()
    file = specification(pdf, "a.pdf", locked[start : start + int(header[1])])
    pdf.catalog, key = f"/AF [{file}]", pdf.add(encrypt)
    data = pdf.bytes().replace(b"/Root", f"/Encrypt {key} /Root".encode())

    document = pdfq.process_pdf(data, ocr="off")
    assert (document.text, document.unread_pages) == ("Please use another viewer.", [])
    with pytest.raises(pdfq.PasswordError, match=r"a\.pdf is locked"):
        _ = document.attachments[0].data
    assert pdfq.process_pdf(data, password="sesame").attachments[0].data == INNER


def xfa_page(template, data="", catalog="/NeedsRendering true"):
    pdf = cover(catalog)
    packets = [
        '<xdp:xdp xmlns:xdp="http://ns.adobe.com/xdp/">',
        f'<template xmlns="urn:template"><subform name="form">{template}</subform></template>',
        f'<xfa:datasets xmlns:xfa="urn:data"><xfa:data><form>{data}</form></xfa:data></xfa:datasets></xdp:xdp>',
    ]
    pdf.catalog += f" /AcroForm << /XFA [{' '.join(f'(p) {pdf.add(str(), part.encode())}' for part in packets)}] >>"
    return pdfq.process_pdf(pdf.bytes()).pages[0]


def xfa_field(name, label, inside="", attributes=""):
    return f'<field name="{name}" {attributes}><caption><value><text>{label}</text></value></caption>{inside}</field>'


def test_an_xfa_form_gives_its_labels_and_values():
    check_box = "<ui><checkButton/></ui><items><integer>1</integer><integer>0</integer></items>"
    choices = '<items><text>Tug</text></items><items save="1"><text>t</text></items>'
    template = (
        "<draw><value><exData><body><p>Berth <b>request</b></p><p>form</p></body></exData></value></draw>"
        + xfa_field("kind", "Kind:", choices)
        + f'<subform name="crew"><occur max="-1"/>{xfa_field("name", "Name")}</subform>'
        + xfa_field("other", "Port", '<bind match="dataRef" ref="$.home.port"/>')
        + xfa_field("water", "Water", check_box)
        + xfa_field("fuel", "Fuel", check_box)
        + xfa_field("pin", "PIN", "<ui><passwordEdit/></ui>")
        + xfa_field("note", "Note", attributes='presence="hidden"')
    )
    data = (
        "<kind>t</kind><crew><name>Łucja</name></crew><crew><name>Ben</name></crew><home><port>Leith</port></home>"
        "<water>1</water><fuel>0</fuel><pin>1234</pin><note>secret</note>"
    )
    page = xfa_page(template, data)
    expected = "Berth request form Kind: Tug Name: Łucja Name: Ben Port: Leith ☑ Water ☐ Fuel PIN"
    assert (page.text.split(), page.source) == (expected.split(), "unread")


def test_a_long_xfa_form_loses_nothing():
    page = xfa_page("".join(xfa_field("f", f"Question {number}") for number in range(900)))
    assert page.text.split() == [word for number in range(900) for word in ("Question", str(number))]


@pytest.mark.parametrize(
    ("template", "cause"), [("<draw>", "malformed"), ("<area>" * 5000 + "</area>" * 5000, "nested")]
)
def test_an_unreadable_xfa_form_says_why(template, cause):
    page = xfa_page(template)
    assert (page.text, page.source) == ("", "unread")
    assert cause in page.error


def test_a_static_xfa_form_keeps_its_pages():
    assert xfa_page(xfa_field("a", "A"), catalog="").source == "native"
