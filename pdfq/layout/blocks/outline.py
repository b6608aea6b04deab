"""Finds the blocks that a file's outline, or bookmarks, lead to."""

import re
from collections.abc import Sequence

from pdfq._fast.layout.handles import BlockHandle
from pdfq._fast.layout.parts import ITEM, PARAGRAPH
from pdfq.model import OutlineEntry

LONGEST = 250
"""Characters."""

_NUMBERING = re.compile(r"^(?:(?:\d{1,3}|[A-Z]|[IVX]{1,5})[.)]|\d{1,3}\b|\s)+")
_NOT_IN_WORDS = re.compile(r"[\W_]+")


class OutlineTitles:
    def __init__(self, outline: Sequence[OutlineEntry]) -> None:
        self._entries: dict[int | None, list[OutlineEntry]] = {}
        for entry in outline:
            self._entries.setdefault(entry.page, []).append(entry)

    def depths(self, page: int, blocks: list[BlockHandle]) -> dict[BlockHandle, int]:
        """The level in the outline of each block that has an entry's title. Of several, it is the largest."""
        if page not in self._entries:
            return {}
        by_title: dict[str, list[BlockHandle]] = {}
        for block in blocks:
            if block.length <= LONGEST and block.kind in (PARAGRAPH, ITEM) and not block.first_line.is_caption:
                text = " ".join([line.text for line in block.lines])
                by_title.setdefault("" if "...." in text else _key_of(text), []).append(block)
        by_title.pop("", None)
        found = {}
        for entry in self._entries[page]:
            if matches := by_title.get(_key_of(entry.title)):
                matches.remove(block := max(matches, key=lambda block: block.size))
                found[block] = entry.level
        return found


def _key_of(title: str) -> str:
    """An outline often lacks the numbers of the sections, or their capitals."""
    return _NOT_IN_WORDS.sub("", _NUMBERING.sub("", title)).casefold()
