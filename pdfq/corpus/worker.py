"""A child process of a scan: it reads pickled files from stdin, and writes their pickled rows to stdout."""

import faulthandler
import io
import os
import pickle
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import IO

from pdfq.corpus.inputs import Input, storable
from pdfq.corpus.job import RETRY, Job, Row, failure_row, file_columns, locked_row
from pdfq.errors import OpenError, PasswordError, UsageError
from pdfq.inspector import PdfInspector
from pdfq.options import Options
from pdfq.pipeline import PageStream
from pdfq.quality.stored import to_record
from pdfq.report import Page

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

    def show_life(self) -> None:
        if time.monotonic() - self._last_sign > self._timeout / SIGNS_A_TIMEOUT:
            self._last_sign = time.monotonic()
            self.send(None)
            # If the scan itself is killed, nobody else is left to stop a worker that hangs.
            faulthandler.dump_traceback_later(self._timeout + ORPHAN_GRACE_SECONDS, exit=True)


def main() -> None:
    # What libraries print must not get into the replies.
    stream = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    job: Job = pickle.load(sys.stdin.buffer)
    options = replace(PdfInspector(password=job.password, **job.options).options, whole_evidence=True)
    replies = Replies(stream, job.timeout)
    replies.send(None)
    with suppress(EOFError):
        while True:
            for item, data in pickle.load(sys.stdin.buffer):
                replies.show_life()
                replies.send(_rows(options, item, data, job, replies.show_life))


def _rows(options: Options, item: Input, data: bytes | None, job: Job, tick: Callable[[], None]) -> list[Row]:
    name = item.location if data is None else "<file>"
    try:
        with PageStream(item.location if data is None else io.BytesIO(data), None, options, lambda _: tick()) as pages:
            about = file_columns(item) | {"page_count": pages.page_count, "producer": _text(pages.metadata["producer"])}
            rows = [about | _page_columns(page, job.text) for page in pages]
    except PasswordError as error:
        return [locked_row(item, str(error).removeprefix(f"{name}: "))]
    except (OpenError, UsageError) as error:
        cause = str(error).removeprefix(f"{name}: ")
        is_lasting = isinstance(error, OpenError) and not isinstance(error.__cause__, OSError)
        return [failure_row(item, cause, item.stamp if is_lasting else RETRY)]
    except Exception as error:
        return [failure_row(item, f"{type(error).__name__}: {error}")]
    if any(row["ocr_problem"] and not row["ocr_engine"] for row in rows):  # an engine may be there next time
        return [row | {"file_stamp": RETRY} for row in rows]
    return rows


def _page_columns(page: Page, with_text: bool) -> Row:
    row = to_record(page.evidence, page.ink)
    for font in row["fonts"]:
        font["font_name"] = storable(font["font_name"])
    return row | {
        "page_number": page.page_number,
        "has_encoding_issues": page.has_encoding_issues,
        "needs_ocr": page.needs_ocr,
        "ocr_reason": page.ocr_reason,
        "source": page.source,
        "error": _text(page.error),
        "rules": list(dict.fromkeys(finding.rule for finding in page.findings)),
        "ocr_engine": page.ocr_engine,
        "ocr_problem": _text(page.ocr_problem),
        "text": storable(page.text) if with_text else None,
    }


def _text(text: str | None) -> str | None:
    return text and storable(text)


if __name__ == "__main__":
    main()
