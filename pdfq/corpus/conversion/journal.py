"""What a folder's conversion has finished, so that the next run can go on from there.

An entry is saved only after its file is written. Entries are added in small files, since a remote store cannot append,
and those are joined into one as a run starts and ends.
"""

import json
from collections.abc import Iterable
from typing import NamedTuple

from pdfq.corpus.storage.folder import Folder
from pdfq.errors import UsageError

FORMAT_VERSION = 1
PRIVATE_FOLDER = ".pdfq"
LOCK_NAME = f"{PRIVATE_FOLDER}/lock"
JOURNAL_NAME = f"{PRIVATE_FOLDER}/journal"


class JournalEntry(NamedTuple):
    location: str
    stamp: str
    settings: str
    """A digest of them."""
    error: str | None
    unread: list[str]


class Journal:
    def __init__(self, folder: Folder, files: Iterable[str]) -> None:
        self.entries: dict[str, JournalEntry] = {}
        """By the name of the output."""
        self._folder = folder
        self._unsaved: list[str] = []
        names = sorted(name for name in files if name.startswith(JOURNAL_NAME))
        self._additions = [name for name in names if name != JOURNAL_NAME]
        for name in names:
            self.entries |= self._load(name)

    def add(self, output: str, entry: JournalEntry) -> None:
        self.entries[output] = entry
        self._unsaved.append(output)

    def save(self) -> None:
        if self._unsaved:
            self._additions.append(f"{JOURNAL_NAME}-{len(self._additions):06}")
            self._write(self._additions[-1], self._unsaved)

    def save_whole(self) -> None:
        self._write(JOURNAL_NAME, sorted(self.entries))
        while self._additions:
            self._folder.remove(self._additions.pop())

    def _write(self, name: str, outputs: list[str]) -> None:
        entries = {output: self.entries[output] for output in outputs}
        self._folder.write(name, json.dumps({"format": FORMAT_VERSION, "entries": entries}).encode())
        self._unsaved = []

    def _load(self, name: str) -> dict[str, JournalEntry]:
        """Nothing, if it is damaged: its files are then converted again."""
        try:
            stored = json.loads(self._folder.read(name))
            if stored["format"] <= FORMAT_VERSION:
                return {output: JournalEntry(*entry) for output, entry in stored["entries"].items()}
        except (ValueError, TypeError, KeyError):
            return {}
        raise UsageError(f"{self._folder.name} was written by a newer pdfq; upgrade, or name another folder")
