"""The file format of shipped data: a line of JSON, then arrays, which are mapped into memory and not read."""

import json
import math
import mmap
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pdfq.errors import PdfqError

Arrays = dict[str, NDArray[Any]]

_ALIGNMENT = 64


def write_arrays(path: Path, version: int, arrays: Arrays, **notes: object) -> None:
    layout = {name: [array.dtype.str, array.shape] for name, array in arrays.items()}
    header = json.dumps({"version": version, **notes, "arrays": layout}).encode() + b"\n"
    parts = [header, *(array.tobytes() for array in arrays.values())]
    path.write_bytes(b"".join(part.ljust(_aligned(len(part)), b"\0") for part in parts))


def map_arrays(path: Path, version: int) -> tuple[Arrays, dict[str, Any]]:
    """The arrays, read-only, and the notes that were written with them."""
    with path.open("rb") as file:
        data = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    header = json.loads(data.readline())
    if header["version"] != version:
        raise PdfqError(f"{path} has version {header['version']}, not {version}; install pdfq again")
    arrays, offset = {}, _aligned(data.tell())
    for name, (dtype, shape) in header["arrays"].items():
        arrays[name] = np.frombuffer(data, dtype, math.prod(shape), offset).reshape(shape)
        offset += _aligned(arrays[name].nbytes)
    return arrays, header


def _aligned(size: int) -> int:
    return -(-size // _ALIGNMENT) * _ALIGNMENT
