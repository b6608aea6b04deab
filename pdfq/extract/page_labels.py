"""What a file calls its pages, such as "iv" or "A-3"."""

from bisect import bisect_right
from contextlib import suppress
from string import ascii_lowercase

from pdfminer.utils import format_int_roman

from pdfq.errors import ContentError
from pdfq.extract.trees import read_tree
from pdfq.extract.values import Dictionary, as_dict, as_int, as_name, as_text

LONGEST_PREFIX = 200
LARGEST_SPELT = 3999  # in Roman numerals or letters


class PageLabels:
    """pdfminer's labels come only in sequence, stop at the first bad one, and go from z to aa and ab, not aa and bb."""

    def __init__(self, catalog: Dictionary) -> None:
        self._ranges: dict[int, Dictionary] = {}
        with suppress(ContentError):
            tree = read_tree(catalog.get("PageLabels"))
            self._ranges = {index: as_dict(style) for index, style in tree.items() if type(index) is int}
        self._starts = sorted(self._ranges)

    def of(self, number: int) -> str:
        """A page that the file gives no label has its number, as in viewers."""
        if place := bisect_right(self._starts, number - 1):
            start = self._starts[place - 1]
            style = self._ranges[start]
            with suppress(ContentError):
                numeral = _numeral(as_int(style.get("St"), 1) + number - 1 - start, as_name(style.get("S")))
                return as_text(style.get("P"), LONGEST_PREFIX) + numeral or str(number)
        return str(number)


def _numeral(value: int, style: str) -> str:
    if style not in ("R", "r", "A", "a") or not 0 < value <= LARGEST_SPELT:
        return str(value) if style else ""
    repeats, letter = divmod(value - 1, len(ascii_lowercase))
    numeral = format_int_roman(value) if style in "Rr" else ascii_lowercase[letter] * (repeats + 1)
    return numeral.upper() if style.isupper() else numeral
