"""Tells captions and footnotes from paragraphs."""

import re
from operator import attrgetter

from pdfq._fast.layout.parts import (
    CAPTION,
    FIGURE,
    FOOTNOTE,
    FORMULA,
    PARAGRAPH,
    STRONG,
    SUPERSCRIPT,
    TABLE,
    Line,
    LineBlock,
    is_caption,
)

SMALL_PRINT = 0.93
"""Times the size of the body."""

_SIZE = attrgetter("size")
_NOTE_SIGNS = ("*", "∗", "†", "‡", "§", "¶", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹")
_NOTE_NUMBER = re.compile(r"\d{1,3} ?[^\W\d]")


def with_footnotes_last(blocks: list[LineBlock], body_size: float) -> list[LineBlock]:
    """The notes at the foot of one column should not come between it and the next."""
    if min(map(_SIZE, blocks), default=body_size) >= SMALL_PRINT * body_size:
        return blocks
    text: list[LineBlock] = []
    notes: list[LineBlock] = []
    small: list[LineBlock] = []
    for block in blocks:
        if _is_small_print(block, body_size) and (small or _is_marked(block)):
            small.append(block)
            continue
        if small:
            (notes if block.bottom < small[0].top else text).extend(small)
            small = []
        text.append(block)
    return text + notes + small


def mark_captions_and_footnotes(blocks: list[LineBlock], body_size: float, middle: float) -> None:
    """Footnotes are the small print that ends a page, below its `middle`, from the first block with a note's mark."""
    for block in blocks:
        if block.kind == PARAGRAPH and is_caption(block.lines[0]) and reads_as_caption(block.lines[0]):
            block.kind = CAPTION
    first = len(blocks)
    while first and _is_small_print(blocks[first - 1], body_size) and blocks[first - 1].top > middle:
        first -= 1
    in_notes = False
    for block in blocks[first:]:
        in_notes = in_notes or _is_marked(block) or bool(_NOTE_NUMBER.match(block.lines[0].text))
        if in_notes and block.kind == PARAGRAPH:
            block.kind = FOOTNOTE


def reads_as_caption(line: Line) -> bool:
    """Whether a line with a caption's label is like "Table 3. Ships" or "Table 3 Ships", and not "Table 3 shows"."""
    name, number, *rest = line.words[:3]
    is_set_apart = number.text.endswith((".", ":")) or name.style & STRONG
    return bool(is_set_apart or not rest or not (rest[0].text[:1].islower() or number.text.endswith(",")))


def _is_small_print(block: LineBlock, body_size: float) -> bool:
    return block.size < SMALL_PRINT * body_size and block.kind not in (TABLE, FIGURE, FORMULA)


def _is_marked(block: LineBlock) -> bool:
    first = block.lines[0].words[0]
    return bool(first.style & SUPERSCRIPT) or first.text.startswith(_NOTE_SIGNS)
