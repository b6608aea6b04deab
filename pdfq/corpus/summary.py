"""What a scan found, as a value, as text for a terminal, and as a web page."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from pdfq.corpus.dataset import Dataset, read_scan, tables_of
from pdfq.corpus.scans.totals import BANDS, COLUMNS, ScanCounts, ScanTotals
from pdfq.display import charts, html
from pdfq.display.charts import Share
from pdfq.display.results import SOURCE_TINTS
from pdfq.printable import counted, percentage
from pdfq.quality.thresholds import DEFAULTS

SUMMARY_NAME = "_summary.html"
LINES_IN_TEXT = 8
LINES_IN_HTML = 20
WIDEST_NAME = 56
SOURCES = {
    "native": "sound as found",
    "repaired": "repaired",
    "ocr": "read by OCR",
    "mixed": "partly read by OCR",
    "unread": "with text still unread",
    "blank": "blank",
}
COUNTS_HEADINGS = ["pages", "with issues", "needing OCR", "text broken", "text unread"]
KEY = (
    "A page has encoding issues if its text layer was wrong as found, even if repair then mended it. It needs OCR if "
    "text was still missing after repair. Text broken and text unread are shares of characters, not of pages."
)


class _Section(NamedTuple):
    title: str
    headings: list[str]
    rows: list[tuple[Any, ...]]


@dataclass(repr=False)
class ScanSummary(ScanTotals):
    """What `scan` found in the whole dataset. It prints as a report, and shows in a notebook.

    >>> summary = pdfq.scan("examples", "scan")
    >>> summary.pages, summary.by_source["repaired"], summary.by_script["Latin"].pages
    (3, 1, 2)
    """

    _location: str = field(default="", compare=False)
    """`out`, with its password if it has one."""

    def to_pandas(self) -> Any:
        """The dataset itself, a row for each page."""
        return read_scan(self)

    def __fspath__(self) -> str:
        """So that the result of a scan can be given wherever its folder can."""
        return self._location

    def __repr__(self) -> str:
        return f"<ScanSummary {self.out!r}: {self._headline()}>"

    def __str__(self) -> str:
        sources = [(source, pages, self._of_pages(pages)) for source, pages in self.by_source.most_common()]
        sections = [_Section("", ["source", "pages", "share"], sources), *self._sections(LINES_IN_TEXT, False)]
        tables = [_plain(section) for section in sections if section.rows]
        return "\n\n".join([f"{self._headline()}\n{self._shares_in_words()}", *tables])

    def _repr_html_(self) -> str:
        figures = {
            "of pages have encoding issues": self._of_pages(self.total.encoding_issues),
            "of pages need OCR": self._of_pages(self.total.needing_ocr),
            "of the text was broken as found": self.broken_share,
            "of the text is still unread": self.unread_share,
        }
        sources = [(label, self.by_source[one], SOURCE_TINTS.get(one, "plain")) for one, label in SOURCES.items()]
        flagged = self.by_broken_share.total()
        bands = [(band, pages := self.by_broken_share[band], Share(pages / flagged)) for band in BANDS if flagged]
        sections = [
            _Section("How much of each flagged page is broken", ["its characters", "pages", "share"], bands),
            *self._sections(LINES_IN_HTML, True),
        ]
        return html.view(
            html.tag("h3", f"pdfq scan: {self.out}"),
            html.tag("p", self._headline(), self._unmeasured_in_words()),
            charts.figures(figures),
            html.note(KEY),
            html.tag("h4", "What became of the pages"),
            charts.stacked_bar(sources),
            *(
                html.join([html.tag("h4", title), charts.table(headings, rows)])
                for title, headings, rows in sections
                if rows
            ),
        )

    def _of_pages(self, pages: int) -> Share:
        return Share(pages / (self.pages or 1))

    def _headline(self) -> str:
        resumed = f" ({self.resumed:,} from an earlier run)" if self.resumed else ""
        issues, ocr = self.total.encoding_issues, self.total.needing_ocr
        return (
            f"{counted(self.files, 'file')}{resumed}, {counted(self.pages, 'page')}: {issues:,} with encoding issues "
            f"({self._of_pages(issues)}), {ocr:,} needing OCR ({self._of_pages(ocr)}); "
            f"{counted(self.failed_files, 'file')} and {counted(self.failed_pages, 'page')} failed"
            + f"; {counted(self.pruned, 'file')} pruned"
            * (self.pruned > 0)
        )

    def _shares_in_words(self) -> str:
        broken, unread = percentage(self.broken_share), percentage(self.unread_share)
        return f"{broken} of the text was broken as found, and {unread} is still unread{self._unmeasured_in_words()}"

    def _unmeasured_in_words(self) -> str:
        pages = counted(self.unmeasured_pages, "page")
        return f"; the shares of text leave out {pages} that an older pdfq scanned" * (self.unmeasured_pages > 0)

    def _sections(self, lines: int, is_whole: bool) -> list[_Section]:
        """A terminal gets no explanations, and no breakdown that has just one line."""
        rules = [
            (rule, self.by_rule[rule], self._of_pages(self.by_rule[rule]), self.by_reason[rule])
            + (DEFAULTS.rules[rule].summary().replace("`", "") if rule in DEFAULTS.rules else "",) * is_whole
            for rule in sorted(self.by_rule | self.by_reason, key=lambda rule: (-self.by_rule[rule], rule))
        ]
        worst = [(file, *_cells(counts)) for file, counts in self.worst_files[:lines]]
        errors: list[tuple[Any, ...]] = list(self.errors[:lines])
        if unlisted := self.failed_files + self.failed_pages - len(errors):
            errors.append((f"({unlisted:,} more)", None, "see the error column"))
        groups = {"folder": self.by_folder, "script": self.by_script, "producer family": self.by_producer_family}
        return [
            _Section("The worst files", ["worst files", *COUNTS_HEADINGS], worst),
            *(_breakdown(name, counts, lines) for name, counts in groups.items() if is_whole or len(counts) > 1),
            _Section("By rule", ["rule", "pages", "share", "sent to OCR", *["what it finds"] * is_whole], rules),
            _Section("OCR problems", ["OCR problem", "pages"], list(self.ocr_problems.most_common(lines))),
            _Section("Errors", ["file", "page", "error"], errors),
        ]


def summarise(dataset: Dataset, resumed: int, missing: int, pruned: int) -> ScanSummary:
    """Count the dataset part by part, and leave the summary in its folder as a page of HTML."""
    summary = ScanSummary(dataset.name, resumed, missing, pruned, _location=dataset.folder.location)
    for table in tables_of(dataset, COLUMNS):
        summary.add(table)
    dataset.folder.write(SUMMARY_NAME, html.standalone("pdfq scan", summary._repr_html_()).encode())
    return summary


def _cells(counts: ScanCounts) -> tuple[Any, ...]:
    pages = [Share(number / counts.pages) for number in (counts.encoding_issues, counts.needing_ocr)]
    shares = [Share(counts.broken_share), Share(counts.unread_share)]
    return counts.pages, *pages, *(shares if counts.character_counts.expected else [None, None])


def _breakdown(name: str, groups: dict[str, ScanCounts], lines: int) -> _Section:
    """The groups with the most troubled pages come first."""
    ranked = sorted(
        groups.items(), key=lambda one: (-one[1].encoding_issues - one[1].needing_ocr, -one[1].pages, one[0])
    )
    if rest := [counts for _, counts in ranked[lines:]]:
        ranked[lines:] = [(f"({counted(len(rest), 'other')})", sum(rest, ScanCounts()))]
    rows = [(group, counts.files, *_cells(counts)) for group, counts in ranked]
    return _Section(f"By {name}", [name, "files", *COUNTS_HEADINGS], rows)


def _plain(section: _Section) -> str:
    """Columns for a terminal, with numbers to the right."""
    columns = []
    for heading, *values in zip(section.headings, *section.rows, strict=True):
        cells = [heading, *map(_cell, values)]
        align = str.ljust if isinstance(values[0], str) else str.rjust
        if COUNTS_HEADINGS[-1] in section.headings:
            cells = _cut_in_front(cells)
        columns.append([align(cell, max(map(len, cells))) for cell in cells])
    return "\n".join("  ".join(line).rstrip() for line in zip(*columns, strict=True))


def _cut_in_front(cells: Sequence[str]) -> list[str]:
    return [cell if len(cell) <= WIDEST_NAME else "…" + cell[1 - WIDEST_NAME :] for cell in cells]


def _cell(value: object) -> str:
    return (
        f"{value:,}"
        if isinstance(value, int)
        else html.spell_out(" ".join(str("" if value is None else value).split()))
    )
