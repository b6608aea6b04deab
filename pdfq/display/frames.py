"""Results as pandas data frames."""

from collections.abc import Callable, Iterator
from dataclasses import fields
from typing import Any

from pdfq.errors import UsageError, require
from pdfq.model import Box, TextItem
from pdfq.quality import Finding
from pdfq.quality.stored import to_record
from pdfq.report import Document, Page

Row = dict[str, Any]

ITEM_FIELDS = [field.name for field in fields(TextItem) if field.name not in ("page", "box")]
FINDING_FIELDS = [field.name for field in fields(Finding) if field.name != "page"]
CHANGE_FIELDS = ["code", "claimed", "repaired", "witness", "confidence", "count"]
FONT_FIELDS = ["bold", "italic", "monospace", "embedded", "object_id"]


def _pages(page: Page) -> Iterator[Row]:
    verdict = {key: value for key, value in page.verdict_to_dict().items() if key not in ("findings", "gaps")}
    yield verdict | {"rules": page.rules, "text": page.text}


def _items(page: Page) -> Iterator[Row]:
    return (_picked(item, ITEM_FIELDS) | item.box._asdict() for item in page.items)


def _fonts(page: Page) -> Iterator[Row]:
    repaired, broken = {repair.font for repair in page.repairs}, set(page.broken_spans["font"].tolist())
    for row in page.evidence.fonts:
        index = row["font"]
        about = {"font": index, "font_name": row["font_name"], "broken": index in broken, "repaired": index in repaired}
        yield about | _picked(page.spans.fonts[index], FONT_FIELDS) | row


def _evidence(page: Page) -> Iterator[Row]:
    yield {key: value for key, value in to_record(page.evidence, page.ink).items() if key not in ("fonts", "spans")}


def _findings(page: Page) -> Iterator[Row]:
    return (_picked(finding, FINDING_FIELDS) for finding in page.findings)


def _picked(record: object, names: list[str]) -> Row:
    return {name: getattr(record, name) for name in names}


TABLES: dict[str, tuple[Callable[[Page], Iterator[Row]], list[str]]] = {
    "pages": (_pages, []),
    "items": (_items, [*ITEM_FIELDS, *Box._fields]),
    "fonts": (_fonts, ["font", "font_name", "broken", "repaired", *FONT_FIELDS]),
    "evidence": (_evidence, []),
    "findings": (_findings, FINDING_FIELDS),
}
"""The rows that a page gives to each table, and the columns that the table has even with no rows."""


def to_pandas(result: Document | Page, table: str) -> Any:
    """`table` is pages, items, fonts, evidence, findings or repairs."""
    frame = require("pandas", "notebook").DataFrame
    if table == "repairs":
        changes = [
            {"font": repair.font, "font_name": repair.name} | _picked(change, CHANGE_FIELDS)
            for repair in result.repairs
            for change in repair.changes
        ]
        return frame(changes, columns=["font", "font_name", *CHANGE_FIELDS])
    if table not in TABLES:
        raise UsageError(f"there is no table {table!r}; the tables are {', '.join(TABLES)}, repairs")
    rows_of, columns = TABLES[table]
    pages = result.pages if isinstance(result, Document) else [result]
    rows = [{"page_number": page.page_number} | row for page in pages for row in rows_of(page)]
    return frame(rows) if rows else frame(columns=["page_number", *columns])
