"""The Parquet dataset: a folder of parts, each written in one step and holding whole files.

The parts are the only record of progress, so no journal can disagree with them. Everything else in the folder has a
name that starts with `_` or `.`, which Parquet readers pass over.
"""

import contextlib
import json
import re
import uuid
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Any

from pdfq.corpus.inputs import Location
from pdfq.corpus.storage.folder import Folder
from pdfq.errors import OpenError, UsageError, require
from pdfq.quality import stored

pa = require("pyarrow", "corpus")
pc = require("pyarrow.compute", "corpus")
pq = require("pyarrow.parquet", "corpus")

FORMAT_VERSION = 2
"""Goes up when a column changes its meaning. Adding one needs no change here: older rows have nulls in it."""
VERSION_KEY, SETTINGS_KEY = b"pdfq.format", b"pdfq.settings"
EVERY_SETTINGS_KEY = b"pdfq.every_settings"
PART_NAME = re.compile(r"part-(\d+)-[0-9a-f]{8}\.parquet")
LOCK_NAME = "_lock"


class DamagedPartError(OpenError):
    """A part is not valid Parquet."""


def schema(settings: str, texts: Sequence[str] = ()) -> Any:
    string, integer, flag = pa.string(), pa.int32(), pa.bool_()
    fields = [
        ("file", string),
        ("page_number", integer),
        ("has_encoding_issues", flag),
        ("needs_ocr", flag),
        ("ocr_reason", string),
        ("source", string),
        ("error", string),
        ("rules", pa.list_(string)),
        ("ocr_engine", string),
        ("ocr_problem", string),
        ("page_count", integer),
        ("producer", string),
        ("broken_share", pa.float64()),
        ("unread_share", pa.float64()),
        ("expected_characters", integer),
        ("script", string),
        *((name, pa.large_string()) for name in texts),
        *stored.schema(),
        ("location", string),
        ("file_stamp", string),
    ]
    # Without this hint, one failed file would make pandas show every page number as a float.
    whole = [
        {"name": name, "field_name": name, "pandas_type": "int32", "numpy_type": "Int32", "metadata": None}
        for name in ("page_number", "page_count")
    ]
    hints = json.dumps({"index_columns": [], "column_indexes": [], "columns": whole})
    return pa.schema(fields, {VERSION_KEY: str(FORMAT_VERSION), SETTINGS_KEY: settings, "pandas": hints})


class Dataset:
    def __init__(self, out: Location) -> None:
        self.folder = Folder.at(out)
        self.name = self.folder.name
        self._layouts: list[Any] = []
        """The distinct schemas of the parts that were opened or written."""
        self._layout_of: dict[str, int] = {}
        self._fetch = lru_cache(1)(self.folder.read)

    def parts(self) -> list[str]:
        """In the order in which they were written."""
        names = [name for name in self.folder.files() if not name.startswith(("_", "."))]
        if foreign := [name for name in names if name.endswith(".parquet") and not PART_NAME.fullmatch(name)]:
            raise UsageError(f"{self.name} holds {foreign[0]}, which is no part of a scan; give a scan its own folder")
        return sorted(filter(PART_NAME.fullmatch, names), key=lambda part: (_number(part), part))

    def read_part(self, part: str, columns: Sequence[str] | None = None) -> Any:
        """Those of the columns that the part has."""
        with self._open_part(part) as file:
            return file.read(columns, use_threads=False)

    def format_of(self, part: str) -> tuple[int, str]:
        """The part's version, and the settings that it was scanned with."""
        with self._open_part(part) as file:
            self._note_layout(part, layout := file.schema_arrow)
        metadata = layout.metadata or {}
        return int(metadata.get(VERSION_KEY, 0)), metadata.get(SETTINGS_KEY, b"").decode()

    @contextlib.contextmanager
    def writing(self) -> Iterator[None]:
        self.parts()
        with self.folder.claimed(LOCK_NAME, "scan"):
            self._count = max(map(_number, self.parts()), default=0)
            yield

    def append(self, table: Any) -> None:
        self._count += 1
        self.replace(f"part-{self._count:06}-{uuid.uuid4().hex[:8]}.parquet", table)

    def replace(self, part: str, table: Any) -> None:
        buffer = pa.BufferOutputStream()
        pq.write_table(table, buffer, compression="zstd")
        self.folder.write(part, buffer.getvalue().to_pybytes())
        self._fetch.cache_clear()
        self._note_layout(part, table.schema)

    def remove(self, part: str) -> None:
        self.folder.remove(part)
        self._layout_of.pop(part, None)

    def set_aside(self, part: str) -> None:
        self.folder.write(f"_{part}", self.folder.read(part))
        self.remove(part)

    def align(self) -> None:
        """Give the parts that were written, or whose format was asked, the same columns: some readers need that."""
        used = sorted(set(self._layout_of.values()), reverse=True)
        if len(used) > 1:
            whole = pa.unify_schemas([self._layouts[index] for index in used], promote_options="permissive")
            for part in [part for part, index in self._layout_of.items() if not self._layouts[index].equals(whole)]:
                table = self.read_part(part)
                self.replace(part, _joined([whole.empty_table(), table]).replace_schema_metadata(table.schema.metadata))

    def _note_layout(self, part: str, layout: Any) -> None:
        if layout not in self._layouts:
            self._layouts.append(layout)
        self._layout_of[part] = self._layouts.index(layout)

    @contextlib.contextmanager
    def _open_part(self, part: str) -> Iterator[Any]:
        data = self._fetch(part)
        try:
            file = pq.ParquetFile(pa.BufferReader(data))
            version = int((file.metadata.metadata or {}).get(VERSION_KEY, 0))
            if version > FORMAT_VERSION:
                raise UsageError(f"{self.name} was written by a newer pdfq (format {version}, not {FORMAT_VERSION})")
            yield file
        except (pa.ArrowInvalid, OSError) as error:
            raise DamagedPartError(f"{self.name}: {part} is damaged ({error}); scan again to replace it") from error


def _number(part: str) -> int:
    return int(part.split("-")[1])


def _joined(tables: list[Any]) -> Any:
    """With nulls for each column, and each field of a record, that a table lacks."""
    return pa.concat_tables(tables, promote_options="permissive")


def tables_of(dataset: Dataset, columns: Sequence[str] | None = None) -> Iterator[Any]:
    """A table for each part, the newest first, with at least today's columns."""
    wanted = None if columns is None else list(dict.fromkeys(["location", *columns]))
    today = schema("").empty_table()
    today = today if wanted is None else today.select([name for name in wanted if name in today.column_names])
    for part in reversed(dataset.parts()):
        rows = dataset.read_part(part, wanted)
        yield _joined([today, rows]).replace_schema_metadata(today.schema.metadata | (rows.schema.metadata or {}))


def _without_replaced_rows(tables: Iterable[Any]) -> Iterator[Any]:
    """A scan that was killed may have written a file's new rows, and not yet dropped the old."""
    seen: set[str] = set()
    for table in tables:
        locations = set(table["location"].unique().to_pylist())
        replaced = seen & locations
        seen |= locations
        yield table.filter(pc.invert(pc.is_in(table["location"], pa.array(replaced)))) if replaced else table


def read(out: Location, columns: Sequence[str] | None = None) -> Any:
    """A scan as a `pyarrow.Table`, in order of file and page. What an older pdfq did not measure is null."""
    dataset, order = Dataset(out), ["file", "location", "page_number"]
    tables = list(_without_replaced_rows(tables_of(dataset, None if columns is None else [*order, *columns])))
    if not tables:
        raise UsageError(f"{dataset.name} holds no scan; make one with: pdfq scan FOLDER -o {dataset.name}")
    settings = json.dumps(sorted({table.schema.metadata[SETTINGS_KEY].decode() for table in tables}))
    table = _joined(tables).replace_schema_metadata(tables[0].schema.metadata | {EVERY_SETTINGS_KEY: settings})
    if unknown := set(columns or ()) - set(table.column_names):
        raise UsageError(f"{dataset.name} has no column {', '.join(sorted(unknown))}")
    table = table.sort_by([(name, "ascending") for name in order])
    return table if columns is None else table.select(list(columns))


def thresholds_of(table: Any) -> Iterator[dict[str, float]]:
    """Each set of thresholds under which some rows of a table from `read` were scanned, as `Thresholds.to_dict` is."""
    for settings in filter(None, json.loads((table.schema.metadata or {}).get(EVERY_SETTINGS_KEY, "[]"))):
        sections = json.loads(settings)["options"]["thresholds"]
        yield {f"{section}.{key}": value for section, values in sections.items() for key, value in values.items()}


def read_scan(out: Location, columns: Sequence[str] | None = None) -> Any:
    """A scan as a `pandas.DataFrame`, a row for each page, in order of file and page. `columns` keeps only those.

    >>> list(pdfq.read_scan(pdfq.scan("examples", "scan")).source)
    ['native', 'repaired', 'unread']
    """
    require("pandas", "corpus")
    return read(out, [columns] if isinstance(columns, str) else columns).to_pandas()
