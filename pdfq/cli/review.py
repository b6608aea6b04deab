"""`pdfq review`."""

import argparse
import shlex

from pdfq.cli.options import add_target_option
from pdfq.cli.sources import add_worker_options, worker_options
from pdfq.cli.terminal import Status, protect_inputs, protect_pdf, say
from pdfq.printable import counted, one_line

EXAMPLES = """\
  pdfq review scan/ -o review.html       open it in a browser, label the pages, and save labels.csv
  pdfq review scan/ -o more.html -n 200 --seed 1 --thresholds thresholds.toml"""
STATUSES = "0 the page was written; 2 wrong usage; 3 the scan or its PDFs could not be opened"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("scan", metavar="SCAN", help="the folder that `pdfq scan` wrote")
    parser.add_argument("-o", "--output", metavar="HTML", default="review.html", help="default: %(default)s")
    parser.add_argument("-n", "--count", type=int, default=100, metavar="N", help="pages to label (default: 100)")
    parser.add_argument("--seed", type=int, default=0, help="another seed draws another sample (default: 0)")
    parser.add_argument("--thresholds", metavar="FILE", help="a TOML file of thresholds to sample near")
    add_target_option(parser)
    parser.add_argument("--password", default="", help="for encrypted files")
    add_worker_options(parser.add_argument_group("drawing the pages"))


def run(arguments: argparse.Namespace) -> Status:
    from pdfq.tuning import review

    protect_inputs(arguments.output, [arguments.thresholds])
    protect_pdf(arguments.output)
    options = {name: getattr(arguments, name) for name in ("count", "seed", "thresholds", "target", "password")}
    with worker_options(arguments) as running:
        pages = review(arguments.scan, arguments.output, **options, **running)
    target = f" --target {arguments.target}" * (arguments.target == "needs_ocr")
    say(one_line(f"Open {arguments.output} in a browser, label its {counted(pages, 'page')}, and save. Then run:"))
    say(one_line(f"  pdfq tune {shlex.quote(arguments.scan)} --labels labels.csv{target} -o thresholds.toml"))
    return Status.OK
