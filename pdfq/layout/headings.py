"""Finds the headings among a page's blocks, and gives them levels that hold for the whole document."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from pdfq._fast.layout.parts import Block, Kind, Style, is_caption

LARGER = 1.14
"""Times the size of the body, from which size alone makes a heading."""
LARGER_IF_SCANNED = 1.35
SMALLEST = 0.93
LONGEST = 160
"""Characters, not counting spaces."""
DEEPEST = 6

_SECTION_NUMBER = re.compile(r"(?:\d{1,2}|[A-Z](?=\.\d))((?:\.\d{1,2})*)\.? (?=\D)")
_CONTENTS_ENTRY = re.compile(r"(?:\. ?){4}")


class Look(NamedTuple):
    """How a heading is set. One that sorts later is more prominent."""

    size: float
    shallowness: int
    """0 for "2" or no number, -1 for "2.1", and so on."""
    bold: bool
    capitals: bool
    upright: bool


def find_headings(blocks: list[Block], body_size: float) -> list[tuple[Block, Look]]:
    """The blocks that are headings, each with its look."""
    found = []
    for index, block in enumerate(blocks):
        if block.length <= LONGEST and block.kind in (Kind.PARAGRAPH, Kind.ITEM) and block.size >= SMALLEST * body_size:
            look = _look_of(block, blocks[index + 1] if index + 1 < len(blocks) else None, body_size)
            if look:
                found.append((block, look))
    return found


def _look_of(block: Block, below: Block | None, body_size: float) -> Look | None:
    first, last = block.lines[0], block.lines[-1]
    if first.letters < 2 or len(block.lines) > 4 or (block.marker and not block.marker[0].isalnum()):
        return None
    text = " ".join([line.text for line in block.lines])
    if is_caption(first) or _CONTENTS_ENTRY.search(text) or text.endswith((",", ";")) or first.letters < first.digits:
        return None
    number = _SECTION_NUMBER.match(text)
    look = Look(
        size=round(block.size) if not block.style & Style.SCANNED else round(2 * block.size / body_size) * body_size / 2,
        shallowness=-number[1].count(".") if number else 0,
        bold=bool(block.style & Style.STRONG),
        capitals=text.isupper() and first.letters > 3,
        upright=not block.style & Style.EMPHASIS,
    )
    is_sentence = text.endswith((".", "。")) and (len(block.lines) > 1 or len(last.words) > 6)
    if block.size >= (LARGER_IF_SCANNED if block.style & Style.SCANNED else LARGER) * body_size:
        return None if is_sentence or (first.starts_lower() and len(block.lines) > 1) else look
    if is_sentence or len(block.lines) > 2 or below is None or first.starts_lower():
        return None
    return look if _stands_out(block, below, look, bool(number)) else None


def _stands_out(block: Block, below: Block, look: Look, numbered: bool) -> bool:
    """Whether a short block in the size of the body is set as a heading of the block below."""
    if below.top - block.bottom > 4 * block.size or below.x0 > block.x1 + 4 * block.size:
        return False
    if look.bold:
        return not below.style & Style.STRONG or below.length < LONGEST / 2
    heads_prose = below.length > 2 * block.length and not block.lines[-1].ends_sentence()
    if not heads_prose or len(block.lines) > 1:
        return False
    if look.capitals or (block.lines[0].color != below.lines[0].color and not block.lines[0].words[0].link):
        return True
    return (numbered and not look.upright) or (look.shallowness < 0 and block.length < LONGEST / 3)


class Outline:
    """Gives each look a level, once, so that later pages agree with those already written."""

    def __init__(self) -> None:
        self._levels: dict[Look, int] = {}

    def rank(self, headings: Iterable[tuple[Block, Look]]) -> None:
        """Make the blocks headings."""
        headings = list(headings)
        for look in sorted({look for _, look in headings} - self._levels.keys(), reverse=True):
            above = max((level for known, level in self._levels.items() if known > look), default=0)
            below = min((level for known, level in self._levels.items() if known < look), default=DEEPEST)
            self._levels[look] = max(1, min(above + 1, below))
        for block, look in headings:
            block.kind, block.level = Kind.HEADING, self._levels[look]
