"""A child process of a run: it reads pickled files from stdin, and writes their pickled outcomes to stdout."""

import faulthandler
import io
import logging
import os
import pickle
import sys
import time
from contextlib import suppress
from logging.handlers import BufferingHandler
from typing import IO

from pdfq.corpus.inputs import Input
from pdfq.corpus.workers.job import LOCKED, RETRY, Job, Outcome
from pdfq.errors import OpenError, PasswordError, PdfqError
from pdfq.inspector import PdfInspector
from pdfq.pipeline import OnProgress

SIGNS_A_TIMEOUT = 10
ORPHAN_GRACE_SECONDS = 60


class Replies:
    def __init__(self, stream: IO[bytes], timeout: float) -> None:
        self._stream = stream
        self._timeout = timeout
        self._last_sign = -self._timeout

    def send(self, reply: object) -> None:
        pickle.dump(reply, self._stream)
        self._stream.flush()

    def show_life(self, _: object = None) -> None:
        if time.monotonic() - self._last_sign > self._timeout / SIGNS_A_TIMEOUT:
            self._last_sign = time.monotonic()
            self.send(None)
            # If the run itself is killed, nobody else is left to stop a worker that hangs.
            faulthandler.dump_traceback_later(self._timeout + ORPHAN_GRACE_SECONDS, exit=True)


def main() -> None:
    # What libraries print must not get into the replies.
    stream = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    job: Job = pickle.load(sys.stdin.buffer)
    inspector = PdfInspector(password=job.password, **job.options)
    replies = Replies(stream, job.timeout)
    logged = BufferingHandler(sys.maxsize)
    logging.getLogger("pdfq").addHandler(logged)
    replies.send(None)
    with suppress(EOFError):
        while True:
            for item, data in pickle.load(sys.stdin.buffer):
                replies.show_life()
                outcome = _outcome(job, inspector, item, data, replies.show_life)
                warnings = tuple(_without_name(record.getMessage(), item) for record in logged.buffer)
                logged.flush()
                replies.send(outcome._replace(warnings=warnings))


def _outcome(job: Job, inspector: PdfInspector, item: Input, data: bytes | None, progress: OnProgress) -> Outcome:
    try:
        return job.task(inspector, item.location if data is None else io.BytesIO(data), item, progress)
    except PdfqError as error:
        return Outcome(item, _stamp_after(error, item), error=_without_name(str(error), item))
    except Exception as error:
        return Outcome(item, RETRY, error=f"{type(error).__name__}: {error}")


def _without_name(message: str, item: Input) -> str:
    return message.removeprefix(f"{item.location}: ").removeprefix("<file>: ")


def _stamp_after(error: PdfqError, item: Input) -> str:
    if isinstance(error, PasswordError):
        return item.stamp + LOCKED
    is_lasting = isinstance(error, OpenError) and not isinstance(error.__cause__, OSError)
    return item.stamp if is_lasting else RETRY


if __name__ == "__main__":
    main()
