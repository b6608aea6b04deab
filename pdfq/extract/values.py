"""PDF objects as the type that a caller needs. A value of any other type gives the default, as in viewers."""

import codecs
import re
from typing import Any, TypeVar

from pdfminer.pdftypes import PDFObjRef, PDFStream
from pdfminer.psparser import PSLiteral
from pdfminer.utils import Matrix, PDFDocEncoding, Rect

Default = TypeVar("Default")
Dictionary = dict[str, Any]

IDENTITY: Matrix = (1, 0, 0, 1, 0, 0)
LANGUAGE_ESCAPE = re.compile("\x1b[^\x1b]{1,4}\x1b")


def resolve(value: Any) -> Any:
    return value.doc.getobj(value.objid) if type(value) is PDFObjRef and value.doc else value


def object_id(value: Any) -> int | None:
    return value.objid if type(value) is PDFObjRef else None


def as_dict(value: Any) -> Dictionary:
    value = resolve(value)
    return value if type(value) is dict else value.attrs if isinstance(value, PDFStream) else {}


def as_list(value: Any) -> list[Any]:
    value = resolve(value)
    return value if type(value) is list else []


def one_or_many(value: Any) -> list[Any]:
    """The items of an array, or a lone value as the only item."""
    resolved = resolve(value)
    return resolved if type(resolved) is list else [] if value is None else [value]


def as_stream(value: Any) -> PDFStream | None:
    value = resolve(value)
    return value if isinstance(value, PDFStream) else None


def as_name(value: Any) -> str:
    value = resolve(value)
    return str(value.name) if type(value) is PSLiteral else ""


def as_number(value: Any, default: Default) -> float | Default:
    if type(value) is PDFObjRef:
        value = resolve(value)
    return value if type(value) is int or type(value) is float else default


def as_int(value: Any, default: int = 0) -> int:
    return int(as_number(value, default))


def as_text(value: Any) -> str:
    """A text string, in any of the encodings that PDF allows, or a name."""
    value = resolve(value)
    if type(value) is not bytes:
        return as_name(value)
    if value.startswith((codecs.BOM_UTF16_BE, codecs.BOM_UTF16_LE)):
        return LANGUAGE_ESCAPE.sub("", value.decode("utf-16", "replace")).rstrip("\0")
    if value.startswith(codecs.BOM_UTF8):
        return value.decode("utf-8-sig", "replace")
    return value.decode("latin-1").translate(PDFDocEncoding).rstrip("\0")


def as_matrix(value: Any, default: Matrix = IDENTITY) -> Matrix:
    numbers = as_list(value)
    if len(numbers) != 6:
        return default
    a, b, c, d, e, f = [as_number(number, 0) for number in numbers]
    return a, b, c, d, e, f


def as_rect(value: Any) -> Rect | None:
    """A rectangle with its lower left corner first, whichever way it was written."""
    numbers = as_list(value)
    if len(numbers) < 4:
        return None
    x0, y0, x1, y1 = [as_number(number, 0) for number in numbers[:4]]
    return min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1)
