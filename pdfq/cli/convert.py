"""`pdfq convert`, also called `pdf2md`."""

import argparse
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import TextIO

from pdfq.cli.batch import add_file_arguments, run_on_files, write_json
from pdfq.cli.options import add_ocr_options, add_reading_options
from pdfq.cli.terminal import Status, complain
from pdfq.page_ranges import describe_pages
from pdfq.pipeline import PageStream
from pdfq.report import Page, iter_markdown


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_file_arguments(parser)
    formats = parser.add_mutually_exclusive_group()
    formats.add_argument("--text", action="store_true", help="write plain text, not Markdown")
    formats.add_argument("--json", action="store_true", help="write everything as JSON, one line for each file")
    add_reading_options(parser)
    add_ocr_options(parser, default="auto")


def run(arguments: argparse.Namespace) -> Status:
    separator = ""

    def write(stream: PageStream, pages: Iterable[Page], output: TextIO) -> Status:
        nonlocal separator
        pages = _reporting_losses(stream.name, pages)
        if arguments.json:
            write_json(stream, (page.to_dict() for page in pages), output)
        elif arguments.text:
            for text in filter(None, (page.text for page in pages)):
                output.write(f"{separator}{text}\n")
                separator = "\n"
        elif first := next(parts := iter_markdown(pages), ""):
            output.writelines(chain([separator, first], parts, "\n"))
            separator = "\n"
        return Status.ISSUES if stream.tally.unread_pages else Status.OK

    return run_on_files(arguments, write)


def _reporting_losses(name: str, pages: Iterable[Page]) -> Iterator[Page]:
    """Pass the pages on, and then name the unread ones, once for each cause."""
    unread: dict[str, list[int]] = {}
    for page in pages:
        if page.source == "unread":
            cause = page.error or ": ".join(filter(None, (page.ocr_reason, page.ocr_engine and page.ocr_problem)))
            unread.setdefault(cause, []).append(page.page_number)
        yield page
    for cause, numbers in unread.items():
        complain(f"{name}: text is unread on {describe_pages(numbers)} ({cause})")
