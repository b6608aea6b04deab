"""Adobe's CJK CMaps: each code has the length of its code space, and each CID its text."""

import pytest
from pdfminer.cmapdb import CMapDB

from pdfq.extract import PdfReader
from pdfq.model import from_codepoints
from tests import pdfs


def shown(cmap, codes, ordering="Japan1"):
    pdf = pdfs.Pdf()
    face = f"<< /Subtype /CIDFontType2 /DW 1 /CIDSystemInfo << /Registry (Adobe) /Ordering ({ordering}) >> >>"
    page = pdf.page()
    font = page.resource("Font", "/F", pdf.add(f"<< /Subtype /Type0 /Encoding /{cmap} /DescendantFonts [{face}] >>"))
    page.raw(f"BT {font} 9 Tf 72 700 Td <{codes.hex()}> Tj ET")
    with PdfReader(pdf.bytes()) as reader:
        return reader.read(1)


@pytest.mark.parametrize(
    ("cmap", "codes", "text"),
    [
        ("90ms-RKSJ-H", "山﨑 9:00~17:00".encode("cp932"), "山﨑 9:00~17:00"),
        ("Identity-H", (13839).to_bytes(2), "𠀋"),
        ("Identity-H", (7891).to_bytes(2), "ー"),
        ("UniGB-UTF16-H", "测가文𠀀章".encode("utf-16-be"), "测가文𠀀章"),
        ("90ms-RKSJ-H", b"\xf0\x41" + "山a".encode("cp932"), "\ufffd山a"),
        ("KSC-EUC-H", b"\xc9\xa1" + "한글".encode("euc_kr"), "\ufffd한글"),
    ],
)
def test_rare_and_unmapped_codes(cmap, codes, text):
    assert from_codepoints(shown(cmap, codes).text) == text


def codes_of(tree, prefix=b""):
    for byte, node in tree.items():
        yield from codes_of(node, prefix + bytes([byte])) if type(node) is dict else [prefix + bytes([byte])]


@pytest.mark.parametrize("cmap", ["EUC-H", "83pv-RKSJ-H", "CNS-EUC-H", "GBK2K-H", "B5pc-H", "KSCpc-EUC-H", "H"])
def test_a_string_splits_into_the_codes_that_the_cmap_has(cmap):
    codes = list(codes_of(CMapDB.get_cmap(cmap).code2cid))
    assert shown(cmap, b"".join(codes)).glyphs["code"].tolist() == list(map(int.from_bytes, codes))
