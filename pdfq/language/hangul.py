"""Of Korean's 11,172 syllables, the 2,350 of the national standard KS X 1001 are all that prose needs."""

_SPELT_OUT = b"\xa4\xd4"
"""EUC-KR writes any other syllable as this, and then its three letters."""


def count_rare_syllables(text: str) -> int:
    """How many different syllables of the text are outside the standard."""
    return sum(map(is_rare_syllable, set(text)))


def is_rare_syllable(text: str) -> bool:
    return len(text) == 1 and "\uac00" <= text <= "\ud7a3" and text.encode("euc_kr").startswith(_SPELT_OUT)
