"""Finds the headings among a page's blocks, and gives them levels that hold for the whole document."""

import re
from collections import Counter, defaultdict
from itertools import zip_longest
from typing import NamedTuple

from pdfq._fast.layout.blocks.line_ends import names_part
from pdfq._fast.layout.parts import (
    EMPHASIS,
    HEADING,
    ITEM,
    MONOSPACE,
    PARAGRAPH,
    SCANNED,
    STRONG,
    TABLE,
    LineBlock,
    is_caption,
)

# Times the size of the body.
LARGER = 1.14
LARGER_IF_SCANNED = 1.35
TITLE = 1.5
SMALLER = 0.93
SMALLEST = 0.75

LONGEST = 160
"""Characters, not counting spaces."""
SHORT_IN_WORDS = 7
DEEPEST = 6
FEWEST_ALIKE = 2
PAGE_OF_PROSE = 600
"""Characters, from which a page's own size of prose counts."""

_SECTION_NUMBER = re.compile(r"(?:\d{1,2}|[A-Z](?=\.\d))((?:\.\d{1,2})*)\.? (?=\D)")
_ROMAN_NUMBER = re.compile(r"[IVX]{1,5}\.")
_LEADER = re.compile(r"(?:\. ?){4}")
_TEXT = (PARAGRAPH, ITEM)


class Look(NamedTuple):
    """How a heading is set. One that sorts later is more prominent."""

    size: float
    bold: bool
    capitals: bool
    upright: bool
    shallowness: int
    """0 for "2" or no number, -1 for "2.1", and so on."""


Heading = tuple[LineBlock, Look]


class HeadingLevels:
    """Gives each look a level, once, so that later pages agree with those already written."""

    def __init__(self) -> None:
        self._levels: dict[Look, int] = {}
        self._open: list[Look] = []  # the headings whose sections the last page ended in
        self._top_depths: dict[Look, int] = {}  # in the outline
        self._is_tagged = False
        self._prose: Counter[float] = Counter()  # characters in paragraphs of several lines, by size

    def mark_headings(self, flows: list[list[LineBlock]], body_size: float, listed: dict[LineBlock, int]) -> None:
        """Make headings of the blocks that look like them.

        Those that are headings already, and those that are `listed` with their depth in the outline, are the author's.
        """
        for block in listed:
            block.kind = HEADING
        pages = [_prose_sizes(blocks) for blocks in flows]
        for sizes in pages:
            self._prose.update(sizes)
        body_size = max(body_size, _body_size(self._prose))
        found = [
            _find_headings(blocks, max(body_size, _body_size(sizes, PAGE_OF_PROSE)))
            for blocks, sizes in zip(flows, pages, strict=True)
        ]
        if not self._levels and len(flows) > 1 and not pages[0] and 2 * len(found[0]) > len(flows[0]):
            found[0] = _title_only(found[0])
        headings = self._with_outline_depths(_with_lookalikes(flows, found, body_size), listed)
        for block, look in headings:
            if block.level:
                self._is_tagged = True
                self._levels.setdefault(look, block.level)
        if self._is_tagged:  # an author who tags headings has left mere bold text untagged on purpose
            headings = [
                (block, look)
                for block, look in headings
                if block.kind == HEADING or look in self._levels or look.size >= LARGER * body_size
            ]
        self._rank([look for _, look in headings])
        for block, look in headings:
            block.kind, block.level = HEADING, block.level or self._levels[look]

    def _with_outline_depths(self, headings: list[Heading], listed: dict[LineBlock, int]) -> list[Heading]:
        """Where headings of several depths in the outline have one look, the deeper ones go under the others."""
        for block, look in headings:
            if block in listed:
                self._top_depths[look] = min(listed[block], self._top_depths.get(look, listed[block]))
        return (
            headings
            if not listed
            else [
                (block, look._replace(shallowness=look.shallowness + self._top_depths[look] - listed[block]))
                if block in listed
                else (block, look)
                for block, look in headings
            ]
        )

    def _rank(self, looks: list[Look]) -> None:
        """A look goes one level under the look that it mostly stands under, and never above a more prominent one."""
        parents: dict[Look, Counter[Look]] = defaultdict(Counter)
        for look in looks:
            while self._open and self._open[-1] <= look:
                self._open.pop()
            above = parents[look]
            if self._open:
                above[self._open[-1]] += 1
            self._open.append(look)
        if parents.keys() <= self._levels.keys():
            return
        ranked = sorted(self._levels.keys() | parents.keys(), reverse=True)
        ceilings = [DEEPEST]
        for look in reversed(ranked):
            ceilings.append(min(ceilings[-1], self._levels.get(look, DEEPEST)))
        level = 0
        for look in ranked:
            ceiling = ceilings.pop()
            if look not in self._levels:
                under = self._levels[parents[look].most_common(1)[0][0]] if parents[look] else level
                self._levels[look] = min(max(level, under + 1), ceiling)
            level = self._levels[look]


def _with_lookalikes(flows: list[list[LineBlock]], found: list[list[Heading]], body_size: float) -> list[Heading]:
    """All the headings, with the short lines that are set in a type that is mostly kept for headings.

    Such a line may have nothing under it to show what it is, as at the foot of a page or right over a subheading.
    """
    looks = {block: look for page in found for block, look in page}
    # Large type makes a heading by itself, wherever it stands.
    counts = Counter([_type_of(block) for block in looks if block.size < LARGER * body_size])
    if not counts or max(counts.values()) < FEWEST_ALIKE:
        return list(looks.items())
    others: dict[tuple[int, int, int], list[LineBlock]] = {kind: [] for kind in counts if counts[kind] >= FEWEST_ALIKE}
    fonts = {font for font, _, _ in others}
    for block in (block for blocks in flows for block in blocks if block.lines[0].font in fonts):
        if block not in looks and block.kind in _TEXT and (kind := _type_of(block)) in others:
            others[kind].append(block)
    alike = [block for kind, blocks in others.items() if len(blocks) <= counts[kind] for block in blocks]
    for block in alike:
        if not all(line.wraps for line in block.lines[:-1]) or not block.lines[0].text[:1].isalnum():
            continue
        text = " ".join([line.text for line in block.lines])
        if (
            _is_short(block, body_size)
            and _reads_as_title(block, text, body_size)
            and not block.lines[0].starts_lower()
        ):
            looks[block] = _look_of(block, text, body_size)
    return (
        [(block, looks[block]) for blocks in flows for block in blocks if block in looks] if alike else [*looks.items()]
    )


def _type_of(block: LineBlock) -> tuple[int, int, int]:
    """Its font, size and colour, or a value of its own if its ends differ in them."""
    line, first, last = block.lines[0], block.lines[0].words[0], block.lines[-1].words[-1]
    is_uniform = (first.font == line.font or not first.letters) and (last.font == line.font or not last.letters)
    return line.font, round(2 * line.size) if is_uniform and not block.style & SCANNED else -id(block), line.color


def _title_only(cover: list[Heading]) -> list[Heading]:
    """The author and the date on a cover are set large, and head nothing."""
    title = max(look for _, look in cover)
    return [(block, look) for block, look in cover if look == title or block.kind == HEADING]


def _prose_sizes(blocks: list[LineBlock]) -> dict[float, int]:
    sizes: dict[float, int] = {}
    for block in blocks:
        if block.length > LONGEST / 2 and block.lines[0].wraps and not block.style & STRONG:
            size = round(2 * block.size) / 2
            sizes[size] = sizes.get(size, 0) + block.length
    return sizes


def _body_size(sizes: dict[float, int], fewest: int = LONGEST) -> float:
    """The largest size that much prose has, since notes and references may outweigh the body. 0 if there is none."""
    enough = max(fewest, max(sizes.values(), default=0) / 4)
    return max([size for size, length in sizes.items() if length >= enough], default=0)


def _find_headings(blocks: list[LineBlock], body_size: float) -> list[Heading]:
    """It joins the lines of a loosely set title into one block."""
    found: list[Heading] = []
    series: list[Heading] = []  # of one look, with nothing between
    joined = set()
    for block, below in zip_longest(blocks, blocks[1:]):
        look = _heading_look(block, below, body_size) if block.length <= LONGEST or block.kind == HEADING else None
        if series and look != series[0][1]:
            found += _unless_a_list(series)
            series = []
        if look and series and _goes_on(series[-1][0], block, body_size):
            series[-1][0].run_on(block)
            joined.add(block)
        elif look:
            series.append((block, look))
    if joined:
        blocks[:] = [block for block in blocks if block not in joined]
    return found + _unless_a_list(series)


def _unless_a_list(series: list[Heading]) -> list[Heading]:
    return series if len(series) < 3 else [heading for heading in series if heading[0].kind == HEADING]


def _goes_on(title: LineBlock, block: LineBlock, body_size: float) -> bool:
    return (
        HEADING not in (title.kind, block.kind)
        and block.size >= LARGER * body_size
        and 0 < block.top - title.bottom < block.size
        and title.length + block.length <= LONGEST
        and title.x1 - title.x0 > 0.7 * (block.x1 - block.x0)
        and not block.marker
        and not block.lines[0].words[0].digits
    )


def _heading_look(block: LineBlock, below: LineBlock | None, body_size: float) -> Look | None:
    is_tagged = block.kind == HEADING
    if not is_tagged and not (block.kind in _TEXT and _may_head(block, below, body_size)):
        return None
    text = " ".join([line.text for line in block.lines])
    look = _look_of(block, text, body_size)
    return look if is_tagged or _heads(block, text, look, below, body_size) else None


def _is_short(block: LineBlock, body_size: float) -> bool:
    """Whether it has the size, the length and the letters of a heading, and no bullet or caption's label."""
    first = block.lines[0]
    if block.length > LONGEST or block.size < SMALLEST * body_size or len(block.lines) > 4:
        return False
    is_wordy = first.letters >= max(2, first.digits)
    return is_wordy and (not block.marker or block.marker[0].isalnum()) and not is_caption(first)


def _may_head(block: LineBlock, below: LineBlock | None, body_size: float) -> bool:
    """The quick tests, which most short blocks fail."""
    stands_out = block.size >= LARGER * body_size or block.style & STRONG or names_part(block.lines[0])
    is_over_text = below is not None and (below.length > 2 * block.length or block.marker)
    return bool(stands_out or is_over_text) and _is_short(block, body_size)


def _look_of(block: LineBlock, text: str, body_size: float) -> Look:
    number = _SECTION_NUMBER.match(text)
    # Sizes from OCR vary from line to line.
    step = body_size / 2 if block.style & SCANNED else 1
    capitals = text.isupper() and block.lines[0].letters > 3
    return Look(
        size=round(max(block.size, body_size * capitals) / step) * step,
        shallowness=-number[1].count(".") if number else 0,
        bold=bool(block.style & STRONG or (number and block.size >= LARGER * body_size)),
        capitals=capitals,
        upright=not block.style & EMPHASIS,
    )


def _reads_as_title(block: LineBlock, text: str, body_size: float) -> bool:
    last = block.lines[-1]
    is_sentence = text.endswith((".", "。")) and (len(block.lines) > 1 or len(last.words) > 6)
    if is_sentence or text.endswith((",", ";")) or _LEADER.search(text) or (last.tabbed and text[-1].isdigit()):
        return False
    # A list of authors, or a sentence that leads into a list.
    return block.size >= TITLE * body_size or not (text.count(",") > 3 or (text.endswith(":") and text.count(" ") > 9))


def _is_labelled_as_section(block: LineBlock, text: str, look: Look) -> bool:
    """Whether it is a line such as "III. RESULTS", or one that starts with a bold "Part II"."""
    if len(block.lines) > 1 or _LEADER.search(text) or text[-1].isdigit():
        return False
    return names_part(block.lines[0]) or (look.capitals and _ROMAN_NUMBER.fullmatch(block.marker) is not None)


def _heads(block: LineBlock, text: str, look: Look, below: LineBlock | None, body_size: float) -> bool:
    first, last = block.lines[0], block.lines[-1]
    if _is_labelled_as_section(block, text, look):
        return True
    if not _reads_as_title(block, text, body_size):
        return False
    if block.size >= (LARGER_IF_SCANNED if block.style & SCANNED else LARGER) * body_size:
        return not first.starts_lower() or (len(block.lines) == 1 and block.size > (LARGER + TITLE) / 2 * body_size)
    if len(block.lines) > 2 or below is None or first.starts_lower():
        return False
    if below.top - block.bottom > 4 * block.size or below.x0 > block.x1 + 4 * block.size:
        return False
    heads_prose = below.length > 2 * block.length and not below.style & STRONG
    if block.size < SMALLER * body_size:
        # Small print has headings of its own, and capitals look larger than they are.
        return look.bold and below.kind != TABLE and (look.capitals or (heads_prose and below.size <= block.size))
    if look.bold:
        return not below.style & STRONG or below.length < LONGEST / 2
    if not heads_prose or (len(block.lines) > 1 and not look.capitals) or last.ends_sentence():
        return False
    body = below.lines[0]
    if look.capitals or (first.color != body.color and not first.words[0].link):
        return True
    # A bold font does not always say that it is.
    if body.wraps and look.upright and all(word.font not in (body.font, below.lines[-1].font) for word in first.words):
        return not block.style & MONOSPACE and not below.style & EMPHASIS
    if not look.upright and not below.style & EMPHASIS and len(first.words) <= SHORT_IN_WORDS:
        return body.wraps and abs(block.x0 - below.x0) < 3 * block.size and text[0].isalnum()
    return bool(_SECTION_NUMBER.match(text)) and (not look.upright or look.shallowness < 0)
