"""From folders, globs, lists and URLs to the files that they name."""

import glob
import os
import threading
from collections.abc import Iterable, Iterator
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import NamedTuple

from pdfq.corpus.storage import stores
from pdfq.corpus.storage.stores import is_url
from pdfq.errors import OpenError, UsageError
from pdfq.printable import storable

Location = str | os.PathLike[str]

ABSENT = ""
"""The stamp of a file that is not there."""
UNREACHABLE = "unreachable"
"""The stamp of a file whose store does not answer."""
UNVERSIONED = "?"
"""The stamp of a file whose store does not tell when it changes. Like the two above, it matches no stored stamp."""


class Input(NamedTuple):
    file: str
    """The path as found from the argument given."""
    location: str
    """The absolute path or the URL, which is the file's identity."""
    stamp: str
    """Changes when the file does."""
    size: int
    output: str = ""
    """Where its conversion goes, below the output folder."""


def stored_name(name: str) -> str:
    """A path or a URL as it is stored and shown."""
    return storable(stores.without_password(name))


def names_of(sources: Location | Iterable[Location]) -> list[str]:
    listed = [sources] if isinstance(sources, str | bytes | os.PathLike) else list(sources)
    if wrong := [source for source in listed if not isinstance(source, str | os.PathLike)]:
        raise UsageError(f"expected paths, globs or URLs, not {type(wrong[0]).__name__}")
    return [os.fsdecode(source) for source in listed]


def find(sources: Location | Iterable[Location], among_others: bool = False) -> Iterator[Input]:
    """Every file named, and every `.pdf`, in any letter case, below each folder. What is not there is `ABSENT`."""
    names = names_of(sources)
    for name in names:
        try:
            yield from _find_remote(name) if is_url(name) else _find_local(name)
        except OpenError:
            # In a list of files, one dead link does not stop the rest.
            if not is_one_file(name) or not (among_others or len(names) > 1):
                raise
            yield Input(name, name, UNREACHABLE, 0)


def is_one_file(url: str) -> bool:
    """As far as its spelling tells."""
    if url.startswith(("http://", "https://")):
        return "*" not in url and not url.endswith("/")
    return _is_pdf(url.partition("::")[0]) and not glob.has_magic(url)


def nothing_found(first: Input | None) -> UsageError:
    return UsageError(f"{stored_name(first.file)}: no such file or folder" if first else "found no PDF files")


class Examiner:
    """Looks at files that an earlier run stored. A store that fails once is not asked again."""

    def __init__(self) -> None:
        self._failed: set[str] = set()

    def examine(self, file: str, location: str) -> Input:
        if not is_url(location):
            return _examine_local(file, location)
        if stores.store_of(location) not in self._failed:
            try:
                # The name of a file that is gone may be taken for a pattern, which matches others.
                found = (item for item in _find_remote(location) if item.location == location)
                return next(found, Input(file, location, ABSENT, 0))
            except (OpenError, UsageError):
                self._failed.add(stores.store_of(location))
        return Input(file, location, UNREACHABLE, 0)


def locate(file: str, location: str) -> Input:
    """A file of a scan. If its folder has moved with the scan, it is found by the path that the scan was given."""
    item = Examiner().examine(file, location)
    return _local(file) if item.stamp == ABSENT and os.path.isfile(file) else item  # noqa: PTH113


def fetch(item: Input, timeout: float | None = None) -> bytes | None:
    """A remote file's bytes, unless none arrive for `timeout` seconds. None for a local file, to be opened by path."""
    if not is_url(item.location):
        return None
    arrivals: SimpleQueue[bytes | Exception] = SimpleQueue()
    # A read that hangs cannot be stopped, only left behind.
    threading.Thread(target=_download, args=(item, arrivals), daemon=True).start()
    chunks: list[bytes] = []
    try:
        while isinstance(arrival := arrivals.get(timeout=timeout), bytes):
            if not arrival:
                return b"".join(chunks)
            chunks.append(arrival)
    except Empty:
        raise OpenError(f"{stored_name(item.file)}: cannot be fetched: nothing arrived for {timeout:g} s") from None
    raise OpenError(f"{stored_name(item.file)}: cannot be fetched: {stores.describe(arrival)}") from arrival


def _download(item: Input, arrivals: "SimpleQueue[bytes | Exception]") -> None:
    try:
        for chunk in stores.download(item.location, item.size):
            arrivals.put(chunk)
        arrivals.put(b"")
    except Exception as error:  # each store has errors of its own
        arrivals.put(error)


def _examine_local(file: str, location: str) -> Input:
    try:
        status = Path(location).stat()
    except (FileNotFoundError, NotADirectoryError, ValueError):
        return Input(file, location, ABSENT, 0)
    except OSError:
        return Input(file, location, UNREACHABLE, 0)
    # The change time notices a file replaced by another of the same size and date.
    return Input(file, location, f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}", status.st_size)


def _is_pdf(name: str) -> bool:
    return name.lower().endswith(".pdf")


def _is_pdf_in_folder(path: str) -> bool:
    """On other disks and in archives, macOS keeps what it knows of `a.pdf` in `._a.pdf`, which is no PDF."""
    return _is_pdf(path) and not path.rpartition("/")[2].startswith("._")


def _local(file: str) -> Input:
    return _examine_local(file, os.path.abspath(file))  # noqa: PTH100


def _find_local(name: str) -> Iterator[Input]:
    name = os.path.expanduser(name)  # noqa: PTH111
    matches = [name] if os.path.lexists(name) else sorted(glob.iglob(name, recursive=True))  # noqa: PTH207
    found = False
    for match in matches:
        found = True
        yield from map(_local, _walk(match, set()) if Path(match).is_dir() else [match])
    if not found:
        yield Input(name, os.path.abspath(name), ABSENT, 0)  # noqa: PTH100


def _walk(folder: str, ancestors: set[Path]) -> Iterator[str]:
    """Follows links, but not round a loop. A folder that cannot be listed is yielded, so that it gets an error."""
    real = Path(os.path.realpath(folder))
    if real in ancestors:
        return
    try:
        for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
            if os.path.isdir(entry) if entry.is_symlink() else entry.is_dir():  # noqa: PTH112
                yield from _walk(entry.path, ancestors | {real})
            elif _is_pdf_in_folder(entry.name):
                yield entry.path
    except OSError:
        yield folder


def _find_remote(url: str) -> Iterator[Input]:
    found = False
    for name, details, is_in_folder in stores.list_files(url):
        found = True
        if is_in_folder and not _is_pdf_in_folder(details["name"]):
            continue
        version = stores.version_of(details)
        if version is None and name != url:  # a web page that lists files tells nothing about them
            yield from find(name, among_others=True)
        else:
            yield Input(name, name, version or UNVERSIONED, details.get("size") or 0)
    if not found:
        yield Input(url, url, ABSENT, 0)
