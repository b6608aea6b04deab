"""Exit statuses, messages, progress and output, the same for every command."""

import io
import logging
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from enum import IntEnum
from pathlib import Path
from typing import BinaryIO, TextIO

from pdfq.errors import OpenError, OutputError, PdfqError, UsageError
from pdfq.files import atomic_write, refuse_overwriting
from pdfq.printable import one_line

PDF_SIGNATURE = b"%PDF-"


class Status(IntEnum):
    OK = 0
    ISSUES = 1
    USAGE = 2
    UNOPENED = 3


def status_of(error: PdfqError) -> Status:
    return Status.UNOPENED if isinstance(error, OpenError | OutputError) else Status.USAGE


def use_utf8() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper) and not stream.closed:
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")


def is_terminal(stream: TextIO | None) -> bool:
    """Python makes a standard stream None if the program was started with it closed."""
    return stream is not None and not stream.closed and stream.isatty()


def wipe_progress_bar() -> None:
    if is_terminal(sys.stderr):
        print("\r\x1b[K", end="", file=sys.stderr, flush=True)


def complain(message: object) -> None:
    """A message that cannot be shown stops nothing."""
    if sys.stderr is not None:
        with suppress(OSError, ValueError):
            wipe_progress_bar()
            print(f"pdfq: {one_line(message)}", file=sys.stderr)


class TerminalHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        complain(record.getMessage())


@contextmanager
def progress_bar(total: int, label: str, unit: str = "page") -> Iterator[Callable[[], object]]:
    """Yields a function that counts one step. The bar shows only on a terminal, and only if the work takes a while."""
    if not is_terminal(sys.stderr):
        yield lambda: None
        return
    from tqdm import tqdm

    with tqdm(total=total, desc=one_line(label), unit=unit, leave=False, delay=0.2) as bar:
        yield bar.update


def standard_input() -> BinaryIO:
    if sys.stdin is None or sys.stdin.closed:
        raise OpenError("standard input is closed")
    return sys.stdin.buffer


@contextmanager
def standard_output() -> Iterator[TextIO]:
    if sys.stdout is None or sys.stdout.closed:
        raise OutputError("standard output is closed")
    try:
        yield sys.stdout
        sys.stdout.flush()
    except OSError as error:
        # Python flushes stdout once more as it exits, and would complain then.
        with suppress(OSError):
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):
            raise
        raise OutputError(f"standard output cannot be written: {error.strerror or error}") from error


def say(text: str) -> None:
    with standard_output() as output:
        print(text, file=output)


def protect_inputs(output: str, inputs: Sequence[str | None]) -> None:
    """`-` among the inputs stands for whatever file standard input was redirected from."""
    refuse_overwriting(output, [standard_input() if name == "-" else name for name in inputs if name])


def protect_pdf(output: str) -> None:
    """Text never takes a PDF's place, as `cat a.pdf | pdf2md - -o a.pdf` or `pdf2md -o *.pdf` would have it."""
    path = Path(output).expanduser()
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                if file.read(len(PDF_SIGNATURE)) == PDF_SIGNATURE:
                    raise UsageError(f"{output}: is a PDF, and pdfq never writes over one with text")


@contextmanager
def open_output(path: str | None, inputs: Sequence[str | None]) -> Iterator[TextIO]:
    if path is None or path == "-":
        with standard_output() as output:
            yield output
        return
    protect_inputs(path, inputs)
    protect_pdf(path)
    with atomic_write(path) as file, io.TextIOWrapper(file, "utf-8", "backslashreplace", newline="\n") as text:
        yield text
