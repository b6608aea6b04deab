"""The last witness: the OCR recogniser reads a few lines, and each reading is a vote on the doubtful glyphs in it."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from pdfq._fast.repair.words import joins
from pdfq.model import Box, PageContent
from pdfq.repair.audit.decision import FALSE, Decision
from pdfq.repair.audit.words import Counted

Recognise = Callable[[PageContent, list[Box]], list[str]]
"""Reads each of some upright lines of a page. A line that cannot be read gives an empty string."""

MOST_LINES = 12
LINES_CONSIDERED = 2000
VOTES_WANTED = 3
MAJORITY = 0.75
KNOWN_SHARE = 0.6
"""How much of a line must be known already, and be read as it is known, for the reading to count."""
FEWEST_KNOWN = 4
UNKNOWN = ""


class SampleLine(NamedTuple):
    content: PageContent
    box: Box
    numbers: list[int]


def vote(
    doubtful: dict[int, Decision], texts: list[str], pages: list[Counted], recognise: Recognise
) -> dict[int, Decision]:
    """Rulings for the glyphs on which the readings agree with each other, and with a candidate from the outline.

    A recogniser writes only its own alphabet, and gives the nearest letter for any other. So its word is not enough.
    """
    doubtful = {number: decision for number, decision in doubtful.items() if decision.candidates}
    by_page = defaultdict(list)
    for line in _covering(_lines(pages, list(doubtful), texts), doubtful):
        by_page[line.content.number].append(line)
    votes: dict[int, Counter[str]] = defaultdict(Counter)
    for lines in by_page.values():
        for line, reading in zip(lines, recognise(lines[0].content, [line.box for line in lines]), strict=True):
            for number, text in _align(line.numbers, reading, texts, doubtful):
                votes[number][text] += 1
    decisions = {}
    for number, tally in votes.items():
        ((text, count),) = tally.most_common(1)
        if count >= MAJORITY * tally.total() and _is_credible(text, doubtful[number].candidates):
            decisions[number] = Decision(FALSE, text, "ocr", (count + 1) / (tally.total() + 2))
    return decisions


def _is_credible(text: str, candidates: tuple[str, ...]) -> bool:
    """An ASCII reading says nothing against a likelier accented or foreign letter, which the engine may not have."""
    return text in candidates and (candidates[0].isascii() or not text.isascii())


def _lines(pages: list[Counted], doubtful: list[int], texts: list[str]) -> list[SampleLine]:
    lines: list[SampleLine] = []
    for content, numbers in pages:
        unknown = np.isin(numbers, doubtful)
        bounds = np.append(np.flatnonzero(joins(content.glyphs) == 0), len(numbers)).tolist()
        for start, stop in pairwise(bounds):
            glyphs, count = content.glyphs[start:stop], unknown[start:stop].sum()
            if 0 < count <= (1 - KNOWN_SHARE) * len(glyphs) and glyphs["angle"][0] == 0:
                corners = glyphs["x0"].min(), glyphs["top"].min(), glyphs["x1"].max(), glyphs["bottom"].max()
                drawn = [number for number in numbers[start:stop].tolist() if number >= 0 and texts[number] != " "]
                lines.append(SampleLine(content, Box(*map(float, corners)), drawn))
            if len(lines) == LINES_CONSIDERED:
                return lines
    return lines


def _covering(lines: list[SampleLine], doubtful: dict[int, Decision]) -> Iterator[SampleLine]:
    """A few lines that show each doubtful glyph a few times."""
    wanted = Counter(dict.fromkeys(doubtful, VOTES_WANTED))
    for _ in range(min(MOST_LINES, len(lines))):
        gains = [sum(wanted[number] for number in set(line.numbers)) for line in lines]
        if not max(gains):
            return
        line = lines.pop(gains.index(max(gains)))
        wanted -= Counter(line.numbers)
        yield line


def _align(numbers: list[int], reading: str, texts: list[str], doubtful: dict[int, Decision]) -> list[tuple[int, str]]:
    """What was read where each doubtful glyph stands, between characters that were read as expected."""
    from difflib import SequenceMatcher

    expected = [(n, c) for n in numbers for c in ((UNKNOWN,) if n in doubtful else texts[n])]
    characters, read = [character for _, character in expected], "".join(reading.split())
    matcher = SequenceMatcher(None, characters, list(read), autojunk=False)
    matched = sum(block.size for block in matcher.get_matching_blocks())
    if matched < max(FEWEST_KNOWN, KNOWN_SHARE * len(expected)):
        return []
    found = []
    for action, start, stop, first, last in matcher.get_opcodes():
        if action != "replace" or any(characters[start:stop]):
            continue
        if stop - start == 1:
            found.append((expected[start][0], read[first:last]))
        elif stop - start == last - first:
            found += zip((number for number, _ in expected[start:stop]), read[first:last], strict=True)
    return found
