"""Which characters belong to the scripts that the glyph classifier lacks."""

import re
import unicodedata

OTHER_LETTER = re.compile("[\u0531-\u0587\u0700-\u074f\u0780-\u07ff\u0900-\u1cff]")

# Windows and macOS file the shifted forms of Thai's marks, and two letters without their tails, under U+F700 and on.
_THAI_VARIANTS = dict(enumerate("ฐ\u0e34\u0e35\u0e36\u0e37" + "\u0e48\u0e49\u0e4a\u0e4b\u0e4c" * 2 + "ญ", 0xF700))
_THAI_VARIANTS |= enumerate("\u0e31\u0e4d\u0e47\u0e48\u0e49\u0e4a\u0e4b\u0e4c\u0e38\u0e39\u0e3a", 0xF710)


def is_other(text: str) -> bool:
    return OTHER_LETTER.search(text) is not None


def is_thai(text: str) -> bool:
    return "\u0e01" <= text < "\u0e60"


def without_thai_variants(text: str) -> str:
    return text.translate(_THAI_VARIANTS)


def are_same(text: str, other: str) -> bool:
    """Whether two texts differ only in case, in joiners, or in how they are composed."""
    first, second = (re.sub("[\u200c\u200d]", "", unicodedata.normalize("NFKD", one)) for one in (text, other))
    return first.casefold() == second.casefold()
