"""The bytes of a PDF, from whatever the user holds."""

import mmap
import os
import stat
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from pdfq.errors import OpenError, UsageError

Source = str | os.PathLike[str] | bytes | bytearray | memoryview | BinaryIO

LARGE_FILE = 32 * 2**20
"""Larger files are mapped, so that their pictures never have to be in memory."""


@dataclass
class PdfFile:
    name: str
    data: bytes | mmap.mmap
    path: Path | None = None
    """Set for a regular file, which can be opened again."""

    def release_memory(self) -> None:
        """Let the system drop the parts of a mapped file that have been read."""
        if isinstance(self.data, mmap.mmap) and hasattr(mmap, "MADV_DONTNEED"):
            self.data.madvise(mmap.MADV_DONTNEED)


def load(source: Source) -> PdfFile:
    if isinstance(source, bytes | bytearray | memoryview):
        return PdfFile("<bytes>", bytes(source))
    if isinstance(source, str | os.PathLike):
        return _load_path(os.fsdecode(source))
    if not hasattr(source, "read"):
        raise UsageError(f"the source must be a path, bytes or a binary file, not {type(source).__name__}")
    return _load_file(source)


def _load_path(name: str) -> PdfFile:
    try:
        path = Path(name).expanduser().absolute()
        with path.open("rb", buffering=0) as file:
            status = os.fstat(file.fileno())
            if status.st_size > LARGE_FILE:
                return PdfFile(name, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ), path)
            return PdfFile(name, file.readall(), path if stat.S_ISREG(status.st_mode) else None)
    except FileNotFoundError as error:
        raise OpenError(f"{name}: no such file") from error
    except (OSError, ValueError, RuntimeError) as error:
        raise OpenError(f"{name}: cannot be read: {getattr(error, 'strerror', None) or error}") from error


def _load_file(file: BinaryIO) -> PdfFile:
    name = str(getattr(file, "name", "<file>"))
    if hasattr(file, "encoding"):
        raise UsageError(f'{name}: is open as text; open it with mode "rb"')
    try:
        if hasattr(file, "seekable") and file.seekable():
            file.seek(0)
        return PdfFile(name, file.read())
    except (OSError, ValueError) as error:
        raise OpenError(f"{name}: cannot be read: {error}") from error
