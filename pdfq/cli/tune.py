"""`pdfq tune`."""

import argparse
from pathlib import Path
from typing import Any

from pdfq.cli.options import add_target_option
from pdfq.cli.terminal import Status, complain, protect_inputs, protect_pdf, say
from pdfq.errors import UsageError, require
from pdfq.files import atomic_write
from pdfq.printable import printable, to_json

EXAMPLES = """\
  pdfq tune scan/ --labels labels.csv -o thresholds.toml
  pdfq tune scan/ --labels labels.csv --cost-ratio 5 --mistakes 10
  pdfq tune scan/ --labels labels.csv --sweep verdict.min_broken_share --plot curve.png"""
STATUSES = "0 tuned; 2 wrong usage or labels; 3 a file could not be opened"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("scan", metavar="SCAN", help="the folder that `pdfq scan` wrote")
    parser.add_argument("--labels", required=True, metavar="CSV", help="with the columns file, page and broken")
    parser.add_argument("-o", "--output", metavar="TOML", help="where to write the thresholds (default: only report)")
    parser.add_argument("--json", action="store_true", help="print the report as JSON")

    search = parser.add_argument_group("search (for F1, unless one of the first two is given)")
    goal = search.add_mutually_exclusive_group()
    goal.add_argument("--cost-ratio", type=float, metavar="N", help="a miss costs as much as N false alarms")
    goal.add_argument("--max-false-alarm-rate", type=float, metavar="SHARE", help="the best recall within this rate")
    search.add_argument("--thresholds", metavar="FILE", help="a TOML file of thresholds to start from")
    search.add_argument("--only", action="append", metavar="NAME", help="tune only this rule, threshold or pattern")
    search.add_argument("--keep", action="append", default=[], metavar="NAME", help="do not change this one")
    add_target_option(search)
    search.add_argument(
        "--held-out",
        type=float,
        default=0.3,
        metavar="SHARE",
        help="the share of documents kept back as a test (default: 0.3)",
    )
    search.add_argument("--seed", type=int, default=0, help="another seed holds out other documents (default: 0)")

    report = parser.add_argument_group("further reports, on the tuned thresholds")
    report.add_argument(
        "--sweep", metavar="THRESHOLD", help="score every value of one threshold, such as private_use.min_run"
    )
    report.add_argument("--plot", metavar="PNG", help="draw the sweep's curve")
    report.add_argument("--ablation", action="store_true", help="score the thresholds without each rule in turn")
    report.add_argument("--mistakes", type=int, metavar="N", help="list the N worst missed pages and false alarms")


def run(arguments: argparse.Namespace) -> Status:
    from pdfq.tuning import tune

    if arguments.plot and not arguments.sweep:
        raise UsageError("--plot draws a sweep, so it needs --sweep THRESHOLD")
    for output in filter(None, (arguments.output, arguments.plot)):
        protect_inputs(output, [arguments.labels, arguments.thresholds])
    if arguments.output:
        protect_pdf(arguments.output)
    names = ("cost_ratio", "max_false_alarm_rate", "target", "held_out", "seed", "keep")
    result = tune(
        arguments.scan,
        arguments.labels,
        thresholds=arguments.thresholds,
        only=arguments.only or "*",
        **{name: getattr(arguments, name) for name in names},
    )
    reports: dict[str, Any] = {}
    if arguments.sweep:
        reports["sweep"] = result.sweep(arguments.sweep)
    if arguments.ablation:
        reports["ablation"] = result.ablation()
    if arguments.mistakes is not None:
        reports["mistakes"] = result.mistakes(arguments.mistakes)
    if arguments.output:
        result.save(arguments.output)
    if arguments.plot:
        _plot(reports["sweep"], arguments.plot)

    for warning in result.notes + [f"label not used, {why}" for why in result.unmatched]:
        complain(warning)
    if arguments.json:
        say(to_json(result.to_dict() | {name: report.rows for name, report in reports.items()}))
    else:
        say(printable("\n\n".join([result.summary(), *map(str, reports.values())])))
    return Status.OK


def _plot(sweep: Any, path: str) -> None:
    figure = require("matplotlib.figure", "notebook").Figure(figsize=(6, 3.2), dpi=150, layout="constrained")
    kind = Path(path).suffix[1:].lower() or "png"
    if kind not in figure.canvas.get_supported_filetypes():
        raise UsageError(f"{path}: a plot cannot be saved as {kind}; use png, svg or pdf")
    sweep.plot(figure.subplots())
    with atomic_write(path) as file:
        figure.savefig(file, format=kind)
