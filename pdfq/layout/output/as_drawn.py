"""What is left of a page whose layout has failed."""

import numpy as np

from pdfq._fast.layout.output.markdown import fenced
from pdfq._fast.layout.output.written import WrittenBlock
from pdfq._fast.layout.parts import CODE
from pdfq._fast.layout.readable import readable
from pdfq.layout.lines.grouping import GroupedText
from pdfq.layout.page_layout import PageLayout
from pdfq.model import PageContent
from pdfq.render.geometry import whole_page


def as_drawn(content: PageContent, text: GroupedText) -> PageLayout:
    """The lines in the order drawn, as one listing."""
    lines = "\n".join(map(readable, text.string.splitlines()))
    claimed = (text.claimed or text).string.rstrip("\n")
    listing = WrittenBlock(CODE, 0, lines, "\n\n", fenced(lines), content.number, [whole_page(content)])
    return PageLayout([listing], claimed, np.arange(len(text.spans), dtype=np.int32), None)
