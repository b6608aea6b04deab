"""The files that a command works on, and the workers that read them when there are many."""

import argparse
import codecs
import glob
import os
import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from pdfq.cli.terminal import standard_input
from pdfq.errors import OpenError, UsageError, require
from pdfq.extract import Source

CONNECT_SECONDS = 10


def add_source_arguments(parser: argparse.ArgumentParser, stdin: bool = True) -> None:
    kinds = "a PDF, folder, glob or fsspec URL" + "; - reads standard input" * stdin
    parser.add_argument("sources", nargs="*", metavar="SOURCE", help=kinds)
    group = parser.add_argument_group("many files")
    group.add_argument("--files-from", metavar="LIST", help="a file with a source on each line; - reads standard input")
    add_worker_options(group)


def add_worker_options(group: Any) -> None:
    group.add_argument("-j", "--workers", type=int, metavar="N", help="files read at once (default: one for each core)")
    group.add_argument("--scheduler", metavar="ADDRESS", help="run on this Dask scheduler's workers")
    group.add_argument(
        "--timeout",
        type=float,
        metavar="SECONDS",
        help="give up a file that makes no progress for this long (default: 120, or 900 with OCR)",
    )


def sources_of(arguments: argparse.Namespace) -> list[str]:
    if not arguments.sources and not arguments.files_from:
        raise UsageError("name a PDF or a folder, or give --files-from")
    return arguments.sources + (_listed(arguments.files_from) if arguments.files_from else [])


def source_of(name: str) -> Source:
    return standard_input() if name == "-" else name


def may_be_many(name: str) -> bool:
    """A folder, a pattern, or a URL that is not plainly one file's."""
    if "://" in name:
        from pdfq.corpus.inputs import is_one_file

        return not is_one_file(name)
    path = os.path.expanduser(name)  # noqa: PTH111
    return os.path.isdir(path) or (glob.has_magic(name) and not os.path.lexists(path))  # noqa: PTH112


def needs_workers(arguments: argparse.Namespace) -> bool:
    """Files that are named one by one are read in this process, which starts sooner and writes pages as they come."""
    asked = any(getattr(arguments, name) is not None for name in ("files_from", "workers", "scheduler", "timeout"))
    return asked or any("://" in name or may_be_many(name) for name in arguments.sources)


@contextmanager
def worker_options(arguments: argparse.Namespace) -> Iterator[dict[str, Any]]:
    """Keywords for `scan`, `convert` or `review`."""
    if "-" in getattr(arguments, "sources", ()):
        raise UsageError("standard input cannot be read among a folder's files, or by workers; save it as a file")
    options = {"workers": arguments.workers, "timeout": arguments.timeout, "executor": None}
    if not arguments.scheduler:
        yield options
        return
    distributed = require("distributed", "cluster")
    try:
        distributed.comm.get_address_host_port(arguments.scheduler)  # a client is slow to give up on a bad address
        client = distributed.Client(arguments.scheduler, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise UsageError(f"no Dask scheduler answers at {arguments.scheduler}: {error}") from error
    with client:
        yield options | {"executor": client.get_executor(pure=False)}


def _listed(name: str) -> list[str]:
    """As `find`, `find -print0`, an editor or PowerShell saves them."""
    try:
        data = standard_input().read() if name == "-" else Path(name).expanduser().read_bytes()
    except OSError as error:
        raise OpenError(f"{name}: cannot be read: {error.strerror}") from error
    is_utf16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    text = data.decode("utf-16", "replace") if is_utf16 else os.fsdecode(data.removeprefix(codecs.BOM_UTF8))
    if "\0" in text:
        return [name for name in text.split("\0") if name.strip()]
    return list(filter(None, map(_as_meant, re.split("[\r\n]", text))))


def _as_meant(line: str) -> str:
    """Unless a file has that very name: without spaces or quotes around it, and with its accents as on disk."""
    bare = re.sub(r"""^(["'])(.*)\1$""", r"\2", line.strip())
    spellings = (line, bare, unicodedata.normalize("NFC", bare), unicodedata.normalize("NFD", bare))
    return next(filter(os.path.lexists, spellings), "" if bare.startswith("#") else bare)
