"""What a scan found, by reason and by producer."""

from collections import Counter, defaultdict
from dataclasses import astuple, dataclass, field
from typing import Any

from pdfq.corpus.dataset import Dataset, newest_rows, read_scan
from pdfq.display import html

SUMMARY_NAME = "_summary.html"
ERRORS_KEPT = 100
LINES_IN_TEXT = 10
LINES_IN_HTML = 100
WIDEST_PRODUCER = 50
COLUMNS = (
    *("file", "page_number", "has_encoding_issues", "needs_ocr", "ocr_reason", "source", "error"),
    *("rules", "producer", "ocr_problem"),
)

Table = tuple[list[str], list[tuple[Any, ...]]]


@dataclass
class ScanCounts:
    files: int = 0
    pages: int = 0
    encoding_issues: int = 0
    needing_ocr: int = 0


@dataclass(repr=False)
class ScanSummary:
    """ScanCounts over the whole dataset. Those by reason, rule and source are of pages."""

    out: str
    resumed: int = 0
    """Files that an earlier run had finished."""
    missing: int = 0
    """Files that are gone or out of reach, and whose rows were kept."""
    pruned: int = 0
    files: int = 0
    pages: int = 0
    failed_files: int = 0
    failed_pages: int = 0
    by_reason: Counter[str] = field(default_factory=Counter)
    """Pages that need OCR, by the rule that decided."""
    by_rule: Counter[str] = field(default_factory=Counter)
    """Pages on which each rule fired, whether or not repair then mended them."""
    by_source: Counter[str] = field(default_factory=Counter)
    by_producer: dict[str, ScanCounts] = field(default_factory=lambda: defaultdict(ScanCounts))
    ocr_problems: Counter[str] = field(default_factory=Counter)
    errors: list[tuple[str, int | None, str]] = field(default_factory=list)
    """The file, page and error of the first few failures."""

    def to_pandas(self) -> Any:
        """The dataset itself, a row for each page."""
        return read_scan(self.out)

    def __fspath__(self) -> str:
        """So that the result of a scan can be given wherever its folder can."""
        return self.out

    def __repr__(self) -> str:
        return f"<ScanSummary {self.out!r}: {self._headline()}>"

    def __str__(self) -> str:
        tables = [_plain(headings, rows) for headings, rows in self._tables(LINES_IN_TEXT).values() if rows]
        return "\n\n".join([self._headline(), *tables])

    def _repr_html_(self) -> str:
        sections = [
            html.join([html.tag("h4", title), html.table(headings, rows)])
            for title, (headings, rows) in self._tables(LINES_IN_HTML).items()
            if rows
        ]
        return html.view(html.tag("h4", f"Scan in {self.out}"), html.tag("p", self._headline()), *sections)

    def _headline(self) -> str:
        broken = sum(tally.encoding_issues for tally in self.by_producer.values())
        resumed = f" ({self.resumed:,} from an earlier run)" if self.resumed else ""
        return (
            f"{html.counted(self.files, 'file')}{resumed}, {html.counted(self.pages, 'page')}: {broken:,} with "
            f"encoding issues, {self.by_reason.total():,} needing OCR; "
            f"{html.counted(self.failed_files, 'file')} and {html.counted(self.failed_pages, 'page')} failed"
        )

    def _tables(self, lines: int) -> dict[str, Table]:
        rules = [(rule, self.by_rule[rule], self.by_reason[rule]) for rule in sorted(self.by_rule | self.by_reason)]
        rules.sort(key=lambda row: -row[1])
        producers: list[tuple[Any, ...]] = [(name, *astuple(tally)) for name, tally in self.by_producer.items()]
        producers.sort(key=lambda row: (-row[3] - row[4], -row[2], row[0]))
        if rest := producers[lines:]:
            sums = map(sum, list(zip(*rest, strict=True))[1:])
            producers[lines:] = [(f"({html.counted(len(rest), 'other')})", *sums)]
        errors: list[tuple[Any, ...]] = list(self.errors[:lines])
        if unlisted := self.failed_files + self.failed_pages - len(errors):
            errors.append((f"({unlisted:,} more)", None, "see the error column"))
        return {
            "By source": (["source", "pages"], list(self.by_source.most_common())),
            "By reason": (["reason", "pages found", "needing OCR"], rules),
            "By producer": (["producer", "files", "pages", "encoding issues", "needing OCR"], producers),
            "OCR problems": (["OCR problem", "pages"], list(self.ocr_problems.most_common(lines))),
            "Errors": (["file", "page", "error"], errors),
        }

    def _count(self, row: dict[str, Any]) -> None:
        self.files += row["page_number"] in (None, 1)
        if row["error"] is not None and len(self.errors) < ERRORS_KEPT:
            self.errors.append((row["file"], row["page_number"], row["error"]))
        if row["page_number"] is None:
            self.failed_files += 1
            return
        self.pages += 1
        self.failed_pages += row["error"] is not None
        self.by_source[row["source"]] += 1
        for rule in row["rules"]:
            self.by_rule[rule] += 1
        if row["needs_ocr"]:
            self.by_reason[row["ocr_reason"]] += 1
        if problem := row["ocr_problem"]:
            self.ocr_problems[problem] += 1
        tally = self.by_producer[row["producer"] or "(not stated)"]
        tally.files += row["page_number"] == 1
        tally.pages += 1
        tally.encoding_issues += row["has_encoding_issues"]
        tally.needing_ocr += row["needs_ocr"]


def summarise(dataset: Dataset, resumed: int, missing: int, pruned: int) -> ScanSummary:
    """Count the dataset part by part, and leave the summary in its folder as a page of HTML."""
    summary = ScanSummary(dataset.name, resumed, missing, pruned)
    for table in newest_rows(dataset, COLUMNS):
        for row in table.to_pylist():
            summary._count(row)
    summary.by_producer = dict(summary.by_producer)
    dataset.folder.write(SUMMARY_NAME, html.standalone("pdfq scan", summary._repr_html_()).encode())
    return summary


def _plain(headings: list[str], rows: list[tuple[Any, ...]]) -> str:
    """MeasureColumns for a terminal, with numbers to the right."""
    columns = []
    for heading, *values in zip(headings, *rows, strict=True):
        cells = [heading, *map(_cell, values)]
        align = str.ljust if isinstance(values[0], str) else str.rjust
        if heading == "producer":
            cells = [html.shortened(cell, WIDEST_PRODUCER) for cell in cells]
        width = max(map(len, cells))
        columns.append([align(cell, width) for cell in cells])
    return "\n".join("  ".join(line).rstrip() for line in zip(*columns, strict=True))


def _cell(value: str | int | None) -> str:
    return f"{value:,}" if isinstance(value, int) else html.spell_out(" ".join((value or "").split()))
