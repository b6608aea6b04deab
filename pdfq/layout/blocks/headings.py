"""Finds the headings among a page's blocks, and gives them levels that hold for the whole document."""

from pdfq._fast.layout.blocks.heading_looks import (
    Look,
    find_headings,
    is_larger,
    prose_sizes,
    size_of_prose,
    with_lookalikes,
)
from pdfq._fast.layout.handles import BlockHandle
from pdfq._fast.layout.parts import HEADING

DEEPEST = 6

Heading = tuple[BlockHandle, Look]


class HeadingLevels:
    """Gives each look a level, once, so that later pages agree with those already written."""

    def __init__(self) -> None:
        self._levels: dict[Look, int] = {}
        self._open: list[Look] = []  # the headings whose sections the last page ended in
        self._top_depths: dict[Look, int] = {}  # in the outline
        self._is_tagged = False
        self._prose: dict[float, int] = {}  # characters in paragraphs of several lines, by size

    def mark_headings(self, flows: list[list[BlockHandle]], body_size: float, listed: dict[BlockHandle, int]) -> None:
        """Make headings of the blocks that look like them.

        Those that are headings already, and those that are `listed` with their depth in the outline, are the author's.
        """
        for block in listed:
            block.kind = HEADING
        pages = [prose_sizes(blocks) for blocks in flows]
        for sizes in pages:
            for size, length in sizes.items():
                self._prose[size] = self._prose.get(size, 0) + length
        body_size = max(body_size, size_of_prose(self._prose, of_one_page=False))
        found = [
            find_headings(blocks, max(body_size, size_of_prose(sizes, of_one_page=True)))
            for blocks, sizes in zip(flows, pages, strict=True)
        ]
        if not self._levels and len(flows) > 1 and not pages[0] and 2 * len(found[0]) > len(flows[0]):
            found[0] = _title_only(found[0])
        headings = with_lookalikes(flows, found, body_size)
        if listed:
            headings = self._with_outline_depths(headings, listed)
        for block, look in headings:
            if block.level:
                self._is_tagged = True
                self._levels.setdefault(look, block.level)
        if self._is_tagged:  # an author who tags headings has left mere bold text untagged on purpose
            headings = [
                (block, look)
                for block, look in headings
                if block.kind == HEADING or look in self._levels or is_larger(look.size, body_size)
            ]
        self._rank([look for _, look in headings])
        for block, look in headings:
            block.kind, block.level = HEADING, block.level or self._levels[look]

    def _with_outline_depths(self, headings: list[Heading], listed: dict[BlockHandle, int]) -> list[Heading]:
        """Where headings of several depths in the outline have one look, the deeper ones go under the others."""
        for block, look in headings:
            if block in listed:
                self._top_depths[look] = min(listed[block], self._top_depths.get(look, listed[block]))
        return [
            (block, look._replace(shallowness=look.shallowness + self._top_depths[look] - listed[block]))
            if block in listed
            else (block, look)
            for block, look in headings
        ]

    def _rank(self, looks: list[Look]) -> None:
        """A look goes one level under the look that it mostly stands under, and never above a more prominent one."""
        parents: dict[Look, list[Look]] = {}
        for look in looks:
            while self._open and self._open[-1] <= look:
                self._open.pop()
            parents.setdefault(look, []).extend(self._open[-1:])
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
                above = parents[look]
                under = self._levels[max(dict.fromkeys(above), key=above.count)] if above else level
                self._levels[look] = min(max(level, under + 1), ceiling)
            level = self._levels[look]


def _title_only(cover: list[Heading]) -> list[Heading]:
    """The author and the date on a cover are set large, and head nothing."""
    title = max(look for _, look in cover)
    return [(block, look) for block, look in cover if look == title or block.kind == HEADING]
