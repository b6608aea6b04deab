"""Squaring an earlier scan with the files and the options as they are now.

No row is dropped unless the user asks for that, or a newer row for the same file has been written.
"""

import logging
from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import Any, Literal

from pdfq.corpus.dataset import FORMAT_VERSION, DamagedPartError, Dataset, pa
from pdfq.corpus.inputs import ABSENT, UNREACHABLE, Examiner, Input, stored_name
from pdfq.corpus.scans.file_list import FileList, OldRows
from pdfq.corpus.workers.job import RETRY, Job, Outcome, without_conditions
from pdfq.printable import counted

log = logging.getLogger("pdfq")

Standing = Literal["current", "changed", "outdated", "left alone", "missing", "pruned"]
WARNINGS: dict[Standing, str] = {
    "outdated": "reading {} again, which had been scanned with other options or another pdfq",
    "left alone": "keeping the rows of {} scanned with other options or another pdfq; name their folder to renew them",
    "missing": "keeping the rows of {} gone or out of reach; --prune drops those of files that are gone",
}


class EarlierScan:
    """The rows that a dataset had before this run."""

    def __init__(self, dataset: Dataset, file_list: FileList, job: Job, prune: bool) -> None:
        self.counts: Counter[Standing] = Counter()
        """Of files."""
        self._dataset, self._file_list, self._job, self._prune = dataset, file_list, job, prune
        self._examiner = Examiner()

    def review(self) -> None:
        """Tick off the files whose rows still hold, and note where the rows of the others are."""
        settings, name = (FORMAT_VERSION, self._job.settings()), self._dataset.name
        # The newest first, so that of a file's rows in two parts, the older are dropped.
        for part in reversed(self._dataset.parts()):
            try:
                self._review_part(part, same_settings=self._dataset.format_of(part) == settings)
            except DamagedPartError:
                log.warning("%s: %s is damaged, and was set aside as _%s", name, part, part)
                self._dataset.set_aside(part)
        for standing, message in WARNINGS.items():
            if self.counts[standing]:
                log.warning("%s: %s", name, message.format(counted(self.counts[standing], "file")))

    def keeps_its_pages(self, outcome: Outcome) -> bool:
        """Whether this is a failure, which must not take the place of pages that may well still hold."""
        old = self._file_list.old_rows(stored_name(outcome.item.location)) if outcome.error else None
        if old is None or not old.has_pages:
            return False
        if outcome.stamp != RETRY and without_conditions(outcome.stamp) != old.stamp:
            return False
        log.warning("%s: %s; its rows from an earlier scan were kept", stored_name(outcome.item.file), outcome.error)
        return True

    def drop_replaced(self, locations: list[str]) -> None:
        """Call this once the new rows of these files are written."""
        replaced: dict[str, dict[str, None]] = defaultdict(dict)
        for location in locations:
            if old := self._file_list.old_rows(location):
                replaced[old.part][location] = None
        for part, changes in replaced.items():
            self._rewrite(part, changes)

    def _review_part(self, part: str, same_settings: bool) -> None:
        columns = self._dataset.read_part(part, ["location", "file", "file_stamp", "page_number"]).to_pydict()
        changes: dict[str, str | None] = {}
        for location, (file, stamp, page) in _by_location(columns).items():
            if not self._file_list.note_old_rows(location, OldRows(part, stamp, page is not None)):
                changes[location] = None
                continue
            listed = self._file_list.get(location)
            item = listed or self._examiner.examine(file, location)
            standing = self._standing(item, stamp, listed is not None, same_settings)
            self.counts[standing] += 1
            if standing in ("pruned", "missing", "left alone"):
                self._file_list.forget(location)
            else:
                self._file_list.add([item])
            if standing == "current":
                self._file_list.tick_off(location)
            name = None if standing == "pruned" else stored_name(item.file) if standing == "current" else file
            if name != file:
                changes[location] = name
        if changes:
            self._rewrite(part, changes)

    def _standing(self, item: Input, stored_stamp: str, is_listed: bool, same_settings: bool) -> Standing:
        if item.stamp in (ABSENT, UNREACHABLE):
            return "pruned" if self._prune and item.stamp == ABSENT else "missing"
        if not same_settings:
            # Reading it again could cost it what these options leave out, such as days of OCR.
            return "outdated" if is_listed else "left alone"
        return "current" if self._job.is_current(stored_stamp, item) else "changed"

    def _rewrite(self, part: str, changes: Mapping[str, str | None]) -> None:
        """`changes` gives, by location, a file's new name, or None to drop its rows."""
        table = self._dataset.read_part(part)
        pairs = zip(table["location"].to_pylist(), table["file"].to_pylist(), strict=True)
        files = pa.array([changes.get(location, file) for location, file in pairs], pa.string())
        if files.null_count == len(files):
            self._dataset.remove(part)
        else:
            renamed = table.set_column(table.column_names.index("file"), "file", files)
            self._dataset.replace(part, renamed.filter(files.is_valid()))


def _by_location(columns: dict[str, list[Any]]) -> dict[str, tuple[Any, ...]]:
    rest = zip(columns["file"], columns["file_stamp"], columns["page_number"], strict=True)
    return dict(zip(columns["location"], rest, strict=True))
