"""`pdfq repair`."""

import argparse
import sys

from pdfq.cli.check import describe_repair
from pdfq.cli.options import add_ocr_options, add_reading_options, inspector_options, source_of
from pdfq.cli.terminal import Status, complain, one_line
from pdfq.errors import UsageError
from pdfq.inspector import PdfInspector
from pdfq.page_ranges import describe_pages


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a PDF; - reads standard input")
    parser.add_argument("-o", "--output", metavar="FILE", required=True, help="the copy; - writes standard output")
    add_reading_options(parser, repair=False)
    add_ocr_options(parser, default="auto", force=False)


def run(arguments: argparse.Namespace) -> Status:
    piped = arguments.output == "-"
    if piped and sys.stdout.isatty():
        raise UsageError("a PDF cannot be written to a terminal; name a file with -o")
    inspector = PdfInspector(**inspector_options(arguments))
    copy = inspector.repair_pdf(source_of(arguments.file), sys.stdout.buffer if piped else arguments.output)
    lines = [line for repair in copy.repairs for line in describe_repair(repair)] or ["  no font was repaired"]
    print("\n".join(map(one_line, [arguments.output, *lines])), file=sys.stderr if piped else sys.stdout)
    if copy.unread_pages:
        complain(f"{arguments.output}: text is still wrong or missing on {describe_pages(copy.unread_pages)}")
    return Status.ISSUES if copy.unread_pages else Status.OK
