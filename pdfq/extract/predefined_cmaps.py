"""What pdfminer's copies of Adobe's CJK CMaps leave out: their code spaces, and the text of some CIDs."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cache, lru_cache
from typing import Any

from pdfminer.cmapdb import CMapDB

CodeSpace = tuple[int, int, int]
"""The length in bytes, the lowest code and the highest. Each byte of a code lies between theirs."""

# By the first entry of which a word is found in a CMap's name.
CODE_SPACES = {
    "OneByte|Hankaku|Hiragana|Katakana|Roman|WP-Symbol": "00-FF",
    "UTF32": "00000000-0010FFFF",
    "UTF16": "0000-D7FF D800DC00-DBFFDFFF E000-FFFF",
    "UTF8": "00-7F C080-DFBF E08080-EFBFBF F0808080-F7BFBFBF",
    "RKSJ": "00-80 8140-9FFC A0-DF E040-FCFC FD-FF",
    "CNS-EUC": "00-80 8EA1A1A1-8EAFFEFE A1A1-FEFE",
    "GBK2K": "00-80 81308130-FE39FE39 8140-FEFE",
    "B5pc|GBpc|GBTpc": "00-82 A140-FCFE FD-FF",
    "KSCpc": "00-84 A141-FDFE FE-FF",
    "EUC|B5|UHC|Johab": "00-80 8130-FEFE",
    "": "0000-FFFF",
}

# pdfminer's tables lack the CIDs that only these CMaps lead to. Each is given with the encoding of its codes.
FURTHER_CMAPS = {
    "Japan1": {
        "UniJIS-UTF16-H": "utf-16-be",
        "UniJIS2004-UTF16-H": "utf-16-be",
        "90ms-RKSJ-H": "cp932",
        "90ms-RKSJ-V": "cp932",
    },
    "CNS1": {"UniCNS-UTF16-H": "utf-16-be"},
}


@lru_cache(maxsize=64)
def code_spaces(cmap_name: str) -> list[CodeSpace]:
    ranges = next(ranges for words, ranges in CODE_SPACES.items() if any(w in cmap_name for w in words.split("|")))
    pairs = (pair.split("-") for pair in ranges.split())
    return [(len(low) // 2, int(low, 16), int(high, 16)) for low, high in pairs]


def text_of_cid(collection: str, cid: int, vertical: bool) -> str | None:
    """`collection` is Japan1, GB1, CNS1 or Korea1."""
    text: str | None = CMapDB.get_unicode_map(f"Adobe-{collection}", vertical).cid2unichr.get(cid)
    return _further_texts(collection).get(cid) if text is None and cid else text


@cache
def _further_texts(collection: str) -> dict[int, str]:
    """Vertical forms are among them, since a writer may set those with a horizontal CMap."""
    known = CMapDB.get_unicode_map(f"Adobe-{collection}", False).cid2unichr
    vertical = CMapDB.get_unicode_map(f"Adobe-{collection}", True).cid2unichr
    texts = {cid: vertical[cid] for cid in vertical.keys() - known.keys()}
    for name, encoding in FURTHER_CMAPS.get(collection, {}).items():
        tree = getattr(CMapDB.get_cmap(name), "code2cid", {})
        for code, cid in sorted(entry for entry in _leaves(tree) if entry[1] not in known):
            with suppress(UnicodeError):
                texts.setdefault(cid, code.decode(encoding))
    return texts


def _leaves(tree: dict[int, Any], prefix: bytes = b"") -> Iterator[tuple[bytes, int]]:
    for byte, node in tree.items():
        if type(node) is dict:
            yield from _leaves(node, prefix + bytes([byte]))
        else:
            yield prefix + bytes([byte]), node
