"""A scan's evidence, read back and judged again."""

import logging
import os
from typing import Any

from pdfq.corpus import dataset
from pdfq.errors import UsageError
from pdfq.quality import Thresholds, stored
from pdfq.quality.thresholds import DEFAULTS

log = logging.getLogger("pdfq")
KEYS = ["file", "location", "page_number", "error"]


def read_table(scan: Any) -> Any:
    """The columns that tuning needs, from a scan's folder or from an Arrow table of one."""
    columns = [*KEYS, *(field.name for field in stored.schema())]
    if isinstance(scan, str | os.PathLike):
        return dataset.read(scan, columns)
    if not set(KEYS) <= set(getattr(scan, "column_names", ())):
        raise UsageError(f"expected a scan's folder, or an Arrow table with all its columns, not {type(scan).__name__}")
    return scan.select([name for name in columns if name in scan.column_names])


def note_on_older_rows(evidence: stored.StoredEvidence, thresholds: Thresholds) -> list[str]:
    names = evidence.never_taken(thresholds)
    note = (
        f"some pages were scanned by a pdfq that did not measure {', '.join(names)}, so no clause that needs one of "
        "those fires on them; scan again to take every measure"
    )
    return [note] if names else []


def rejudge(scan: Any, thresholds: Thresholds = DEFAULTS) -> stored.StoredVerdicts:
    """What a fresh run without repair would say of each page, in the order of `pdfq.read_scan`. No PDF is opened."""
    table = read_table(scan)
    for note in note_on_older_rows(stored.StoredEvidence.from_arrow(table), thresholds):
        log.warning(note)
    return stored.judge_table(table, thresholds)
