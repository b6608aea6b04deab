"""Hands out a job's files to workers, on this machine or through an executor, and gathers their outcomes."""

import contextlib
import logging
import math
import os
import sys
import time
from collections.abc import Generator, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, Future, ThreadPoolExecutor, wait
from itertools import islice
from typing import Any

from pdfq.corpus.inputs import Input, stored_name
from pdfq.corpus.workers.job import RETRY, Job, Outcome
from pdfq.corpus.workers.pool import ATTEMPTS, WorkerStartError, pool_for, read_files
from pdfq.errors import PdfqError, UsageError

log = logging.getLogger("pdfq")

BATCH_FILES = 32
BATCH_BYTES = 2**20
BATCHES_A_WORKER = 4
"""Batches shrink as the end nears, so that each worker always has this many to come and all finish together."""
ASSUMED_CLUSTER_WORKERS = 64
SAVE_SECONDS = (0.5, 60.0)
SAVE_SHARE = 0.1


class Runner:
    """How many files are read at once, where, and whether a bar shows it."""

    def __init__(self, workers: int | None, executor: Executor | None, progress: bool | None) -> None:
        if executor is not None and not isinstance(executor, Executor):
            raise UsageError("executor must be a concurrent.futures.Executor; for Dask, give client.get_executor()")
        if workers is None:
            workers = _cores() if executor is None else ASSUMED_CLUSTER_WORKERS
        if not isinstance(workers, int) or workers < 1:
            raise UsageError(f"workers must be a whole number, 1 or more, not {workers!r}")
        self._workers, self._executor, self._progress = workers, executor, progress
        self._warned: set[str] = set()

    def run(self, job: Job, inputs: Iterable[Input], count: int, done: int = 0) -> Generator[list[Outcome], None, None]:
        """Outcomes as they come, and an empty list twice a second while none does. Close it to stop the workers."""
        batches = _batches(inputs, count, self._workers, 1 if job.with_ocr else BATCH_FILES)
        with contextlib.ExitStack() as stack:
            pool = self._executor or stack.enter_context(ThreadPoolExecutor(self._workers))
            stack.callback(pool_for(job).dismiss)
            bar = _progress_bar(done, count, self._progress, stack)
            for outcomes in stack.enter_context(contextlib.closing(_outcomes(pool, batches, job, 2 * self._workers))):
                if bar is not None:
                    bar.update(len(outcomes))
                for outcome in outcomes:
                    self._warn(outcome)
                yield outcomes

    def run_in_order(self, job: Job, inputs: Sequence[Input]) -> Generator[Outcome, None, None]:
        """No two of `inputs` may have one location."""
        waiting: dict[str, Outcome] = {}
        with contextlib.closing(self.run(job, inputs, len(inputs))) as batches:
            for item in inputs:
                while item.location not in waiting:
                    waiting |= {outcome.item.location: outcome for outcome in next(batches)}
                yield waiting.pop(item.location)

    def _warn(self, outcome: Outcome) -> None:
        """What holds for many files, such as a missing OCR engine, is told of the first."""
        for warning in outcome.warnings:
            if warning not in self._warned:
                self._warned.add(warning)
                log.warning("%s: %s", stored_name(outcome.item.file), warning)


class SaveTimer:
    """Saves come after a tenth of the time so far, and at least once a minute. So they are few, and little is lost."""

    def __init__(self) -> None:
        self._started = self._saved = time.monotonic()

    def is_due(self) -> bool:
        now, (shortest, longest) = time.monotonic(), SAVE_SECONDS
        return now - self._saved >= min(max((now - self._started) * SAVE_SHARE, shortest), longest)

    def restart(self) -> None:
        self._saved = time.monotonic()


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _progress_bar(done: int, pending: int, wanted: bool | None, stack: contextlib.ExitStack) -> Any:
    """A notebook is no terminal, and shows stderr as an alarm."""
    in_notebook = "ipykernel" in sys.modules
    if not (in_notebook or (sys.stderr and sys.stderr.isatty()) if wanted is None else wanted):
        return None
    from tqdm import tqdm

    stream = sys.stdout if in_notebook else sys.stderr
    return stack.enter_context(tqdm(total=done + pending, initial=done, unit="file", file=stream, leave=False))


def _batches(inputs: Iterable[Input], count: int, workers: int, most: int) -> Iterator[list[Input]]:
    batch: list[Input] = []
    for index, item in enumerate(inputs):
        batch.append(item)
        fair_share = math.ceil((count - index) / (workers * BATCHES_A_WORKER))
        if len(batch) >= min(most, fair_share) or sum(member.size for member in batch) >= BATCH_BYTES:
            yield batch
            batch = []


def _outcomes(
    pool: Executor, batches: Iterator[list[Input]], job: Job, window: int
) -> Generator[list[Outcome], None, None]:
    running: dict[Future[list[Outcome]], tuple[list[Input], int]] = {}

    def submit(batch: list[Input], attempt: int) -> None:
        try:
            running[pool.submit(read_files, batch, job)] = batch, attempt
        except Exception as error:  # each executor has errors of its own
            raise _broken(error) from error

    try:
        while True:
            for batch in islice(batches, max(0, window - len(running))):
                submit(batch, 1)
            if not running:
                return
            wait(running, SAVE_SECONDS[0], FIRST_COMPLETED)
            # `wait` passes over a future that was cancelled, as Dask's are when their client closes.
            for future in [future for future in running if future.done()]:
                batch, attempt = running.pop(future)
                try:
                    outcomes = future.result()
                except WorkerStartError:
                    raise
                except BrokenExecutor as error:
                    raise _broken(error) from error
                except Exception as error:  # the executor lost the task
                    if attempt < ATTEMPTS:
                        for item in batch:
                            submit([item], attempt + 1)
                        continue
                    outcomes = [Outcome(item, RETRY, error=f"the executor failed: {error!r}") for item in batch]
                yield outcomes
            yield []
    finally:
        for future in running:
            future.cancel()


def _broken(error: Exception) -> PdfqError:
    return PdfqError(f"the executor is closed or broken ({str(error) or type(error).__name__}); run again to resume")
