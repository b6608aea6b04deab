"""Writes a page's blocks as Markdown."""

import re
from dataclasses import dataclass
from html import escape
from urllib.parse import quote

from pdfq._fast.layout.output.inline import markdown_of
from pdfq._fast.layout.output.plain_text import listing_of, text_of
from pdfq._fast.layout.parts import CODE, FIGURE, HEADING, ITEM, PARAGRAPH, SUBSCRIPT, SUPERSCRIPT, UNREAD, LineBlock
from pdfq.layout.output.hyphens import Hyphens
from pdfq.model import Link

SCRIPTS = SUPERSCRIPT | SUBSCRIPT
LIST_INDENT = 0.6
"""Ems by which an item must stand further in than another to be nested in it."""
DEEPEST_LIST = 8
FIGURE_MARK = "<!-- figure -->"

_SAFE_LINK = re.compile(r"https?://|ftp://|mailto:|tel:", re.IGNORECASE)
_LINK_SIGNS = "%/:=&?~#+!$,;@*"
_PLAIN_LINK = re.compile(rf"[\w.{_LINK_SIGNS}-]*", re.ASCII)
_BACKTICKS = re.compile("`+")
_ORDINAL = re.compile(r"([0-9]+)([.)])")


def safe_links(links: list[Link]) -> list[Link]:
    """The links that cannot run code or open a local file, with addresses that cannot end a Markdown link."""
    return [Link(box, _quoted(uri.strip())) for box, uri in links if _SAFE_LINK.match(uri.strip())]


def _quoted(uri: str) -> str:
    return uri if _PLAIN_LINK.fullmatch(uri) else quote(uri, safe=_LINK_SIGNS, errors="replace")


@dataclass(slots=True)
class _OpenItem:
    x0: float
    text_x0: float
    indent: str
    """What its own further lines start with."""
    number: int | None
    delimiter: str


Markup = tuple[str, str, int]
"""What parts a block from the one before (one line feed or two, and its indent), its Markdown, and its level."""
LEFT_OUT: Markup = ("", "", 0)


class MarkdownWriter:
    """Takes a page's blocks in reading order, and keeps track of the lists that they are in."""

    def __init__(self, styles: int, hyphens: Hyphens) -> None:
        self._styles, self._keeps_hyphen = styles, hyphens.keeps
        self._items: list[_OpenItem] = []
        self._last = ""

    def write(self, block: LineBlock) -> Markup:
        kind = block.kind
        if kind == HEADING:
            return self.verbatim(self._heading(block), block.level)
        if kind == CODE:
            return self.verbatim(fenced(listing_of(block, False)))
        if kind == FIGURE:
            return self.verbatim(_figure_mark(text_of(block, False)))
        text = markdown_of(block, self._styles, self._keeps_hyphen, False)
        if not text and block.marker:
            block.kind, block.marker = PARAGRAPH, ""  # the marker is all that it has
            return self.write(block)
        if not text or ((text == "..." or block.style & UNREAD) and self._adds_nothing(block, text)):
            return LEFT_OUT
        self._last = text
        if kind == ITEM:
            return self._item(block, text)
        return self._paragraph(block, text) if self._items else ("\n\n", text, 0)

    def verbatim(self, markdown: str, level: int = 0) -> Markup:
        """Markdown that belongs to no list."""
        self._items.clear()
        self._last = markdown or self._last
        return "\n\n", markdown, level

    def _adds_nothing(self, block: LineBlock, text: str) -> bool:
        """Whether it is a dotted rule, or a gap that has just been marked."""
        return self._last.endswith(text) if block.style & UNREAD else bool(self._last) and block.length > len(text)

    def _heading(self, block: LineBlock) -> str:
        text = markdown_of(block, SCRIPTS, self._keeps_hyphen, True)
        if text.endswith("#"):
            text = text[:-1] + "\\#"
        return f"{'#' * block.level} {text}"

    def _paragraph(self, block: LineBlock, text: str) -> Markup:
        """One that lines up with the text of a list item is part of that item."""
        while self._items and abs(block.x0 - self._items[-1].text_x0) > LIST_INDENT * block.size / 2:
            self._items.pop()
        indent = self._items[-1].indent if self._items else ""
        return "\n\n" + indent, text.replace("\n", "\n" + indent), 0

    def _item(self, block: LineBlock, text: str) -> Markup:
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
        separator = ("\n" if tight else "\n\n") + indent
        return separator, marker + text.replace("\n", "\n" + item.indent), len(self._items)


def _figure_mark(labels: str) -> str:
    """A comment, so that a chart's labels can be searched, but are not shown as if they were prose."""
    if not labels:
        return FIGURE_MARK
    return f"<!-- figure: {escape(' '.join(labels.split()), quote=False)} -->"


def with_image(figure_mark: str, address: str) -> str:
    return f"![figure]({address})" + ("" if figure_mark == FIGURE_MARK else f"\n{figure_mark}")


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


def fenced(code: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in _BACKTICKS.findall(code))])
    return f"{fence}\n{code}\n{fence}" if code.strip() else ""
