"""Exit statuses, messages, progress and output, the same for every command."""

import io
import json
import logging
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from enum import IntEnum
from typing import Any, TextIO

from pdfq.errors import OpenError, OutputError, PdfqError
from pdfq.files import atomic_write, refuse_overwriting

# Controls, the marks that reverse the direction of what follows, and surrogates.
UNSAFE = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


class Status(IntEnum):
    OK = 0
    ISSUES = 1
    USAGE = 2
    UNOPENED = 3


def status_of(error: PdfqError) -> Status:
    return Status.UNOPENED if isinstance(error, OpenError | OutputError) else Status.USAGE


def use_utf8() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")


def escape(text: str) -> str:
    """Spell out the characters that a terminal would obey. The result is as valid in JSON as `text` was."""
    return UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def one_line(text: object) -> str:
    return escape(str(text)).replace("\n", "\\n")


def to_json(value: Any) -> str:
    return escape(json.dumps(value, ensure_ascii=False, allow_nan=False))


def wipe_progress_bar() -> None:
    if sys.stderr.isatty():
        print("\r\x1b[K", end="", file=sys.stderr, flush=True)


def complain(message: object) -> None:
    wipe_progress_bar()
    print(f"pdfq: {one_line(message)}", file=sys.stderr)


class TerminalHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        complain(record.getMessage())


@contextmanager
def progress_bar(total: int, label: str, unit: str = "page") -> Iterator[Callable[[], object]]:
    """Yields a function that counts one step. The bar shows only on a terminal, and only if the work takes a while."""
    if not sys.stderr.isatty():
        yield lambda: None
        return
    from tqdm import tqdm

    with tqdm(total=total, desc=one_line(label), unit=unit, leave=False, delay=0.2) as bar:
        yield bar.update


@contextmanager
def open_output(path: str | None, inputs: Sequence[str]) -> Iterator[TextIO]:
    if path is None or path == "-":
        yield sys.stdout
        return
    refuse_overwriting(path, inputs)
    with atomic_write(path) as file, io.TextIOWrapper(file, encoding="utf-8", newline="\n") as text:
        yield text
