"""A scan's evidence, read back and judged again."""

import logging
import os
from typing import Any

from pdfq.corpus import dataset
from pdfq.errors import UsageError
from pdfq.quality import Thresholds, stored
from pdfq.quality.thresholds import DEFAULTS, GivenThresholds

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


def notes_on(table: Any, thresholds: Thresholds) -> list[str]:
    """Where judging the stored evidence under these thresholds is not as good as reading the files again."""
    newer: set[str] = set()
    gates: set[str] = set()
    wanted, defaults = thresholds.to_dict(), DEFAULTS.to_dict()
    for scanned in dataset.thresholds_of(table):
        for name, value in wanted.items():
            section = name.partition(".")[0]
            if section in thresholds.rules:
                newer |= {section} if name not in scanned and thresholds.rules[section].enabled else set()
            elif section != thresholds.verdict.name and value != scanned.get(name, defaults[name]):
                gates.add(name)
    notes = {
        f"some pages were scanned by an older pdfq, which lacks measures for {', '.join(sorted(newer))}; those count "
        "as not taken, so scan again to have them": newer,
        f"the scan was made with another value of {', '.join(sorted(gates))}, which acts while a file is read; "
        "scan again with these thresholds to see its effect": gates,
    }
    return [note for note, names in notes.items() if names]


def rejudge(scan: Any, thresholds: GivenThresholds = None) -> stored.StoredVerdicts:
    """What a fresh run without repair would say of each page, in the order of `pdfq.read_scan`. No PDF is opened.

    >>> pdfq.rejudge(pdfq.scan("examples", "scan")).has_encoding_issues
    array([False,  True, False])
    """
    table, thresholds = read_table(scan), Thresholds.of(thresholds)
    for note in notes_on(table, thresholds):
        log.warning(note)
    return stored.judge_table(table, thresholds)
