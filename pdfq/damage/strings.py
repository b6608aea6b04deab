"""Damage to bare strings."""

import re
from collections import Counter
from random import Random

from pdfq.damage.kinds import LIGATURE, LIGATURES, MINOR_FONT, NothingToDamageError, check_kind, false_claims

MINOR_SHARE = 0.15
GLYPHS_WITH_LIGATURES = re.compile("|".join([*LIGATURES, "."]), re.DOTALL)


def text(clean: str, kind: str, seed: int = 0) -> str:
    """The text as it would be extracted from a font with one of the `KINDS` of damage.

    Raises NothingToDamageError rather than return the text unchanged.

    >>> from pdfq import damage
    >>> damage.text("The quick brown fox", "dollar")
    'The$quick$brown$fox'
    """
    check_kind(kind)
    rng = Random(seed)
    start, end = _minor_part(clean, rng) if kind == MINOR_FONT else (0, len(clean))
    glyphs = GLYPHS_WITH_LIGATURES.findall(clean) if kind == LIGATURE else list(clean[start:end])
    claims = false_claims(kind, Counter(glyphs), rng)
    if not claims:
        raise NothingToDamageError(f"the text has nothing that {kind!r} damages")
    return clean[:start] + "".join(claims.get(glyph, glyph) for glyph in glyphs) + clean[end:]


def _minor_part(clean: str, rng: Random) -> tuple[int, int]:
    """A stretch that starts at a word, as one set in a second font would."""
    length = max(1, round(len(clean) * MINOR_SHARE))
    start = rng.choice([word.start() for word in re.finditer(r"\S+", clean[: len(clean) - length + 1])] or [0])
    return start, start + length
