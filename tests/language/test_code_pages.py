"""The shipped tables of code pages, against Python's codecs."""

import pytest

from pdfq.language.code_pages import READ_AS, WRITTEN_IN, best_recoding, decode, encode

EVERY_BYTE = bytes(range(256))


@pytest.mark.parametrize("name", WRITTEN_IN)
def test_decoding(name):
    assert decode(EVERY_BYTE, name) == EVERY_BYTE.decode(name, "replace")


@pytest.mark.parametrize("name", READ_AS)
def test_encoding(name):
    text = "".join(EVERY_BYTE.decode(other, "replace") for other in READ_AS)
    assert encode(text, name) == text.encode(name, "replace")


@pytest.mark.parametrize("name", ["gbk", "shift-jis"])
def test_east_asian_quotes_in_english(name):
    text = "The harbour’s pilots don’t sail when the master’s flag is down"
    assert best_recoding(text.encode(name).decode("latin-1")).text == text
