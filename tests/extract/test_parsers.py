"""The Cython parsers and filters, each against a plain reference."""

import base64
import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pdfminer.arcfour import Arcfour
from pdfminer.lzw import lzwdecode
from pdfminer.pdftypes import PDFObjRef
from pdfminer.psparser import KWD, PSLiteral, PSLiteralTable
from pdfminer.runlength import rldecode

from pdfq import Limits, PdfqError
from pdfq._fast.extract import filters
from pdfq._fast.extract.cmaps import CMapFile
from pdfq._fast.extract.objects import ObjectParser
from pdfq._fast.extract.widths import CidMetrics

names = st.text(st.characters(codec="utf-8", min_codepoint=1), max_size=8)
objects = st.recursive(
    st.one_of(
        st.booleans(),
        st.integers(-(2**40), 2**40),
        st.integers(-(10**9), 10**9).map(lambda value: value / 1000),
        st.binary(max_size=12),
        st.tuples(st.just("name"), names),
        st.tuples(st.just("reference"), st.integers(1, 10**6)),
    ),
    lambda children: st.lists(children, max_size=4) | st.dictionaries(names, children, max_size=4),
    max_leaves=12,
)


def spell(value, gap, hexadecimal):
    match value:
        case bool():
            return str(value).lower().encode()
        case int() | float():
            return (f"{value:.3f}" if isinstance(value, float) else str(value)).encode()
        case bytes() if hexadecimal:
            return b"<%s>" % value.hex(" ").encode()
        case bytes():
            return b"(%s)" % b"".join(b"\\%03o" % c if c in b"()\\\r" else bytes([c]) for c in value)
        case ("name", str(name)) if isinstance(value, tuple):
            return b"/" + b"".join(bytes([c]) if bytes([c]).isalnum() else b"#%02x" % c for c in name.encode())
        case ("reference", number) if isinstance(value, tuple):
            return gap.replace(b"%note\n", b" ").join([b"%d" % number, b"0", b"R"])
        case list():
            return b"[" + gap.join(spell(item, gap, hexadecimal) for item in value) + b"]"
    entries = [part for key, item in value.items() for part in (("name", key), item)]
    return b"<<" + gap.join(spell(part, gap, hexadecimal) for part in entries) + gap + b">>"


def plain(value):
    if isinstance(value, PSLiteral):
        return "name", value.name
    if isinstance(value, PDFObjRef):
        return "reference", value.objid
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    return [plain(item) for item in value] if isinstance(value, list) else value


@given(objects, st.sampled_from([b" ", b"\r\n", b"\t\0", b"%note\n"]), st.booleans())
def test_objects_survive_being_written_and_parsed(value, gap, hexadecimal):
    assert plain(ObjectParser(spell(value, gap, hexadecimal)).object_at(0)) == value


@pytest.mark.parametrize(
    ("spelling", "value"),
    [
        (rb"(a\qb)", b"aqb"),
        (rb"(a(b)c\)\n\7\0618)", b"a(b)c)\n\x0718"),
        (b"(a\\\r\nb)", b"ab"),
        (b"<4 1 7>", b"Ap"),
        (b"[--5 +.5 4. 0.00-40]", [-5, 0.5, 4.0, 0.0]),
        (b"<</A 1 /B null /C>>", {"A": 1}),
        (b"<</A [1 2>>", {"A": [1, 2]}),
    ],
)
def test_syntax_that_viewers_forgive(spelling, value):
    assert ObjectParser(spelling).object_at(0) == value


@given(st.sampled_from(["", "-", "+"]), st.text("0123456789", max_size=29), st.text("0123456789", max_size=25))
def test_numbers_of_any_length(sign, whole, fraction):
    number = ObjectParser(f"{sign}{whole}.{fraction}".encode()).object_at(0)
    assert number == pytest.approx(float(f"{sign}0{whole}.{fraction}"), rel=1e-15, abs=1e-15)


def test_names_are_not_interned_for_ever():
    assert ObjectParser(b"/QWERTY+SeenOnce").object_at(0).name == "QWERTY+SeenOnce"
    assert "QWERTY+SeenOnce" not in PSLiteralTable.dict


@given(st.lists(st.sampled_from([*(bytes([c]) for c in b"()<>[]/%\\# 1.-R\n"), b"obj", b"<<", b"stream"])))
def test_any_bytes_parse_or_raise_cleanly(pieces):
    parser = ObjectParser(b"1 0 obj" + b"".join(pieces))
    parser.seek(0)
    assert [parser.nexttoken()[1] for _ in range(3)] == [1, 0, KWD(b"obj")]
    with contextlib.suppress(PdfqError):
        parser.object_at(7)


codes = st.integers(0, 600)
targets = st.text(st.characters(min_codepoint=32, max_codepoint=0x2000), min_size=1, max_size=3)


@given(st.lists(st.tuples(codes, st.integers(0, 300), targets), max_size=8))
def test_to_unicode_ranges(ranges):
    lines = [f"<{first:04x}> <{first + more:04x}> <{text.encode('utf-16-be').hex()}>" for first, more, text in ranges]
    cmap = CMapFile(f"{len(lines)} beginbfrange {' '.join(lines)} endbfrange".encode(), Limits())
    expected = {
        first + step: text[:-1] + chr(ord(text[-1]) + step) for first, more, text in ranges for step in range(more + 1)
    }
    assert {code: text for code in range(1000) if (text := cmap.get(code))} == expected


def test_to_unicode_oddities():
    source = b"""beginbfchar <01> <41> <02> <d835dc00> endbfchar
        beginbfrange <03> <0004> <0061> <05> <06> [<0078> <00660069>] <07> <08> 48 endbfrange"""
    assert [CMapFile(source, Limits()).get(code) for code in range(1, 9)] == ["A", "𝐀", "a", "b", "x", "fi", 48, 49]


@given(st.lists(st.tuples(codes, st.lists(codes, min_size=1, max_size=5)) | st.tuples(codes, codes, codes), max_size=8))
def test_cid_widths(entries):
    expected = {}
    for first, *rest in entries:
        widths = rest[0] if len(rest) == 1 else [rest[1]] * (rest[0] - first + 1)
        expected |= {first + step: [width] for step, width in enumerate(widths)}
    metrics = CidMetrics([part for entry in entries for part in entry], 1, lambda value: value, Limits())
    assert {cid: width for cid in range(700) if (width := metrics.get(cid))} == expected


def lzw_encode(data):
    table, bits, run = {bytes([byte]): byte for byte in range(256)}, f"{256:09b}", b""
    for byte in data:
        if run + bytes([byte]) not in table:
            bits += f"{table[run]:0{(len(table) + 2).bit_length()}b}"
            table[run + bytes([byte])], run = len(table) + 2, b""
        run += bytes([byte])
    bits += f"{table[run]:0{(len(table) + 2).bit_length()}b}"
    return int(bits + "0" * (-len(bits) % 8), 2).to_bytes((len(bits) + 7) // 8)


@given(st.randoms(use_true_random=True), st.integers(1, 3000), st.integers(1, 255))
def test_lzw(random, length, alphabet):
    data = bytes(random.randint(0, alphabet) for _ in range(length))
    assert filters.lzw(lzw_encode(data), 10**6, True) == data
    assert length > 600 or lzwdecode(lzw_encode(data)) == data


@given(st.binary() | st.just(bytes(9)))
def test_ascii85(data):
    assert filters.ascii85(base64.a85encode(data, adobe=True, wrapcol=20), 10**6) == data


@given(st.lists(st.binary(min_size=1, max_size=9) | st.tuples(st.integers(129, 255), st.integers(0, 255))))
def test_run_length(runs):
    data = b"".join(bytes(run) if isinstance(run, tuple) else bytes([len(run) - 1]) + run for run in runs)
    assert filters.run_length(data, 10**6) == rldecode(data)


@given(st.binary(min_size=1, max_size=16), st.binary())
def test_rc4(key, data):
    assert filters.rc4(key, data) == Arcfour(key).encrypt(data)


@given(st.lists(st.tuples(st.integers(0, 4), st.binary(min_size=6, max_size=6)), max_size=6), st.integers(1, 3))
def test_png_prediction(rows, pixel):
    encoded, above = b"", bytes(6)
    for kind, row in rows:
        encoded += bytes([kind])
        for value, a, b, c in zip(row, bytes(pixel) + row, above, bytes(pixel) + above, strict=False):
            paeth = min((abs(b - c), 0, a), (abs(a - c), 1, b), (abs(a + b - 2 * c), 2, c))[2]
            encoded += bytes([(value - (0, a, b, (a + b) // 2, paeth)[kind]) % 256])
        above = row
    assert filters.undo_png_prediction(encoded, 6, pixel) == b"".join(row for _, row in rows)
