"""Runs `convert` or `check` over several files. One that cannot be opened does not stop the rest."""

import argparse
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import Any, TextIO

from pdfq.cli.options import inspector_options, source_of
from pdfq.cli.terminal import Status, complain, open_output, progress_bar, status_of, to_json, wipe_progress_bar
from pdfq.errors import OpenError, UsageError
from pdfq.inspector import PdfInspector
from pdfq.page_ranges import parse_ranges
from pdfq.pipeline import OnProgress, PageStream
from pdfq.report import Page, describe_file

Writer = Callable[[PageStream, Iterable[Page], TextIO], Status]


def add_file_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE", help="PDFs; - reads standard input")
    parser.add_argument("-p", "--pages", metavar="1-3,7,10-", help="default: all")
    parser.add_argument("-o", "--output", metavar="FILE", help="default: standard output")


def run_on_files(arguments: argparse.Namespace, write: Writer, **options: Any) -> Status:
    if arguments.pages is not None:
        parse_ranges(arguments.pages)
    inspector = PdfInspector(**inspector_options(arguments), **options)
    status, output = Status.OK, None
    with ExitStack() as stack:
        for name in arguments.files:
            with ExitStack() as file:
                progress = file.enter_context(_page_progress(name))
                try:
                    stream = inspector.iter_pages(source_of(name), arguments.pages, progress=progress)
                except (OpenError, UsageError) as error:
                    complain(error)
                    status = max(status, status_of(error))
                    continue
                file.enter_context(stream)
                # Only now, so that an earlier output survives when no file opens.
                output = output or stack.enter_context(open_output(arguments.output, arguments.files))
                status = max(status, write(stream, _clear_of_the_bar(stream, output), output))
    return status


def write_json(stream: PageStream, pages: Iterable[dict[str, Any]], output: TextIO) -> None:
    """`Document.to_dict()` on one line, written a page at a time."""
    head = to_json(describe_file(stream.name, stream.page_count, stream.metadata))
    output.write(f'{head[:-1]}, "pages": [')
    for index, page in enumerate(pages):
        output.write(", " * (index > 0) + to_json(page))
    output.write(f"], {to_json(stream.tally.to_dict(stream.repairs))[1:]}\n")


@contextmanager
def _page_progress(name: str) -> Iterator[OnProgress]:
    """The bar counts the pages that are through OCR, which is where the time goes."""
    with ExitStack() as stack:
        bar = cache(lambda pages: stack.enter_context(progress_bar(pages, name)))
        yield lambda progress: progress.stage == "read" and bar(progress.pages)()


def _clear_of_the_bar(stream: PageStream, output: TextIO) -> Iterator[Page]:
    for page in stream:
        if output.isatty():
            wipe_progress_bar()
        yield page
