"""The outline, which viewers show as bookmarks."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from pdfq.errors import ContentError
from pdfq.extract.page_tree import PageList, page_ids
from pdfq.extract.trees import read_tree
from pdfq.extract.values import Dictionary, as_dict, as_list, as_name, as_number, as_text, object_id, resolve
from pdfq.model import OutlineEntry

LONGEST_TITLE = 1000
TOP_OPERAND = {"XYZ": 3, "FitH": 2, "FitBH": 2, "FitR": 5}
"""Where each kind of destination has the height that it scrolls to."""


def read_outline(catalog: Dictionary, pages: PageList) -> list[OutlineEntry]:
    """Parents come before their children. Damage ends the outline, and an entry that leads nowhere has no page."""
    entries = []
    with suppress(ContentError):
        if (first := as_dict(catalog.get("Outlines")).get("First")) is None:
            return []
        destinations = _Destinations(catalog, pages)
        for level, item in _items(first):
            if title := " ".join(as_text(item.get("Title"), LONGEST_TITLE).split()):
                entries.append(OutlineEntry(level, title, *destinations.of(item)))
    return entries


def _items(first: Any) -> Iterator[tuple[int, Dictionary]]:
    pending, seen = [(1, first)], set()
    while pending:
        level, reference = pending.pop()
        if (number := object_id(reference)) is not None and number not in seen:
            seen.add(number)
            item = as_dict(reference)
            yield level, item
            pending += (level, item.get("Next")), (level + 1, item.get("First"))


class _Destinations:
    def __init__(self, catalog: Dictionary, pages: PageList) -> None:
        self._catalog, self._pages = catalog, pages
        self._numbers = {page_id: number for number, page_id in enumerate(page_ids(pages), 1) if page_id is not None}
        self._named: dict[Any, Any] | None = None

    def of(self, item: Dictionary) -> tuple[int | None, float | None]:
        """The page's number, and how far down it, as displayed."""
        action = as_dict(item.get("A"))
        target = self._explicit(action.get("D") if as_name(action.get("S")) == "GoTo" else item.get("Dest"))
        number = self._numbers.get(object_id(target[0])) if target else None
        if target and type(target[0]) is int and 0 <= target[0] < len(self._pages):  # some writers give an index
            number = target[0] + 1
        if number is None or len(target) < 2:
            return number, None
        place = TOP_OPERAND.get(as_name(target[1]), len(target))
        if place < len(target) and (top := as_number(target[place], None)) is not None:
            with suppress(ContentError):
                page = self._pages[number - 1]
                if page.rotate == 0:
                    return number, round(min(max(page.cropbox[3] - top, 0) * page.unit, page.size[1]), 2)
        return number, None

    def _explicit(self, destination: Any) -> list[Any]:
        destination = resolve(destination)
        if name := as_name(destination):
            destination = as_dict(self._catalog.get("Dests")).get(name)
        elif type(destination) is bytes:
            if self._named is None:
                self._named = read_tree(as_dict(self._catalog.get("Names")).get("Dests"))
            destination = self._named.get(destination)
        return as_list(as_dict(destination).get("D", destination))
