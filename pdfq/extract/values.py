"""PDF objects as the type that a caller needs. A value of any other type gives the default, as in viewers."""

import codecs
import re
from typing import Any

from pdfminer.utils import Matrix, PDFDocEncoding

from pdfq._fast.extract.values import (
    as_dict,
    as_int,
    as_list,
    as_name,
    as_number,
    as_numbers,
    as_rect,
    as_stream,
    differences,
    filter_chain,
    object_id,
    one_or_many,
    resolve,
)

__all__ = [
    "IDENTITY",
    "Dictionary",
    "as_dict",
    "as_int",
    "as_list",
    "as_matrix",
    "as_name",
    "as_number",
    "as_numbers",
    "as_rect",
    "as_stream",
    "as_text",
    "differences",
    "filter_chain",
    "object_id",
    "one_or_many",
    "resolve",
]

Dictionary = dict[str, Any]

IDENTITY: Matrix = (1, 0, 0, 1, 0, 0)
LANGUAGE_ESCAPE = re.compile("\x1b[^\x1b]{1,4}\x1b")


def as_text(value: Any, longest: int | None = None) -> str:
    """A text string, in any of the encodings that PDF allows, or a name. `longest` is in bytes."""
    value = resolve(value)
    if type(value) is not bytes:
        return as_name(value)[:longest]
    value = value[:longest]
    if value.startswith((codecs.BOM_UTF16_BE, codecs.BOM_UTF16_LE)):
        return LANGUAGE_ESCAPE.sub("", value.decode("utf-16", "replace")).rstrip("\0")
    if value.startswith(codecs.BOM_UTF8):
        return value.decode("utf-8-sig", "replace")
    return value.decode("latin-1").translate(PDFDocEncoding).rstrip("\0")


def as_matrix(value: Any, default: Matrix = IDENTITY) -> Matrix:
    numbers = as_list(value)
    if len(numbers) != 6:
        return default
    a, b, c, d, e, f = as_numbers(numbers)
    return a, b, c, d, e, f
