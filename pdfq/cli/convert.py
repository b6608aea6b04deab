"""`pdfq convert`, also called `pdf2md`."""

import argparse
from pathlib import Path

from pdfq.cli.batch import Batch
from pdfq.cli.folders import suffix_of, write_folder, writes_a_folder
from pdfq.cli.options import add_markdown_options, add_ocr_options, add_pages_option, add_reading_options
from pdfq.cli.sources import add_source_arguments
from pdfq.cli.terminal import Status
from pdfq.corpus.conversion.formats import format_named, link_to
from pdfq.layout import MAX_CHARACTERS

EXAMPLES = """\
  pdf2md report.pdf                          Markdown, on standard output
  pdf2md report.pdf -p 1-3 -o report.json    three pages, as JSON
  pdf2md reports/ -o markdown/ -j 4          a .md for each PDF; run it again to resume
  pdf2md reports/ --jsonl chunks -o a.jsonl  a line for each chunk, for search"""
FORMAT_BY_SUFFIX = {".txt": "text", ".json": "json", ".jsonl": "pages", ".ndjson": "pages"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_source_arguments(parser)
    add_pages_option(parser)
    parser.add_argument(
        "-o", "--output", metavar="OUT", help="a file, or a folder/ that gets a file for each PDF (default: stdout)"
    )
    group = parser.add_argument_group("format (default: by the suffix of OUT, or else Markdown)")
    formats = group.add_mutually_exclusive_group()
    for name, summary in {
        "markdown": "Markdown",
        "text": "plain text",
        "json": "text, blocks, tables and verdicts, on one line for each file",
    }.items():
        formats.add_argument(f"--{name}", dest="format", action="store_const", const=name, help=summary)
    formats.add_argument("--jsonl", dest="format", choices=["pages", "chunks"], help="a line for each page or chunk")
    group.add_argument(
        "--max-characters",
        type=int,
        default=MAX_CHARACTERS,
        metavar="N",
        help="the size of a chunk (default: %(default)s)",
    )
    add_markdown_options(parser)
    add_reading_options(parser)
    add_ocr_options(parser, default="auto")


def run(arguments: argparse.Namespace) -> Status:
    if writes_a_folder(arguments):
        form = arguments.format or "markdown"
        return write_folder(arguments, form, pages=arguments.pages, max_characters=arguments.max_characters)
    if arguments.images and arguments.output not in (None, "-"):
        arguments.images_link = link_to(arguments.images, Path(arguments.output).parent)
    form = arguments.format or FORMAT_BY_SUFFIX.get(suffix_of(arguments.output), "markdown")
    return Batch(arguments, format_named(form, arguments.max_characters)).run()
