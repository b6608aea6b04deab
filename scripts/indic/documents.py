"""Documents as the solver sees them, in typefaces cut up as legacy fonts are, with what each word says."""

import re
import unicodedata
from collections import Counter
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from pdfq._fast.indic.words import DrawnWords
from pdfq.fonts import Outlines
from pdfq.language.syllables import in_logical_order
from pdfq.model import GLYPH
from pdfq.repair.indic.groups import Groups, find_groups
from pdfq.repair.indic.models import NOTHING, ScriptModel
from pdfq.repair.indic.naming import name_shapes
from pdfq.repair.indic.shapes import DrawnFont, collect

HAVE_TICKS = ("telugu", "kannada")
"""Their legacy fonts draw the stroke on top of a letter apart."""
MOST_FREEDOM = 0.022
"""In ems."""
RARE, STRANGE_SHARE = 6, 0.05
"""Of the glyphs that are in so few words, this share is made strange."""


class Document(NamedTuple):
    model: ScriptModel
    vocabulary: DrawnWords
    groups: Groups
    truth: list[str | None]
    """For each word of the vocabulary. None for what is only a part of a word."""

    def are_right(self, reading):
        """For each word, 1 or 0, or NaN if it has no truth."""
        texts = ["?" * (label < NOTHING) or text for label, text in enumerate(self.model.texts)]
        drawn = [texts[label] for label in np.append(reading.labels, NOTHING)[reading.choices].tolist()]
        read = (in_logical_order(drawn[start:stop]) for start, stop in pairwise(self.vocabulary.starts))
        return np.array([truth and _plain(text) == truth for text, truth in zip(read, self.truth, strict=True)], float)


_ALIKE = str.maketrans("–“”‘’", "-\"\"''", "\u200c\u200d")


def _plain(text):
    return unicodedata.normalize("NFD", text).translate(_ALIKE)


def words_in(text, writing):
    """With their punctuation."""
    word = re.compile(rf"[(‘]?[{writing.letters}][{writing.letters}{writing.marks}\u200c\u200d-]*[.,:?)’।]*")
    return [token for token in text.split() if word.fullmatch(token)]


def _pieces(edges, has_ticks, rng):
    """An outline cut along an upright, along the top of its body, or both."""
    low, high = edges[:, :2].min(axis=0), edges[:, :2].max(axis=0)
    if high[0] - low[0] < 0.35 or low[1] > 0.25 or high[1] < 0.4:
        return [edges]
    pieces = [edges]
    if not has_ticks or rng.random() < 0.4:
        pieces = _cut(edges, 0, high[0] - rng.uniform(0.17, 0.45) * (high[0] - low[0]))
    if has_ticks and (len(pieces) == 1 or rng.random() < 0.5):
        pieces[:1] = _cut(pieces[0], 1, rng.uniform(0.68, 0.85) * high[1])
    return pieces


def _cut(edges, axis, place):
    before, after = edges.copy(), edges.copy()
    before[:, axis::2], after[:, axis::2] = edges[:, axis::2].clip(max=place), edges[:, axis::2].clip(min=place)
    return [before, after]


def _redrawn(edges, freedom, rng):
    """As another hand might draw it. Legacy fonts are less like the open ones than those are like each other."""
    points = edges.reshape(-1, 2)
    waves = np.sin(points @ rng.normal(0, 9, (2, 4)) + rng.normal(0, 9, 4))
    return (points + waves @ rng.normal(0, freedom, (4, 2))).astype(np.float32).reshape(-1, 4)


def _mirrored(edges):
    mirrored = edges[::-1, [2, 3, 0, 1]]
    mirrored[:, ::2] = edges[:, 0].min() + edges[:, 0].max() - mirrored[:, ::2]
    return mirrored


def document(model, setter, words, rng):
    """Some letters are drawn in pieces. A few are mirrored, as shapes that have no class, and cannot be read right."""
    typeface, outlines, numbers, drawn, spelt, strange = setter.typeface, [], {}, [], [], set()
    cut_share, freedom = rng.uniform(0, 0.8), rng.uniform(0, MOST_FREEDOM)
    words = {word: setter.inked(word) for word in words}
    uses = Counter(placed.glyph for run in words.values() for placed in run)
    for word, run in words.items():
        for glyph, x, y in run:
            if glyph not in numbers:
                edges = _redrawn(typeface.outline(glyph)[:, :4], freedom, rng)
                if uses[glyph] <= RARE and np.ptp(edges[:, 0]) > 0.45 and rng.random() < STRANGE_SHARE:
                    edges, strange = _mirrored(edges), strange | {glyph}
                pieces = _pieces(edges, model.script.name in HAVE_TICKS, rng) if rng.random() < cut_share else [edges]
                numbers[glyph] = range(len(outlines), len(outlines) + len(pieces))
                outlines += [piece / np.float32(typeface.scale) for piece in pieces]
            drawn += [(number, x, 10 * len(spelt) - y, len(spelt)) for number in numbers[glyph]]
        spelt.append(_plain(word) if strange.isdisjoint(placed.glyph for placed in run) else "unreadable")
    widths, unknown = [max(float(edges[:, 0].max()), 0) + 0.2 for edges in outlines], [""] * len(outlines)
    whole = Outlines(np.concatenate(outlines), np.cumsum([0, *map(len, outlines)]), [])
    font = DrawnFont("", list(range(len(outlines))), whole, widths, unknown, unknown, unknown, [False] * len(outlines))
    shapes, glyphs = collect([font], len(outlines)), np.zeros(len(drawn), GLYPH)
    codes, glyphs["x"], glyphs["y"], owners = map(np.array, zip(*drawn, strict=True))
    glyphs["size"], glyphs["advance"] = 1, np.array(widths)[codes]
    vocabulary = DrawnWords(shapes.boxes, shapes.widths)
    places, firsts = vocabulary.add(glyphs, shapes.of_glyph[codes])
    is_whole = np.bincount(owners, firsts == np.arange(len(firsts))) == 1
    truth = {place: spelt[owner] for place, owner in zip(places, owners, strict=True) if is_whole[owner]}
    alone = name_shapes(model, shapes)
    groups = find_groups(alone, shapes, vocabulary)
    return Document(alone.model, vocabulary, groups, list(map(truth.get, vocabulary.starts[:-1])))
