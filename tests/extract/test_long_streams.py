"""A long content stream runs without the GIL, and reads as a short one does."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

import pdfq
from pdfq.extract import PdfReader
from tests.extract.test_page_content import form, page_with

QUIET = " 0 0 m 9 9 l n" * 300 + " "
STEPS = [
    "BT 9 Tf 72 700 Td (no font) Tj ET",
    "BT /F 12 Tf 72 680 Td (fresh codes) Tj ET",
    "/Clear gs /Spot cs 0 scn BT 72 660 Td (faint) Tj ET /Whole gs /Pattern cs /P scn 0 g",
    "/Inner Do",
    "BI /W 1 /H 1 /BPC 8 /CS /G ID x EI",
    "/Span << /ActualText (whole) /MCID 4 >> BDC BT 72 640 Td (part) Tj ET",
    "EMC /Artifact BMC BT 72 620 Td (foot) Tj ET EMC",
]


def drawn(padding, **limits):
    page = page_with(padding.join(["", *STEPS, ""]))
    page.resource("ExtGState", "/Clear", "<< /ca 0.5 >>")
    page.resource("ExtGState", "/Whole", "<< /ca 1 >>")
    form(page, "/Inner", f"{padding} BT /F 9 Tf 72 500 Td (within) Tj ET {padding}")
    with PdfReader(page.pdf.bytes(), limits=pdfq.Limits(**limits)) as reader:
        content = reader.read(1)
    return content.error, content.drawn_text(), content.glyphs.tolist(), len(content.images)


def test_threads_draw_long_streams_like_a_short_one():
    short = drawn(" ")
    assert short[:2] == (None, "no fontfresh codesfaintwithinwholefoot")
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(drawn, [QUIET] * 8)) == [short] * 8


@pytest.mark.parametrize(("name", "value"), [("operators", 1500), ("operators", 4000), ("glyphs", 20)])
def test_a_limit_stops_a_long_stream(name, value):
    assert drawn(QUIET, **{name: value})[0].startswith(f"over the limit {name}")


def test_a_page_that_goes_round_many_fonts():
    order = [*range(40), *range(40), 3, 39, 3]
    page = page_with("".join(f"BT /F{number} 9 Tf 72 700 Td (a) Tj ET " for number in order))
    for number in range(40):
        page.resource("Font", f"/F{number}", f"<< /Subtype /Type1 /BaseFont /Face{number} >>")
    with PdfReader(page.pdf.bytes()) as reader:
        content = reader.read(1)
    assert [content.fonts[font].name for font in content.glyphs["font"]] == [f"Face{number}" for number in order]


ENTRIES = ["/MCID 7", "/MCID -1", "/MCID 2.5", "/MCID 99999999999", "/M#43ID 8", "/Lang (en)", "/O /Layout", "/K 5 0 R"]


@given(st.lists(st.sampled_from([*ENTRIES, "/BBox [0 0 1 1]", "/ActualText (b)", "/On true"]), max_size=4))
def test_properties_in_a_stream_read_as_those_in_the_resources(entries):
    properties = f"<< {' '.join(entries)} >>"
    page = page_with("".join(f"/P {given} BDC BT /F 9 Tf 72 700 Td (a) Tj ET EMC " for given in (properties, "/Named")))
    page.resource("Properties", "/Named", properties)
    with PdfReader(page.pdf.bytes()) as reader:
        content = reader.read(1)
    assert len(set(zip(content.drawn_text(), content.glyphs["mcid"].tolist(), strict=True))) == 1
