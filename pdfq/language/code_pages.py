"""The search for a pair of encodings that explains odd characters: written in one, read in the other."""

from collections.abc import Iterator
from typing import NamedTuple

from pdfq.language.model import load
from pdfq.model import to_codepoints

READ_AS = ("cp1252", "latin-1", "mac-roman", "cp437", "cp850", "cp1250", "cp1251", "koi8-r", "cp866")
WRITTEN_IN = (
    *("utf-8", "cp874", "cp1252", "cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257", "iso8859-2"),
    *("iso8859-5", "koi8-r", "cp866", "cp850", "mac-roman", "gbk", "big5", "shift-jis", "euc-jp", "euc-kr"),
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


def _recodings(text: str) -> Iterator[tuple[str, str, str]]:
    strays = MAX_STRAY_SHARE * (len(text) - len(text.encode("ascii", "ignore")))
    seen: set[bytes | str] = {text}
    for read_as in READ_AS:
        data = text.encode(read_as, "replace")
        if data in seen or data.count(b"?") - text.count("?") > strays:
            continue
        seen.add(data)
        for written_in in WRITTEN_IN:
            recoded = data.decode(written_in, "replace")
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
