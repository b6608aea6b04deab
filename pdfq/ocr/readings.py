"""Has strips read, and decides how far to believe each reading."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pdfq.ocr.engines.protocol import Reading
from pdfq.ocr.recogniser import Recogniser
from pdfq.segment.strips import Strip

PROBABLE = 0.8
SURE = 0.9
CERTAIN = 0.97

WIDEST_CHARACTER = 1.7
"""In ascents of ink."""
SHORT_LINE = 3.0
"""In ascents."""
COPIES = 3
STRAY_STROKES = ("", "|", "_", "~", "^", "`", "'", ".", ",")


class ReadLine(NamedTuple):
    strip: Strip
    reading: Reading

    @property
    def characters(self) -> int:
        return len("".join(self.reading.text.split()))

    def is_legible(self, least: float) -> bool:
        return self.characters > 0 and self.reading.confidence >= least

    def skips_letters(self) -> bool:
        """The built-in engines pass over a script that they do not know, and stay sure of the rest."""
        inked = int(np.count_nonzero(self.strip.inked_columns())) / self.strip.ascent
        return inked > WIDEST_CHARACTER * (self.characters + 1)

    def is_text(self, least: float) -> bool:
        """Any blot can pass for a character or two, so those must be read with more confidence."""
        letters = sum(map(str.isalnum, self.reading.text))
        if not letters:
            return self.reading.text.strip() not in STRAY_STROKES and self.is_legible(SURE)
        return self.is_legible(least if letters >= 3 else max(least, PROBABLE))


def read_strips(strips: Sequence[Strip], recogniser: Recogniser) -> list[ReadLine]:
    """Recognisers falter on a lone digit or letter, so a short line in doubt is shown again as a row of copies."""
    lines = list(map(ReadLine, strips, recogniser.read([strip.picture.pixels for strip in strips])))
    if not recogniser.is_built_in:
        return lines
    lines = [ReadLine(line.strip, Reading("", 0.0)) if line.skips_letters() else line for line in lines]
    doubted = [
        index
        for index, (strip, reading) in enumerate(lines)
        if reading.confidence < SURE and strip.picture.pixels.shape[1] <= SHORT_LINE * strip.ascent
    ]
    rows = [np.tile(strips[index].picture.pixels, COPIES) for index in doubted]
    for index, row in zip(doubted, recogniser.read(rows), strict=True):
        text = "".join(row.text.split())
        one = text[: len(text) // COPIES]
        if one and text == one * COPIES and row.confidence > lines[index].reading.confidence:
            lines[index] = ReadLine(strips[index], Reading(one, row.confidence))
    return lines
