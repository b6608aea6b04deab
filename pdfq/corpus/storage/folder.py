"""The folder that a run writes to, local or remote. Each file in it appears whole or not at all."""

import contextlib
import os
import re
import sqlite3
from abc import ABC, abstractmethod
from collections.abc import Iterator
from pathlib import Path

from pdfq.corpus.inputs import Location
from pdfq.corpus.storage import stores
from pdfq.errors import OutputError, UsageError
from pdfq.files import atomic_write, draft_name

UNFINISHED = re.compile(r"\.pdfq-[0-9a-f]{16}\.tmp|\.[0-9a-f]+\.unfinished")


class Folder(ABC):
    """Files are named by their paths below it, with `/` between the parts."""

    def __init__(self, out: str) -> None:
        self.location = out
        self.name = stores.without_password(out)

    @staticmethod
    def at(out: Location) -> "Folder":
        if not (name := os.fspath(out)):  # as from a shell variable that is not set
            raise UsageError("the folder's name is empty; write . for the current one")
        return _RemoteFolder(name) if stores.is_url(name) else _LocalFolder(name)

    def files(self, deep: bool = False) -> list[str]:
        """None, if the folder is not there yet."""
        with stores.reporting(self.name, "cannot be listed"):
            if self._is_file():
                raise UsageError(f"{self.name} is a file, and a folder is needed")
            return list(self._list(deep))

    def read(self, name: str) -> bytes:
        with stores.reporting(f"{self.name}: {name}", "cannot be read"):
            return self._read(name)

    def write(self, name: str, data: bytes) -> None:
        with stores.reporting(f"{self.name}: {name}", "cannot be written", OutputError):
            self._write(name, data)

    def remove(self, name: str) -> None:
        with stores.reporting(self.name, "cannot be written", OutputError):
            self._remove(name)

    @contextlib.contextmanager
    def claimed(self, lock: str, rival: str, deep: bool = False) -> Iterator[list[str]]:
        """Keep other runs out, and clear away what a killed run left half written. Yields the other files."""
        self.files()
        with contextlib.ExitStack() as stack:
            with stores.reporting(self.name, "cannot be written", OutputError):
                if not self._lock(lock, stack):
                    raise UsageError(f"another {rival} is writing to {self.name}")
            files = []
            for name in self.files(deep):
                if UNFINISHED.fullmatch(name.rpartition("/")[2]):
                    self.remove(name)
                else:
                    files.append(name)
            yield files

    def _lock(self, name: str, stack: contextlib.ExitStack) -> bool:
        return True

    @abstractmethod
    def _is_file(self) -> bool: ...
    @abstractmethod
    def _list(self, deep: bool) -> Iterator[str]: ...
    @abstractmethod
    def _read(self, name: str) -> bytes: ...
    @abstractmethod
    def _write(self, name: str, data: bytes) -> None: ...
    @abstractmethod
    def _remove(self, name: str) -> None: ...


class _LocalFolder(Folder):
    def __init__(self, out: str) -> None:
        super().__init__(out)
        self._root = Path(out).expanduser()

    def _is_file(self) -> bool:
        return self._root.is_file()

    def _list(self, deep: bool) -> Iterator[str]:
        for folder, _, names in os.walk(self._root):
            below = Path(folder).relative_to(self._root)
            yield from ((below / name).as_posix() for name in names)
            if not deep:
                return

    def _read(self, name: str) -> bytes:
        return (self._root / name).read_bytes()

    def _write(self, name: str, data: bytes) -> None:
        (self._root / name).parent.mkdir(parents=True, exist_ok=True)
        with atomic_write(self._root / name) as file:
            file.write(data)

    def _remove(self, name: str) -> None:
        (self._root / name).unlink()

    def _lock(self, name: str, stack: contextlib.ExitStack) -> bool:
        """SQLite's is the standard library's one portable file lock, and it dies with the process."""
        (self._root / name).parent.mkdir(parents=True, exist_ok=True)
        try:
            lock = stack.enter_context(contextlib.closing(sqlite3.connect(self._root / name, timeout=0)))
            lock.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
        except sqlite3.OperationalError as error:
            # Some network file systems have no locks, and a run goes on there without one.
            return error.sqlite_errorcode != sqlite3.SQLITE_BUSY
        return True


class _RemoteFolder(Folder):
    def __init__(self, out: str) -> None:
        super().__init__(out)
        with stores.reporting(out, "cannot be reached"):
            self._system, root = stores.filesystem(out)
        self._root = root.rstrip("/")

    def _is_file(self) -> bool:
        self._system.invalidate_cache()
        try:
            return self._system.info(self._root)["type"] == "file"
        except FileNotFoundError:
            return False

    def _list(self, deep: bool) -> Iterator[str]:
        with contextlib.suppress(FileNotFoundError):
            for _, _, files in self._system.walk(self._root, None if deep else 1, detail=True, on_error="raise"):
                yield from (entry["name"].removeprefix(f"{self._root}/") for entry in files.values())

    def _read(self, name: str) -> bytes:
        return self._system.cat_file(f"{self._root}/{name}")

    def _write(self, name: str, data: bytes) -> None:
        path = f"{self._root}/{name}"
        parent = path.rpartition("/")[0]
        if self._system.async_impl:  # an object store, which has no folders, and stores an object whole
            self._system.pipe_file(path, data)
            return
        self._system.makedirs(parent, exist_ok=True)
        if type(self._system).mv.__qualname__.startswith("Abstract"):  # it would copy, and take `[` for a pattern
            self._system.pipe_file(path, data)
        else:
            self._system.pipe_file(draft := f"{parent}/{draft_name()}", data)
            self._system.mv(draft, path)

    def _remove(self, name: str) -> None:
        self._system.rm_file(f"{self._root}/{name}")
