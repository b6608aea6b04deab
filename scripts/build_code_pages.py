"""Writes pdfq/language/data/code_pages.bin: the single-byte code pages that the search for a wrong one tries.

They are Python's own. Importing a module for each takes longer than reading a few pages.
"""

from pdfq.arrays import write_arrays
from pdfq.language.code_pages import EAST_ASIAN, FORMAT_VERSION, PATH, READ_AS, WRITTEN_IN

if __name__ == "__main__":
    names = sorted({*READ_AS, *WRITTEN_IN} - {"utf-8", *EAST_ASIAN})
    upper_halves = {name: bytes(range(128, 256)).decode(name, "replace") for name in names}
    write_arrays(PATH, FORMAT_VERSION, {}, upper_halves=upper_halves)
