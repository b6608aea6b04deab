"""Which files are still to be scanned. The list is kept on disk, so memory does not grow with the corpus."""

import sqlite3
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from pdfq.corpus.inputs import ABSENT, Input, stored_name

LARGE_BYTES = 2**19


class OldRows(NamedTuple):
    """What an earlier scan stored of a file."""

    part: str
    stamp: str
    has_pages: bool


def _packed(text: str) -> bytes:
    return text.encode("utf-8", "surrogatepass")


def _unpacked(row: tuple[bytes, bytes, str, int]) -> Input:
    return Input(row[0].decode("utf-8", "surrogatepass"), row[1].decode("utf-8", "surrogatepass"), row[2], row[3])


class FileList:
    def __init__(self) -> None:
        self._database = sqlite3.connect("")  # a temporary file, which goes with the process
        self._database.execute(
            "CREATE TABLE files (key PRIMARY KEY, file, location, stamp, size, done DEFAULT 0) WITHOUT ROWID"
        )
        self._database.execute("CREATE TABLE old_rows (key PRIMARY KEY, part, stamp, has_pages) WITHOUT ROWID")

    def close(self) -> None:
        self._database.close()

    def add(self, inputs: Iterable[Input]) -> None:
        """A file named twice is listed once."""
        self._database.executemany(
            "INSERT OR IGNORE INTO files (key, file, location, stamp, size) VALUES (?, ?, ?, ?, ?)",
            ((stored_name(i.location), _packed(i.file), _packed(i.location), i.stamp, i.size) for i in inputs),
        )

    def get(self, stored_location: str) -> Input | None:
        query = "SELECT file, location, stamp, size FROM files WHERE key = ?"
        row = self._database.execute(query, [stored_location]).fetchone()
        return _unpacked(row) if row else None

    def tick_off(self, stored_location: str) -> None:
        self._database.execute("UPDATE files SET done = 1 WHERE key = ?", [stored_location])

    def forget(self, stored_location: str) -> None:
        self._database.execute("DELETE FROM files WHERE key = ?", [stored_location])

    def note_old_rows(self, stored_location: str, rows: OldRows) -> bool:
        """False if some were noted already."""
        query = "INSERT OR IGNORE INTO old_rows VALUES (?, ?, ?, ?)"
        return self._database.execute(query, [stored_location, *rows]).rowcount == 1

    def old_rows(self, stored_location: str) -> OldRows | None:
        query = "SELECT part, stamp, has_pages FROM old_rows WHERE key = ?"
        row = self._database.execute(query, [stored_location]).fetchone()
        return OldRows(*row) if row else None

    def any_present(self) -> bool:
        return bool(self._database.execute("SELECT 1 FROM files WHERE stamp != ?", [ABSENT]).fetchone())

    def count(self, *, done: bool) -> int:
        return self._database.execute("SELECT count(*) FROM files WHERE done = ?", [done]).fetchone()[0]

    def pending(self) -> Iterator[Input]:
        """Large files come first, so that no worker is left alone with one at the end."""
        query = "SELECT file, location, stamp, size FROM files WHERE NOT done ORDER BY size < ?, key"
        return map(_unpacked, self._database.execute(query, [LARGE_BYTES]))
