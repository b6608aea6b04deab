"""Lists a document's pages, parsing as few of them as it can."""

from typing import Any

from pdfminer.pdfpage import PDFPage

from pdfq.errors import ContentError
from pdfq.extract.document import Document
from pdfq.extract.values import Dictionary, as_dict, as_int, as_list, as_name, as_number, as_rect, object_id

US_LETTER = (0.0, 0.0, 612.0, 792.0)
FEW_KIDS = 8
MAX_ANCESTORS = 64


class PageTree:
    def __init__(self, document: Document) -> None:
        self.document = document
        self._leaves = self._walk(trust_counts=True)
        if not self._leaves and document.rebuilt:
            self._leaves = [(page, _inherited_from_parents(page)) for page in document.objects_of_type("Page")]

    def __len__(self) -> int:
        return len(self._leaves)

    def page(self, number: int) -> PDFPage:
        """The page, with its boxes and rotation made sane."""
        if "Kids" in as_dict(self._leaves[number - 1][0]):
            self._leaves = (self._walk(trust_counts=False) + [(None, {})] * len(self))[: len(self)]
        reference, inherited = self._leaves[number - 1]
        own = as_dict(reference)
        if not own or (as_name(own.get("Type")) != "Page" and own.keys().isdisjoint(("Contents", "Parent"))):
            raise ContentError("the page's object is missing or corrupt")
        entries = inherited | own
        media = _area(as_rect(entries.get("MediaBox"))) or US_LETTER
        crop = as_rect(entries.get("CropBox")) or media
        shown = _area((*map(max, crop[:2], media[:2]), *map(min, crop[2:], media[2:]))) or media
        rotation = as_number(entries.get("Rotate"), 0)
        sane = {"MediaBox": media, "CropBox": shown, "Rotate": int(rotation) % 360 if rotation % 90 == 0 else 0}
        return PDFPage(self.document, object_id(reference), entries | sane, None)

    def _walk(self, trust_counts: bool) -> list[tuple[Any, Dictionary]]:
        """Each page's reference and what it inherits. A node with as many pages as kids is taken at its word."""
        leaves: list[tuple[Any, Dictionary]] = []
        root = self.document.root.get("Pages")
        pending: list[tuple[Any, Dictionary]] = [(root, {})] if as_dict(root) else []
        seen: set[int] = set()
        while pending:
            reference, inherited = pending.pop()
            node = _node(reference)
            if "Kids" not in node:
                if as_name(node.get("Type")) != "Pages":
                    leaves.append((reference, inherited))
                continue
            kids = as_list(node["Kids"])
            if id(kids) in seen:
                continue
            seen.add(id(kids))
            inherited = inherited | _inheritable(node)
            entries = [(kid, inherited) for kid in kids if kid is not None]
            if trust_counts and FEW_KIDS < len(entries) == as_int(node.get("Count")) and "Kids" not in _node(kids[0]):
                leaves += entries
            else:
                pending += reversed(entries)
        return leaves if any(_node(reference) for reference, _ in leaves) else []


def _node(reference: Any) -> Dictionary:
    try:
        return as_dict(reference)
    except ContentError:
        return {}


def _inheritable(node: Dictionary) -> Dictionary:
    return {key: node[key] for key in PDFPage.INHERITABLE_ATTRS if key in node}


def _inherited_from_parents(page: Any) -> Dictionary:
    inherited: Dictionary = {}
    node = _node(page)
    for _ in range(MAX_ANCESTORS):
        if not (node := _node(node.get("Parent"))):
            break
        inherited = _inheritable(node) | inherited
    return inherited


def _area(box: tuple[float, ...] | None) -> tuple[float, ...] | None:
    return box if box and box[0] < box[2] and box[1] < box[3] else None
