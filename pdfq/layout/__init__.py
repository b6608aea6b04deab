"""From glyphs to lines, and from lines to reading order, tables and Markdown."""

from pdfq.layout.composer import Composer, PageLayout, claimed_text
from pdfq.layout.grouping import GroupedText, group

__all__ = ["Composer", "GroupedText", "PageLayout", "claimed_text", "group"]
