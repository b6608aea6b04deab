"""`scan`: hand out the files, and store the rows as they come back."""

import contextlib
import math
import os
import pickle
import sys
import time
from collections.abc import Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, Future, ThreadPoolExecutor, wait
from itertools import islice
from typing import Any

from tqdm import tqdm

from pdfq.corpus.dataset import Dataset, pa, schema
from pdfq.corpus.file_list import FileList
from pdfq.corpus.inputs import Input, Location, find, stored_name
from pdfq.corpus.job import DEFAULT_OCR_TIMEOUT, DEFAULT_TIMEOUT, Job, Row, failure_row
from pdfq.corpus.pool import ATTEMPTS, WorkerStartError, pool_for, read_files
from pdfq.corpus.resume import EarlierScan
from pdfq.corpus.summary import ScanSummary, summarise
from pdfq.errors import PdfqError, UsageError

BATCH_FILES = 32
BATCH_BYTES = 4 * 2**20
BATCHES_A_WORKER = 4
"""Batches shrink as the end nears, so that each worker always has this many to come and all finish together."""
ASSUMED_CLUSTER_WORKERS = 64
LONGEST_TIMEOUT = 1e6
"""Seconds. Timers refuse an endless wait."""
PART_BYTES = 2**20
SAVE_SECONDS = (0.5, 60.0)
SAVE_SHARE = 0.1
"""Rows are saved after this share of the time so far, within `SAVE_SECONDS`: little is lost, and parts are few."""


def scan(
    sources: Location | Iterable[Location],
    out: Location,
    *,
    text: bool = False,
    prune: bool = False,
    workers: int | None = None,
    executor: Executor | None = None,
    timeout: float | None = None,
    progress: bool | None = None,
    password: str = "",
    **options: Any,
) -> ScanSummary:
    """Judge every page of a corpus, into a Parquet dataset in the folder `out`. Run again, it resumes.

    `sources` are folders, files, globs or fsspec URLs. `text` stores each page's text too. `prune` drops the
    rows of files that are gone. `workers` defaults to every
    core; with an `executor`, it says how many files that can read at once. A file is given up when it makes no
    progress for `timeout` seconds. `progress` defaults to a bar on a terminal or in a notebook. `options` are those of
    `PdfInspector`, except that OCR is off unless asked for.
    """
    options.setdefault("ocr", "auto" if options.get("force_ocr_all") else "off")
    with_ocr = options["ocr"] != "off"
    workers, timeout = _checked(workers, executor, timeout, with_ocr)
    job = Job(options, password, text, timeout)
    _check_picklable(job)
    dataset, layout = Dataset(out), schema(job.settings(), text)
    with contextlib.closing(FileList()) as file_list:
        file_list.add(find(sources))
        if not file_list.any_present():
            missing = next(file_list.pending(), None)
            raise UsageError(
                f"{stored_name(missing.file)}: no such file or folder" if missing else "found no PDF files"
            )
        with dataset.writing():
            earlier = EarlierScan(dataset, file_list, job, prune)
            earlier.review()
            resumed, pending = file_list.count(done=True), file_list.count(done=False)
            batches = _batches(file_list.pending(), pending, workers, 1 if with_ocr else BATCH_FILES)
            with (
                _progress_bar(resumed, pending, progress) as bar,
                _running(executor, workers, job) as pool,
                contextlib.closing(_PartWriter(dataset, layout, earlier)) as writer,
            ):
                for files, rows in _results(pool, batches, job, 2 * workers):
                    writer.add(rows)
                    bar.update(files)
            dataset.align()
            return summarise(dataset, resumed, earlier.missing, earlier.pruned)


def _checked(workers: int | None, executor: object, timeout: float | None, with_ocr: bool) -> tuple[int, float]:
    if executor is not None and not isinstance(executor, Executor):
        raise UsageError("executor must be a concurrent.futures.Executor; for Dask, give client.get_executor()")
    if workers is None:
        workers = _cores() if executor is None else ASSUMED_CLUSTER_WORKERS
    if not isinstance(workers, int) or workers < 1:
        raise UsageError(f"workers must be a whole number, 1 or more, not {workers!r}")
    if timeout is None:
        timeout = DEFAULT_OCR_TIMEOUT if with_ocr else DEFAULT_TIMEOUT
    if not timeout > 0:
        raise UsageError(f"timeout must be a positive number of seconds, not {timeout!r}")
    return workers, min(timeout, LONGEST_TIMEOUT)


def _check_picklable(job: Job) -> None:
    try:
        pickle.dumps(job)
    except (pickle.PicklingError, TypeError, AttributeError) as error:
        raise UsageError(f"the options cannot be sent to the workers: {error}") from error


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _progress_bar(resumed: int, pending: int, wanted: bool | None) -> Any:
    """A notebook is no terminal, and shows stderr as an alarm."""
    in_notebook = "ipykernel" in sys.modules
    shown = in_notebook or (sys.stderr and sys.stderr.isatty()) if wanted is None else wanted
    stream = sys.stdout if in_notebook else sys.stderr
    return tqdm(total=resumed + pending, initial=resumed, unit="file", file=stream, disable=not shown, leave=False)


@contextlib.contextmanager
def _running(executor: Executor | None, workers: int, job: Job) -> Iterator[Executor]:
    """The user's executor, left running afterwards, or threads of our own."""
    with ThreadPoolExecutor(workers) if executor is None else contextlib.nullcontext(executor) as pool:
        try:
            yield pool
        finally:
            pool_for(job).dismiss()


def _batches(inputs: Iterator[Input], count: int, workers: int, most: int) -> Iterator[list[Input]]:
    batch: list[Input] = []
    for index, item in enumerate(inputs):
        batch.append(item)
        fair_share = math.ceil((count - index) / (workers * BATCHES_A_WORKER))
        if len(batch) >= min(most, fair_share) or sum(member.size for member in batch) >= BATCH_BYTES:
            yield batch
            batch = []


def _results(pool: Executor, batches: Iterator[list[Input]], job: Job, window: int) -> Iterator[tuple[int, list[Row]]]:
    """How many files were finished, and their rows. It also yields while waiting, so that rows get saved."""
    running: dict[Future[list[Row]], tuple[list[Input], int]] = {}
    try:
        while True:
            for batch in islice(batches, max(0, window - len(running))):
                running[pool.submit(read_files, batch, job)] = batch, 1
            if not running:
                return
            for future in wait(running, SAVE_SECONDS[0], FIRST_COMPLETED).done:
                batch, attempt = running.pop(future)
                try:
                    rows = future.result()
                except (WorkerStartError, BrokenExecutor):
                    raise
                except Exception as error:  # the executor lost the task
                    if attempt < ATTEMPTS:
                        running |= {pool.submit(read_files, [item], job): ([item], attempt + 1) for item in batch}
                        continue
                    rows = [failure_row(item, f"the executor failed: {error!r}") for item in batch]
                yield len(batch), rows
            yield 0, []
    except BrokenExecutor as error:
        raise PdfqError(f"the executor broke ({error}); scan again to resume") from error
    finally:
        for future in running:
            future.cancel()


class _PartWriter:
    """Gathers whole files' rows into parts."""

    def __init__(self, dataset: Dataset, layout: Any, earlier: EarlierScan) -> None:
        self._dataset, self._layout, self._earlier = dataset, layout, earlier
        self._row_type = pa.struct(layout)
        self._arrays: list[Any] = []
        self._bytes = 0
        self._started = self._saved = time.monotonic()

    def add(self, rows: list[Row]) -> None:
        if rows := self._earlier.worth_storing(rows):
            self._arrays.append(pa.array(rows, self._row_type))
            self._bytes += self._arrays[-1].get_total_buffer_size()
        now, (shortest, longest) = time.monotonic(), SAVE_SECONDS
        interval = min(max((now - self._started) * SAVE_SHARE, shortest), longest)
        if self._bytes >= PART_BYTES or now - self._saved >= interval:
            self.close()

    def close(self) -> None:
        arrays, self._arrays, self._bytes, self._saved = self._arrays, [], 0, time.monotonic()
        if arrays:
            table = pa.Table.from_arrays(pa.concat_arrays(arrays).flatten(), schema=self._layout)
            self._dataset.append(table.sort_by("file"))
            self._earlier.drop_replaced(table["location"].unique().to_pylist())
