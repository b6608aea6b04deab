"""A repaired copy's words are marked in its content streams, and all else in those stays as it is written."""

import io

import numpy as np
import pikepdf
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pdfq._fast.repair.operations import shown_items, split_operations
from pdfq.extract import PdfReader
from pdfq.extract.pictures import least_inline_length
from pdfq.repair.actual_text import add_actual_text
from pdfq.repair.spelt_words import SpeltWord
from tests import pdfs

IMAGE = b"BI /W 14 /H 1 /BPC 8 /CS /G ID (ab) Tj EI q ( EI"
OPERATIONS = (
    b"q",
    b"1 0 0 1 -.5 2 cm",
    b"(a(b)\\)Q)Tj",
    b"[<4142>-3(])]TJ",
    b"/P<</A[true]/B(>>)>>BDC",
    b"% Q\nf",
    IMAGE,
)


@given(st.lists(st.sampled_from(OPERATIONS), max_size=6), st.sampled_from([b" ", b"\r\n"]))
def test_a_stream_is_cut_where_pikepdf_cuts_it(operations, space):
    data = space.join(operations) + space
    *found, last = split_operations(data, least_inline_length)
    assert [source.strip() for _, _, source in found] == operations
    assert last == (b"", [], space)
    with pikepdf.new() as pdf:
        for operator, operands, source in found:
            if operator != b"BI":
                (expected,) = pikepdf.parse_content_stream(pdf.make_stream(source))
                assert operator.decode() == str(expected.operator)
                assert list(map(pikepdf.Object.parse, operands)) == list(expected.operands)


@given(st.binary(max_size=40) | st.text("()[]<>% \nBIDE\\/1", max_size=20).map(str.encode))
def test_no_byte_is_lost(data):
    assert b"".join(source for _, _, source in split_operations(data, least_inline_length)) == data


def test_shown_items():
    assert shown_items(b" [(a\\142c) -1.5 <4 142>]", 2) == [b"ab", b"c", "-1.5", b"AB"]


def page_with(content):
    pdf = pikepdf.new()
    page = pdf.add_blank_page(page_size=(100, 100))
    font = pdf.make_indirect(pikepdf.Object.parse(b"<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>"))
    page.Resources = pikepdf.Object.parse(b"<< /Font << /F 0 /F#e9 0 >> >>")
    for name in (pikepdf.Name.F, pikepdf.Object.parse(b"/F#e9")):
        page.Resources.Font[name] = font
    page.Contents = [pdf.make_stream(b"BT 12 TL 10 50 Td"), pdf.make_stream(content + b" ET")]
    pdf.save(data := io.BytesIO())
    return data.getvalue()


@pytest.mark.parametrize(
    ("content", "kept"),
    [
        (b"/F 9 Tf(xab y)Tj", b"12 TL"),
        (b"/F#e9 9 Tf[(xa)-20(b y)]TJ", b"/F#e9"),
        (b"/F 9 Tf (xa)' 1 .1(b y)\"", b".1"),
        (b"/F 9 Tf (xa) Tj q " + IMAGE + b" Q % (\n (b y) Tj", IMAGE),
        (b"/F 9 Tf (x) Tj /Span<</ActualText(old)/Lang(hi)>>BDC (a) Tj EMC (b y) Tj", b"/Lang(hi)"),
        (b"/F 9 Tf (x) Tj/Span<</ActualText(old)>>BDC(a)Tj EMC(b y)Tj", b"(x) Tj"),
    ],
)
def test_a_word_is_marked_however_it_is_shown(content, kept):
    data = page_with(content)
    with PdfReader(data) as reader, pikepdf.open(io.BytesIO(data)) as pdf:
        reader.read(1)
        add_actual_text(pdf, reader.fonts, {1: [SpeltWord(1, [(0, ord("a")), (0, ord("b"))], "word", 2)]})
        written = pdf.pages[0].Contents.read_bytes()
        pdf.save(copy := io.BytesIO())
    assert kept in written
    assert b"old" not in written
    with PdfReader(copy.getvalue()) as reader:
        assert reader.read(1).drawn_text() == "xword y"
    assert np.array_equal(pdfs.render(copy.getvalue()), pdfs.render(data))
