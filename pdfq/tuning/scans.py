"""A scan's evidence, read back and judged again."""

import os
from typing import Any

from pdfq.corpus import dataset
from pdfq.errors import UsageError
from pdfq.quality import Thresholds, stored
from pdfq.quality.thresholds import DEFAULTS


def read_table(scan: Any) -> Any:
    """The columns that tuning needs, from a scan's folder or from an Arrow table of one."""
    columns = ["file", "location", "page_number", "error", *(field.name for field in stored.schema())]
    if isinstance(scan, str | os.PathLike):
        return dataset.read(scan, columns)
    if not set(columns) <= set(getattr(scan, "column_names", ())):
        raise UsageError(f"expected a scan's folder, or an Arrow table with all its columns, not {type(scan).__name__}")
    return scan.select(columns)


def rejudge(scan: Any, thresholds: Thresholds = DEFAULTS) -> stored.StoredVerdicts:
    """What a fresh run without repair would say of each page, in the order of `pdfq.read_scan`. No PDF is opened."""
    return stored.judge_table(read_table(scan), thresholds)
