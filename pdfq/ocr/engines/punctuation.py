"""Checks a reading's punctuation, capitals and accents against the ink.

EasyOCR often takes a stop for a colon, a comma for a semicolon, a minus for a tilde and a slash for an l, or drops
them, which spoils sentences and figures alike. The shapes are simple enough to tell apart by measuring.
"""

import re
from bisect import bisect
from collections.abc import Container, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pdfq._fast.render import pixels as kernels
from pdfq.ocr.engines.protocol import Reading
from pdfq.render.picture import Grey, inked
from pdfq.segment.blobs import baseline_and_ascent, centres, sizes
from pdfq.segment.strips import HAIRLINE, darkness_of

MISREAD_STOPS = {".": ".,", ",": ",.", ":": ":.;,", ";": ";,:.", "_": ".,", "-": ".,"}
"""What the engine writes, and what may be there, the likeliest first."""
MISREAD_DASHES = "-~_"
MISREAD_SLASHES = "/lI1J"
DOUBTFUL_CAPITAL = re.compile(r"[COSUVWXZ](?=[a-z])|(?<=[a-z])[COSUVWXZ]")
"""These differ from their small letters only in size."""
HAS_MARK_ABOVE = re.compile("[ij'\"`^*\x80-\uffff]")
STANDS_APART = re.compile(r"[\W_ij]")
DESCENDS = re.compile(r"[^a-ehik-or-xA-IK-PR-Z]")
UNEXPLAINED = 0.5
CONFIRMED = 0.99
NEIGHBOURS = 9
CLEAR_ASCENT = 20
"""In pixels. In smaller type a comma may lose its tail."""

# In ascents.
REACH = 0.45
"""How far from its ink the engine may place a character."""
STOP_DEPTH = 0.05
COMMA_DEPTH = 0.15
WORD_GAP = 0.3

SLASH_SLANT = 0.22
"""Beyond the slant of the letters beside it, which may be italic."""


class Stop(NamedTuple):
    x: float
    readings: str
    """What it may be, the likeliest first."""
    ends_word: bool
    is_enclosed: bool
    is_solid: bool
    """Whether it is too heavy to be a speck, or a piece of a broken letter."""


class Shapes:
    """The blobs of one line."""

    def __init__(self, line: Grey) -> None:
        self.runs = kernels.runs(inked(line).view(np.uint8))
        blobs, self.blob_of = kernels.blobs(self.runs)
        self.x0, self.top, self.x1, self.bottom, self.area = blobs.T
        self.width, self.height = sizes(blobs)
        self.middle = centres(blobs)[:, 0]
        self._line = line
        self.letters = np.flatnonzero((self.height >= 0.5 * self.height.max(initial=0)) & (self.top > 0))
        self.ascent = self.baseline = 0.0
        if len(self.letters):
            self.baseline, self.ascent = baseline_and_ascent(blobs[self.letters])

    def _nearby(self, index: int) -> NDArray[np.intp]:
        return self.letters[np.argsort(np.abs(self.middle[self.letters] - self.middle[index]))[:NEIGHBOURS]]

    def _baseline(self, index: int) -> float:
        nearby = self._nearby(index)
        return np.sort(self.bottom[nearby])[len(nearby) // 3]

    def _others(self, index: int, baseline: float) -> NDArray[np.bool_]:
        """The other blobs of this line, without the tips of the lines above and below."""
        others = (self.top < baseline) & (self.bottom > baseline - 0.85 * self.ascent)
        others[index] = False
        return others

    def _gaps(self, index: int, others: NDArray[np.bool_]) -> tuple[float, float]:
        """The paper on each side of a blob, in ascents."""
        before = self.x0[index] - self.x1[others & (self.x0 <= self.x0[index])].max(initial=-(2**20))
        after = self.x0[others & (self.x1 >= self.x1[index])].min(initial=2**20) - self.x1[index]
        return before / self.ascent, after / self.ascent

    def stops(self) -> Iterator[Stop]:
        """Small blobs that sit on the baseline just after a letter."""
        ascent = self.ascent
        is_small = (self.width <= 0.42 * ascent) & (self.height <= 0.6 * ascent) & (self.area >= 0.008 * ascent**2)
        for index in np.flatnonzero(is_small & (self.height >= 0.6 * self.width) & (self.area >= 3)).tolist():
            x, width, height, baseline = (
                self.middle[index],
                self.width[index],
                self.height[index],
                self._baseline(index),
            )
            depth = (self.bottom[index] - baseline) / ascent
            if not (-0.1 <= depth <= 0.45 and -0.35 * ascent <= self.top[index] - baseline <= 0):
                continue
            others = self._others(index, baseline)
            above = others & (self.x0 <= x + 0.15 * ascent) & (self.x1 >= x) & (self.bottom < self.top[index])
            dots = above & is_small & (self.height <= 0.35 * ascent)
            before, after = self._gaps(index, others & ~dots)
            if before > 0.75 or max(before, after) < 0:
                continue
            stop, comma = ":;" if dots.any() else ".,"
            is_round = height <= 1.35 * width
            readings = stop + comma if is_round and depth < COMMA_DEPTH else comma + stop
            is_stop = depth <= STOP_DEPTH and height <= 1.15 * width and ascent >= CLEAR_ASCENT
            is_clear = is_stop or (depth >= COMMA_DEPTH and height >= 0.3 * ascent and not is_round)
            is_solid = (
                min(before, after) > 0
                and min(width, height) >= max(2, 0.1 * ascent)
                and 2 * self.area[index] >= width * height
            )
            yield Stop(
                x,
                readings[0] if is_clear else readings,
                after > WORD_GAP,
                after < 0.6 * WORD_GAP,
                is_solid and not dots.any(),
            )

    def dashes(self) -> Iterator[int]:
        """Flat, solid blobs that stand alone at half height."""
        is_flat = (self.width >= 1.8 * self.height) & (self.area >= 0.7 * self.width * self.height)
        for index in np.flatnonzero(
            is_flat & (self.width >= 0.25 * self.ascent) & (self.height <= 0.25 * self.ascent)
        ).tolist():
            baseline = self._baseline(index)
            is_alone = min(self._gaps(index, self._others(index, baseline))) >= 0
            if is_alone and 0.15 <= (baseline - self.bottom[index]) / self.ascent <= 0.6:
                yield index

    def marks(self) -> Iterator[tuple[float, re.Pattern[str]]]:
        """The middle of each mark that is beside, over or under a letter, and the characters that have such a one."""
        ascent = self.ascent
        is_small = np.maximum(self.width, self.height) <= 0.55 * ascent
        is_mark = is_small & (self.area >= max(0.008 * ascent**2, 3)) & (self.top > 0) & (self.top < self.baseline)
        for index in np.flatnonzero(is_mark & ~self._is_piece_of_letter()).tolist():
            near = ~is_small & (self.x0 < self.x1[index] + 2) & (self.x1 > self.x0[index] - 2)
            is_over = (
                (self.x0 <= self.middle[index]) & (self.x1 >= self.middle[index]) & (self.top > self.bottom[index])
            )
            if not near.any():
                yield self.middle[index], STANDS_APART
            elif (near & is_over).any() and self.bottom[index] <= self.baseline - 0.68 * ascent:
                yield self.middle[index], HAS_MARK_ABOVE
        for index in np.flatnonzero(~is_small & (self.bottom > self.baseline + 0.2 * ascent)).tolist():
            if self.bottom[index] > self._baseline(index) + 0.2 * ascent:
                yield self.middle[index], DESCENDS

    def _is_piece_of_letter(self) -> NDArray[np.bool_]:
        """Which blobs a faint stroke ties to more ink within the height of an x."""
        runs = kernels.runs((darkness_of(self._line) >= 0.7 * HAIRLINE).view(np.uint8))
        wholes, whole_of = kernels.blobs(runs)
        if not len(wholes):
            return np.zeros(len(self.area), bool)
        places, faint_places = (each[:, 0] * self._line.shape[1] + each[:, 1] for each in (self.runs, runs))
        whole = np.zeros(len(self.area), int)
        whole[self.blob_of] = whole_of[np.searchsorted(faint_places, places, side="right") - 1]
        return (sizes(wholes)[1][whole] > 0.55 * self.ascent) & (self.bottom > self.baseline - 0.68 * self.ascent)

    def is_short_at(self, x: float) -> bool:
        """Whether the letter there is no taller than an x."""
        nearest = self.letters[np.abs(self.middle[self.letters] - x).argmin()]
        is_there = self.x0[nearest] - 0.1 * self.ascent <= x <= self.x1[nearest]
        return bool(is_there and max(self.height[nearest], self.baseline - self.top[nearest]) < 0.83 * self.ascent)

    def slashes(self) -> Iterator[float]:
        """The middles of the tall, straight strokes that lean further than the letters beside them."""
        blob_of, counts = self.blob_of, np.bincount(self.blob_of)

        def mean(values: NDArray[np.floating]) -> NDArray[np.floating]:
            return np.bincount(blob_of, values) / counts

        x, y = self.runs[:, 1:].mean(axis=1), self.runs[:, 0].astype(float)
        x, y = x - mean(x)[blob_of], y - mean(y)[blob_of]
        slants = -mean(x * y) / np.maximum(mean(y * y), 1)
        is_straight = mean((x + slants[blob_of] * y) ** 2) <= (0.035 * self.ascent) ** 2
        for index in np.flatnonzero(
            is_straight & (slants >= SLASH_SLANT) & (self.height >= 0.85 * self.ascent)
        ).tolist():
            beside = self._nearby(index)[1:5]
            if len(beside) and slants[index] >= np.median(slants[beside]) + SLASH_SLANT:
                yield self.middle[index]


class Characters:
    """A reading that is being corrected."""

    def __init__(self, text: str, xs: list[float], sureness: Sequence[float], ascent: float) -> None:
        self.text, self.xs, self.sureness, self.ascent = list(text), xs, list(sureness), ascent

    def at(self, index: int) -> str:
        return self.text[index] if 0 <= index < len(self.text) else " "

    def nearest(self, x: float, among: Container[str], reach: float) -> int | None:
        near = [i for i, character in enumerate(self.text) if character in among and abs(self.xs[i] - x) <= reach]
        return min(near, key=lambda index: abs(self.xs[index] - x), default=None)

    def insert(self, index: int, character: str, x: float) -> None:
        self.text.insert(index, character)
        self.xs.insert(index, x)
        self.sureness.insert(index, 1.0)

    def doubt_unless_explained(self, x: float, explains: re.Pattern[str]) -> None:
        """A mark that no character accounts for is an accent or a sign that the engine dropped."""
        near = sorted(range(len(self.text)), key=lambda index: abs(self.xs[index] - x))[:3]
        near = [index for index in near if self.text[index] != " "][:2]
        if near and not any(explains.match(self.text[index]) for index in near):
            self.sureness[near[0]] = min(self.sureness[near[0]], UNEXPLAINED)

    def put_stop(self, stop: Stop) -> None:
        index = self.nearest(stop.x, MISREAD_STOPS, REACH * self.ascent)
        if index is not None:
            possible = [each for each in MISREAD_STOPS[self.text[index]] if each in stop.readings]
            self.text[index] = [*possible, *stop.readings][0]
            if len(stop.readings) == 1 or self.text[index] == stop.readings[0] == ",":
                self.sureness[index] = max(self.sureness[index], CONFIRMED)
            if index and self.at(index - 1) == " " and self.text[index] in ".," and stop.ends_word:
                del self.text[index - 1], self.xs[index - 1], self.sureness[index - 1]
            return
        # One that the engine dropped belongs at the end of a word or within a figure. Elsewhere it is a speck.
        index = bisect(self.xs, stop.x)
        index -= index > 0 and self.at(index - 1) == " "
        before, after = self.at(index - 1), self.at(index)
        if stop.is_solid and stop.is_enclosed and after == " " and (before + self.at(index + 1)).isalnum():
            self.text[index] = stop.readings[0]
            return
        ends_word = stop.ends_word and (before.isalnum() or before in ")]%\"'") and after == " "
        if (
            stop.is_solid
            and (ends_word or (before + after).isdigit())
            and stop.x - self.xs[index - 1] > self.ascent / 4
        ):
            self.insert(index, stop.readings[0], stop.x)

    def put_dash(self, x0: float, x1: float) -> None:
        x = (x0 + x1) / 2
        index = self.nearest(x, MISREAD_DASHES, REACH * self.ascent + (x1 - x0) / 2)
        if index is not None:
            self.text[index] = "-"
            return
        index = bisect(self.xs, x)
        is_sign = self.at(index - 1) == " " and self.at(index).isdigit() and x1 - x0 <= self.ascent
        if is_sign and 0 < self.xs[index] - x1 < 0.7 * self.ascent:
            self.insert(index, "-", x)


def corrected(reading: Reading, line: Grey) -> Reading:
    shapes, width = Shapes(line), line.shape[1]
    if not reading.positions or not reading.sureness or not shapes.ascent > 0:
        return reading
    characters = Characters(
        reading.text, [share * width for share in reading.positions], reading.sureness, shapes.ascent
    )
    for stop in shapes.stops():
        characters.put_stop(stop)
    for index in shapes.dashes():
        characters.put_dash(shapes.x0[index], shapes.x1[index])
    for x in shapes.slashes():
        if (found := characters.nearest(x, MISREAD_SLASHES, 0.7 * REACH * shapes.ascent)) is not None:
            characters.text[found] = "/"
    for match in DOUBTFUL_CAPITAL.finditer("".join(characters.text)):
        if shapes.is_short_at(characters.xs[match.start()]):
            characters.text[match.start()] = match[0].lower()
    for x, explains in shapes.marks():
        characters.doubt_unless_explained(x, explains)
    return Reading.of("".join(characters.text), [x / width for x in characters.xs], characters.sureness)
