"""From folders, globs, lists and URLs to the files that they name."""

import glob
import os
import threading
from collections.abc import Iterable, Iterator
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any, NamedTuple

from pdfq.errors import OpenError, UsageError, require

Location = str | os.PathLike[str]

ABSENT = ""
"""The stamp of a file that cannot be examined. It matches no stored stamp."""
CHUNK_BYTES = 2**22
REMOTE_STAMP_KEYS = ("size", "ETag", "etag", "mtime", "LastModified", "last_modified", "updated", "created", "CRC")


class Input(NamedTuple):
    file: str
    """The path as found from the argument given."""
    location: str
    """The absolute path or the URL, which is the file's identity."""
    stamp: str
    """Changes when the file does."""
    size: int


def is_url(location: str) -> bool:
    return "://" in location


def filesystem(url: str) -> tuple[Any, str]:
    """The fsspec file system for a URL, and the path within it."""
    fsspec = require("fsspec", "corpus")
    try:
        return fsspec.url_to_fs(url)
    except Exception as error:  # each file system has errors of its own, and may need a package
        raise UsageError(f"{url}: {error}") from error


def storable(text: str) -> str:
    """Parquet holds only valid UTF-8, so the stray bytes of a file name are spelled out, as in `caf\\xe9.pdf`."""
    try:
        return text.encode("utf-8", "surrogateescape").decode("utf-8", "backslashreplace")
    except UnicodeEncodeError:
        return text.encode("utf-8", "backslashreplace").decode()


def find(sources: Location | Iterable[Location]) -> Iterator[Input]:
    """Every file named, and every `.pdf`, in any letter case, below each folder. What is not there is `ABSENT`."""
    for source in [sources] if isinstance(sources, str | bytes | os.PathLike) else sources:
        if not isinstance(source, str | os.PathLike):
            raise UsageError(f"expected paths, globs or URLs, not {type(source).__name__}")
        name = os.fspath(source)
        yield from _find_remote(name) if is_url(name) else _find_local(name)


def examine(file: str, location: str) -> Input:
    """One file as it is now."""
    if is_url(location):
        return next(_find_remote(location), Input(file, location, ABSENT, 0))
    try:
        status = Path(location).stat()
    except (OSError, ValueError):
        return Input(file, location, ABSENT, 0)
    # The change time notices a file replaced by another of the same size and date.
    return Input(file, location, f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}", status.st_size)


def fetch(item: Input, timeout: float | None = None) -> bytes | None:
    """A remote file's bytes, unless none arrive for `timeout` seconds. None for a local file, to be opened by path."""
    if not is_url(item.location):
        return None
    arrivals: SimpleQueue[bytes | Exception] = SimpleQueue()
    # A read that hangs cannot be stopped, only left behind.
    threading.Thread(target=_download, args=(item.location, arrivals), daemon=True).start()
    chunks: list[bytes] = []
    try:
        while isinstance(arrival := arrivals.get(timeout=timeout), bytes):
            if not arrival:
                return b"".join(chunks)
            chunks.append(arrival)
    except Empty:
        raise OpenError(f"{item.file}: cannot be fetched: nothing arrived for {timeout:g} s") from None
    raise OpenError(f"{item.file}: cannot be fetched: {arrival!r}") from arrival


def _download(url: str, arrivals: "SimpleQueue[bytes | Exception]") -> None:
    try:
        system, path = filesystem(url)
        with system.open(path, "rb") as file:
            while chunk := file.read(CHUNK_BYTES):
                arrivals.put(chunk)
        arrivals.put(b"")
    except Exception as error:  # each file system has errors of its own
        arrivals.put(error)


def _is_pdf(name: str) -> bool:
    return name.lower().endswith(".pdf")


def _local(file: str) -> Input:
    return examine(file, os.path.abspath(file))  # noqa: PTH100


def _find_local(name: str) -> Iterator[Input]:
    name = os.path.expanduser(name)  # noqa: PTH111
    matches = [name] if os.path.lexists(name) else glob.iglob(name, recursive=True)  # noqa: PTH207
    found = False
    for match in matches:
        found = True
        yield from map(_local, _walk(match, set()) if Path(match).is_dir() else [match])
    if not found:
        yield Input(name, os.path.abspath(name), ABSENT, 0)  # noqa: PTH100


def _walk(folder: str, ancestors: set[Path]) -> Iterator[str]:
    """Follows links, but not round a loop. A folder that cannot be listed is yielded, so that it gets an error."""
    real = Path(folder).resolve()
    if real in ancestors:
        return
    try:
        with os.scandir(folder) as entries:
            for entry in entries:
                if os.path.isdir(entry) if entry.is_symlink() else entry.is_dir():  # noqa: PTH112
                    yield from _walk(entry.path, ancestors | {real})
                elif _is_pdf(entry.name):
                    yield entry.path
    except OSError:
        yield folder


def _remote(url: str, details: dict[str, Any]) -> Input:
    stamp = " ".join(str(details[key]) for key in REMOTE_STAMP_KEYS if key in details)
    return Input(url, url, stamp or "?", details.get("size") or 0)


def _find_remote(url: str) -> Iterator[Input]:
    system, path = filesystem(url)
    # In a chain such as zip://folder::file:///archive.zip, the later links stay as they are.
    _, chained, rest = url.partition("::")
    try:
        matches = _remote_matches(system, path)
        if not matches:
            yield Input(url, url, ABSENT, 0)
        for match, details in matches.items():
            for name, entry in _walk_remote(system, match) if details["type"] == "directory" else [(match, details)]:
                yield _remote(system.unstrip_protocol(name) + chained + rest, entry)
    except Exception as error:
        raise OpenError(f"{url}: cannot be listed: {error!r}") from error


def _remote_matches(system: Any, path: str) -> dict[str, dict[str, Any]]:
    """Only a file system's own word counts as absence: `exists` would take a failing network for it."""
    try:
        return {path: system.info(path)}
    except FileNotFoundError:
        return system.glob(path, detail=True) if glob.has_magic(path) else {}


def _walk_remote(system: Any, folder: str) -> Iterator[tuple[str, dict[str, Any]]]:
    for _, _, files in system.walk(folder, detail=True, on_error="raise"):
        yield from ((details["name"], details) for name, details in files.items() if _is_pdf(name))
