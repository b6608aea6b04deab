"""Engines run one line to a thread, so that no thread spins while it waits for the others at each layer."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

Job = TypeVar("Job")
Result = TypeVar("Result")

MOST_THREADS = 16


def thread_count() -> int:
    """The processors that this process may use, or fewer if `$OMP_NUM_THREADS` says so, as in a `scan` worker."""
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    asked = os.environ.get("OMP_NUM_THREADS", "").partition(",")[0].strip()
    return max(min(allowed, int(asked) if asked.isdecimal() else MOST_THREADS), 1)


def in_parallel(work: Callable[[Job], Result], jobs: Sequence[Job], threads: int | None = None) -> list[Result]:
    """The threads end with the call, so a forked child inherits no pool whose threads are gone."""
    threads = min(threads or thread_count(), len(jobs))
    if threads <= 1:
        return list(map(work, jobs))
    with ThreadPoolExecutor(threads) as pool:
        return list(pool.map(work, jobs))
