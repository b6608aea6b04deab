"""Reads all the text in a picture: by lines found cheaply, and by the engine's detector where those fail."""

import math
import re
from copy import deepcopy
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pdfq.ocr.engines.choice import Recogniser
from pdfq.ocr.engines.protocol import Reading
from pdfq.ocr.readings import CERTAIN, LEGIBLE, PROBABLE, SURE, ReadLine, read_strips
from pdfq.render.geometry import Points
from pdfq.render.picture import Picture
from pdfq.segment import blobs as ink
from pdfq.segment.blobs import Blobs
from pdfq.segment.cover import Cover
from pdfq.segment.lines import Lines, bullet_lines, find_lines, looks_like_writing, on_plain_ground
from pdfq.segment.ruling_lines import take_rules
from pdfq.segment.strips import Strip, strip_of_quad, strips_of_lines

SAMPLE_LINES = 4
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


class _View(NamedTuple):
    """A picture turned to some direction, with its rules taken out, and the level lines that are still unknown."""

    picture: Picture
    lines: Lines
    bullets: Blobs
    rules: Points


def read_picture(picture: Picture, known: Cover, recogniser: Recogniser) -> Scan:
    """Read the text that `known` does not cover."""
    return _Reader(picture, known, recogniser).read()


class _Reader:
    def __init__(self, picture: Picture, known: Cover, recogniser: Recogniser) -> None:
        self.picture = picture.inverted() if np.median(picture.pixels[::8, ::8]) < 100 else picture
        self.known_before, self.known, self.recogniser = known, deepcopy(known), recogniser
        self.scan = Scan()
        self.doubtful: list[Strip] = []
        self.blobs = self._unknown(self.picture, ink.find_blobs(ink.ink_mask(self.picture)))
        self.height = ink.letter_height(self.blobs)

    def read(self) -> Scan:
        if not self.height:
            return self.scan
        letters = ink.letter_sized(self.blobs, self.height)
        view = self._upright(ink.text_direction(letters, self.height))
        self.scan.angle, self.scan.rules = view.picture.angle, view.rules
        self._read_light_lines(view.picture)
        short = view.lines["x1"] - view.lines["x0"] < 2 * view.lines["ascent"]
        self._read(view.picture, view.lines[~short], LEGIBLE)
        # The letters of a label that runs another way each look like a short line, so those come last.
        self._read_other_directions(letters)
        self._read(view.picture, view.lines[short], LEGIBLE)
        self._check(letters)
        self._add_bullets(view)
        self.scan.illegible += self._still_doubtful()
        return self.scan

    def _check(self, letters: Blobs) -> None:
        """Turn to the detector if many letters are unexplained, or a line could not be read."""
        # A piece of a slanting word can pass for a short level line, so those give way to what the detector finds.
        lines, self.scan.lines, self.known = self.scan.lines, [], deepcopy(self.known_before)
        fragments = []
        for line in lines:
            is_whole = line.reading.confidence >= CERTAIN and re.fullmatch(WORDS_OR_FIGURE, line.reading.text.strip())
            if line.characters <= FRAGMENT and not is_whole:
                fragments.append(line)
            else:
                self._keep(line)
        strays = self._strays(letters)
        total = len(ink.in_words(letters))
        if len(strays) > max(MAX_UNEXPLAINED * total, MIN_STRAYS) or not self.scan.lines:
            self._read_detected(strays if self.scan.lines else self.blobs)
        elif doubtful := self._still_doubtful():
            points = self.picture.from_page(np.vstack(doubtful).reshape(-1, 2))
            self._read_detected(points.reshape(-1, 4).astype(np.int32))
        for line in fragments:
            if not self._is_known(line.strip):
                self._keep(line)

    def _still_doubtful(self) -> list[NDArray[np.float64]]:
        return [strip.boxes() for strip in self.doubtful if not self._is_known(strip)]

    def _unknown(self, picture: Picture, blobs: Blobs) -> Blobs:
        return blobs[~self.known.holds(picture.to_page(ink.centres(blobs)))]

    def _is_known(self, strip: Strip) -> bool:
        return self.known.holds_most(strip.boxes())

    def _strays(self, letters: Blobs) -> Blobs:
        return ink.in_words(self._unknown(self.picture, letters))

    def _view(self, degrees: float) -> _View:
        picture = self.picture.turned(degrees)
        mask = ink.ink_mask(picture)
        height = ink.letter_height(self._unknown(picture, ink.find_blobs(mask))) or self.height
        picture, blobs, rules = take_rules(picture, mask, height)
        blobs = self._unknown(picture, blobs)
        ends = picture.to_page(rules[:, :4].reshape(-1, 2, 2).astype(float))
        is_bullet = ink.bullet_like(blobs, height)
        return _View(picture, find_lines(blobs[~is_bullet], height, picture.scale), blobs[is_bullet], ends)

    def _upright(self, degrees: float) -> _View:
        """Shapes tell which way lines run but not which way up they are, so a few are read each way."""
        best = self._view(degrees)
        best_confidence = self._sample(best)
        for turn, enough in ((180, CERTAIN), (90, PROBABLE), (270, PROBABLE)):
            if best_confidence >= enough:
                break
            view = self._view(degrees + turn)
            confidence = self._sample(view)
            if confidence >= LEGIBLE and 1 - confidence < (1 - best_confidence) / 2:
                best, best_confidence = view, confidence
        return best

    def _sample(self, view: _View) -> float:
        lines = view.lines[np.argsort(-view.lines["aligned"], kind="stable")[:SAMPLE_LINES]]
        lines["x1"] = np.minimum(lines["x1"], lines["x0"] + 20 * lines["ascent"])
        sample = read_strips(strips_of_lines(view.picture, lines), self.recogniser)
        confidences = [line.reading.confidence for line in sample]
        return float(np.average(confidences, weights=lines["aligned"] + 1)) if sample else 0.0

    def _read(self, picture: Picture, lines: Lines, least: float) -> None:
        is_long = (lines["letters"] >= 8) & (lines["x1"] - lines["x0"] >= 5 * lines["ascent"])
        is_writing = looks_like_writing(lines) & is_long & (least == LEGIBLE)
        self._recognise(strips_of_lines(picture, lines), is_writing.tolist(), least)

    def _recognise(self, strips: list[Strip], is_writing: list[bool], least: float) -> None:
        waiting = [pair for pair in zip(strips, is_writing, strict=True) if not self._is_known(pair[0])]
        lines = read_strips([strip for strip, _ in waiting], self.recogniser)
        found = zip(lines, (surely_text for _, surely_text in waiting), strict=True)
        for line, surely_text in sorted(found, key=lambda pair: -pair[0].characters):
            if not line.is_text(least):
                self.doubtful += [line.strip] * surely_text
            elif not self._is_known(line.strip):
                self._keep(line)

    def _keep(self, line: ReadLine) -> None:
        self.scan.lines.append(line)
        self.known.add(line.strip.boxes())

    def _add_bullets(self, view: _View) -> None:
        """Recognisers drop a bullet or take it for a letter, and layout needs it to see a list."""
        strips = strips_of_lines(view.picture, view.lines)
        read = view.lines[np.array([self._is_known(strip) for strip in strips], bool)]
        for strip in strips_of_lines(view.picture, bullet_lines(view.bullets, read)):
            self.scan.lines.append(ReadLine(strip, Reading("•", 1.0)))

    def _read_light_lines(self, picture: Picture) -> None:
        negative = picture.inverted()
        blobs = self._unknown(negative, ink.find_blobs(ink.ink_mask(negative)))
        lines = find_lines(blobs, self.height, negative.scale)
        lines = lines[(lines["letters"] >= 3) & (lines["ascent"] >= 0.6 * self.height)]
        self._read(negative, lines[on_plain_ground(lines, negative.pixels)], PROBABLE)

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
            view = _words_only(self._view(fresh[0]))
            if len(view.lines) and self._sample(view) < CERTAIN:
                view = max(view, _words_only(self._view(fresh[0] + 180)), key=self._sample)
            self._read(view.picture, view.lines, SURE)

    def _read_detected(self, strays: Blobs) -> None:
        """Show the detector the part of the picture that holds `strays`, no larger than their size calls for."""
        height = self.height
        origin = np.maximum(strays[:, :2].min(axis=0) - 3 * height, 0)
        width, depth = np.minimum(strays[:, 2:4].max(axis=0) + 3 * height, self.picture.pixels.shape[::-1]) - origin
        zoom = min(DETECTOR_LETTER / height, 1.0, math.sqrt(DETECTOR_PIXELS / (width * depth)))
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
        self._recognise(strips, [strip.picture.pixels.shape[1] > 5 * strip.ascent for strip in strips], LEGIBLE)


def _words_only(view: _View) -> _View:
    """Seen sideways, a column of figures is a line too, but its letters are far apart."""
    lines = view.lines[(view.lines["letters"] >= 3) & (view.lines["aligned"] >= 0.5 * view.lines["letters"])]
    is_close = [strip.is_closely_set() for strip in strips_of_lines(view.picture, lines)]
    return view._replace(lines=lines[np.array(is_close, bool)])
