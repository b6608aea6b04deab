"""`scan`: judge every page of a corpus, and store the rows as they come back."""

import contextlib
from collections.abc import Iterable
from concurrent.futures import Executor
from typing import Any

from pdfq.corpus.dataset import Dataset, pa, schema
from pdfq.corpus.inputs import Location, find, nothing_found
from pdfq.corpus.scans.file_list import FileList
from pdfq.corpus.scans.resume import EarlierScan
from pdfq.corpus.scans.rows import ScanTask, rows_of
from pdfq.corpus.summary import ScanSummary, summarise
from pdfq.corpus.workers.job import Job, Outcome
from pdfq.corpus.workers.running import Runner, SaveTimer

PART_BYTES = 2**20


def scan(
    sources: Location | Iterable[Location],
    out: Location,
    *,
    text: bool = False,
    markdown: bool = False,
    prune: bool = False,
    workers: int | None = None,
    executor: Executor | None = None,
    timeout: float | None = None,
    progress: bool | None = None,
    password: str = "",
    **options: Any,
) -> ScanSummary:
    """Judge every page of a corpus, into a Parquet dataset in the folder `out`. Run again, it resumes.

    `sources` are folders, files, globs or fsspec URLs. `text` and `markdown` store those of each page too. `prune`
    drops the rows of files that are gone. `workers` defaults to every core; with an `executor`, it says how many files
    that can read at once. A file is given up when it makes no progress for `timeout` seconds. `progress` defaults to a
    bar on a terminal or in a notebook. `options` are those of `PdfInspector`, except that OCR is off unless asked for.

    >>> pdfq.scan("examples", "scan").by_reason
    Counter({'scanned': 1})
    """
    options.setdefault("ocr", "auto" if options.get("force_ocr_all") else "off")
    job, runner = Job.checked(ScanTask(text, markdown), options, password, timeout), Runner(workers, executor, progress)
    dataset, layout = Dataset(out), schema(job.settings(), ["text"] * text + ["markdown"] * markdown)
    with contextlib.closing(FileList()) as file_list:
        file_list.add(find(sources))
        if not file_list.any_present():
            raise nothing_found(next(file_list.pending(), None))
        with dataset.writing():
            earlier = EarlierScan(dataset, file_list, job, prune)
            earlier.review()
            resumed, pending = file_list.count(done=True), file_list.count(done=False)
            with (
                contextlib.closing(runner.run(job, file_list.pending(), pending, resumed)) as batches,
                contextlib.closing(_PartWriter(dataset, layout, earlier)) as writer,
            ):
                for outcomes in batches:
                    writer.add(outcomes)
            dataset.align()
            return summarise(dataset, resumed, earlier.counts["missing"], earlier.counts["pruned"])


class _PartWriter:
    """Gathers whole files' rows into parts."""

    def __init__(self, dataset: Dataset, layout: Any, earlier: EarlierScan) -> None:
        self._dataset, self._layout, self._earlier = dataset, layout, earlier
        self._row_type = pa.struct(layout)
        self._arrays: list[Any] = []
        self._bytes = 0
        self._timer = SaveTimer()

    def add(self, outcomes: list[Outcome]) -> None:
        if rows := [row for one in outcomes if not self._earlier.keeps_its_pages(one) for row in rows_of(one)]:
            self._arrays.append(pa.array(rows, self._row_type))
            self._bytes += self._arrays[-1].get_total_buffer_size()
        if self._bytes >= PART_BYTES or self._timer.is_due():
            self.close()

    def close(self) -> None:
        arrays, self._arrays, self._bytes = self._arrays, [], 0
        self._timer.restart()
        if arrays:
            table = pa.Table.from_arrays(pa.concat_arrays(arrays).flatten(), schema=self._layout)
            self._dataset.append(table.sort_by("file"))
            self._earlier.drop_replaced(table["location"].unique().to_pylist())
