"""Writes a page's blocks as Markdown."""

import re
from dataclasses import dataclass
from urllib.parse import quote

from pdfq._fast.layout.output.inline import markdown_of
from pdfq._fast.layout.output.plain_text import listing_of
from pdfq._fast.layout.parts import CODE, HEADING, ITEM, PARAGRAPH, SUBSCRIPT, SUPERSCRIPT, UNREAD, LineBlock
from pdfq.layout.output.hyphens import Hyphens
from pdfq.model import Link

SCRIPTS = SUPERSCRIPT | SUBSCRIPT
LIST_INDENT = 0.6
"""Ems by which an item must stand further in than another to be nested in it."""
DEEPEST_LIST = 8

_SAFE_LINK = re.compile(r"https?://|ftp://|mailto:|tel:", re.IGNORECASE)
_BACKTICKS = re.compile("`+")
_ORDINAL = re.compile(r"([0-9]+)([.)])")


def safe_links(links: list[Link]) -> list[Link]:
    """The links that cannot run code or open a local file, with addresses that cannot end a Markdown link."""
    return [
        Link(box, quote(uri.strip(), safe="%/:=&?~#+!$,;@*", errors="replace"))
        for box, uri in links
        if _SAFE_LINK.match(uri.strip())
    ]


@dataclass
class _OpenItem:
    x0: float
    text_x0: float
    indent: str
    """What its own further lines start with."""
    number: int | None
    delimiter: str


class PageWriter:
    """Takes a page's blocks in reading order."""

    def __init__(self, styles: int, hyphens: Hyphens) -> None:
        self._styles, self._hyphens = styles, hyphens
        self._parts: list[str] = []
        self._items: list[_OpenItem] = []

    @property
    def markdown(self) -> str:
        return "".join(self._parts[1:])

    def add(self, block: LineBlock) -> None:
        if block.kind == HEADING:
            self.add_verbatim(self._heading(block))
        elif block.kind == CODE:
            self.add_verbatim(_fenced(listing_of(block, False)))
        elif text := markdown_of(block, self._styles, self._hyphens.keeps, False):
            (self._add_item if block.kind == ITEM else self._add_paragraph)(block, text)
        elif block.marker:
            block.kind, block.marker = PARAGRAPH, ""  # the marker is all that it has
            self.add(block)

    def add_verbatim(self, markdown: str) -> None:
        """Markdown that belongs to no list."""
        self._items.clear()
        if markdown:
            self._parts += ["\n\n", markdown]

    def _heading(self, block: LineBlock) -> str:
        text = markdown_of(block, SCRIPTS, self._hyphens.keeps, True)
        if text.endswith("#"):
            text = text[:-1] + "\\#"
        return f"{'#' * block.level} {text}"

    def _add_paragraph(self, block: LineBlock, text: str) -> None:
        """One that lines up with the text of a list item is part of that item."""
        while self._items and abs(block.x0 - self._items[-1].text_x0) > LIST_INDENT * block.size / 2:
            self._items.pop()
        indent = self._items[-1].indent if self._items else ""
        is_dotted_rule = text == "..." and block.length > len(text)
        if not self._parts or not (is_dotted_rule or (block.style & UNREAD and self._parts[-1].endswith(text))):
            self._parts += ["\n\n", indent + text.replace("\n", "\n" + indent) if indent else text]

    def _add_item(self, block: LineBlock, text: str) -> None:
        in_list, sibling = bool(self._items), None
        x0, slack = block.lines[0].x0, LIST_INDENT * block.size
        # An item far to the right is at the top of the next column.
        while self._items and (
            not self._items[-1].x0 + slack < x0 < self._items[-1].x0 + 16 * slack or len(self._items) == DEEPEST_LIST
        ):
            sibling = self._items.pop()
        indent = self._items[-1].indent if self._items else ""
        number, delimiter = _numbering(block.marker, sibling)
        if number is None and not _is_sign(block.marker):
            text = f"{block.marker} {text}"
        marker = f"{'' if number is None else number}{delimiter} "
        words = block.lines[0].words
        text_x0 = words[1].x0 if words[0].text == block.marker and len(words) > 1 else x0
        item = _OpenItem(x0, text_x0, indent + " " * len(marker), number, delimiter)
        self._items.append(item)
        # Only a list that starts at 1 may follow text without a blank line.
        tight = in_list and (number in (None, 1) or (sibling is not None and sibling.delimiter == delimiter))
        self._parts += ["\n" if tight else "\n\n", indent + marker + text.replace("\n", "\n" + item.indent)]


def _is_sign(marker: str) -> bool:
    return len(marker) == 1 and not marker.isdigit()


def _numbering(marker: str, sibling: _OpenItem | None) -> tuple[int | None, str]:
    """An item's number and the mark after it. Markdown renumbers a list, so a jump starts another, by its mark."""
    ordinal = _ORDINAL.fullmatch(marker)
    if not ordinal:
        return None, "-"
    number = int(ordinal[1])
    if sibling is None or sibling.number is None:
        return number, ordinal[2]
    return number, sibling.delimiter if number == sibling.number + 1 else "." if sibling.delimiter == ")" else ")"


def _fenced(code: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in _BACKTICKS.findall(code))])
    return f"{fence}\n{code}\n{fence}" if code.strip() else ""
