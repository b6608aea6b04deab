"""How likely it is that an honest font would draw a given outline for its claim."""

import re
import unicodedata

import numpy as np

from pdfq.repair.audit import alphabet
from pdfq.repair.audit.alphabet import INDEX, SHAPES, UNNAMED
from pdfq.repair.audit.network import Floats

SUPPORTED = 0.01
"""A claim with this much support is taken as true."""
CONTRADICTED = 1e-3
PLAIN = 0.9
"""A shape with this chance is plain to see."""

SURE = 0.8
NEGLIGIBLE = 1e-7

CANDIDATES = 6
LEAST_CHANCE = 1e-4
RIVAL_SHARE = 0.01
"""A candidate needs this share of the likeliest shape's chance, so the language never overrules a clear outline."""
LEAST_OFFERED = 1e-4
"""A claim or a table is always offered to the language, however badly it fits the outline."""

HARD_FACE = 0.72
"""The mean doubt of outlines in handwriting. Print stays under 0.65, even as coarse bitmaps."""

IDEOGRAPH_MATCH = 0.55
"""The cosine with its prototype that bears out a claim. Calligraphy falls this low; unrelated characters far lower."""

PROVEN_GLYPHS = 6
"""With fewer glyphs that pass screening, a font's may all have passed by chance."""

FEWEST_LIES = 3
"""It takes this many false claims to make a pattern."""

LONGEST_LIGATURE = 4
# What the bytes of one character become in a Western code page.
_MISREAD_BYTES = re.compile(r"[ -\u017f\u0192\u02c6-\u02dd\u03a9\u03c0\u2010-\u25ca\ufb01\ufb02]+")
_UNNAMED = [INDEX[shape] for shape in UNNAMED]
_SINGLE_LETTERS = np.array([len(shape) == 1 and shape.isalnum() and shape not in "æœßÆŒ" for shape in SHAPES])


def can_judge(claim: str) -> bool:
    """`claim` is in its plain form, here and below."""
    if len(claim) > 1 and claim not in INDEX:
        return alphabet.is_junk(claim) or bool(_MISREAD_BYTES.fullmatch(claim))
    return claim in INDEX or claim.isspace() or alphabet.is_junk(claim) or _is_east_asian_letter(claim)


def _is_east_asian_letter(claim: str) -> bool:
    return claim.isalpha() and alphabet.script_of(claim) == alphabet.EAST_ASIAN


def support_for(claim: str, chances: Floats) -> float | None:
    """`chances` has one for each shape. None if the classifier cannot tell."""
    if not can_judge(claim):
        return None
    if shapes := alphabet.shapes_for(claim):
        return sum(map(chances.item, shapes))
    if claim.isspace() or alphabet.is_junk(claim):
        return 0.0
    if len(claim) == 1:
        return float(chances[_UNNAMED].sum())
    # An unknown ligature looks like one of its parts, or like nothing known. One in ASCII may also spell out a sign.
    honest = ~_SINGLE_LETTERS if claim.isascii() else np.zeros(len(SHAPES), bool)
    honest[_UNNAMED] = True
    honest[INDEX[alphabet.IDEOGRAPH]] = claim.isascii() and claim.isalnum()
    if len(claim.strip()) <= LONGEST_LIGATURE:
        parts = claim + unicodedata.normalize("NFKD", claim) * claim.isalpha()
        honest[[shape for part in parts for shape in alphabet.shapes_for(part)]] = True
    return float(chances[honest].sum())
