"""`pdfq check`."""

import argparse
from collections.abc import Iterable, Iterator
from functools import partial

from pdfq.cli.batch import Batch
from pdfq.cli.folders import suffix_of
from pdfq.cli.options import add_pages_option, add_reading_options
from pdfq.cli.sources import add_source_arguments, may_be_many
from pdfq.cli.terminal import Status
from pdfq.corpus.conversion.formats import Format, Writer, write_json
from pdfq.page_ranges import describe_pages
from pdfq.pipeline import PageStream
from pdfq.printable import counted, one_line, percentage
from pdfq.repair import FontRepair
from pdfq.report import Page

EXAMPLES = """\
  pdfq check report.pdf               what is wrong, and on which pages
  pdfq check report.pdf -p 7 --full   every finding and repaired code of one page
  pdfq check reports/                 a line for each file
  pdfq check report.pdf --json | jq .broken_share"""
MOST_LINES = 40
"""A longer report is condensed, unless all of it is asked for."""
MOST_GROUPS = 15


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_source_arguments(parser)
    add_pages_option(parser)
    parser.add_argument("-o", "--output", metavar="FILE", help="default: standard output")
    forms = parser.add_argument_group("form").add_mutually_exclusive_group()
    summaries = {
        "brief": "one line for each file (the default for a folder)",
        "full": "every finding and every repaired code, however many",
        "json": "the verdicts as JSON, one line for each file",
    }
    for name, summary in summaries.items():
        forms.add_argument(f"--{name}", dest="form", action="store_const", const=name, help=summary)
    add_reading_options(parser)


def run(arguments: argparse.Namespace) -> Status:
    form = arguments.form
    if form is None and suffix_of(arguments.output) in (".json", ".jsonl", ".ndjson"):
        form = "json"
    if form is None and (arguments.files_from or any(map(may_be_many, arguments.sources))):
        form = "brief"
    writers: dict[str | None, Writer] = {
        "json": partial(write_json, describe=Page.verdict_to_dict),
        "brief": _write_brief,
        "full": partial(_write_report, is_full=True),
        None: _write_report,
    }
    return Batch(arguments, Format("", writers[form]), checking=True, ocr="off").run()


def describe_repairs(repairs: list[FontRepair], with_codes: bool) -> Iterator[str]:
    for repair in repairs:
        repaired, why = counted(len(repair.changes), "code"), f" ({repair.reason})" * bool(repair.reason)
        yield f"  font {repair.name}: {repaired} repaired, {len(repair.doubtful):,} doubtful{why}"
        if repair.changes and with_codes:
            yield f"    {'code':>6}  {'claimed':<10}{'repaired':<10}{'witness':<10}confidence"
            for change in repair.changes:
                texts = f"{change.claimed!r:<10}{change.repaired!r:<10}"
                yield f"    {change.code:>6}  {texts}{change.witness:<10}{change.confidence:.2f}"


def _write_brief(name: str, stream: PageStream, pages: Iterable[Page]) -> Iterator[str]:
    for _ in pages:
        pass
    yield one_line(f"{name}: {_summary(stream)}") + "\n"


def _write_report(name: str, stream: PageStream, pages: Iterable[Page], is_full: bool = False) -> Iterator[str]:
    details: list[str] = []
    groups: dict[str, list[int]] = {}
    for page in pages:
        if page.findings or page.error:
            details += [f"  page {page.page_number}: {_verdict(page)}", *(f"    {one}" for one in page.findings)]
            outcome = f"repaired ({page.rules[0]})" if page.source == "repaired" else _verdict(page)
            groups.setdefault(outcome, []).append(page.page_number)
    details += describe_repairs(stream.repairs, with_codes=True)
    if len(details) > MOST_LINES and not is_full:
        details = [
            *_condensed(groups, stream.repairs),
            f"  --full shows all {len(details):,} lines of findings and repairs",
        ]
    return (f"{one_line(line)}\n" for line in [name, *details, f"  {_summary(stream)}"])


def _condensed(groups: dict[str, list[int]], repairs: list[FontRepair]) -> Iterator[str]:
    yield from [f"  {describe_pages(numbers)}: {outcome}" for outcome, numbers in groups.items()][:MOST_GROUPS]
    if len(groups) > MOST_GROUPS:
        yield f"  and {counted(sum(map(len, list(groups.values())[MOST_GROUPS:])), 'page')} more"
    if repairs:
        codes, doubtful = sum(len(one.changes) for one in repairs), sum(len(one.doubtful) for one in repairs)
        yield f"  {counted(len(repairs), 'font')}: {counted(codes, 'code')} repaired, {doubtful:,} doubtful"


def _summary(stream: PageStream) -> str:
    tally, counts = stream.tally, stream.tally.character_counts
    issues = []
    if tally.has_encoding_issues:
        issues.append(f"encoding issues found in {percentage(counts.broken_share)} of the text")
    if tally.pages_needing_ocr:
        issues.append(f"OCR needed on {describe_pages(tally.pages_needing_ocr)}")
    if tally.unread_pages:
        issues.append(f"{percentage(counts.unread_share)} of the text unread")
    return "; ".join([tally.pdf_type, f"{counted(len(stream.numbers), 'page')} checked", *(issues or ["no issues"])])


def _verdict(page: Page) -> str:
    if page.error:
        return f"failed: {page.error}"
    return f"needs OCR ({page.ocr_reason})" if page.needs_ocr else page.source
