"""Small corpora, and OCR engines that fail."""

import os
import time

import pyarrow.parquet as pq

from pdfq.ocr import OcrUnavailableError
from tests import pdfs


def write_corpus(folder, files, pages=2):
    """Returns the (file, page) pairs that a scan of the folder must hold."""
    folder.mkdir(parents=True, exist_ok=True)
    data = pdfs.simple(*pdfs.PARAGRAPHS[:pages], producer="Sound")
    for index in range(files):
        (folder / f"{index:04}.pdf").write_bytes(data)
    return [(str(folder / f"{index:04}.pdf"), page + 1) for index in range(files) for page in range(pages)]


def stored(out, *columns):
    """Rows as any Parquet reader sees them."""
    rows = pq.read_table(out).to_pylist()
    rows.sort(key=lambda row: (row["file"], row["page_number"] or 0))
    return [tuple(row[name] for name in columns or ("file", "page_number")) for row in rows]


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)
    return result


class DyingEngine:
    name = "dying"

    def recognise(self, lines, languages):
        os._exit(7)


class AbsentEngine:
    name = "absent"

    def recognise(self, lines, languages):
        raise OcrUnavailableError("the engine is not installed")
