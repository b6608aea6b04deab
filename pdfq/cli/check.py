"""`pdfq check`."""

import argparse
from collections.abc import Iterable, Iterator
from typing import TextIO

from pdfq.cli.batch import add_file_arguments, run_on_files, write_json
from pdfq.cli.options import add_reading_options
from pdfq.cli.terminal import Status, one_line
from pdfq.page_ranges import describe_pages
from pdfq.pipeline import PageStream
from pdfq.repair import FontRepair
from pdfq.report import Page, Tally


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_file_arguments(parser)
    parser.add_argument("--json", action="store_true", help="write the verdicts as JSON, one line for each file")
    add_reading_options(parser)


def run(arguments: argparse.Namespace) -> Status:
    def write(stream: PageStream, pages: Iterable[Page], output: TextIO) -> Status:
        if arguments.json:
            write_json(stream, (page.verdict_to_dict() for page in pages), output)
        else:
            output.writelines(f"{one_line(line)}\n" for line in _report(stream, pages))
        return Status.ISSUES if _has_issues(stream.tally) else Status.OK

    return run_on_files(arguments, write, ocr="off")


def describe_repair(repair: FontRepair) -> Iterator[str]:
    yield f"  font {repair.name}: {len(repair.changes)} codes repaired, {len(repair.doubtful)} doubtful"
    if repair.changes:
        yield f"    {'code':>6}  {'claimed':<10}{'repaired':<10}{'witness':<10}confidence"
    for change in repair.changes:
        texts = f"{change.claimed!r:<10}{change.repaired!r:<10}"
        yield f"    {change.code:>6}  {texts}{change.witness:<10}{change.confidence:.2f}"


def _has_issues(tally: Tally) -> bool:
    return bool(tally.has_encoding_issues or tally.pages_needing_ocr or tally.unread_pages)


def _report(stream: PageStream, pages: Iterable[Page]) -> Iterator[str]:
    yield stream.name
    for page in pages:
        if page.findings or page.error:
            yield f"  page {page.page_number}: {_verdict(page)}"
            yield from (f"    {finding}" for finding in page.findings)
    for repair in stream.repairs:
        yield from describe_repair(repair)
    tally, count = stream.tally, len(stream.numbers)
    summary = [tally.pdf_type, f"{count} page{'s' * (count != 1)} checked"]
    if tally.has_encoding_issues:
        summary.append("encoding issues found")
    if tally.pages_needing_ocr:
        summary.append(f"OCR needed on {describe_pages(tally.pages_needing_ocr)}")
    yield "  " + "; ".join(summary if _has_issues(tally) else [*summary, "no issues"])


def _verdict(page: Page) -> str:
    if page.error:
        return f"failed: {page.error}"
    return f"needs OCR ({page.ocr_reason})" if page.needs_ocr else page.source
