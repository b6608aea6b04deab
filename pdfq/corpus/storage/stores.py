"""Remote stores, through fsspec. Nothing here is imported or run for a local path."""

import contextlib
import glob
import inspect
import re
from collections.abc import Iterator
from typing import Any

from pdfq.errors import OpenError, PdfqError, UsageError, require

Details = dict[str, Any]

CHUNK_BYTES = 2**22
VERSION_KEYS = (
    *("ETag", "etag", "mtime", "LastModified", "last_modified", "updated", "created", "CRC"),
    *("Last-Modified", "Content-MD5", "Digest", "modify"),
)
"""What the various stores call the details that change when a file does."""
HTTP_GONE = (404, 410)

_NEXT_LINK = re.compile(r"::(?=\w+(?:://|::))")
_PASSWORD = re.compile(r"(://[^/:@]*):[^/]*@")
_HOST = re.compile(r"\w+://[^/]*")
_DOUBLE_COLON = "\uf8ff"


def is_url(location: str) -> bool:
    return "://" in location


def without_password(text: str) -> str:
    return _PASSWORD.sub(r"\1@", text)


def store_of(url: str) -> str:
    """The part of a URL that names the server or the bucket."""
    return _HOST.findall(url)[-1]


def links(url: str) -> list[str]:
    """The URLs in a chain, from the innermost file outwards."""
    first, rest = _first_link(url)
    if not first:
        return links(url.partition("::")[2])
    return [first, *links(rest[2:] if is_url(rest) else f"file://{rest[2:]}")] if rest else [first]


@contextlib.contextmanager
def reporting(url: str, problem: str, kind: type[PdfqError] = OpenError) -> Iterator[None]:
    """Each store has errors of its own, and they share no base class."""
    try:
        yield
    except PdfqError:
        raise
    except Exception as error:
        raise kind(without_password(f"{url}: {problem}: {describe(error)}")) from error


def describe(error: BaseException) -> str:
    if isinstance(error, FileNotFoundError):
        return describe(error.__cause__) if error.__cause__ and not _is_gone(error) else "no such file"
    return without_password(getattr(error, "strerror", None) or str(error) or type(error).__name__)


def filesystem(url: str) -> tuple[Any, str]:
    """The file system for a URL, with nothing cached from before, and the path within it."""
    fsspec = require("fsspec", "corpus")
    kind = _kind(url)
    first, rest = _first_link(url)
    # One that is not asynchronous holds a single connection, which its server may have closed since.
    options = {} if kind.async_impl else {"skip_instance_cache": True}
    system, path = fsspec.url_to_fs(first.replace("::", _DOUBLE_COLON) + rest, **options)
    system.invalidate_cache()
    return system, path.replace(_DOUBLE_COLON, "::")


def list_files(url: str) -> Iterator[tuple[str, Details, bool]]:
    """The URL and details of each file that a URL names, matches or holds, and whether it was found in a folder."""
    with reporting(url, "cannot be listed"):
        system, path = filesystem(url)
        for match, details in _matches(system, path).items():
            if details["type"] != "directory":
                yield _url_of(match, system, url), details, False
                continue
            for _, _, files in system.walk(match, detail=True, on_error="raise"):
                yield from ((_url_of(entry["name"], system, url), entry, True) for entry in files.values())


def version_of(details: Details) -> str | None:
    """What changes when the file does, unless the store tells nothing of the kind."""
    if not any(key in details for key in VERSION_KEYS):
        return None
    return " ".join(str(details[key]) for key in ("size", *VERSION_KEYS) if key in details)


def download(url: str, size: int) -> Iterator[bytes]:
    """In pieces, so that a stall can be told from a large file. `size` is 0 if it is not known."""
    system, path = filesystem(url)
    if 0 < size <= CHUNK_BYTES:  # opening it would take a request more, and over FTP a listing of its whole folder
        yield system.cat_file(path)
        return
    # With no block size, HTTP is read in one request, which needs no ranges of the server.
    with system.open(path, "rb", **({"block_size": 0} if _is_http(path) else {})) as file:
        while chunk := file.read(CHUNK_BYTES):
            yield chunk


def _kind(url: str) -> Any:
    try:
        return require("fsspec", "corpus").get_filesystem_class(url.partition(":")[0])
    except (ValueError, ImportError) as error:
        raise UsageError(without_password(f"{url}: {error}")) from error


def _first_link(url: str) -> tuple[str, str]:
    """A chain such as zip://folder::s3://bucket/archive.zip, cut after its first link. Elsewhere `::` is text."""
    if url.index("::" if "::" in url else "://") < url.index("://"):  # as in simplecache::s3://bucket
        return "", url
    if "fo" not in inspect.signature(_kind(url).__init__).parameters:
        return url, ""
    link = _NEXT_LINK.search(url) or re.search("::|$", url)
    return (url[: link.start()], url[link.start() :]) if link else (url, "")


def _is_http(path: str) -> bool:
    return path.startswith(("http://", "https://"))


def _is_gone(error: FileNotFoundError) -> bool:
    """Over HTTP, fsspec calls a file missing whatever went wrong."""
    cause = error.__cause__
    is_from_http = type(cause).__module__.startswith("aiohttp") or isinstance(cause, TimeoutError)
    return not is_from_http or getattr(cause, "status", None) in HTTP_GONE


def _matches(system: Any, path: str) -> dict[str, Details]:
    """Only a store's own word counts as absence: `exists` would take a failing network for it."""
    if _is_http(path) and path.endswith("/"):
        return {path: {"type": "directory"}}
    try:
        return {path: system.info(path)}
    except FileNotFoundError as error:
        if not _is_gone(error):
            raise
        return system.glob(path, detail=True) if glob.has_magic(path) else {}


def _url_of(path: str, system: Any, source: str) -> str:
    """The URL of a path that was found from `source`, with the same host and the same later links."""
    first, rest = _first_link(source)
    if not first:
        *caches, inner = source.split("::")
        return "::".join([*caches, _url_of(path, filesystem(inner)[0], inner)])
    if "host" in system._get_kwargs_from_urls(first):
        return store_of(first) + path + rest
    return system.unstrip_protocol(path) + rest
