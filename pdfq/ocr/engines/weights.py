"""Finds EasyOCR's weight files, and downloads those that are missing."""

import hashlib
import io
import logging
import math
import time
import urllib.request
import zipfile
import zlib
from http.client import HTTPException
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock

from pdfq.ocr.engines.protocol import OcrUnavailableError

logger = logging.getLogger("pdfq")

SILENCE_SECONDS = 15.0
"""How long a server may send nothing."""
DOWNLOAD_SECONDS = 900.0
MAX_BYTES = 2**30
CHUNK_BYTES = 2**20
RETRY_SECONDS = 600.0
"""A machine with no network waits for one download in this time, not for one on each page."""

_failures: dict[Path, tuple[float, str]] = {}


class Weights(NamedTuple):
    filename: str
    url: str
    """Of a zip archive that holds the file."""
    md5: str


def find(weights: Weights, folder: Path, download: bool) -> Path:
    """The path of a sound copy in `folder`. Several processes may ask at once: one downloads, and the rest wait."""
    path = folder / weights.filename
    try:
        if _is_sound(path, weights):
            return path
        if not download:
            raise FileNotFoundError("the file there is corrupt" if path.exists() else "there is no such file")
        _fetch(weights, path)
    except OSError as error:
        raise OcrUnavailableError(
            f"EasyOCR needs {path} and cannot get it ({error}). Unzip {weights.url} into that folder"
        ) from error
    return path


def _fetch(weights: Weights, path: Path) -> None:
    failed_at, cause = _failures.get(path, (-math.inf, ""))
    if time.monotonic() < failed_at + RETRY_SECONDS:
        raise OSError(cause)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{path}.lock", timeout=DOWNLOAD_SECONDS):
            if not _is_sound(path, weights):
                _download(weights, path)
    except (OSError, HTTPException, zipfile.BadZipFile, zlib.error, KeyError) as error:
        _failures[path] = time.monotonic(), str(error)
        raise OSError(str(error)) from error


def _is_sound(path: Path, weights: Weights) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return hashlib.file_digest(file, lambda: hashlib.md5(usedforsecurity=False)).hexdigest() == weights.md5


def _download(weights: Weights, path: Path) -> None:
    logger.info("downloading %s to %s", weights.url, path)
    deadline = time.monotonic() + DOWNLOAD_SECONDS
    received = io.BytesIO()
    with urllib.request.urlopen(weights.url, timeout=SILENCE_SECONDS) as response:
        while chunk := response.read1(CHUNK_BYTES):
            received.write(chunk)
            if time.monotonic() > deadline or received.tell() > MAX_BYTES:
                raise TimeoutError("the download did not end")
    with zipfile.ZipFile(received) as archive, archive.open(weights.filename) as member:
        data = member.read(MAX_BYTES)
    if hashlib.md5(data, usedforsecurity=False).hexdigest() != weights.md5:
        raise OSError("the download has the wrong checksum")
    partial = path.with_suffix(".part")
    partial.write_bytes(data)
    partial.replace(path)
