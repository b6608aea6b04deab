"""Child processes that read the files, so that a hang or a crash costs one file and no more.

`read_files` is the task that an executor runs. It only supervises, so it serves alike in a thread of the calling
process, in a process pool and on a Dask worker.
"""

import contextlib
import os
import pickle
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections import deque
from typing import IO, Any, cast

from pdfq.corpus.inputs import Input, fetch, stored_name
from pdfq.corpus.workers.job import RETRY, Job, Outcome
from pdfq.errors import OpenError, PdfqError

TICK_SECONDS = 0.1
IDLE_SECONDS = 10
STARTUP_SECONDS = 300
ATTEMPTS = 2
"""A worker may be killed through no fault of its file, so a file is blamed only for its second death."""
ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


class WorkerStartError(PdfqError):
    """No worker can run, so no file is to blame."""


class _StoppedError(Exception):
    """The worker is gone. The message says how."""


class Worker:
    """One child process, and a thread that kills it when it has been silent for too long."""

    def __init__(self, job: Job) -> None:
        self.timed_out = False
        self._started = False
        self._silence = 0.0
        self._patience: float = STARTUP_SECONDS
        self._stderr = tempfile.TemporaryFile()  # noqa: SIM115
        # A fresh interpreter, unlike multiprocessing's, neither imports the user's script again nor inherits locks.
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "pdfq.corpus.workers.worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._stderr,
            env={**ONE_THREAD, **os.environ, "PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
        )
        self._requests = cast(IO[bytes], self._process.stdin)
        self._replies = cast(IO[bytes], self._process.stdout)
        threading.Thread(target=self._watch, daemon=True).start()
        self.send(job, STARTUP_SECONDS)

    def await_start(self) -> None:
        """Starting up is not charged to the first file."""
        if not self._started:
            try:
                self.receive()
            except _StoppedError as stopped:
                raise WorkerStartError(f"a worker could not start ({stopped})") from None
            self._started = True

    def send(self, message: object, patience: float) -> None:
        self.allow(patience)
        with contextlib.suppress(OSError):  # `receive` reports a worker that has died
            pickle.dump(message, self._requests)
            self._requests.flush()

    def receive(self) -> Any:
        """The next reply. None is a sign of life."""
        try:
            reply = pickle.load(self._replies)
        except (EOFError, pickle.UnpicklingError):
            raise _StoppedError(self._cause_of_death()) from None
        self._silence = 0.0
        return reply

    def allow(self, seconds: float) -> None:
        self._silence, self._patience = 0.0, seconds

    def alive(self) -> bool:
        return not self.timed_out and self._process.poll() is None

    def kill(self) -> None:
        self._process.kill()

    def close(self) -> None:
        self.kill()
        self._process.wait()
        for stream in (self._requests, self._replies, self._stderr):
            with contextlib.suppress(OSError):
                stream.close()

    def _watch(self) -> None:
        # Counting ticks, not reading the clock, keeps a suspended run from blaming its files.
        while self.alive():
            time.sleep(TICK_SECONDS)
            self._silence += TICK_SECONDS
            if self._silence > self._patience:
                self.timed_out = True
                self.kill()
                self._process.wait()

    def _cause_of_death(self) -> str:
        status = self._process.wait()
        if status < 0:
            return signal.strsignal(-status) or f"signal {-status}"
        self._stderr.seek(0)
        last_words = self._stderr.read().decode(errors="replace").strip().rpartition("\n")[2]
        return f"exit status {status} {last_words}".strip()


class WorkerPool:
    """The workers that this process keeps for one run."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._idle: list[Worker] = []
        self._busy: set[Worker] = set()
        self._dismissed = False

    def take(self, job: Job) -> Worker:
        with self._lock:
            if self._dismissed:
                raise WorkerStartError("the run has ended")
            while self._idle:
                worker = self._idle.pop()
                worker.allow(job.timeout)
                if worker.alive():
                    self._busy.add(worker)
                    return worker
                worker.close()
            worker = Worker(job)
            self._busy.add(worker)
        return worker

    def give_back(self, worker: Worker) -> None:
        """On another machine nobody dismisses the pool, so an idle worker runs out of patience and goes."""
        with self._lock:
            self._busy.remove(worker)
            if self._dismissed or not worker.alive():
                worker.close()
            else:
                worker.allow(IDLE_SECONDS)
                self._idle.append(worker)

    def dismiss(self) -> None:
        with self._lock:
            self._dismissed = True
            for worker in self._busy:
                worker.kill()
            while self._idle:
                self._idle.pop().close()


_pools: dict[str, WorkerPool] = {}


def pool_for(job: Job) -> WorkerPool:
    return _pools.setdefault(job.run_id, WorkerPool())


def read_files(inputs: list[Input], job: Job) -> list[Outcome]:
    """An outcome for every file, whatever happens to the workers."""
    pool, outcomes = pool_for(job), list[Outcome]()
    waiting = _fetch(inputs, job.timeout, outcomes)
    deaths = 0
    while waiting:
        worker = pool.take(job)
        try:
            worker.await_start()
            worker.send(list(waiting), job.timeout)
            while waiting:
                if (reply := worker.receive()) is not None:
                    outcomes.append(reply)
                    waiting.popleft()
                    deaths = 0
        except _StoppedError as stopped:
            deaths += 1
            if worker.timed_out or deaths == ATTEMPTS:
                culprit, deaths = waiting.popleft()[0], 0
                outcomes.append(job.timed_out(culprit) if worker.timed_out else _death(culprit, stopped))
        finally:
            pool.give_back(worker)
    return outcomes


def _death(culprit: Input, stopped: _StoppedError) -> Outcome:
    return Outcome(culprit, RETRY, error=f"the worker died while reading it ({stopped})")


def _fetch(inputs: list[Input], timeout: float, failures: list[Outcome]) -> deque[tuple[Input, bytes | None]]:
    """Remote files are fetched here, where fsspec has the user's settings. A worker opens local ones itself."""
    waiting: deque[tuple[Input, bytes | None]] = deque()
    for item in inputs:
        try:
            waiting.append((item, fetch(item, timeout)))
        except OpenError as error:
            failures.append(Outcome(item, RETRY, error=str(error).removeprefix(f"{stored_name(item.file)}: ")))
    return waiting
