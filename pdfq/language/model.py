"""The language model's file: a line of JSON, then its arrays, mapped into memory when first needed."""

import json
import math
import mmap
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pdfq._fast.quality.ngrams import Model
from pdfq.errors import PdfqError

FORMAT_VERSION = 1
PATH = Path(__file__).parent / "data" / "languages.bin"
_ALIGNMENT = 64


def write(path: Path, languages: list[dict[str, Any]], arrays: dict[str, NDArray[Any]]) -> None:
    """Store what `Model` takes."""
    layout = {name: [array.dtype.str, array.shape] for name, array in arrays.items()}
    header = json.dumps({"version": FORMAT_VERSION, "languages": languages, "arrays": layout}).encode() + b"\n"
    parts = [header, *(array.tobytes() for array in arrays.values())]
    path.write_bytes(b"".join(part.ljust(_aligned(len(part)), b"\0") for part in parts))


@cache
def load() -> Model:
    with PATH.open("rb") as file:
        data = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    header = json.loads(data.readline())
    if header["version"] != FORMAT_VERSION:
        raise PdfqError(f"{PATH} has version {header['version']}, not {FORMAT_VERSION}; install pdfq again")
    arrays, offset = {}, _aligned(data.tell())
    for name, (dtype, shape) in header["arrays"].items():
        arrays[name] = np.frombuffer(data, dtype, math.prod(shape), offset).reshape(shape)
        offset += _aligned(arrays[name].nbytes)
    return Model(header["languages"], **arrays)


def _aligned(size: int) -> int:
    return -(-size // _ALIGNMENT) * _ALIGNMENT
