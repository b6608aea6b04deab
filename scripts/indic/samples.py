"""Examples to learn from: shapes, pieces of them and runs of several, each bent as if it were of another typeface."""

import string
from collections import defaultdict
from functools import cache
from typing import NamedTuple

import numpy as np

from pdfq._fast.fonts.raster import describe
from pdfq.repair.indic.models import LATIN, NOTHING, PIECE, SEVERAL
from scripts.indic.shapes import Placed
from scripts.indic.spelling import CLOSING, OPENING, SIGNS

FEATURE_STEPS = 160  # descriptions are kept as bytes
BORROWED = string.digits + OPENING + CLOSING + SIGNS
"""What Indic fonts have in common with Latin ones."""
COMMON = string.digits + ".,-()?"
WHOLE = (0.0, 0.0, 1.0, 1.0)
HAVE_HEADLINE = ("devanagari", "bengali", "gurmukhi")


class Sample(NamedTuple):
    outline: np.ndarray
    label: int
    kept: tuple = WHOLE
    """The part of its box that is not cut away: left, bottom, right and top."""


@cache
def outline_of(typeface, run):
    return np.concatenate(
        [typeface.outline(glyph) + np.float32([x, y, x, y, 0, 0, 0, 0]) * typeface.scale for glyph, x, y in run]
    )


def outlines_of(typefaces, characters):
    found = (
        outline_of(t, (Placed(t.characters[ord(c)], 0, 0),))
        for t in typefaces
        for c in characters
        if ord(c) in t.characters
    )
    return [outline for outline in found if len(outline)]


def pick(items, rng):
    return items[int(rng.random() * len(items))]


def shape_samples(catalogue, classes, latin, count, rng):
    """`classes` are the script's own, with their frequencies. Their labels follow those of `BORROWED`."""
    samples, first = [], NOTHING + 1 + len(BORROWED)
    shares = np.array(list(classes.values())) ** 0.22
    for label, (key, share) in enumerate(zip(classes, shares / shares.sum(), strict=True), first):
        families = [[(t, run) for (t, _), run in runs.items()] for runs in catalogue.runs[key].values() if runs]
        samples += [Sample(outline_of(*pick(pick(families, rng), rng)), label) for _ in range(int(0.6 * count * share))]
    samples += _with_moved_nuktas(samples, catalogue.writing, dict(enumerate(classes, first)), rng)
    samples += [Sample(pick(samples, rng).outline, PIECE, _piece(rng)) for _ in range(int(0.06 * count))]
    several = [(typeface, run) for key, typeface, run in catalogue.neighbours if key not in classes]
    for _ in range(int(0.24 * count)):
        outline = outline_of(*pick(several, rng))
        wide = np.ptp(outline[:, 0]) > 0.95 and rng.random() < 0.4
        samples.append(Sample(outline, SEVERAL, (0.2 * rng.random(), 0, 1 - 0.2 * rng.random(), 1) if wide else WHOLE))
    borrowed = [outlines_of(latin, character) for character in BORROWED]
    for label, (character, outlines) in enumerate(zip(BORROWED, borrowed, strict=True), NOTHING + 1):
        copies = int(count * (0.0016 if character in COMMON else 0.0006))
        samples += [Sample(pick(outlines, rng), label) for _ in range(copies)]
    usual = [sample.outline for sample in samples if first <= sample.label < first + 70]
    common = [outline for character in COMMON + "....,,,,--‘’:" for outline in borrowed[BORROWED.index(character)]]
    for _ in range(int(0.05 * count)):
        pair = [pick(common, rng), pick(usual if rng.random() < 0.7 else common, rng)]
        samples.append(Sample(_side_by_side(*pair[:: pick((1, -1), rng)], rng.uniform(0, 0.12)), SEVERAL))
    letters = outlines_of(latin, sorted(set(string.ascii_letters) - set("Il")))
    samples += [Sample(pick(letters, rng), LATIN) for _ in range(int(0.02 * count))]
    for _ in range(int(0.002 * count)):
        stop = _bar(rng.uniform(0.03, 0.08), rng.uniform(-0.15, 0.05), rng.uniform(0.5, 0.85))
        samples.append(Sample(stop, first + list(classes).index("।")))
        if catalogue.writing.script.name in HAVE_HEADLINE:
            samples.append(Sample(_bar(rng.uniform(0.03, 0.45), rng.uniform(0.5, 0.56), 0.6), NOTHING))
    return samples


def _with_moved_nuktas(samples, writing, keys, rng):
    """A nukta is a small part of its letter, and each typeface has its own place for it. So it is shown in many."""
    nukta, labels = writing.symbols(chr(writing.script.first + 0x3C)), {key: label for label, key in keys.items()}
    spelt = {label: key for label, key in keys.items() if isinstance(key, bytes) and nukta in key[1:]}
    plain = {label: labels.get(key.replace(nukta, b"")) for label, key in spelt.items()}
    outlines = defaultdict(list)
    for sample in samples:
        outlines[sample.label].append(sample.outline)
    dotted = []
    for label, bare in plain.items():
        for outline in outlines[bare] if writing.script.name in HAVE_HEADLINE else ():
            points, radius = outline[:, :2], rng.uniform(0.035, 0.06)
            centre = rng.uniform((points[:, 0].min(), -0.2), (0.3 * points[:, 0].min() + 0.7 * points[:, 0].max(), 0.1))
            if radius + 0.02 < np.hypot(*(points - centre).T).min() < 0.22:
                dotted.append(Sample(np.concatenate([outline, _dot(centre, radius)]), label))
    return dotted


def _dot(centre, radius):
    angles = np.arange(0, -2 * np.pi, -np.pi / 4)
    return _polygon(centre + radius * np.stack([np.cos(angles), np.sin(angles)], axis=1))


def _piece(rng):
    cut = rng.uniform(0.25, 0.7)
    return pick(
        [(0, 0, cut, 1), (cut, 0, 1, 1), (cut, 0, 1, 1), (0, cut + 0.1, 1, 1), (0, 0, 1, cut), (cut, 0.2, 1, 0.8)], rng
    )


def _side_by_side(left, right, gap):
    shift = left[:, 0].max() + gap - right[:, 0].min()
    return np.concatenate([left, right + np.float32([shift, 0, shift, 0, 0, 0, 0, 0])])


def _bar(width, bottom, top):
    return _polygon(np.array([(0, bottom), (0, top), (width, top), (width, bottom)]))


def _polygon(corners):
    return np.hstack([corners, np.roll(corners, -1, axis=0), np.zeros((len(corners), 4))]).astype(np.float32)


def described(samples, rng):
    """Columns for training: descriptions as bytes, boxes and labels."""
    parts = [_described(samples[i : i + 500], rng) for i in range(0, len(samples), 500)]
    return *map(np.concatenate, zip(*parts, strict=True)), np.array([sample.label for sample in samples])


def _described(samples, rng):
    counts = [len(sample.outline) for sample in samples]
    starts = np.cumsum([0, *counts])
    outlines = np.concatenate([sample.outline for sample in samples])
    x, y, outward_x, outward_y = (outlines[:, [i, i + 2]].T.astype(np.float32, order="C") for i in (0, 1, 4, 5))

    def each(values):
        return np.repeat(values.astype(np.float32), counts)

    def normal(spread, mean=0.0):
        return rng.normal(mean, spread, len(counts))

    # Strokes grow as under a pen of another width and angle.
    weight, contrast, slant = normal(0.006, -0.002), normal(0.005), each(normal(0.005))
    x += each(weight + contrast) * outward_x + slant * outward_y
    y += each(weight - contrast) * outward_y + slant * outward_x
    kept = np.array([sample.kept for sample in samples])
    for axis, values in enumerate((x, y)):
        low, high = np.minimum.reduceat(values[0], starts[:-1]), np.maximum.reduceat(values[0], starts[:-1])
        np.clip(
            values, each(low + kept[:, axis] * (high - low)), each(low + kept[:, axis + 2] * (high - low)), out=values
        )

    def wave(spread, along_x, along_y):
        return each(normal(spread)) * np.sin(each(normal(along_x)) * x + each(normal(along_y)) * y + each(normal(9)))

    x, y = x + wave(0.022, 8, 1) + wave(0.013, 6, 9), y + wave(0.022, 1, 8) + wave(0.013, 9, 6)
    size, italic = np.exp(normal(0.11)), (rng.random(len(counts)) < 0.08) * 0.22
    edges = np.empty((starts[-1], 4), np.float32)
    edges[:, ::2] = (x * each(size * np.exp(normal(0.12))) + y * each(size * (normal(0.035) + italic))).T
    edges[:, 1::2] = (y * each(size) + each(normal(0.035))).T
    features, boxes = describe(edges, starts)
    return (features * FEATURE_STEPS).round().clip(0, 255).astype(np.uint8), boxes
