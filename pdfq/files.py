"""Writing output files safely."""

import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from pdfq.errors import OutputError, UsageError

PathLike = str | os.PathLike[str]


def refuse_overwriting(output: PathLike, inputs: Iterable[PathLike]) -> None:
    for source in inputs:
        with suppress(OSError, ValueError):
            if Path(output).expanduser().samefile(Path(source).expanduser()):
                break
    else:
        return
    raise UsageError(f"{output}: is also an input, and pdfq never writes over one")


def draft_name() -> str:
    """For a file that is still being written."""
    return f".pdfq-{os.urandom(8).hex()}.tmp"


@contextmanager
def atomic_write(output: PathLike) -> Iterator[BinaryIO]:
    """A file that takes the place of `output` only once it is whole."""
    path = Path(output).expanduser()
    try:
        if path.exists() and not path.is_file():  # a pipe or a device can only be written in place
            with path.open("wb") as file:
                yield file
            return
        path = path.resolve()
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
