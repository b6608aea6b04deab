"""What is left of a page whose layout has failed."""

import numpy as np

from pdfq._fast.layout.frames import readable
from pdfq.layout.composer import PageLayout
from pdfq.layout.lines.grouping import GroupedText
from pdfq.layout.output.markdown import _fenced


def as_drawn(text: GroupedText) -> PageLayout:
    """The lines in the order drawn, and in Markdown as a listing."""
    lines = "\n".join(map(readable, text.string.splitlines()))
    claimed = (text.claimed or text).string.rstrip("\n")
    return PageLayout(lines, claimed, _fenced(lines), [], np.arange(len(text.spans), dtype=np.int32))
