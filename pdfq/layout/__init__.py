"""From glyphs to lines, and from lines to blocks in reading order, Markdown and chunks."""

from pdfq._fast.layout.readable import readable
from pdfq.layout.composer import Composer, claimed_text
from pdfq.layout.formulas.finder import FormulaFinder
from pdfq.layout.formulas.formula import Formula
from pdfq.layout.lines.grouping import GroupedText, group
from pdfq.layout.output.chunks import MAX_CHARACTERS, Chunk, PageBox, chunks_of
from pdfq.layout.output.document import markdown_parts
from pdfq.layout.page_layout import Block, PageLayout
from pdfq.layout.tables.table import Table, TableCell

__all__ = [
    "MAX_CHARACTERS",
    "Block",
    "Chunk",
    "Composer",
    "Formula",
    "FormulaFinder",
    "GroupedText",
    "PageBox",
    "PageLayout",
    "Table",
    "TableCell",
    "chunks_of",
    "claimed_text",
    "group",
    "markdown_parts",
    "readable",
]
