"""Squaring an earlier scan with the files and the options as they are now.

No row is dropped unless the user asks for that, or a newer row for the same file has been written.
"""

import logging
from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from pdfq.corpus.dataset import FORMAT_VERSION, DamagedPartError, Dataset, pa
from pdfq.corpus.file_list import FileList, OldRows
from pdfq.corpus.inputs import ABSENT, UNREACHABLE, Examiner, stored_name
from pdfq.corpus.job import RETRY, Job, Outcome, without_conditions

log = logging.getLogger("pdfq")


class EarlierScan:
    """The rows that a dataset had before this run."""

    def __init__(self, dataset: Dataset, file_list: FileList, job: Job, prune: bool) -> None:
        self.missing = 0
        """Files that have rows, and are gone or out of reach."""
        self.pruned = 0
        self._dataset, self._file_list, self._job, self._prune = dataset, file_list, job, prune
        self._examiner = Examiner()

    def review(self) -> None:
        """Tick off the files whose rows still hold, and note where the rows of the others are."""
        settings, outdated = (FORMAT_VERSION, self._job.settings()), False
        # The newest first: a scan that was killed may have written a file's new rows, and not yet dropped the old.
        for part in reversed(self._dataset.parts()):
            try:
                same_settings = self._dataset.format_of(part) == settings
                outdated |= self._review_part(part, same_settings) and not same_settings
            except DamagedPartError:
                log.warning("%s: %s is damaged, and was set aside as _%s", self._dataset.name, part, part)
                self._dataset.set_aside(part)
        if outdated:
            log.warning(
                "%s was scanned with other options or another pdfq, so its files are read again", self._dataset.name
            )
        if self.missing:
            log.warning(
                "%s has rows for %s gone or out of reach. They were kept; --prune drops those of files that are gone",
                self._dataset.name,
                "a file that is" if self.missing == 1 else f"{self.missing:,} files that are",
            )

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

    def _review_part(self, part: str, same_settings: bool) -> bool:
        """Whether any of its files is to be read again."""
        columns = self._dataset.read_part(part, ["location", "file", "file_stamp", "page_number"]).to_pydict()
        changes: dict[str, str | None] = {}
        any_pending = False
        for location, (file, stamp, page) in _by_location(columns).items():
            if not self._file_list.note_old_rows(location, OldRows(part, stamp, page is not None)):
                changes[location] = None
                continue
            listed = self._file_list.get(location)
            item = listed or self._examiner.examine(file, location)
            if item.stamp == ABSENT and self._prune:
                self.pruned += 1
                self._file_list.forget(location)
                changes[location] = None
            elif item.stamp in (ABSENT, UNREACHABLE):
                self.missing += 1
                self._file_list.forget(location)
            elif same_settings and self._job.is_current(stamp, item):
                self._file_list.add([item])
                self._file_list.tick_off(location)
                changes |= {location: stored_name(item.file)} if stored_name(item.file) != file else {}
            else:
                self._file_list.add([item])
                any_pending = True
        if changes:
            self._rewrite(part, changes)
        return any_pending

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
