"""From glyphs to lines, and from lines to reading order, tables and Markdown."""

from pdfq._fast.layout.frames import readable
from pdfq.layout.composer import Composer, PageLayout, claimed_text
from pdfq.layout.lines.grouping import GroupedText, group
from pdfq.layout.tables.table import Table, TableCell

__all__ = ["Composer", "GroupedText", "PageLayout", "Table", "TableCell", "claimed_text", "group", "readable"]
