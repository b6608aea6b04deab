"""What is kept of a page's layout: its blocks, each with its text and its Markdown."""

from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pdfq._fast.layout import parts
from pdfq._fast.layout.output.written import WrittenBlock, markdown_of_blocks
from pdfq.layout.formulas.formula import Formula
from pdfq.layout.tables.table import Table
from pdfq.lexicon import names_figure
from pdfq.model import Box

BlockKind = Literal[
    "heading",
    "paragraph",
    "list_item",
    "code",
    "table",
    "figure",
    "caption",
    "formula",
    "footnote",
    "running_head",
    "watermark",
    "line_numbers",
]

KIND_NAMES: dict[int, BlockKind] = {
    parts.HEADING: "heading",
    parts.PARAGRAPH: "paragraph",
    parts.ITEM: "list_item",
    parts.CODE: "code",
    parts.TABLE: "table",
    parts.FIGURE: "figure",
    parts.CAPTION: "caption",
    parts.FORMULA: "formula",
    parts.FOOTNOTE: "footnote",
    parts.RUNNING_HEAD: "running_head",
    parts.WATERMARK: "watermark",
    parts.LINE_NUMBERS: "line_numbers",
}

_PLAIN_FIELDS = ("kind", "level", "text", "markdown", "page", "continues", "caption")
_FORMULA_FIELDS = ("latex", "number", "parsed", "doubt")


@dataclass(frozen=True, slots=True)
class Block:
    """A heading, paragraph, table or other part of a page. Each visible word is in exactly one.

    >>> doc = pdfq.process_pdf("examples/example.pdf", ocr="off")
    >>> doc.blocks[0].kind, doc.blocks[0].page
    ('heading', 1)
    """

    kind: BlockKind
    level: int
    """A heading's level or a list item's depth, from 1. It is 0 for the other kinds."""
    text: str
    """Line for line, as in `page.text`."""
    markdown: str
    """Empty if the Markdown leaves the block out, as it does a running head."""
    page: int
    box: Box
    boxes: list[Box] = field(repr=False, hash=False)
    """`box` alone, or a box for each column that a paragraph runs through."""
    continues: bool = False
    """Whether it is the rest of a paragraph or a table that began on the page before."""
    caption: str | None = field(default=None, repr=False)
    """The text of a figure's or a table's caption, which is also a block of its own."""
    table: Table | None = field(default=None, repr=False)
    """The cells of a table."""
    formula: Formula | None = field(default=None, repr=False)
    """The LaTeX and the number of a formula, and whether pdfq is sure of it."""

    def to_dict(self) -> dict[str, Any]:
        """Plain values, ready for JSON."""
        fields = {name: getattr(self, name) for name in _PLAIN_FIELDS}
        if self.formula:
            fields["formula"] = {name: getattr(self.formula, name) for name in _FORMULA_FIELDS}
        return fields | {"box": [round(edge, 2) for edge in self.box]}


class Continuation(NamedTuple):
    """How one of a page's blocks carries on one of the page before."""

    earlier_index: int
    earlier_cut: int
    """How many characters to take off the end of the earlier block's Markdown, such as a hyphen that breaks a word."""
    later_index: int
    separator: str
    markdown: str
    """What follows the separator. A table's lacks the header."""


@dataclass(frozen=True)
class PageLayout:
    written: list[WrittenBlock]
    """In reading order."""
    claimed_text: str | None
    """The text with every character as the fonts claim it, or None if that is the same."""
    order: NDArray[np.int32]
    """The indices of the page's spans, in reading order."""
    continuation: Continuation | None

    @property
    def text(self) -> str:
        """Line for line in reading order, with a blank line between blocks."""
        return "\n\n".join([block.text for block in self.written if block.text])

    @property
    def raw_text(self) -> str:
        return self.text if self.claimed_text is None else self.claimed_text

    @property
    def markdown(self) -> str:
        return markdown_of_blocks(self.written).lstrip("\n")

    @property
    def tables(self) -> list[Table]:
        return [block.table for block in self.written if block.table]

    @property
    def blocks(self) -> list[Block]:
        continuing = self.continuation.later_index if self.continuation else None
        captions = _captions(self.written)
        return [
            Block(
                kind=KIND_NAMES[block.kind],
                level=block.level,
                text=block.text,
                markdown=block.markdown,
                page=block.page,
                box=block.box,
                boxes=block.boxes,
                continues=index == continuing,
                caption=captions.get(index),
                table=block.table,
                formula=block.formula,
            )
            for index, block in enumerate(self.written)
            if block.text or block.markdown
        ]


def _captions(blocks: list[WrittenBlock]) -> dict[int, str]:
    """Each caption, by the index of the nearest figure or table beside it in the reading order."""
    found: dict[int, str] = {}
    for index, caption in enumerate(blocks):
        if caption.kind == parts.CAPTION:
            kinds = (parts.FIGURE,) if names_figure(caption.text) else (parts.TABLE, parts.FIGURE)
            near = [at for at in (index - 1, index + 1) if 0 <= at < len(blocks) and blocks[at].kind in kinds]
            if free := [at for at in near if at not in found]:
                found[min(free, key=lambda at: blocks[at].box.gap(caption.box))] = caption.text
    return found
