"""A line in which the known words have been spelt from specimens, and the rest is left for an engine."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np

from pdfq.ocr.engines.protocol import Reading
from pdfq.ocr.engines.repeats.pairing import NO_SPACE, ONE_GLYPH_EACH, PlacedCharacter, paired
from pdfq.ocr.engines.repeats.specimens import UNNAMED, NamedGlyphs
from pdfq.render.picture import Grey
from pdfq.segment.blobs import Blobs
from pdfq.segment.glyphs import LineGlyphs
from pdfq.segment.strips import paper_shade

# In ascents.
SPACE = 0.2
"""The least paper, beyond what the two glyphs usually have between them, that is surely a space."""
UNKNOWN_BEARING = 0.05
MARGIN = 0.25
"""The paper on each side of the words that are left for the engine."""

SHARE_OF_USUAL_SPACE = 0.55
NEEDS_CONTEXT = re.compile(
    r"""(?<![^\W\d_]) l (?![a-z]{2}) | (?<=[A-Z]) l (?![a-z]) | (?<=[A-Z]{2}) l | (?<![^\W_]) l [^aeiouy]
    | (?<![^\W_]) [IO] (?![A-Z]{2}) | [a-z][A-Z] | [^\W\d_]\d | \d[^\W\d_]""",
    re.VERBOSE,
)
"""In many faces l, I and 1 have one shape, as O and 0 do, and a small c is a C of a smaller size."""


class GlyphRun(NamedTuple):
    """Some glyphs that follow one another, with a sure space on each side."""

    start: int
    end: int
    is_spelt: bool


class SpeltLine:
    def __init__(self, pixels: Grey, glyphs: LineGlyphs, named: NamedGlyphs) -> None:
        self.glyphs, self._width = glyphs, pixels.shape[1]
        words = list(_words(glyphs, named))
        self._spelt = [_spelt(word, glyphs, named) for word in words if word.is_spelt]
        self.rest: Grey | None = None if self._spelt else pixels
        """What an engine has to read: the line without its spelt words."""
        self._columns, self._joints = np.arange(self._width), list[int]()
        runs = [list(run) for is_spelt, run in groupby(words, lambda word: word.is_spelt) if not is_spelt]
        if self._spelt and runs:
            self._join(pixels, [glyphs.boxes[run[0].start : run[-1].end] for run in runs])

    def _join(self, pixels: Grey, sections: list[Blobs]) -> None:
        """Set the sections side by side, and note where each column came from."""
        margin = round(MARGIN * self.glyphs.ascent)
        limits = [(max(boxes[:, 0].min() - 1, 0), min(boxes[:, 2].max(), self._width - 1)) for boxes in sections]
        columns = [np.arange(left - margin, right + margin + 1) for left, right in limits]
        within = [each.clip(*limit) for each, limit in zip(columns, limits, strict=True)]
        self._columns, self._joints = np.concatenate(within), np.cumsum(list(map(len, columns)))[:-1].tolist()
        self.rest = pixels.take(self._columns, axis=1)
        self.rest[:, self._columns != np.concatenate(columns)] = paper_shade(pixels)

    def finished(self, rest: Reading) -> tuple[Reading, NamedGlyphs]:
        """Given the reading of its rest: the whole line's, and the names that the engine gave to glyphs."""
        sections = self._placed(rest)
        read = paired([each for section in sections for each in (*section, PlacedCharacter(" ", 0, 1))], self.glyphs)
        if not self._spelt:
            return rest, read
        parts = sorted([*self._spelt, *filter(None, map(_stripped, sections))], key=lambda part: part[0].x)
        written = [*parts[0]]
        for part in parts[1:]:
            written += [PlacedCharacter(" ", (written[-1].x + part[0].x) / 2, 1.0), *part]
        texts, xs, sureness = zip(*written, strict=True)
        return Reading.of("".join(texts), [x / self._width for x in xs], sureness), read

    def _placed(self, rest: Reading) -> list[list[PlacedCharacter]]:
        """The characters of each section, at their places in the whole line."""
        sections: list[list[PlacedCharacter]] = [[] for _ in range(len(self._joints) + 1)]
        places = np.multiply(rest.positions or (), len(self._columns)).astype(int).clip(0, len(self._columns) - 1)
        characters = map(PlacedCharacter, rest.text, self._columns[places].tolist(), rest.sureness or ())
        for character, section in zip(characters, np.searchsorted(self._joints, places).tolist(), strict=True):
            sections[section].append(character)
        return sections


def _words(glyphs: LineGlyphs, named: NamedGlyphs) -> Iterator[GlyphRun]:
    """A gap that may or may not be a space lies within a word, and leaves that word to the engine."""
    sides = np.column_stack([named.bearings[:-1, 1], named.bearings[1:, 0]])
    paper = glyphs.extra_paper - np.fmax(sides, 0).sum(axis=1)
    is_space = paper - UNKNOWN_BEARING * np.isnan(sides).sum(axis=1) >= SPACE
    if spaces := sorted(paper[is_space].tolist()):
        is_space &= paper >= SHARE_OF_USUAL_SPACE * spaces[(len(spaces) - 1) // 2]
    is_close = (paper <= NO_SPACE).tolist()
    for start, end in pairwise([0, *(np.flatnonzero(is_space) + 1).tolist(), len(named.names)]):
        is_known = UNNAMED not in named.names[start:end] and all(is_close[start : end - 1])
        text = "".join(named.names[start:end])
        yield GlyphRun(start, end, bool(is_known and ONE_GLYPH_EACH.fullmatch(text) and not NEEDS_CONTEXT.search(text)))


def _spelt(word: GlyphRun, glyphs: LineGlyphs, named: NamedGlyphs) -> list[PlacedCharacter]:
    place = slice(word.start, word.end)
    own = zip(named.names[place], glyphs.boxes[place].tolist(), named.sureness[place].tolist(), strict=True)
    return [
        PlacedCharacter(character, x0 + (x1 - x0) * (index + 0.5) / len(name), sureness)
        for name, (x0, _, x1, _), sureness in own
        for index, character in enumerate(name)
    ]


def _stripped(characters: list[PlacedCharacter]) -> list[PlacedCharacter]:
    text = "".join(each.text for each in characters)
    return characters[len(text) - len(text.lstrip()) : len(text.rstrip())]
