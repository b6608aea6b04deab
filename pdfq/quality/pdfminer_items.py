"""pdfminer's layout objects as the items that the rules judge."""

from collections.abc import Iterator
from itertools import groupby

from pdfminer.layout import LTChar, LTContainer, LTItem, LTPage, LTText

from pdfq.model import TextItem


def items_of(layout: LTItem, page: int = 1) -> Iterator[TextItem]:
    """One for each run of a font within a line, or within a figure, whose characters pdfminer leaves ungrouped."""
    page = layout.pageid if isinstance(layout, LTPage) else page
    font, pieces = "", []
    for child in layout if isinstance(layout, LTContainer) else [layout]:
        if isinstance(child, LTContainer):
            yield from items_of(child, page)
        elif isinstance(child, LTText):
            font = str(child.fontname) if isinstance(child, LTChar) else font
            pieces.append((font, child.get_text()))
    for font, run in groupby(pieces, key=lambda piece: piece[0]):
        if text := "".join(text for _, text in run).strip():
            yield TextItem(text, page=page, font=font)
