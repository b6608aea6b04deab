"""Readings run from left to right, as glyphs do, and layout finds their logical order. Marks follow their letters."""

import re
from itertools import accumulate, pairwise
from unicodedata import bidirectional, category

from pdfq.ocr.engines.protocol import Reading

MIRRORED = str.maketrans("([{<«)]}>»", ")]}>»([{<«")
KINDS = {"R": "R", "AL": "R", "L": "L", "EN": "L", "AN": "L", "CS": "s", "ES": "s", "ET": "u"}
LEFT_TO_RIGHT_RUN = re.compile("u*L+(?:sL+)*u*|.")
"""Latin letters and figures keep their order in a right-to-left word, with their separators and units."""


def is_right_to_left(text: str) -> bool:
    return any(bidirectional(character) in ("R", "AL") for character in text)


def is_mark(character: str) -> bool:
    return category(character)[0] == "M" or character in "\u200c\u200d"


def clusters(text: str) -> list[str]:
    """Each character with the marks that follow it."""
    found: list[str] = []
    for character in text:
        if found and is_mark(character):
            found[-1] += character
        else:
            found.append(character)
    return found


def left_to_right(word: str) -> list[str]:
    """The clusters of a word in logical order, as they stand on the page."""
    parts = clusters(word)
    if not is_right_to_left(word):
        return parts
    kinds = "".join(KINDS.get(bidirectional(part[0]), "n") for part in parts)
    runs = [parts[slice(*match.span())] for match in LEFT_TO_RIGHT_RUN.finditer(kinds)]
    return [part.translate(MIRRORED) for run in reversed(runs) for part in run]


def with_marks_after_letters(reading: Reading) -> Reading:
    """For an engine that gives right-to-left text simply reversed, which puts each mark before its letter."""
    backwards = clusters(reading.text[::-1])
    starts = accumulate(map(len, reversed(backwards)), initial=0)
    order = [index for start, end in pairwise(starts) for index in reversed(range(start, end))]
    sureness = reading.sureness and [reading.sureness[index] for index in order]
    return reading._replace(text="".join(reversed(backwards)), sureness=sureness)
