"""The language model's file, mapped into memory when first needed."""

from functools import cache
from pathlib import Path

from pdfq._fast.language.ngrams import Model
from pdfq.arrays import map_arrays

FORMAT_VERSION = 1
PATH = Path(__file__).parent / "data" / "languages.bin"


@cache
def load() -> Model:
    arrays, notes = map_arrays(PATH, FORMAT_VERSION)
    return Model(notes["languages"], **arrays)
