"""Labelled shapes: HarfBuzz sets syllables in open fonts, and what each glyph stands for follows by elimination."""

import math
import unicodedata
from collections import Counter, defaultdict
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import uharfbuzz

from pdfq._fast.fonts.raster import boxes_of
from pdfq.fonts.glyphs import TOLERANCE
from pdfq.fonts.program import Program
from pdfq.repair.indic.scripts import scale_of
from scripts.indic import sources
from scripts.indic.spelling import JOINER, LEFT_SIGNS

SYLLABLES, WORDS = 2600, 250
"""How many of each are set in a font."""
FEWEST_USES, RARE = 5, 20
"""A letter is in use if the words have it this often, and its class is then given at least this count."""
LONGEST_RUN = 3
MOST_PAIRS = 150


class Placed(NamedTuple):
    glyph: int
    x: float
    y: float


class Typeface:
    """A font's outlines, at the scale at which they are read."""

    def __init__(self, path):
        self.family, self.data = sources.family_of(path), sources.font_data(path)
        program = Program(self.data)
        self.face, self.characters, self.scale, self._outlines = program.face, program.characters(), 1.0, {}

    def fit_scale(self, glyphs):
        edges, starts, _ = self.face.outlines(glyphs, TOLERANCE, math.inf)
        self.scale = scale_of(boxes_of(edges, starts))

    def outline(self, glyph):
        """Its edges, and beside each the way in which its ends move as the strokes thicken."""
        if glyph not in self._outlines:
            edges = self.face.outlines([glyph], TOLERANCE, math.inf)[0] * np.float32(self.scale)
            self._outlines[glyph] = np.hstack([edges, _outward(edges)])
        return self._outlines[glyph]


def _outward(edges):
    if not len(edges):
        return edges
    along = edges[:, 2:] - edges[:, :2]
    normals = along[:, ::-1] * (-1, 1) / (np.hypot(*along.T)[:, None] + 1e-9)
    normals *= np.sign((along[:, 0] * (edges[:, 1] + edges[:, 3])).sum())
    ends = np.flatnonzero((edges[:, 2:] != np.roll(edges[:, :2], -1, axis=0)).any(axis=1))
    following = (np.arange(len(edges)) + 1) % len(edges)
    following[ends] = np.roll(ends + 1, 1) % len(edges)
    at_end = (normals + normals[following]) / (1 + (normals * normals[following]).sum(axis=1)).clip(0.6)[:, None]
    at_start = np.zeros_like(at_end)
    at_start[following] = at_end
    return np.hstack([at_start, at_end]).astype(np.float32)


class Setter:
    """Sets one script in one font, and learns what its glyphs stand for."""

    def __init__(self, typeface, writing):
        self.typeface, self.writing = typeface, writing
        self._font = uharfbuzz.Font(uharfbuzz.Face(typeface.data))
        self._unit = 1 / self._font.face.upem
        own = [c for c in writing.letters + writing.marks + writing.digits + "।॥" if ord(c) in typeface.characters]
        self.labels = {typeface.characters[ord(c)]: unicodedata.normalize("NFD", c) for c in reversed(own)}

    def set(self, text):
        """The glyphs that have ink, or none if the font lacks one."""
        buffer = uharfbuzz.Buffer()
        buffer.add_str(text)
        buffer.guess_segment_properties()
        uharfbuzz.shape(self._font, buffer)
        run, pen = [], 0
        for info, position in zip(buffer.glyph_infos, buffer.glyph_positions, strict=True):
            if info.codepoint in (0, self.typeface.characters.get(0x25CC)):
                return []
            run.append(Placed(info.codepoint, (pen + position.x_offset) * self._unit, position.y_offset * self._unit))
            pen += position.x_advance
        return run

    def inked(self, text):
        return [placed for placed in self.set(text) if len(self.typeface.outline(placed.glyph))]

    def shapes(self, text):
        """The text as labelled runs of glyphs. A run has several where the font builds one shape from pieces."""
        rest, run, shapes, unknown = self.writing.atoms(text), self.inked(text), [], []
        labels = [self.labels.get(placed.glyph) for placed in run]
        for i in sorted(range(len(run)), key=lambda i: -len(labels[i] or "")):
            if labels[i] and (shorter := _without(rest, labels[i])) is not None:
                rest = shorter
                shapes.append((i, labels[i], (run[i],)))
            else:
                unknown.append(i)
        if unknown:
            if max(unknown) - min(unknown) >= len(unknown) or not rest.strip(JOINER):
                return []
            if len(unknown) == 1:
                self.labels.setdefault(run[unknown[0]].glyph, rest)
            shapes.append((min(unknown), rest, tuple(run[i] for i in sorted(unknown))))
        return [shape[1:] for shape in sorted(shapes)] if unknown or not rest.strip(JOINER) else []


def _without(text, part):
    """The text less the characters of `part`, taken together if they can be. None if it lacks one."""
    if part in text:
        return text.replace(part, "", 1)
    for character in part:
        if character not in text:
            return None
        text = text.replace(character, "", 1)
    return text


class Catalogue:
    """The shapes of one script in all the fonts, by their symbols."""

    def __init__(self, writing, weights, rng):
        self.writing, self._rng = writing, rng
        counts = Counter()
        for word, weight in weights.most_common(150_000):
            for syllable in writing.syllables(word):
                counts[syllable] += weight
        # A letter that the network lacked would be taken for the nearest that it has, so the rarest has a class too.
        uses = Counter("".join(weights))
        self._letters = [letter for letter in writing.letters if uses[letter] >= FEWEST_USES]
        self._common = dict.fromkeys(self._letters, RARE) | dict(counts.most_common(SYLLABLES))
        # Some left-hand signs have another shape inside a word.
        inside = {f"{writing.ra}{writing.ra}{sign}": 1 for sign in writing.marks if sign in LEFT_SIGNS}
        self._texts = dict(sorted((self._common | inside).items(), key=lambda item: (len(item[0]), -item[1])))
        self._words = [word for word, _ in weights.most_common(20_000)]
        self.runs = defaultdict(lambda: defaultdict(dict))
        """For each spelling and each family, its distinct runs of glyphs, with their typefaces."""
        self.labels, self.uses = defaultdict(Counter), defaultdict(Counter)
        """For the spellings that are one shape in some font: their text, and how often each family uses them."""
        self.pairs = defaultdict(Counter)
        """The same for a shape with a mark, which a font that is not here may well have as one glyph."""
        self.neighbours = []
        """Runs of several shapes, from words."""

    def add(self, typeface):
        setter = Setter(typeface, self.writing)
        usual = Counter(placed.glyph for text in list(self._common)[:150] for placed in setter.set(text))
        typeface.fit_scale(list(usual))
        for glyph, label in setter.labels.items():
            if len(typeface.outline(glyph)) and label in self.writing.digits + "।॥":
                self._note(typeface, label, (Placed(glyph, 0, 0),), 3000 if label != "॥" else 300)
            elif len(typeface.outline(glyph)) and (label in self._common or label in self.writing.marks):
                self._note(typeface, label, (Placed(glyph, 0, 0),), 1)
        for text, count in self._texts.items():
            shapes = setter.shapes(text)
            for label, run in shapes:
                self._note(typeface, label, run, count)
            for (first, _), (second, _) in pairwise(shapes):
                if self.writing.may_be_joined(first, second):
                    self.labels[self._key(first + second)][first + second] += 1
                    self.pairs[self._key(first + second)][typeface.family] += count
            self._note_runs(typeface, shapes, count > 300 or self._rng.random() < 0.2)
        words = [self._words[i] for i in self._rng.integers(len(self._words), size=WORDS)]
        numbers = ["".join(self._rng.choice(list(self.writing.digits), 3)) for _ in range(WORDS // 8)]
        # Two letters side by side are much like their conjunct.
        apart = [text.replace(self.writing.virama, "") for text in list(self._common)[:900] if len(text) == 3] * 2
        for word in words + numbers + apart:
            run = setter.inked(word)
            if all(placed.glyph in setter.labels for placed in run):
                self._note_runs(typeface, [(setter.labels[placed.glyph], (placed,)) for placed in run], True)

    def _key(self, label):
        return label if label in self.writing.digits + "।॥" else self.writing.symbols(label)

    def _note(self, typeface, label, run, count):
        key = self._key(label)
        self.labels[key][label] += 1
        self.uses[key][typeface.family] += count
        self.runs[key][typeface.family][typeface, tuple(placed.glyph for placed in run)] = run

    def _note_runs(self, typeface, shapes, as_neighbours):
        for first in range(len(shapes) - 1):
            key, run = self.writing.symbols(shapes[first][0]), shapes[first][1]
            for label, more in shapes[first + 1 : first + LONGEST_RUN]:
                key, run = key + self.writing.symbols(label), run + more
                self.runs[key][typeface.family][typeface, tuple(placed.glyph for placed in run)] = run
                if as_neighbours:
                    self.neighbours.append((key, typeface, run))

    def classes(self, most):
        """The spellings that deserve a class, each with how often it is used. One font's word is not enough."""
        if self.writing.script.name == "telugu":
            # Only its place in the word tells a subjoined ra that is drawn before its letter.
            after, before = self._key("్ర"), self._key(JOINER + "్ర")
            self.runs[before], self.uses[before] = self.runs[after], self.uses[after]
            self.labels[before][JOINER + "్ర"] += 1
        fewest = max(2, max(map(len, self.uses.values())) // 6)
        shapes = Counter({key: max(uses.values()) for key, uses in self.uses.items() if len(uses) >= fewest})
        pairs = Counter({key: max(uses.values()) for key, uses in self.pairs.items() if len(uses) > 1})
        chosen = Counter(dict(shapes.most_common(most - MOST_PAIRS // 2)))
        others = Counter(
            {key: count for key, count in pairs.items() if key not in chosen and any(self.runs[key].values())}
        )
        letters = {key: RARE for key in map(self._key, self._letters) if any(self.runs[key].values())}
        return letters | dict((chosen + Counter(dict(others.most_common(MOST_PAIRS)))).most_common(most))
