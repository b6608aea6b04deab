"""Runs `convert` or `check` over several files, into one output. One that cannot be opened does not stop the rest."""

import argparse
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import cache
from typing import Any, TextIO

from pdfq.cli.options import inspector_options
from pdfq.cli.sources import may_be_many, needs_workers, source_of, sources_of, worker_options
from pdfq.cli.terminal import Status, complain, open_output, progress_bar, status_of, wipe_progress_bar
from pdfq.corpus.conversion.formats import Format, Losses
from pdfq.errors import OpenError, UsageError
from pdfq.inspector import PdfInspector
from pdfq.page_ranges import parse_ranges
from pdfq.pipeline import OnProgress


class Batch:
    """With `checking`, an issue that repair mends counts too, and the output itself tells of unread text."""

    def __init__(self, arguments: argparse.Namespace, form: Format, checking: bool = False, **options: Any) -> None:
        if arguments.pages is not None:
            parse_ranges(arguments.pages)
        self._arguments, self._format, self._checking = arguments, form, checking
        self._options = inspector_options(arguments) | options
        self._sources = sources_of(arguments)
        self._is_several = len(self._sources) > 1 or any(map(may_be_many, self._sources))
        self._status = Status.OK
        self._output: TextIO | None = None
        self._stack = ExitStack()

    def run(self) -> Status:
        with self._stack:
            if needs_workers(self._arguments):
                self._run_on_workers()
            else:
                inspector = PdfInspector(**self._options)
                for name in self._sources:
                    self._run_here(inspector, name)
        return self._status

    def _run_here(self, inspector: PdfInspector, name: str) -> None:
        with _page_progress(name) as progress:
            try:
                stream = inspector.iter_pages(source_of(name), self._arguments.pages, progress=progress)
            except (OpenError, UsageError) as error:
                self._fail(error, status_of(error))
                return
            losses = Losses()
            with stream:
                self._write(stream.name, self._format.write(stream.name, stream, losses.watch(stream)))
        self._judge(stream.name, losses.messages(), stream.tally.has_encoding_issues)

    def _run_on_workers(self) -> None:
        from pdfq.corpus.conversion.tasks import ConvertTask
        from pdfq.corpus.inputs import find, nothing_found, stored_name
        from pdfq.corpus.workers.job import Job
        from pdfq.corpus.workers.running import Runner

        options = dict(self._options)
        password, task = options.pop("password"), ConvertTask(self._format, self._arguments.pages)
        with worker_options(self._arguments) as running:
            job = Job.checked(task, options, password, running.pop("timeout"))
            inputs = list({item.location: item for item in find(self._sources)}.values())
            if not inputs:
                raise nothing_found(None)
            with closing(Runner(**running, progress=None).run_in_order(job, inputs)) as outcomes:
                for item, _, converted, error, _ in outcomes:
                    name = stored_name(item.file)
                    if error is not None:
                        self._fail(f"{name}: {error}", Status.UNOPENED)
                        continue
                    self._write(name, [converted.data.decode()])
                    self._judge(name, converted.unread, converted.has_encoding_issues)

    def _write(self, name: str, pieces: Iterable[str]) -> None:
        gap = "\n" * (self._output is not None)
        # Only now, so that an earlier output survives when no file opens.
        inputs = [*self._sources, self._arguments.thresholds, self._arguments.files_from]
        output = self._output = self._output or self._stack.enter_context(open_output(self._arguments.output, inputs))
        clear: Callable[[], None] = wipe_progress_bar if output.isatty() else lambda: None
        if self._is_several and self._format.heading:
            clear()
            output.write(gap + self._format.heading(name))
        for piece in pieces:
            clear()
            output.write(piece)

    def _fail(self, message: object, status: Status) -> None:
        complain(message)
        self._status = max(self._status, status)

    def _judge(self, name: str, unread: list[str], has_encoding_issues: bool) -> None:
        for message in () if self._checking else unread:
            complain(f"{name}: {message}")
        if unread or (self._checking and has_encoding_issues):
            self._status = max(self._status, Status.ISSUES)


@contextmanager
def _page_progress(name: str) -> Iterator[OnProgress]:
    """The bar counts the pages that are through OCR, which is where the time goes."""
    with ExitStack() as stack:
        bar = cache(lambda pages: stack.enter_context(progress_bar(pages, name)))
        yield lambda progress: progress.stage == "read" and bar(progress.pages)()
