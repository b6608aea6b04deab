"""Labelled outlines, and the distortions that make one typeface stand for many."""

import numpy as np

from pdfq._fast.fonts.masks import mask_edges
from pdfq._fast.fonts.raster import fill
from pdfq.fonts.program import open_program
from pdfq.repair.audit import alphabet
from pdfq.repair.audit.alphabet import SMALL_CAPITALS, SYMBOL
from scripts.glyph_fonts import is_for_signs, labelled_glyphs, load, shaped

PIXELS_PER_EM = (26, 105)
"""From 6 points at 300 dpi to 12 points at 600 dpi."""
JOINER = "\u200d"
FEWEST_ORNAMENT_EDGES = 16
"""A plainer ornament is a line or a box, which cannot be told from punctuation."""


def _joined(parts, rng):
    """A ligature, made by pushing letters together."""
    joined = parts[0]
    for part in parts[1:]:
        shift = joined[:, ::2].max() - part[:, ::2].min() - rng.uniform(0, 0.07)
        joined = np.concatenate([joined, part + np.float32([shift, 0, shift, 0])])
    return joined


def _made_up(drawn, rng):
    """Ligatures and small capitals for the fonts that have none."""
    for ligature in alphabet.LIGATURES[:-2]:
        letters = ligature.replace("i", "ı") if "f" in ligature and rng.random() < 0.5 else ligature
        if all(letter in drawn for letter in letters):
            yield ligature, _joined([drawn[letter] for letter in letters], rng)
    for capital, outline in drawn.items():
        if capital.isupper() and (capital in SMALL_CAPITALS or capital in alphabet.WESTERN + "БΔΘΛΞΣΨΩ"):
            height = rng.uniform(0.68, 0.82)
            if rng.random() < 0.3:
                yield SMALL_CAPITALS.get(capital, capital), outline * np.float32([height * 1.08, height] * 2)


def _arabic_ligatures(path, face, rng):
    """As the font sets the letters, and as older type does, with the first letter on top of the rest."""
    for ligature in alphabet.ARABIC_LIGATURES:
        is_final = ligature[-1] not in "جحخم"
        for text in (ligature, JOINER + ligature) if is_final else (ligature + JOINER, ligature + JOINER, ligature):
            glyphs, letters, places = zip(*shaped(path, text), strict=True)
            parts = [edges + np.tile(place, 2) for edges, place in zip(load(face, glyphs), places, strict=True)]
            if 0 in glyphs or not all(map(len, parts)):
                continue
            if not is_final and len(parts) > 1 and rng.random() < 0.35:
                width = np.ptp(parts[0][:, ::2])
                step = np.float32([-width * rng.uniform(0.05, 0.4), rng.uniform(0, 0.2)] * 2)
                parts = [part + step * (letter < letters[0]) for part, letter in zip(parts, letters, strict=True)]
            yield ligature, np.concatenate(parts)


def labelled_outlines(path, rng):
    """Each glyph of a font that is an example of some shape, with that shape."""
    program = open_program(path.read_bytes())
    if program is None:
        return []
    pairs = labelled_glyphs(path, program, rng)
    outlines = load(program.face, [glyph for _, glyph in pairs])
    examples = [
        (label, outline)
        for (label, _), outline in zip(pairs, outlines, strict=False)
        if len(outline) > FEWEST_ORNAMENT_EDGES * (label == SYMBOL)
    ]
    if any(label == "ب" for label, _ in examples):
        examples += _arabic_ligatures(path, program.face, rng)
    return examples if is_for_signs(path) else examples + list(_made_up(dict(reversed(examples)), rng))


def as_bitmap(outline, pixels_per_em, threshold):
    """The outline of the glyph's bitmap, as old TeX documents have it. A low threshold makes it heavier."""
    corner = np.float32([outline[:, ::2].min(), outline[:, 1::2].min()] * 2)
    edges = (outline - corner) * np.float32(pixels_per_em)
    width, height = (min(int(edges[:, axis::2].max()), 400) + 1 for axis in (0, 1))
    edges = mask_edges(fill(edges, width, height) > threshold)
    return edges / np.float32(pixels_per_em) + corner if len(edges) else outline


def random_bitmap(outline, rng):
    return as_bitmap(outline, np.exp(rng.uniform(*np.log(PIXELS_PER_EM))), rng.uniform(0.2, 0.5))


def distorted(outlines, rng, bitmap_share=0.03, looseness=1):
    """The outlines, packed, each a little stretched, slanted and bent, as in another typeface.

    `looseness` multiplies the spread of each one's size and height, which vary more for signs than for letters.
    """
    outlines = [random_bitmap(edges, rng) if rng.random() < bitmap_share else edges for edges in outlines]
    counts = list(map(len, outlines))
    edges = np.concatenate(outlines)

    def draw(spread):
        return np.repeat((rng.normal(0, 1, len(counts)) * spread).astype(np.float32), counts)[:, None]

    x, y = edges[:, ::2], edges[:, 1::2]
    # Bending leaves long straight edges straight, so it is kept slight.
    x, y = x + draw(0.012) * np.sin(9 * x + draw(3)), y + draw(0.008) * np.sin(9 * y + draw(3))
    size = np.exp(draw(0.04 * looseness))
    edges[:, ::2] = (x * np.exp(draw(0.08)) + y * draw(0.045)) * size
    edges[:, 1::2] = y * size + draw(0.008 * looseness)
    return edges, np.cumsum([0, *counts])
