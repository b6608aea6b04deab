"""A tagged PDF's structure tree, read upwards from the marked content that is asked about and no further."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

from pdfq.errors import ContentError
from pdfq.extract.page_tree import PageList
from pdfq.extract.trees import read_tree
from pdfq.extract.values import Dictionary, as_dict, as_int, as_list, as_name, object_id, one_or_many, resolve

DEEPEST = 64
WIDEST_TABLE = 1000
REMEMBERED_ELEMENTS = 20_000

HEADING_LEVELS = {"Title": 1, "H": 0} | {f"H{level}": level for level in range(1, 7)}
_TEXT_STYLES = {"Span", "Link", "Reference", "Quote", "Code", "Em", "Strong", "Sub", "Ruby"}
_INLINE = _TEXT_STYLES | {"Annot", "Lbl", "LBody", "BibEntry", "NonStruct"}
_ROW_GROUPS = frozenset({"THead", "TBody", "TFoot"})


@dataclass(eq=False, slots=True)
class Element:
    """A block of the document as its author tagged it, such as a paragraph. Inline elements count as their block."""

    number: int
    role: str
    """A standard name such as P, H1 or LI, where the file's role map leads to one."""
    place: tuple[int, ...]
    """Sorts in the author's reading order."""
    table: int | None
    """The number of the innermost table that it lies in."""
    cell: int | None


class CellPlace(NamedTuple):
    row: int
    column: int
    row_span: int
    column_span: int
    is_header: bool


PageTags = Callable[[int], Element | None]
"""From a marked-content id to its block."""


class StructureTree:
    """Whatever is missing or malformed counts as untagged."""

    def __init__(self, catalog: Dictionary, pages: PageList) -> None:
        self._pages = pages
        self._root: Dictionary = {}
        self._roles: Dictionary = {}
        with suppress(ContentError):
            self._root = as_dict(catalog.get("StructTreeRoot"))
            self._roles = as_dict(self._root.get("RoleMap"))
        self._owners: dict[int, Any] | None = None
        """The parent tree: for each page's key, the element that owns each marked-content id."""
        self._elements: dict[int, Element] = {}
        self._references: dict[int, Any] = {}
        self._children: dict[int | None, dict[int | None, int]] = {}
        self._tables: dict[int, dict[int, CellPlace]] = {}

    def page_tags(self, number: int) -> PageTags | None:
        """None if the page is not tagged."""
        if not self._root:
            return None
        if len(self._elements) > REMEMBERED_ELEMENTS:
            for memory in (self._elements, self._references, self._tables):
                memory.clear()
        owners: list[Any] = []
        with suppress(ContentError):
            key = as_int(self._pages[number - 1].attrs.get("StructParents"), -1)
            if self._owners is None:
                self._owners = {}  # as it stays, should the tree be corrupt
                self._owners = read_tree(self._root.get("ParentTree"))
            owners = as_list(self._owners.get(key))

        def tag(mcid: int) -> Element | None:
            try:
                return self._element(owners[mcid], DEEPEST) if 0 <= mcid < len(owners) else None
            except ContentError:
                return None

        return tag if owners else None

    def cells(self, table: int) -> dict[int, CellPlace]:
        """Where each of a table's cells is, by its number."""
        if table not in self._tables:
            self._tables[table] = {}
            with suppress(ContentError):
                self._tables[table] = self._place_cells(self._rows(self._references[table]))
        return self._tables[table]

    def _role(self, fields: Dictionary) -> str:
        role = as_name(fields.get("S"))
        for _ in range(4):
            if role not in self._roles or role in HEADING_LEVELS:
                break
            role = as_name(self._roles[role])
        return role

    def _element(self, reference: Any, depth: int) -> Element | None:
        number = object_id(reference)
        if number is None or depth == 0:
            return None
        if number in self._elements:
            return self._elements[number]
        fields = as_dict(reference)
        if "S" not in fields:
            return None
        role, parent = self._role(fields), self._element(fields.get("P"), depth - 1)
        if parent and (role in _INLINE or parent.role in HEADING_LEVELS):
            element = parent
        else:
            place = parent.place if parent else ()
            if len(place) < DEEPEST:  # deeper elements keep the order in which they are drawn
                place = (*place, self._index(number, fields.get("P")))
            table, cell = (parent.table, parent.cell) if parent else (None, None)
            if role == "Table":
                table, cell, self._references[number] = number, None, reference
            element = Element(number, role, place, table, number if role in ("TD", "TH") else cell)
        self._elements[number] = element
        return element

    def _index(self, number: int, parent: Any) -> int:
        key = object_id(parent)
        if key not in self._children:
            if len(self._children) > REMEMBERED_ELEMENTS:
                self._children.clear()
            self._children[key] = {object_id(kid): i for i, kid in enumerate(one_or_many(as_dict(parent).get("K")))}
        return self._children[key].get(number, 0)

    def _rows(self, table: Any) -> list[Dictionary]:
        rows: list[Dictionary] = []
        for kid in _distinct_kids(as_dict(table)):
            fields = as_dict(kid)
            rows += map(as_dict, _distinct_kids(fields)) if self._role(fields) in _ROW_GROUPS else [fields]
        return [row for row in rows if self._role(row) == "TR"]

    def _place_cells(self, rows: list[Dictionary]) -> dict[int, CellPlace]:
        places: dict[int, CellPlace] = {}
        free_from = [0] * WIDEST_TABLE  # for each column, the first row that no cell above reaches into
        for index, row in enumerate(rows):
            column = 0
            for kid in _distinct_kids(row):
                while column < WIDEST_TABLE and free_from[column] > index:
                    column += 1
                fields = as_dict(kid)
                height, width = min(_span(fields, "RowSpan"), len(rows) - index), _span(fields, "ColSpan")
                if column + width > WIDEST_TABLE:
                    return {}
                places[kid.objid] = CellPlace(index, column, height, width, self._role(fields) == "TH")
                free_from[column : column + width] = [index + height] * width
        return places


def _distinct_kids(fields: Dictionary) -> list[Any]:
    return list({object_id(kid): kid for kid in one_or_many(fields.get("K")) if object_id(kid) is not None}.values())


def _span(cell: Dictionary, name: str) -> int:
    attributes = [resolve(entry) for entry in one_or_many(cell.get("A"))]
    return max([1, *(as_int(entry.get(name), 1) for entry in attributes if type(entry) is dict)])
