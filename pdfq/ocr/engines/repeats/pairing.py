"""Finds which glyph each character of a reading was read from, in the words where that is plain."""

import re
from bisect import bisect, bisect_left
from collections.abc import Sequence
from itertools import accumulate, groupby, pairwise
from typing import NamedTuple

import numpy as np

from pdfq.ocr.engines.proofreading import usual_width
from pdfq.ocr.engines.repeats.specimens import MAYBE_BROKEN, UNNAMED, NamedGlyphs
from pdfq.segment.glyphs import LineGlyphs

# In ascents.
NO_SPACE = 0.13
"""The most paper, beyond the usual, that is surely no space."""
REACH = 0.3
"""How far from its glyph an engine may place a character."""
NARROWER, WIDER = 0.22, 0.33
"""How far a glyph's width may be from its characters'. One that is narrower may be half of a broken letter."""
LETTER_MARGIN = 0.05

SURE_ALONE = 0.9
"""One specimen is enough if its word was read this surely, and had a glyph for each character."""
ONE_GLYPH_EACH = re.compile(r"(?:[^\W_]|[-.,;:()\[\]/=+])+")
"""Other signs, such as quotes and per cent, come in several glyphs."""


class PlacedCharacter(NamedTuple):
    text: str
    x: float
    sureness: float


def paired(characters: Sequence[PlacedCharacter], glyphs: LineGlyphs) -> NamedGlyphs:
    spans, count = glyphs.boxes[:, [0, 2]].tolist(), len(glyphs.boxes)
    read = NamedGlyphs([UNNAMED] * count, np.full(count, np.nan), np.zeros(count), np.full((count, 2), np.nan))
    breaks = (np.flatnonzero(glyphs.extra_paper > NO_SPACE) + 1).tolist()
    edges, places = [0, *breaks, count], [(spans[index - 1][1] + spans[index][0]) / 2 for index in breaks]
    words = [list(word) for is_space, word in groupby(characters, lambda each: each.text == " ") if not is_space]
    # Each word runs from the last wide gap before its first character to the first after its last.
    ranges = [(edges[bisect(places, word[0].x)], edges[bisect(places, word[-1].x) + 1]) for word in words]
    for word, (start, end) in zip(words, ranges, strict=True):
        if end - start > len(word):
            is_alone = sum(start < other_end and other_start < end for other_start, other_end in ranges) == 1
            if is_alone and ONE_GLYPH_EACH.fullmatch("".join(each.text for each in word)):
                read.names[start:end] = [MAYBE_BROKEN] * (end - start)
        elif end > start and (shares := _shared_out(word, spans[start:end], glyphs.ascent)):
            read.names[start:end] = ["".join(each.text for each in share) for share in shares]
            read.sureness[start:end] = [min(each.sureness for each in share) for share in shares]
            is_plain = len(shares) == len(word) and read.sureness[start:end].min() >= SURE_ALONE
            read.weights[start:end] = 1.0 if is_plain else 0.5
            read.bearings[start : end - 1, 1] = read.bearings[start + 1 : end, 0] = glyphs.extra_paper[start : end - 1]
    return read


def _shared_out(word: list[PlacedCharacter], spans: list[list[int]], ascent: int) -> list[list[PlacedCharacter]] | None:
    """The characters of each glyph, if their widths and their places agree. Letters that touch share one."""
    margin = LETTER_MARGIN * ascent
    borders = [spans[0][0] - margin, *((a[1] + b[0]) / 2 for a, b in pairwise(spans)), spans[-1][1] + margin]
    usual = [0.0, *accumulate(usual_width(each.text) for each in word)]
    usual = [borders[0] + each * (borders[-1] - borders[0]) / usual[-1] for each in usual]
    middles = [(a + b) / 2 for a, b in pairwise(usual)]
    cuts = range(len(borders)) if len(word) == len(spans) else [bisect_left(middles, each) for each in borders]
    for (first, last), (left, right), (x0, x1) in zip(pairwise(cuts), pairwise(borders), spans, strict=True):
        if first >= last or not -NARROWER <= (right - left - usual[last] + usual[first]) / ascent <= WIDER:
            return None
        if word[first].x < x0 - REACH * ascent or word[last - 1].x > x1 + REACH * ascent:
            return None
    return [word[first:last] for first, last in pairwise(cuts)]
