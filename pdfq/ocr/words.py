"""Finds where each word of a reading lies in its strip."""

import re
import unicodedata
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from pdfq.ocr.readings import ReadLine
from pdfq.ocr.visual_order import is_right_to_left
from pdfq.segment.strips import blanks_between, widest_blank

WIDE = "\u2e80-\u9fff\uf900-\ufaff\uff00-\uff60"
TOKEN = re.compile(rf"[{WIDE}]|[^\s{WIDE}]+")
"""A word, or one character of a script that is written without spaces."""
MAY_BE_PARTED = re.compile(rf"[^{WIDE}(\[_/-][^{WIDE}.,;:!?)\]_/-]")
EXTRA_BEARINGS = {"1": 0.2, ".": 0.08, ",": 0.05, ":": 0.1, ";": 0.1}
"""In ascents. These narrow characters have wide paper beside them."""
WIDE_GAP = 1.4
"""In ascents. A full-width comma or bracket leaves most of its square empty."""
LIKELY_GAP = 0.28
SURE_GAP = 1.0
"""In ascents. Paper this wide parts two words, even where the engine wrote no space."""


class ReadWord(NamedTuple):
    text: str
    start: float
    """In pixels from the strip's left."""
    end: float
    spaced: bool
    """Whether a space follows."""


def place_words(line: ReadLine) -> list[ReadWord]:
    """Engines place characters only roughly, so words are parted at the widest paper between them."""
    text, shares = line.reading.text, line.reading.positions
    inked = line.strip.inked_columns()
    columns = np.flatnonzero(inked)
    first, last = (columns[0], columns[-1] + 1) if len(columns) else (0, len(inked))
    if shares is not None and len(shares) == len(text):
        positions, slack = np.asarray(shares) * len(inked), 0.0
    elif is_right_to_left(text):
        return [ReadWord(text.strip(), first, last, False)]
    else:
        text = text.strip()
        positions, slack = np.linspace(first, last, 2 * len(text) + 1)[1::2], line.strip.ascent
    positions = np.maximum.accumulate(np.nan_to_num(positions))
    blanks = blanks_between(inked)

    tokens = [match.span() for match in TOKEN.finditer(text)]
    spaces = [widest_blank(blanks, positions[a - 1], positions[b]) for (_, a), (b, _) in pairwise(tokens) if b > a]
    least = SURE_GAP * line.strip.ascent
    if len(spaces) >= 3:
        least = np.clip(0.78 * np.median(np.diff(spaces)), LIKELY_GAP * line.strip.ascent, least)
    gaps = blanks[:, 1] - blanks[:, 0]
    between = np.searchsorted(positions, blanks.mean(axis=1)).tolist()
    breaks = {
        index
        for index, gap in zip(between, gaps, strict=True)
        if not slack and gap >= _least_space(text[index - 1 : index + 1], least, line.strip.ascent)
    }
    tokens = [part for a, b in tokens for part in pairwise([a, *sorted(i for i in breaks if a < i < b), b])]

    words, start = [], float(first)
    for (a, b), (following, _) in pairwise(tokens):
        end, resume = widest_blank(blanks, max(positions[b - 1] - slack, start + 1), positions[following] + slack)
        spaced = following > b or b in breaks
        if re.search(f"[{WIDE}]", text[b - 1] + text[following]) and resume - end < WIDE_GAP * line.strip.ascent:
            end = resume = (end + resume) / 2
            spaced = following > b
        words.append(ReadWord(text[a:b], start, max(end, start + 1), spaced))
        start = max(resume, start + 1)
    return [*words, ReadWord(text[slice(*tokens[-1])], start, max(last, start + 1), False)]


def _least_space(pair: str, between_letters: float, ascent: float) -> float:
    """The paper that parts two characters, in pixels."""
    if not MAY_BE_PARTED.fullmatch(pair) or any(unicodedata.category(each)[0] == "M" for each in pair):
        return SURE_GAP * ascent
    return min(between_letters + ascent * sum(EXTRA_BEARINGS.get(each, 0) for each in pair), SURE_GAP * ascent)
