"""A document's pages: as pdfminer walks them or, where it would lose some, as viewers find them."""

from contextlib import suppress
from functools import cached_property
from itertools import islice
from typing import Any

from pdfminer.pdfpage import PDFPage
from pdfminer.pdftypes import PDFObjRef
from pdfminer.utils import Rect

from pdfq.errors import ContentError
from pdfq.extract.document import RecoveringDocument
from pdfq.extract.values import (
    Dictionary,
    as_dict,
    as_int,
    as_list,
    as_name,
    as_number,
    as_rect,
    object_id,
    one_or_many,
)

Leaf = tuple[Any, Dictionary]
"""A page's reference, and what it inherits."""

US_LETTER = (0.0, 0.0, 612.0, 792.0)
LARGEST_USER_UNIT = 75_000
FEW_KIDS = 8
MAX_ANCESTORS = 64
LONG_DOCUMENT = 1000
"""pdfminer parses and keeps every page. Above this many, only the pages that are asked for are parsed."""
LOOKUPS_PER_PAGE = 32


class ViewedPage(PDFPage):
    """A page with its boxes, rotation and unit as viewers take them."""

    def __init__(self, doc: RecoveringDocument, pageid: object, attrs: Dictionary, label: str | None) -> None:
        super().__init__(doc, pageid, attrs, label)
        rotation, unit = as_number(attrs.get("Rotate"), 0), as_number(attrs.get("UserUnit"), 1)
        self.rotate = int(rotation) % 360 if rotation % 90 == 0 else 0
        self.unit = unit if 0 < unit <= LARGEST_USER_UNIT else 1
        x0, y0, x1, y1 = self.cropbox
        width, height = (x1 - x0) * self.unit, (y1 - y0) * self.unit
        self.size = (height, width) if self.rotate % 180 else (width, height)
        """As displayed, in points."""

    def _parse_mediabox(self, value: Any) -> Rect:
        return _area(as_rect(value)) or US_LETTER

    def _parse_cropbox(self, value: Any, mediabox: Rect) -> Rect:
        if not (crop := as_rect(value)):
            return mediabox
        x0, y0, x1, y1 = mediabox
        return _area((max(crop[0], x0), max(crop[1], y0), min(crop[2], x1), min(crop[3], y1))) or mediabox

    def _parse_contents(self, value: Any) -> list[Any]:
        """A reference to nothing stays, to tell lost contents from none."""
        return one_or_many(value)


def list_pages(document: RecoveringDocument) -> "PageList":
    """pdfminer skips a damaged page in silence, so its walk stands only if it finds as many as the tree claims."""
    count = as_int(_node(document.catalog.get("Pages")).get("Count"))
    if 0 < count <= LONG_DOCUMENT and not document.damaged:
        # AttributeError is for a kid that is no reference.
        with suppress(ContentError, RecursionError, AttributeError), document.at_most(LOOKUPS_PER_PAGE * count):
            pages: list[Any] = list(islice(ViewedPage.create_pages(document), count + 1))
            if len(pages) == count and not document.damaged:
                return pages
    return RecoveredPages(document)


class RecoveredPages:
    """The pages of a damaged or long tree. Each is parsed when it is asked for, and a lost one keeps its place."""

    def __init__(self, document: RecoveringDocument) -> None:
        self.document = document
        self._leaves = self._walk(trust_counts=True)
        if not any(_is_page(_node(reference)) for reference, _ in self._leaves):
            self._leaves = self._strays() if document.rebuilt else []
        elif (shortfall := as_int(_node(document.catalog.get("Pages")).get("Count")) - len(self)) > 0:
            self._leaves += self._strays()[:shortfall]

    def __len__(self) -> int:
        return len(self._leaves)

    def __getitem__(self, index: int) -> ViewedPage:
        if "Kids" in as_dict(self._leaves[index][0]):
            self._leaves = (self._walk(trust_counts=False) + [(None, {})] * len(self))[: len(self)]
        reference, inherited = self._leaves[index]
        own = as_dict(reference)
        if not _is_page(own):
            raise ContentError("the page's object is missing or corrupt")
        return ViewedPage(self.document, object_id(reference), inherited | own, None)

    def ids(self) -> list[object]:
        return [object_id(reference) for reference, _ in self._leaves]

    def _walk(self, trust_counts: bool) -> list[Leaf]:
        """With `trust_counts`, a node that has as many pages as kids is taken at its word."""
        leaves: list[Leaf] = []
        root = self.document.catalog.get("Pages")
        pending: list[Leaf] = [(root, {})] if root is not None else []
        seen: set[int] = set()
        while pending:
            reference, inherited = pending.pop()
            node = _node(reference)
            kids = [kid for kid in as_list(node.get("Kids")) if type(kid) in (PDFObjRef, dict)]
            if "Kids" not in node and not _is_page(node):
                kids = self._children.get(object_id(reference), [])
            if not kids:
                if reference is not root and "Kids" not in node:
                    leaves.append((reference, inherited))
            elif (key := object_id(node.get("Kids")) or object_id(reference) or id(node)) not in seen:
                seen.add(key)
                inherited = inherited | _inheritable(node)
                entries = [(kid, inherited) for kid in kids]
                if trust_counts and FEW_KIDS < len(kids) == as_int(node.get("Count")) and _is_page(_node(kids[0])):
                    leaves += entries
                else:
                    pending += reversed(entries)
        return leaves or ([(root, {})] if _is_page(_node(root)) else [])

    def _strays(self) -> list[Leaf]:
        """The pages that the tree does not lead to."""
        reached = {object_id(reference) for reference, _ in self._leaves}
        pages = (page for page in self.document.objects_of_type("Page") if page.objid not in reached)
        return [(page, _inherited_from_parents(page)) for page in pages]

    @cached_property
    def _children(self) -> dict[int | None, list[Any]]:
        """The tree as its /Parent entries tell it, for nodes that have lost their /Kids."""
        children: dict[int | None, list[Any]] = {}
        for child in (*self.document.objects_of_type("Pages"), *self.document.objects_of_type("Page")):
            children.setdefault(object_id(_node(child).get("Parent")) or 0, []).append(child)
        return children


PageList = list[ViewedPage] | RecoveredPages


def page_ids(pages: PageList) -> list[object]:
    """Each page's object number."""
    return pages.ids() if isinstance(pages, RecoveredPages) else [page.pageid for page in pages]


def _is_page(node: Dictionary) -> bool:
    kind = as_name(node.get("Type"))
    return "Kids" not in node and (kind == "Page" or (kind != "Pages" and ("Contents" in node or "Parent" in node)))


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


def _area(box: Rect | None) -> Rect | None:
    return box if box and box[0] < box[2] and box[1] < box[3] else None
