"""The search for a pair of encodings that explains odd characters: written in one, read in the other."""

import codecs
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from pdfq.arrays import map_arrays
from pdfq.language.model import load
from pdfq.model import to_codepoints

FORMAT_VERSION = 1
PATH = Path(__file__).parent / "data" / "code_pages.bin"

EAST_ASIAN = ("gbk", "big5", "shift-jis", "euc-jp", "euc-kr")
READ_AS = ("cp1252", "latin-1", "mac-roman", "cp437", "cp850", "cp1250", "cp1251", "koi8-r", "cp866")
WRITTEN_IN = (
    *("utf-8", "cp874", "cp1252", "cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257", "iso8859-2"),
    *("iso8859-5", "koi8-r", "cp866", "cp850", "mac-roman"),
    *EAST_ASIAN,
)
MAX_STRAY_SHARE = 0.15
"""Of the characters outside ASCII, those that a pair may fail on: real quotes, or a sample cut inside a character."""
_SHORTLIST = 3


class Recoding(NamedTuple):
    bits: float
    language: int
    misfits: int
    text: str
    written_in: str
    read_as: str

    @property
    def description(self) -> str:
        return f"{self.written_in} read as {self.read_as}"


@cache
def _tables() -> dict[str, str]:
    """For each single-byte code page, what each byte stands for. U+FFFE is for nothing."""
    upper_halves, ascii_half = map_arrays(PATH, FORMAT_VERSION)[1]["upper_halves"], bytes(range(128)).decode()
    return {name: ascii_half + half.replace("\ufffd", "\ufffe") for name, half in upper_halves.items()}


def encode(text: str, code_page: str) -> bytes:
    return codecs.charmap_encode(text, "replace", codecs.charmap_build(_tables()[code_page]))[0]


def decode(data: bytes, code_page: str) -> str:
    table = _tables().get(code_page)
    return codecs.charmap_decode(data, "replace", table)[0] if table else data.decode(code_page, "replace")


def _may_be_east_asian(data: bytes) -> bool:
    """Such text has high bytes side by side, or Shift JIS's byte for punctuation. Its codecs are slow to load."""
    return bool(re.search(rb"\x81|[\x80-\xff]{2}", data))


def _recodings(text: str) -> Iterator[tuple[str, str, str]]:
    strays = MAX_STRAY_SHARE * (len(text) - len(text.encode("ascii", "ignore")))
    seen: set[bytes | str] = {text}
    for read_as in READ_AS:
        data = encode(text, read_as)
        if data in seen or data.count(b"?") - text.count("?") > strays:
            continue
        seen.add(data)
        for written_in in WRITTEN_IN if _may_be_east_asian(data) else WRITTEN_IN[: -len(EAST_ASIAN)]:
            recoded = decode(data, written_in)
            if recoded not in seen and recoded.count("\ufffd") <= strays:
                seen.add(recoded)
                yield recoded, written_in, read_as


def best_recoding(text: str) -> Recoding | None:
    """The likeliest other text that the same bytes could be, in a language that has a model."""
    model, found = load(), []
    for recoded, written_in, read_as in _recodings(text):
        language, bits, misfits = model.fit(to_codepoints(recoded), _SHORTLIST)
        if language >= 0 and not model.languages[language]["tag"].startswith("und"):
            found.append(Recoding(bits, language, misfits, recoded, written_in, read_as))
    return min(found, default=None)
