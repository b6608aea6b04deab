"""The scripts that can be read, and the network that tells them apart."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pdfq.repair.audit.network import Network

Floats = NDArray[np.float32]

DATA = Path(__file__).parent / "data"
BODY_HEIGHT = 0.6
"""Fonts are scaled so that their plain letters are this many ems tall."""
STRAY = 0.01
"""The chance that a glyph looks nothing like its font's script, as a piece of a letter may."""
INDEPENDENT = 3
"""A font's glyphs share its style, so they count for no more than this many."""


class Script(NamedTuple):
    name: str
    first: int
    """Its block of Unicode is the 128 characters from this one."""
    builds_on_letters: bool = False
    """Whether its fonts make a letter from another and a vowel sign, as `మ` is `వ` and `ు`."""


SCRIPTS = (
    Script("devanagari", 0x900),
    Script("bengali", 0x980),
    Script("gurmukhi", 0xA00),
    Script("gujarati", 0xA80),
    Script("tamil", 0xB80),
    Script("telugu", 0xC00, True),
    Script("kannada", 0xC80, True),
    Script("malayalam", 0xD00),
    Script("sinhala", 0xD80),
)
_BY_BLOCK = {script.first: script for script in SCRIPTS}
STOPS = ("।", "॥")
"""The scripts share them."""


def script_of(text: str) -> Script | None:
    """That of its first character."""
    return _BY_BLOCK.get(ord(text[0]) & ~0x7F) if text and text not in STOPS else None


def scale_of(boxes: Floats, height: float = BODY_HEIGHT) -> float:
    """What brings a font's plain letters to a height, from its glyphs' boxes. Fonts fill their ems very differently."""
    bottoms, tops = boxes[:, 1], boxes[:, 3]
    standing = np.sort(tops[(tops > 0.2) & (bottoms < tops / 3)])
    return height / float(standing[len(standing) // 3]) if len(standing) else 1.0


@cache
def script_network() -> Network:
    """Its classes are `SCRIPTS`, and then all other writing."""
    return Network("scripts", folder=DATA)


def script_chances(features: Floats, boxes: Floats) -> list[float]:
    """The chance that some outlines, taken together, are of each of `SCRIPTS`. The rest is that of other writing."""
    if not len(features):
        return [0.0] * len(SCRIPTS)
    each = script_network().probabilities(features, boxes)
    evidence = np.log(each + STRAY).mean(axis=0) * min(len(each), INDEPENDENT)
    chances: list[float] = (np.exp(evidence) / np.exp(evidence).sum())[:-1].tolist()
    return chances
