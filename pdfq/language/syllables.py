"""The grammar and order of syllables in the Indic scripts, Thai, Lao, Tibetan, Burmese and Khmer."""

from collections.abc import Sequence

from pdfq._fast.language.grammar import find_faults
from pdfq._fast.language.order import order_pieces
from pdfq.model import to_codepoints


def in_logical_order(pieces: Sequence[str]) -> str:
    """The text of some glyphs, given in the order drawn. docs/scripts.md says what each kind of glyph stands for.

    >>> in_logical_order(["ि", "ह", "ं", "द", "ी"])
    'हिंदी'
    >>> in_logical_order(["ध", "म", "र्"])
    'धर्म'
    """
    return order_pieces(list(pieces))


def count_faults(text: str) -> int:
    """How many marks and vowel signs stand where their script does not allow them.

    >>> count_faults("हिंदी"), count_faults("िहंदी")
    (0, 1)
    """
    return len(find_faults(to_codepoints(text)))
