"""The Parquet dataset: a folder of parts, each written in one step and holding whole files.

The parts are the only record of progress, so no journal can disagree with them. Everything else in the folder has a
name that starts with `_` or `.`, which Parquet readers pass over.
"""

import contextlib
import json
import os
import re
import sqlite3
import uuid
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from pdfq.corpus.inputs import Location, filesystem, is_url
from pdfq.errors import OpenError, OutputError, UsageError, require
from pdfq.quality import stored

pa = require("pyarrow", "corpus")
pq = require("pyarrow.parquet", "corpus")

FORMAT_VERSION = 1
VERSION_KEY, SETTINGS_KEY = b"pdfq.format", b"pdfq.settings"
PART_NAME = re.compile(r"part-(\d+)-[0-9a-f]{8}\.parquet")
UNFINISHED_SUFFIX = ".unfinished"
LOCK_NAME = "_lock"


def schema(settings: str, text: bool) -> Any:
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
        *([("text", pa.large_string())] if text else []),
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
        self.name = os.fspath(out)
        self._system, self._root = filesystem(self.name)
        if self._system.isfile(self._root):
            raise UsageError(f"{self.name} is a file; a scan is a folder")

    def parts(self) -> list[str]:
        names = [name for name in self._names() if not name.startswith(("_", "."))]
        if foreign := [name for name in names if name.endswith(".parquet") and not PART_NAME.fullmatch(name)]:
            raise UsageError(f"{self.name} holds {foreign[0]}, which is no part of a scan; give a scan its own folder")
        return sorted(filter(PART_NAME.fullmatch, names))

    def read_part(self, part: str, columns: Sequence[str] | None = None) -> Any:
        with self._open_part(part) as file:
            return file.read(columns, use_threads=False)

    def format_of(self, part: str) -> tuple[int, str]:
        """The part's version, and the settings that it was scanned with."""
        with self._open_part(part) as file:
            metadata = file.schema_arrow.metadata or {}
        version = int(metadata.get(VERSION_KEY, 0))
        if version > FORMAT_VERSION:
            raise UsageError(f"{self.name} was written by a newer pdfq (format {version}; this is {FORMAT_VERSION})")
        return version, metadata.get(SETTINGS_KEY, b"").decode()

    @contextlib.contextmanager
    def writing(self) -> Iterator[None]:
        """Make the folder, keep other scans out of it, and clear away what a killed scan left half written."""
        self._count = max((int(part.split("-")[1]) for part in self.parts()), default=0)
        with self._reporting_failure():
            self._system.makedirs(self._root, exist_ok=True)
        with contextlib.nullcontext() if is_url(self.name) else _locked(Path(self._root)):
            for name in self._names():
                if name.startswith(".") and name.endswith(UNFINISHED_SUFFIX):
                    self.remove(name)
            yield

    def append(self, table: Any) -> None:
        self._count += 1
        self.replace(f"part-{self._count:06}-{uuid.uuid4().hex[:8]}.parquet", table)

    def replace(self, part: str, table: Any) -> None:
        buffer = pa.BufferOutputStream()
        pq.write_table(table, buffer, compression="zstd")
        self.write(part, buffer.getvalue().to_pybytes())

    def write(self, name: str, data: bytes) -> None:
        unfinished = self._path(f".{uuid.uuid4().hex}{UNFINISHED_SUFFIX}")
        with self._reporting_failure():
            self._system.pipe_file(unfinished, data)
            self._system.mv(unfinished, self._path(name))

    def remove(self, name: str) -> None:
        with self._reporting_failure():
            self._system.rm_file(self._path(name))

    @contextlib.contextmanager
    def _reporting_failure(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise OutputError(f"{self.name}: cannot be written: {error.strerror or error}") from error

    def _path(self, name: str) -> str:
        return f"{self._root}/{name}"

    def _names(self) -> list[str]:
        self._system.invalidate_cache(self._root)
        if not self._system.isdir(self._root):
            return []
        return [path.rpartition("/")[2] for path in self._system.ls(self._root, detail=False)]

    @contextlib.contextmanager
    def _open_part(self, part: str) -> Iterator[Any]:
        data = self._system.cat_file(self._path(part))
        try:
            yield pq.ParquetFile(pa.BufferReader(data))
        except (pa.ArrowInvalid, OSError) as error:
            raise OpenError(f"{self.name}: {part} is damaged ({error}); scan again to replace it") from error


@contextlib.contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """SQLite's is the standard library's one portable file lock, and it dies with the process."""
    with contextlib.ExitStack() as stack:
        try:
            lock = stack.enter_context(contextlib.closing(sqlite3.connect(folder / LOCK_NAME, timeout=0)))
            lock.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
        except sqlite3.OperationalError as error:
            # Some network file systems have no locks, and a scan goes on there without one.
            if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
                raise UsageError(f"another scan is writing to {folder}") from None
        yield


def read(out: Location, columns: Sequence[str] | None = None) -> Any:
    """A scan as a `pyarrow.Table`, in order of file and page."""
    dataset = Dataset(out)
    parts = dataset.parts()
    if not parts:
        raise UsageError(f"{dataset.name} holds no scan; make one with: pdfq scan FOLDER -o {dataset.name}")
    version, settings = dataset.format_of(parts[0])
    if version != FORMAT_VERSION or json.loads(settings)["evidence"] != stored.EVIDENCE_VERSION:
        raise UsageError(f"{dataset.name} was written by another version of pdfq; scan again to bring it up to date")
    order = ["file", "page_number"]
    wanted = None if columns is None else list(dict.fromkeys([*order, *columns]))
    table = pa.concat_tables(dataset.read_part(part, wanted) for part in parts)
    if unknown := set(columns or ()) - set(table.column_names):
        raise UsageError(f"{dataset.name} has no column {', '.join(sorted(unknown))}")
    table = table.sort_by([(name, "ascending") for name in order])
    return table if columns is None else table.select(list(columns))


def read_scan(out: Location, columns: Sequence[str] | None = None) -> Any:
    """A scan as a `pandas.DataFrame`, a row for each page, in order of file and page."""
    require("pandas", "corpus")
    return read(out, columns).to_pandas()
