"""`pdfq scan`."""

import argparse

from pdfq.cli.options import add_ocr_options, add_reading_options, inspector_options
from pdfq.cli.sources import add_source_arguments, sources_of, worker_options
from pdfq.cli.terminal import Status, say
from pdfq.printable import printable

EXAMPLES = """\
  pdfq scan reports/ -o scan/                   then open scan/_summary.html
  pdfq scan reports/ -o scan/ --prune           again, dropping the rows of files that are gone
  pdfq scan s3://bucket/reports -o scan/ --markdown --scheduler tcp://scheduler:8786"""
STATUSES = "0 every file has its rows, errors included; 2 wrong usage; 3 a store or OUT cannot be used"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_source_arguments(parser, stdin=False)
    parser.add_argument("-o", "--output", required=True, metavar="OUT", help="the dataset's folder or URL")
    parser.add_argument("--text", action="store_true", help="store each page's text too")
    parser.add_argument("--markdown", action="store_true", help="store each page's Markdown too")
    parser.add_argument("--prune", action="store_true", help="drop the rows of files that are gone")
    add_reading_options(parser)
    add_ocr_options(parser, default="off")


def run(arguments: argparse.Namespace) -> Status:
    from pdfq.corpus.scanning import scan
    from pdfq.corpus.summary import SUMMARY_NAME

    options = inspector_options(arguments) | {name: getattr(arguments, name) for name in ("text", "markdown", "prune")}
    if options["force_ocr_all"]:
        options["ocr"] = "auto"
    with worker_options(arguments) as running:
        summary = scan(sources_of(arguments), arguments.output, **running, **options)
    say(printable(f"{summary}\n\nThis summary as a web page: {summary.out.rstrip('/')}/{SUMMARY_NAME}"))
    return Status.OK
