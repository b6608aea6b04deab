"""Has a second engine read again the words that the first may have wrong, and only those.

EasyOCR gives the nearest character that it has for one that it lacks, with confidence, so that `£450` comes out as
`8450`. Its figures and signs are therefore in doubt however sure it is.
"""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np

from pdfq.ocr.engines.protocol import Reading
from pdfq.ocr.languages import Spelling
from pdfq.render.picture import Grey
from pdfq.segment.strips import blanks_between, columns_with_ink, paper_shade, widest_blank

# How sure the first engine must be of a word's least sure character, for the word to stand.
SURE_OF_WORD = 0.75
SURE_OF_CAPITALS = 0.95
SURE_OF_ODD_WORD = 0.99
ODD_BITS = 4.5
"""A word that costs more for each character is odd. One with a capital may be a name."""
SURE_SECOND_READING = 0.8
PLAIN_WORD = re.compile(r"\(?([^\W\d_]+(?:-[^\W\d_]+)*)-?\)?[.,;:]?")
NARROW = "fijlrtI.,;:()-"
WIDEST_PITCH = 1.25
SPACED_PUNCTUATION = re.compile(r"(\S{1,4}[,;:]|[=<>]) (?=(\S{1,4}))")
OTHER_SCRIPTS = re.compile("[\u2e80-\uffff]")
"""The second engine sees these in smudges."""
WESTERN_SIGNS = str.maketrans("（），：；？！［］〈〉", "(),:;?![]⟨⟩")
MARGIN = 0.16
"""In heights of the line."""
FRINGE = 3
"""In pixels, for a letter's blurred edge and the tail of a comma."""


class Doubt(NamedTuple):
    """Some words that follow one another."""

    start: int
    end: int
    left: int
    """In pixels."""
    right: int


def proofread(
    readings: Sequence[Reading],
    lines: Sequence[Grey],
    spelling: Spelling | None,
    read: Callable[[list[Grey]], list[Reading]],
) -> list[Reading]:
    doubts = [(index, doubt) for index, line in enumerate(lines) for doubt in _doubts(readings[index], line, spelling)]
    pieces = [_cut(lines[index], doubt) for index, doubt in doubts]
    results = list(readings)
    for (index, doubt), piece, second in reversed(list(zip(doubts, pieces, read(pieces), strict=True))):
        left = doubt.left - (piece.shape[1] - doubt.right + doubt.left) / 2
        places = [(left + share * piece.shape[1]) / lines[index].shape[1] for share in second.positions or ()]
        results[index] = _settled(results[index], doubt, second._replace(positions=places))
    return results


def _doubts(reading: Reading, line: Grey, spelling: Spelling | None) -> Iterator[Doubt]:
    text, width = reading.text, line.shape[1]
    if not reading.positions or not reading.sureness:
        yield Doubt(0, len(text), 0, width)
        return
    words = [match.span() for match in re.finditer(r"\S+", text)]
    blanks, xs = blanks_between(columns := columns_with_ink(line)), np.multiply(reading.positions, width)
    first, last = int(columns.argmax()), width - int(columns[::-1].argmax())
    gaps = [(0, first), *(widest_blank(blanks, xs[a - 1], xs[b]) for (_, a), (b, _) in pairwise(words)), (last, width)]
    # A word that is too wide for its letters has lost one.
    pitches = np.diff(np.ravel(gaps))[1::2] / [sum(map(usual_width, text[a:b])) for a, b in words]
    is_whole = pitches <= WIDEST_PITCH * np.median(pitches)
    is_sure = is_whole & [min(reading.sureness[a:b]) >= _sureness_needed(text[a:b], spelling) for a, b in words]
    for are_sure, group in groupby(range(len(words)), is_sure.__getitem__):
        if not are_sure:
            indices = list(group)
            before, after = gaps[indices[0]], gaps[indices[-1] + 1]
            left, right = round(max(sum(before) / 2, before[1] - FRINGE)), round(min(sum(after) / 2, after[0] + FRINGE))
            yield Doubt(words[indices[0]][0], words[indices[-1]][1], left, max(right, left + 1))


def usual_width(character: str) -> float:
    return 0.55 if character in NARROW else 1.5 if character in "mwMW" else 1.3 if character.isupper() else 1.0


def _sureness_needed(word: str, spelling: Spelling | None) -> float:
    if not (match := PLAIN_WORD.fullmatch(word)) or not (word.islower() or word.istitle() or word.isupper()):
        return math.inf
    letters = match[1]
    is_odd = spelling is not None and spelling(f" {letters.lower()} ") > ODD_BITS * (len(letters) + 1)
    if is_odd:
        return math.inf if letters.istitle() else SURE_OF_ODD_WORD
    return SURE_OF_WORD if letters.islower() else SURE_OF_CAPITALS


def _cut(line: Grey, doubt: Doubt) -> Grey:
    margin = round(MARGIN * len(line))
    return np.pad(line[:, doubt.left : doubt.right], [(0, 0), (margin, margin)], constant_values=paper_shade(line))


def _settled(first: Reading, doubt: Doubt, second: Reading) -> Reading:
    """The second engine is the better one, so its words stand unless it is the less sure."""
    positions, sureness, place = list(first.positions or ()), list(first.sureness or ()), slice(doubt.start, doubt.end)
    ours = Reading.of(first.text[place], positions[place], sureness[place])
    text = second.text.translate(WESTERN_SIGNS)
    if not second.positions or not second.sureness or OTHER_SCRIPTS.search(text):
        return first
    our_least = min(ours.sureness or [0.0])
    if second.confidence < min((ours.confidence + our_least) / 2, SURE_SECOND_READING):
        return first
    if text.lower() == ours.text.lower() and min(second.sureness) < our_least:
        return first
    places, sure = list(second.positions), list(second.sureness)
    # It often drops the space after a comma, which runs a list of figures into one.
    for before, after in SPACED_PUNCTUATION.findall(ours.text):
        if (found := text.find(before + after)) >= 0 and text.count(before + after) == 1:
            at = found + len(before)
            text = f"{text[:at]} {text[at:]}"
            places.insert(at, (places[at - 1] + places[at]) / 2)
            sure.insert(at, 1.0)
    text = text.replace("°℃", "°C")
    positions[place], sureness[place] = places, sure
    return Reading.of(first.text[: doubt.start] + text + first.text[doubt.end :], positions, sureness)
