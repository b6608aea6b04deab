"""Evidence as Arrow columns, and the rules run over all of its pages at once.

A measure that a stored row lacks reads as NaN, which meets no threshold. So adding a measure needs no change here, and
one that changes its meaning must change its name.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pdfq.errors import UsageError, require
from pdfq.language.assessment import SEARCH_MEASURES
from pdfq.model import NO_FONT, SPAN, to_codepoints
from pdfq.quality.evidence import Evidence, measure_spans, with_nulls
from pdfq.quality.ink.rules import Ink
from pdfq.quality.rule import Check, Level, Row, Rule
from pdfq.quality.shares import Fired, count_broken
from pdfq.quality.thresholds import DEFAULTS, Thresholds
from pdfq.quality.verdict import INK_MEASURES, ink_row

SLICE_PAGES = 65_536

Mask = NDArray[np.bool_]


def to_record(evidence: Evidence, ink: Ink) -> dict[str, Any]:
    """One page as a row: its own measures, and lists of its `fonts`' and `spans`'."""
    return {**with_nulls(ink_row(evidence.page, ink)), **evidence.to_dict()}


def schema() -> list[Any]:
    """The Arrow fields of `to_record`."""
    arrow = require("pyarrow", "corpus")
    # Shares keep all their bits, or one that lay on a threshold could be judged otherwise when it is read back.
    types = {int: arrow.int32(), float: arrow.float64(), bool: arrow.bool_(), str: arrow.string()}

    def fields(row: Mapping[str, Any]) -> list[Any]:
        return [arrow.field(name, types[SEARCH_MEASURES.get(name, type(value))]) for name, value in row.items()]

    span = np.zeros(1, SPAN)
    span["end"], span["font"] = 1, NO_FONT
    sample = measure_spans(to_codepoints("\ufffd"), span, []).to_dict()
    lists = [arrow.field(name, arrow.list_(arrow.struct(fields(sample.pop(name)[0])))) for name in ("fonts", "spans")]
    return fields(sample | {name: kind() for name, kind in INK_MEASURES.items()}) + lists


class MeasureColumns(Mapping[str, Any]):
    """The measures of an Arrow table as numpy arrays, converted when a rule first asks."""

    def __init__(self, table: Any) -> None:
        self._table = table
        self._arrays: dict[str, Any] = {}

    def __getitem__(self, name: str) -> Any:
        if name not in self._arrays:
            column = self._table[name] if name in self._table.column_names else None
            if column is None or column.null_count == len(column):
                self._arrays[name] = np.full(len(self._table), np.nan)
            else:
                self._arrays[name] = (column.cast("float64") if column.null_count else column).to_numpy()
        return self._arrays[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._table.column_names)

    def __len__(self) -> int:
        return self._table.num_columns


@dataclass(frozen=True, eq=False)
class StoredVerdicts:
    """A value for each stored page. A page that failed has no evidence, and no rule fires on it."""

    fired: dict[str, Mask]
    """By rule, in the order of `Thresholds`."""
    has_encoding_issues: Mask
    needs_ocr: Mask

    @property
    def ocr_reason(self) -> NDArray[np.object_]:
        first = np.zeros(len(self.needs_ocr), np.uint8)
        for number, mask in reversed(list(enumerate(self.fired.values(), 1))):
            np.copyto(first, number, where=mask)
        return np.array([None, *self.fired], object)[first]


@dataclass(frozen=True, eq=False)
class StoredEvidence:
    """The evidence of many pages, as `pdfq.scan` stores it."""

    measured: Mask
    """Which pages have evidence."""
    rows: dict[Level, Row]
    page_of: dict[Level, NDArray[np.intp]]
    """The page of each font and span."""

    @classmethod
    def from_arrow(cls, table: Any) -> "StoredEvidence":
        arrow, compute = require("pyarrow", "corpus"), require("pyarrow.compute", "corpus")
        if missing := {"characters", "fonts", "spans"} - set(table.column_names):
            raise UsageError(f"the table holds no evidence: it lacks the column {min(missing)!r}")
        pages = MeasureColumns(table)
        rows: dict[Level, Row] = {"page": pages, "ink": pages}
        page_of: dict[Level, NDArray[np.intp]] = {}
        levels: tuple[Level, ...] = ("font", "span")
        for level in levels:
            lists = table[f"{level}s"]
            flat = compute.list_flatten(lists)
            rows[level] = MeasureColumns(arrow.table(flat.flatten(), names=[field.name for field in flat.type]))
            page_of[level] = np.repeat(np.arange(len(table)), compute.list_value_length(lists).fill_null(0).to_numpy())
        return cls(table["characters"].is_valid().to_numpy(), rows, page_of)

    def __len__(self) -> int:
        return len(self.measured)

    def hits(self, check: Check, level: Level) -> NDArray[np.intp]:
        """The rows for which a clause holds."""
        row = self.rows[level]
        return np.flatnonzero(np.broadcast_to(check.holds(row), row["characters"].shape))

    def pages_of(self, level: Level, rows: NDArray[np.intp]) -> NDArray[np.intp]:
        return self.page_of[level][rows] if level in self.page_of else rows

    def fires(self, rule: Rule) -> Mask:
        """The pages on which a rule fires, at any level."""
        pages = np.zeros(len(self), bool)
        for check in rule.checks if rule.enabled else ():
            for level in check.clause.levels:
                pages[self.pages_of(level, self.hits(check, level))] = True
        return pages & self.measured

    def broken_share(self, rules: Iterable[Rule]) -> NDArray[np.float64]:
        """The share of each page's characters that the rules find wrong."""
        of_text = [rule for rule in rules if rule.enabled and not rule.is_about_ink]
        checks = [(rule, check, level) for rule in of_text for check in rule.checks for level in check.clause.levels]
        characters = self.rows["page"]["characters"]
        fired = (
            Fired(rule.name, level == "page", self._places_of(level, hits), self.rows[level][rule.wrong][hits])
            for rule, check, level in checks
            if len(hits := self.hits(check, level))
        )
        return count_broken(characters, self.page_of["font"], fired) / np.fmax(characters, 1)

    def _places_of(self, level: Level, rows: NDArray[np.intp]) -> NDArray[np.intp]:
        """For spans, the row of each one's font on its page. Pages and fonts stand for themselves."""
        if level != "span":
            return rows
        keys = (self.page_of["font"].astype(np.int64) << 32) + self.rows["font"]["font"]
        wanted = (self.page_of["span"][rows].astype(np.int64) << 32) + self.rows["span"]["font"][rows]
        order = np.argsort(keys)
        return order[np.searchsorted(keys, wanted, sorter=order)]

    def judge(self, thresholds: Thresholds = DEFAULTS) -> StoredVerdicts:
        """Exactly the verdicts of a fresh run without repair."""
        rules = thresholds.rules
        fired = {name: self.fires(rule) for name, rule in rules.items()}
        of_text = {name: mask for name, mask in fired.items() if not rules[name].is_about_ink}
        if least := thresholds.verdict.min_broken_share:
            is_enough = self.broken_share(rules[name] for name, mask in of_text.items() if mask.any()) >= least
            of_text = {name: mask & is_enough for name, mask in of_text.items()}
        fired |= of_text
        has_issues, needs_ocr = (np.logical_or.reduce(list(masks.values())) for masks in (of_text, fired))
        return StoredVerdicts(fired, has_issues, needs_ocr)


def judge_table(table: Any, thresholds: Thresholds = DEFAULTS) -> StoredVerdicts:
    """Judge an Arrow table of any size, a slice at a time so that the work stays in the processor's cache."""
    starts = range(0, max(len(table), 1), SLICE_PAGES)
    parts = [StoredEvidence.from_arrow(table.slice(start, SLICE_PAGES)).judge(thresholds) for start in starts]
    return StoredVerdicts(
        {name: np.concatenate([part.fired[name] for part in parts]) for name in thresholds.rules},
        np.concatenate([part.has_encoding_issues for part in parts]),
        np.concatenate([part.needs_ocr for part in parts]),
    )
