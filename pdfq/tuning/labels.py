"""Reading labels, as people and spreadsheets save them."""

import csv
import io
import os
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from charset_normalizer import from_bytes

from pdfq.errors import OpenError, UsageError

Labels = str | os.PathLike[str] | Iterable[Any]
"""A CSV file; a DataFrame or an Arrow table; or rows, each a dict or a (file, page, broken) tuple."""

NEEDED = ("file", "page", "broken")
_HEADINGS = {
    **dict.fromkeys(("file", "filename", "path"), "file"),
    **dict.fromkeys(("page", "pagenumber", "pageno"), "page"),
    **dict.fromkeys(("broken", "isbroken"), "broken"),
    "document": "document",
}
_TRUTH = {
    **dict.fromkeys(("true", "t", "yes", "y", "wahr", "vrai", "verdadero", "vero", "waar", "ja", "oui", "sí"), True),
    **dict.fromkeys(("false", "f", "no", "n", "falsch", "faux", "falso", "onwaar", "nein", "nee", "non"), False),
}
_DELIMITERS = ",;\t|"
_WORKBOOKS = (b"PK\3\4", b"\xd0\xcf\x11\xe0")
# Three decimals are left out, because 1.000 and 1,000 may each be one or a thousand.
_NUMBER = re.compile(r"\+?\d{1,9}([.,]\d{1,2})?|\d([.,]\d+)?[eE]\+?0?\d")


class Label(NamedTuple):
    file: str
    page: int
    broken: bool
    document: str
    """Pages with the same one stay on one side of the split. Empty where that is the file."""
    where: str
    """The line or row that it came from."""

    def __str__(self) -> str:
        return f"{self.where}: {self.file}, page {self.page}"


def read_labels(labels: Labels) -> tuple[list[Label], int]:
    """The labels, and how many rows name a page but leave `broken` empty."""
    if not isinstance(labels, str | os.PathLike):
        return _parse(_rows_of_table(labels), "the labels")
    name = os.fspath(labels)
    try:
        return _parse(_rows_of_text(_read_text(name), name), name)
    except csv.Error as error:
        raise UsageError(f"{name}: not a CSV file: {error}") from error


def _read_text(name: str) -> str:
    try:
        data = Path(name).expanduser().read_bytes()
    except OSError as error:
        raise OpenError(f"{name}: cannot be read: {error.strerror}") from error
    if data.startswith(_WORKBOOKS):
        raise UsageError(f"{name} is a workbook; save the sheet as CSV")
    text = from_bytes(data, cp_isolation=["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252"], threshold=1).best()
    if text is None:
        raise UsageError(f"{name}: its encoding is unknown; save it as CSV in UTF-8")
    return str(text).replace("\ufeff", "").rstrip("\x1a")


def _heading(cell: object) -> str | None:
    return _HEADINGS.get(re.sub(r"[\W_]", "", str(cell)).casefold())


def _columns(headings: Sequence[object], name: str) -> dict[str, int] | None:
    """Where each column is, if these are the headings."""
    known = list(map(_heading, headings))
    if not set(NEEDED) <= set(known):
        return None
    if repeated := [heading for heading in NEEDED if known.count(heading) > 1]:
        raise UsageError(f"{name} has two columns for {repeated[0]}; remove or rename one")
    return {heading: place for place, heading in enumerate(known) if heading}


def _rows_of_text(text: str, name: str) -> Iterator[tuple[str, dict[str, Any]]]:
    """The headings may follow a title or a `sep=` line, and they show the delimiter."""
    for delimiter in _DELIMITERS:
        reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
        columns = next(filter(None, (_columns(cells, name) for cells in reader)), None)
        if columns is None:
            continue
        for cells in reader:
            is_comment = len(cells) == 1 and cells[0].startswith("#")
            if not is_comment and _columns(cells, name) is None:  # joined files repeat their headings
                row = {heading: cells[place] for heading, place in columns.items() if place < len(cells)}
                yield f"line {reader.line_num}", row
        return
    first = text.strip().partition("\n")[0].strip()[:60]
    raise UsageError(f"{name} needs a row with the headings file, page and broken; it starts with {first!r}")


def _rows_of_table(table: Any) -> Iterator[tuple[str, dict[str, Any]]]:
    if hasattr(table, "to_pylist"):
        table = table.to_pylist()
    elif hasattr(table, "columns"):
        table = table.to_dict("records")
    if not isinstance(table, Iterable) or isinstance(table, io.IOBase | bytes):
        raise UsageError(f"labels must be the path of a CSV file, a DataFrame or rows, not {type(table).__name__}")
    for number, row in enumerate(table, 1):
        headings, cells = (list(row), list(row.values())) if isinstance(row, Mapping) else (NEEDED, row)
        columns = _columns(headings, "the labels")
        if columns is None or isinstance(cells, str) or not isinstance(cells, Collection) or len(cells) < len(NEEDED):
            raise UsageError(f"the labels need file, page and broken, and row {number} is {row!r}")
        yield f"row {number}", {heading: list(cells)[place] for heading, place in columns.items()}


def _text(cell: object) -> str:
    text = str(cell).strip(" \t\r\n\xa0\u200b")
    return "" if text in ("None", "nan", "<NA>") else text


def _whole(text: str) -> int | None:
    value = float(text.replace(",", ".")) if _NUMBER.fullmatch(text) else None
    return int(value) if value is not None and value.is_integer() else None


def _parse(rows: Iterable[tuple[str, dict[str, Any]]], name: str) -> tuple[list[Label], int]:
    labels, unlabelled = [], 0
    for where, row in rows:
        file, page, broken, document = (_text(row.get(heading)) for heading in (*NEEDED, "document"))
        if not broken:
            unlabelled += bool(file and page)
            continue
        number = _whole(page)
        truth = {0: False, 1: True, None: _TRUTH.get(broken.casefold())}.get(_whole(broken))
        if not file:
            raise UsageError(f"{name}, {where}: the file is missing")
        if number is None or number < 1:
            raise UsageError(f"{name}, {where}: the page is {page!r}; write a plain whole number, counting from 1")
        if truth is None:
            raise UsageError(f"{name}, {where}: broken is {broken!r}; write 1 or 0, yes or no, true or false")
        labels.append(Label(file, number, truth, document, where))
    if not labels:
        raise UsageError(f"{name}: no page is labelled")
    return labels, unlabelled
