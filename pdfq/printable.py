"""A PDF's text and a file's name, made safe to print: a terminal would obey some of their characters."""

import json
import re
from typing import Any

# Controls, the marks that reverse the direction of what follows, and surrogates.
UNSAFE = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """With such characters spelled out. The result is as valid in JSON as `text` was."""
    return UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def one_line(text: object) -> str:
    return printable(str(text)).replace("\n", "\\n")


def storable(text: str) -> str:
    """Parquet and most readers of JSON take only valid UTF-8, so stray bytes are spelled out, as in `caf\\xe9.pdf`."""
    try:
        return text.encode("utf-8", "surrogateescape").decode("utf-8", "backslashreplace")
    except UnicodeEncodeError:
        return text.encode("utf-8", "backslashreplace").decode()


def to_json(value: Any) -> str:
    return printable(json.dumps(value, ensure_ascii=False, allow_nan=False))


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def percentage(share: float) -> str:
    """Never 0% for something, nor 100% for less than all."""
    if 0 < share < 0.001 or 0.999 < share < 1:
        return "<0.1%" if share < 0.5 else ">99.9%"
    return f"{share:.0%}" if share in (0, 1) else f"{share:.1%}"
