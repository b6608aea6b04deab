"""`pdfq repair`."""

import argparse
import sys

from pdfq.cli.check import MOST_LINES, describe_repairs
from pdfq.cli.folders import write_folder, writes_a_folder
from pdfq.cli.options import add_ocr_options, add_reading_options, inspector_options
from pdfq.cli.sources import add_source_arguments, needs_workers, source_of, sources_of
from pdfq.cli.terminal import Status, complain, is_terminal, protect_inputs, say, standard_output
from pdfq.corpus.conversion.tasks import still_wrong
from pdfq.errors import UsageError
from pdfq.inspector import PdfInspector
from pdfq.page_ranges import describe_pages
from pdfq.printable import one_line

EXAMPLES = """\
  pdfq repair report.pdf -o repaired.pdf
  pdfq repair reports/ -o repaired/ -j 4    a copy of each PDF; run it again to resume"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_source_arguments(parser)
    parser.add_argument(
        "-o", "--output", metavar="OUT", required=True, help="the copy, or a folder/ for several; - is standard output"
    )
    add_reading_options(parser, repair=False)
    add_ocr_options(parser, default="auto")


def run(arguments: argparse.Namespace) -> Status:
    if writes_a_folder(arguments):
        return write_folder(arguments, "pdf")
    if needs_workers(arguments) or len(sources_of(arguments)) > 1:
        raise UsageError("for several files, a URL or workers, -o must name a folder; end it with a slash")
    inspector, name, piped = PdfInspector(**inspector_options(arguments)), arguments.sources[0], arguments.output == "-"
    if not piped:
        protect_inputs(arguments.output, [name, arguments.thresholds])
        copy = inspector.repair_pdf(source_of(name), arguments.output)
    elif is_terminal(sys.stdout):
        raise UsageError("a PDF cannot be written to a terminal; name a file with -o")
    else:
        with standard_output() as output:
            copy = inspector.repair_pdf(source_of(name), output.buffer)
    with_codes = sum(len(repair.changes) for repair in copy.repairs) <= MOST_LINES
    lines = [arguments.output, *(list(describe_repairs(copy.repairs, with_codes)) or ["  no font was repaired"])]
    if copy.ocr_pages:
        lines.append(f"  what OCR read was added to {describe_pages(copy.ocr_pages)}")
    for line in lines:
        (complain if piped else say)(one_line(line))
    if copy.unread_pages:
        complain(f"{arguments.output}: {still_wrong(copy.unread_pages)}")
    return Status.ISSUES if copy.unread_pages else Status.OK
