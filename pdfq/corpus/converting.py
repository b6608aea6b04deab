"""`convert`: a folder of PDFs to a folder of Markdown, text, JSON or repaired copies."""

import contextlib
import hashlib
import logging
import os
from collections.abc import Iterable
from concurrent.futures import Executor
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pdfq.corpus.conversion.formats import format_named, link_to
from pdfq.corpus.conversion.journal import LOCK_NAME, Journal, JournalEntry
from pdfq.corpus.conversion.tasks import ConvertTask, RepairTask
from pdfq.corpus.conversion.tree import name_outputs
from pdfq.corpus.inputs import ABSENT, Input, Location, names_of, nothing_found, stored_name
from pdfq.corpus.storage.folder import Folder
from pdfq.corpus.storage.stores import is_url
from pdfq.corpus.workers.job import RETRY, Job, Outcome, Task
from pdfq.corpus.workers.running import Runner, SaveTimer
from pdfq.errors import OutputError, UsageError, require
from pdfq.layout import MAX_CHARACTERS
from pdfq.page_ranges import Pages, parse_ranges
from pdfq.printable import counted

log = logging.getLogger("pdfq")


@dataclass(repr=False)
class ConversionSummary:
    """What `convert` did. Files that an earlier run finished are counted too.

    >>> pdfq.convert("examples", "markdown", ocr="off").unread
    {'examples/example.pdf': ['text is unread on page 3 (scanned)']}
    """

    out: str
    outputs: dict[str, str] = field(default_factory=dict)
    """For each PDF that has an output, its path below `out`."""
    resumed: int = 0
    """Files that an earlier run had finished."""
    failed: dict[str, str] = field(default_factory=dict)
    """The PDFs that could not be read, each with the cause."""
    unread: dict[str, list[str]] = field(default_factory=dict)
    """The PDFs whose output lacks some text, each with a message for each cause."""

    def __str__(self) -> str:
        resumed = f" ({self.resumed:,} from an earlier run)" if self.resumed else ""
        return (
            f"{counted(len(self.outputs) + len(self.failed), 'file')}{resumed}: {len(self.outputs):,} written to "
            f"{self.out}, {len(self.unread):,} of them with some text unread; {len(self.failed):,} failed"
        )

    def __repr__(self) -> str:
        return f"<ConversionSummary {str(self)!r}>"


def convert(
    sources: Location | Iterable[Location],
    out: Location,
    format: str = "markdown",
    *,
    pages: Pages = None,
    max_characters: int = MAX_CHARACTERS,
    workers: int | None = None,
    executor: Executor | None = None,
    timeout: float | None = None,
    progress: bool | None = None,
    password: str = "",
    **options: Any,
) -> ConversionSummary:
    """Write a file for each PDF into the folder `out`, in the same tree. Run again, it resumes.

    `format` is `markdown`, `text`, `json`, `pages` or `chunks` (JSON Lines, of up to `max_characters` a chunk), or
    `pdf` for repaired copies. `sources`, `workers`, `executor`, `timeout` and `progress` are as for `scan`, and
    `options` are those of `PdfInspector`.

    >>> pdfq.convert("examples", "markdown", ocr="off").outputs
    {'examples/example.pdf': 'example.md'}
    """
    root, link = os.fspath(out), None
    if options.get("images") and not options.get("images_link") and (link := link_to(options["images"], root)):
        options |= {"images": Path(options["images"]).absolute(), "images_link": link}
    task, suffix = _task(format, pages, max_characters, links_from_top=link is not None)
    job, runner = Job.checked(task, options, password, timeout), Runner(workers, executor, progress)
    folder = Folder.at(out)
    outputs = name_outputs(names_of(sources), suffix, skipped_folder=root if format == "pdf" else None)
    if all(item.stamp == ABSENT for item in outputs.values()):
        raise nothing_found(next(iter(outputs.values()), None))
    _refuse_overwriting(root, outputs)
    with folder.claimed(LOCK_NAME, "conversion", deep=True) as files:
        journal = Journal(folder, files)
        conversion = _Conversion(folder, journal, job, outputs)
        pending = conversion.pending(set(files))
        with contextlib.closing(runner.run(job, pending, len(pending), len(outputs) - len(pending))) as batches:
            conversion.write(batches)
    return _summary(folder.name, outputs, journal, resumed=len(outputs) - len(pending))


def _task(format: str, pages: Pages, max_characters: int, links_from_top: bool) -> tuple[Task, str]:
    if format == "pdf":
        require("pikepdf", "write")
        if pages is not None:
            raise UsageError("a repaired copy has every page, so pages cannot be chosen")
        return RepairTask(), ".pdf"
    if isinstance(pages, str):
        parse_ranges(pages)
    elif pages is not None:
        pages = list(pages) if isinstance(pages, Iterable) else [pages]
    chosen = format_named(format, max_characters)
    return ConvertTask(chosen, pages, links_from_top), chosen.suffix


def _real(location: str) -> str:
    path = location.removeprefix("file://")
    return path if is_url(path) else os.path.realpath(Path(path).expanduser())


def _refuse_overwriting(root: str, outputs: dict[str, Input]) -> None:
    suffixes = tuple({name[name.rindex(".") :] for name in outputs})
    inputs = {_real(item.location) for item in outputs.values() if item.location.lower().endswith(suffixes)}
    for name in outputs if inputs else ():
        if _real(path := f"{root.rstrip('/')}/{name}") in inputs:
            raise UsageError(f"{stored_name(path)}: is also an input, and pdfq never writes over one")


class _Conversion:
    def __init__(self, folder: Folder, journal: Journal, job: Job, outputs: dict[str, Input]) -> None:
        self._folder, self._journal, self._job, self._outputs = folder, journal, job, outputs
        self._settings = hashlib.sha256(job.settings().encode()).hexdigest()[:16]
        self._guarded: set[str] = set()
        """Files beside their PDFs that pdfq is not known to have written. A PDF's own source is often such a file."""

    def pending(self, files: set[str]) -> list[Input]:
        """The largest first, so that no worker is left alone with one at the end."""
        stale = [name for name, item in self._outputs.items() if not self._is_done(name, item, files)]
        entries = self._journal.entries
        old = {name: entries[name] for name in stale if name in entries and name in files}
        unknown = (name for name in stale if name in files and (name not in old or old[name].error is not None))
        self._guarded = set(filter(self._is_beside_its_pdf, unknown))
        # Their stamps go first, or a killed run could leave an old entry to vouch for a new file.
        entries |= {name: entries[name]._replace(stamp=RETRY) for name in stale if name in entries}
        sources = {name: stored_name(self._outputs[name].location) for name in old}
        if taken := [name for name, entry in old.items() if entry.location != sources[name]]:
            others = f" and {counted(len(taken) - 1, 'other')}" * (len(taken) > 1)
            log.warning("replacing %s%s, made from another PDF (%s)", taken[0], others, old[taken[0]].location)
        self._journal.save_whole()
        return sorted(map(self._outputs.__getitem__, stale), key=lambda item: -item.size)

    def write(self, batches: Iterable[list[Outcome]]) -> None:
        timer = SaveTimer()
        try:
            for outcomes in batches:
                for outcome in outcomes:
                    self._write_one(outcome)
                if timer.is_due():
                    self._journal.save()
                    timer.restart()
        finally:
            self._journal.save_whole()

    def _is_done(self, name: str, item: Input, files: set[str]) -> bool:
        entry = self._journal.entries.get(name)
        if entry is None or (entry.location, entry.settings) != (stored_name(item.location), self._settings):
            return False
        return self._job.is_current(entry.stamp, item) and (name in files or entry.error is not None)

    def _is_beside_its_pdf(self, name: str) -> bool:
        output = f"{self._folder.location.rstrip('/')}/{name}"
        return _real(os.path.dirname(output)) == _real(os.path.dirname(self._outputs[name].location))  # noqa: PTH120

    def _write_one(self, outcome: Outcome) -> None:
        name, stamp, error = outcome.item.output, outcome.stamp, outcome.error
        if error is None and name in self._guarded and self._folder.read(name) != outcome.value.data:
            stamp, error = RETRY, f"{name} is already beside it, and was kept; move that file, or name another folder"
        if error is None:
            try:
                self._folder.write(name, outcome.value.data)
            except OutputError as failure:
                # If the journal cannot be written either, the fault is the folder's and not this name's.
                self._journal.save_whole()
                stamp, error = RETRY, str(failure)
        unread = [] if error else outcome.value.unread
        self._journal.add(name, JournalEntry(stored_name(outcome.item.location), stamp, self._settings, error, unread))


def _summary(out: str, outputs: dict[str, Input], journal: Journal, resumed: int) -> ConversionSummary:
    summary = ConversionSummary(out, resumed=resumed)
    for name, item in sorted(outputs.items()):
        file, entry = stored_name(item.file), journal.entries[name]
        if entry.error is not None:
            summary.failed[file] = entry.error
            continue
        summary.outputs[file] = name
        if entry.unread:
            summary.unread[file] = entry.unread
    return summary
