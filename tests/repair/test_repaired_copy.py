"""A repaired copy keeps all that was right in the file."""

import io

import pikepdf
import pytest

import pdfq
from tests import pdfs

TEXT = pdfs.PARAGRAPHS[0]
SWAP = {"r": "n", "n": "r"}


def repaired(data, **options):
    pdfq.repair_pdf(data, copy := io.BytesIO(), ocr="off", **options)
    return copy


@pytest.mark.parametrize("kind", ["type0", "cff"])
def test_text_on_a_hidden_layer_keeps_its_entries(kind):
    pdf, font, draft = pdfs.Pdf(), pdfs.Font(kind=kind, bare=True, claims=SWAP), "ZÜRICH 1907"
    page = pdf.page()
    page.paragraphs(TEXT, font=font)
    layer = page.resource("Properties", "/L", group := pdf.add("<< /Type /OCG /Name (Draft) >>"))
    page.raw(f"/OC {layer} BDC").text(draft, y=400, font=font).raw("EMC")
    pdf.catalog = f"/OCProperties << /OCGs [{group}] /D << /OFF [{group}] >> >>"
    with pikepdf.open(repaired(pdf.bytes())) as copy:
        del copy.Root.OCProperties
        copy.save(shown := io.BytesIO())
    assert pdfq.process_pdf(shown, ocr="off").pages[0].raw_text.split() == f"{TEXT} {draft}".split()


@pytest.mark.parametrize("revision", [2, 3, 4, 6])
def test_a_password_beyond_ascii(revision):
    lock = pikepdf.Encryption(user="sésame", owner="keeper", R=revision, aes=revision > 3, metadata=revision > 3)
    with pikepdf.open(io.BytesIO(pdfs.simple(TEXT, font=pdfs.Font(claims=SWAP)))) as pdf:
        pdf.save(locked := io.BytesIO(), encryption=lock)
    copy = repaired(locked, password="sésame")
    assert pdfq.process_pdf(copy, password="sésame", ocr="off").pages[0].raw_text.split() == TEXT.split()
    with pytest.raises(pdfq.PasswordError):
        pdfq.process_pdf(copy)
