"""Reads all the text in a picture: by lines found cheaply, and by the engine's detector where those fail."""

import math
import re
from copy import deepcopy
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pdfq.ocr import script_model
from pdfq.ocr.engines.protocol import Reading
from pdfq.ocr.readings import CERTAIN, PROBABLE, SURE, ReadLine, read_strips
from pdfq.ocr.recogniser import Recogniser
from pdfq.render.geometry import Points
from pdfq.render.picture import Grey, Picture
from pdfq.segment import blobs as ink
from pdfq.segment.blobs import Blobs
from pdfq.segment.cover import Cover
from pdfq.segment.level_lines import LevelLines
from pdfq.segment.lines import Lines, bullet_lines, looks_like_writing, on_plain_ground
from pdfq.segment.ruling_lines import take_rules
from pdfq.segment.strips import Strip, strip_of_quad

DARK = 100
SAMPLE_LINES = 4
PLAINLY_WRITING = 0.85
MIN_LETTERS_OF_GAP = 8
OTHER_DIRECTIONS = 2
SAME_DIRECTION = 4.0
"""In degrees."""
MIN_STRAYS = 4
MANY_STRAYS = 30
FRAGMENT = 6
"""In characters."""
WORDS_OR_FIGURE = r"[-+$€£(]?(\d|\w{3})[\w .,:/%)-]*"
MAX_UNEXPLAINED = 0.2
"""The share of a picture's letters that may be left over before the detector is asked."""
DETECTOR_LETTER = 12.0
"""The height in pixels that letters are scaled to for the detector."""
DETECTOR_PIXELS = 1_500_000


@dataclass
class Scan:
    """What was found in a picture."""

    lines: list[ReadLine] = field(default_factory=list)
    illegible: list[NDArray[np.float64]] = field(default_factory=list)
    """The boxes on the page of each piece of text that could not be read."""
    rules: Points = field(default_factory=lambda: np.empty((0, 2, 2)))
    """Two opposite corners of each, on the page."""
    angle: float = 0.0
    """The direction of most of the text."""


def read_picture(picture: Picture, known: Cover, recogniser: Recogniser, mask: Grey | None = None) -> Scan:
    """Read the text that `known` does not cover. `mask` is the picture's ink, if that has been found."""
    if np.median(picture.pixels[::8, ::8]) < DARK:
        picture, mask = picture.inverted(), None
    return _Reader(picture, ink.ink_mask(picture) if mask is None else mask, known, recogniser).read()


class _View(NamedTuple):
    """A picture turned to some direction, with its rules taken out, and the level lines that are still unknown."""

    level: LevelLines
    lines: Lines
    rules: Points


class _Reader:
    def __init__(self, picture: Picture, mask: Grey, known: Cover, recogniser: Recogniser) -> None:
        self.picture, self.mask = picture, mask
        self.known, self.recogniser = deepcopy(known), recogniser
        self.legible = recogniser.gates.min_line_confidence
        self.scan = Scan()
        self.doubtful: list[Strip] = []
        self.fragments: list[ReadLine] = []
        """A piece of a slanting or upright word can pass for a short level line, so these give way to all others."""
        self.blobs = self._unknown(picture, ink.find_blobs(mask))
        self.height = ink.letter_height(self.blobs)

    def read(self) -> Scan:
        if not self.height:
            return self.scan
        letters = ink.letter_sized(self.blobs, self.height)
        level, lines, self.scan.rules = self._upright(ink.text_direction(letters, self.height))
        self.scan.angle = level.picture.angle
        self._read_light_lines(level.picture)
        short = lines["x1"] - lines["x0"] < 2 * lines["ascent"]
        self._read(level, lines[~short])
        # The letters of a label that runs another way each look like a short line, so those come last.
        self._read_other_directions(letters)
        self._read(level, lines[short])
        self._check(letters)
        for line in sorted(self.fragments, key=lambda line: -line.reading.confidence):
            if not self._is_known(line.strip):
                self._keep(line)
        self._add_bullets(level)
        self.scan.illegible += self._still_doubtful()
        return self.scan

    def _check(self, letters: Blobs) -> None:
        """Turn to the detector if many letters are unexplained, or a line could not be read."""
        strays = self._strays(letters)
        total = len(ink.in_words(letters))
        if len(strays) > max(MAX_UNEXPLAINED * total, MIN_STRAYS) or not self.scan.lines:
            self._read_detected(strays if self.scan.lines else self.blobs)
        elif doubtful := self._still_doubtful():
            points = self.picture.from_page(np.vstack(doubtful).reshape(-1, 2))
            self._read_detected(points.reshape(-1, 4).astype(np.int32))

    def _still_doubtful(self) -> list[NDArray[np.float64]]:
        return [strip.boxes for strip in self.doubtful if not self._is_known(strip)]

    def _unknown(self, picture: Picture, blobs: Blobs) -> Blobs:
        return blobs[~self.known.holds(picture.to_page(ink.centres(blobs)))]

    def _is_known(self, strip: Strip) -> bool:
        return self.known.holds_most(strip.boxes)

    def _strays(self, letters: Blobs) -> Blobs:
        return ink.in_words(self._unknown(self.picture, letters))

    def _view(self, degrees: float, around: Blobs | None = None) -> _View:
        """Of the whole picture, or of the part `around` some blobs."""
        picture = self.picture if around is None else self.picture.cut(*self._surroundings(around))
        picture = picture.turned(degrees)
        mask = self.mask if picture is self.picture else ink.ink_mask(picture)
        height = self.height
        if abs((degrees + 90) % 180 - 90) > SAME_DIRECTION or around is not None:
            height = ink.letter_height(self._unknown(picture, ink.find_blobs(mask))) or height
        picture, mask, rules = take_rules(picture, mask, height)
        level = LevelLines(picture, mask, height, self.known)
        return _View(level, level.lines, picture.to_page(rules[:, :4].reshape(-1, 2, 2).astype(float)))

    def _surroundings(self, blobs: Blobs) -> tuple[Points, float, tuple[float, float]]:
        margin = round(3 * self.height)
        origin = np.maximum(blobs[:, :2].min(axis=0) - margin, 0)
        width, depth = np.minimum(blobs[:, 2:4].max(axis=0) + margin, self.picture.pixels.shape[::-1]) - origin
        return origin.astype(float), 0, (width, depth)

    def _upright(self, degrees: float) -> _View:
        """Shapes tell which way lines run but not which way up they are. Unless that is plain, each way is tried."""
        best = self._view(degrees)
        if _is_plainly_upright(best):
            return best
        best_confidence = self._sample(best)
        for turn, enough in ((180, CERTAIN), (90, PROBABLE), (270, PROBABLE)):
            if best_confidence >= enough:
                break
            view = self._view(degrees + turn)
            if _is_plainly_upright(view):
                return view
            confidence = self._sample(view)
            if confidence >= self.legible and 1 - confidence < (1 - best_confidence) / 2:
                best, best_confidence = view, confidence
        return best

    def _sample(self, view: _View) -> float:
        lines = view.lines[np.argsort(-view.lines["aligned"], kind="stable")[:SAMPLE_LINES]]
        lines["x1"] = np.minimum(lines["x1"], lines["x0"] + 20 * lines["ascent"])
        sample = read_strips(view.level.strips(lines), self.recogniser.on_trial())
        # Any blot passes for a character or two, whichever way up it is.
        confidences = [min(line.reading.confidence, 1.0 if line.characters >= 3 else self.legible) for line in sample]
        return float(np.average(confidences, weights=lines["aligned"] + 1)) if sample else 0.0

    def _read(self, level: LevelLines, lines: Lines, least: float | None = None) -> None:
        """The lines of one view share no ink, so none gives way to another. With `least`, they may be no text."""
        is_writing = looks_like_writing(lines) & (lines["letters"] >= MIN_LETTERS_OF_GAP)
        for line, surely_text in self._recognised(level.strips(lines), is_writing.tolist()):
            if line.is_text(least or self.legible):
                (self.fragments.append if _is_fragment(line) else self._keep)(line)
            elif least is None and _is_long(line.strip) and (surely_text or _shows_writing(line.strip)):
                self.doubtful.append(line.strip)

    def _recognised(self, strips: list[Strip], is_writing: list[bool]) -> list[tuple[ReadLine, bool]]:
        waiting = [pair for pair in zip(strips, is_writing, strict=True) if not self._is_known(pair[0])]
        lines = read_strips([strip for strip, _ in waiting], self.recogniser)
        return sorted(zip(lines, (pair[1] for pair in waiting), strict=True), key=lambda pair: -pair[0].characters)

    def _keep(self, line: ReadLine) -> None:
        self.scan.lines.append(line)
        self.known.add(line.strip.boxes)

    def _add_bullets(self, level: LevelLines) -> None:
        """Recognisers drop a bullet or take it for a letter, and layout needs it to see a list."""
        lines = level.lines
        middles = np.column_stack([(lines["x0"] + lines["x1"]) / 2, lines["baseline"] - lines["ascent"] / 2])
        read = lines[self.known.holds(level.picture.to_page(middles))]
        for strip in level.strips(bullet_lines(level.bullets, read)):
            self.scan.lines.append(ReadLine(strip, Reading("•", 1.0)))

    def _read_light_lines(self, picture: Picture) -> None:
        grounds = ink.dark_grounds(picture.pixels, self.height)
        if not len(grounds):
            return
        negative = picture.cut(grounds[0], 0, tuple(grounds[1] - grounds[0])).inverted()
        level = LevelLines(negative, ink.ink_mask(negative), self.height, self.known)
        lines = level.lines[(level.lines["letters"] >= 3) & (level.lines["ascent"] >= 0.6 * self.height)]
        self._read(level, lines[on_plain_ground(lines, negative.pixels)], PROBABLE)

    def _read_other_directions(self, letters: Blobs) -> None:
        tried = [self.scan.angle]
        for _ in range(OTHER_DIRECTIONS):
            strays = self._strays(letters)
            if len(strays) < MIN_STRAYS:
                return
            candidates = [self.scan.angle + 90, ink.text_direction(strays, self.height)]
            fresh = [a for a in candidates if all(abs((a - b + 90) % 180 - 90) > SAME_DIRECTION for b in tried)]
            if not fresh:
                return
            tried.append(fresh[0])
            view = _words_only(self._view(fresh[0], strays))
            if len(view.lines) and not _is_plainly_upright(view) and (confidence := self._sample(view)) < CERTAIN:
                other = _words_only(self._view(fresh[0] + 180, strays))
                view = other if self._sample(other) > confidence else view
            self._read(view.level, view.lines, SURE)

    def _read_detected(self, strays: Blobs) -> None:
        """Show the detector the part of the picture that holds `strays`, no larger than their size calls for."""
        origin, _, (width, depth) = self._surroundings(strays)
        zoom = min(DETECTOR_LETTER / self.height, 1.0, math.sqrt(DETECTOR_PIXELS / (width * depth)))
        quads = self.recogniser.detect(self.picture.cut(origin, 0, (width, depth), zoom).pixels)
        if quads is None:
            if not self.doubtful and len(strays) >= MANY_STRAYS:
                self.scan.illegible.append(
                    self.picture.to_page(strays[:, :4].reshape(-1, 2).astype(float)).reshape(-1, 4)
                )
            return
        strips = [strip_of_quad(self.picture, np.asarray(quad) / zoom + origin, self.scan.angle) for quad in quads]
        # The detector is the better judge of what is text.
        self.doubtful = []
        for line, surely_text in self._recognised(strips, list(map(_is_long, strips))):
            if not line.is_text(self.legible):
                self.doubtful += [line.strip] * surely_text
            elif not self._is_known(line.strip):
                self._keep(line)


def _is_fragment(line: ReadLine) -> bool:
    is_whole = line.reading.confidence >= CERTAIN and re.fullmatch(WORDS_OR_FIGURE, line.reading.text.strip())
    return line.characters <= FRAGMENT and (not is_whole or any(line.strip.overruns))


def _is_long(strip: Strip) -> bool:
    return strip.picture.pixels.shape[1] > 5 * strip.ascent


def _shows_writing(strip: Strip) -> bool:
    """In many scripts a word is one blob, or letters stand on no common line, so counting them tells little."""
    return script_model.share_of_writing([strip.picture.pixels]) >= PLAINLY_WRITING


def _is_plainly_upright(view: _View) -> bool:
    lines = view.lines[np.argsort(view.lines["x0"] - view.lines["x1"], kind="stable")[: 2 * SAMPLE_LINES]]
    strips = [strip.picture.pixels for strip in view.level.strips(lines) if _is_long(strip)]
    return len(strips) >= 2 and script_model.share_of_writing(strips) >= PLAINLY_WRITING


def _words_only(view: _View) -> _View:
    """Seen sideways, a column of figures is a line too, but its letters are far apart."""
    lines = view.lines[(view.lines["letters"] >= 2) & (view.lines["aligned"] >= 0.5 * view.lines["letters"])]
    is_close = [strip.is_closely_set() for strip in view.level.strips(lines)]
    return view._replace(lines=lines[np.array(is_close, bool)])
