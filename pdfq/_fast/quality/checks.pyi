from collections.abc import Iterable
from typing import Any

from pdfq._fast.quality.rows import MeasureRow
from pdfq.model import Records
from pdfq.quality.rule import Check

class Checklist:
    """The checks of one level. A measure that is NaN, or missing, meets no condition."""

    def __init__(self, checks: Iterable[Check]) -> None: ...
    def holding(self, row: MeasureRow, more: dict[str, Any] | None = None) -> list[Check]:
        """Those whose conditions are all met. `more` stands in for the measures that were added to the row."""

    def holding_on_spans(self, records: Records) -> list[tuple[Check, dict[int, list[int]]]]:
        """Those that hold on some of the records, each with the places of those records, by their font."""
