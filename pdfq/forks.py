"""Stops a forked child with a clear message where it would otherwise hang.

A child gets a copy of every lock, but only the thread that forked. Whatever another thread held stays held for ever.
"""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from pdfq.errors import UsageError

_working_threads: list[int] = []
_locks_are_lost = False


@contextmanager
def working() -> Iterator[None]:
    """Marks the time during which this thread may hold a lock: ours, a library's, or that of an import."""
    if _locks_are_lost:
        raise UsageError(
            "this process was forked while another thread was reading a PDF, so pdfq cannot run in it. "
            'Start processes with multiprocessing.get_context("spawn"), or fork before the threads start'
        )
    _working_threads.append(threading.get_ident())
    try:
        yield
    finally:
        _working_threads.remove(threading.get_ident())


def _after_fork() -> None:
    global _locks_are_lost
    _locks_are_lost |= any(thread != threading.get_ident() for thread in _working_threads)


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)
