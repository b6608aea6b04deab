"""Writing output files safely."""

import os
import shutil
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from pdfq.errors import OutputError, UsageError

PathLike = str | os.PathLike[str]


def refuse_overwriting(output: PathLike, inputs: Iterable[PathLike | BinaryIO]) -> None:
    try:
        written = Path(output).expanduser().stat()
    except (OSError, ValueError):
        return
    if stat.S_ISREG(written.st_mode) and any(_is_file_of(source, written) for source in inputs):
        raise UsageError(f"{output}: is also an input, and pdfq never writes over one")


def _is_file_of(source: PathLike | BinaryIO, status: os.stat_result) -> bool:
    with suppress(OSError, ValueError):
        if isinstance(source, str | os.PathLike):
            return os.path.samestat(Path(source).expanduser().stat(), status)
        return os.path.samestat(os.fstat(source.fileno()), status)
    return False


def _is_special(path: Path) -> bool:
    """Raises for a link that leads round in a loop."""
    try:
        return not stat.S_ISREG(path.stat().st_mode)
    except FileNotFoundError:
        return False


def is_plainly_a_folder(output: PathLike) -> bool:
    """It is one already, or ends in a slash."""
    return os.fspath(output).endswith(("/", os.sep)) or os.path.isdir(os.path.expanduser(output))  # noqa: PTH111, PTH112


def draft_name() -> str:
    """For a file that is still being written."""
    return f".pdfq-{os.urandom(8).hex()}.tmp"


@contextmanager
def atomic_write(output: PathLike) -> Iterator[BinaryIO]:
    """A file that takes the place of `output` only once it is whole."""
    if is_plainly_a_folder(output):
        raise OutputError(f"{output}: cannot be written: it names a folder, and a file is needed")
    path = Path(output).expanduser()
    try:
        if _is_special(path):  # a pipe or a device can only be written in place
            with path.open("wb") as file:
                yield file
            return
        path = Path(os.path.realpath(path))
        draft = path.with_name(draft_name())
        try:
            with draft.open("xb") as file:
                if path.exists():
                    shutil.copymode(path, draft)
                yield file
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise OutputError(f"{output}: cannot be written: {error.strerror or error}") from error
