"""Gives a figure, or a table that lies on its side, its place among blocks that are already in reading order."""

from pdfq._fast.layout.handles import BlockHandle
from pdfq.model import Box


def place_among(blocks: list[BlockHandle], box: Box) -> int:
    """The index that it should have: next to the nearer of the blocks above and below it in its column."""
    middle = (box.top + box.bottom) / 2
    column = [(index, block) for index, block in enumerate(blocks) if block.x0 < box.x1 and box.x0 < block.x1]
    column = column or list(enumerate(blocks))
    below = next(((block.top - box.bottom, index) for index, block in column if block.top >= middle), None)
    above = min(((box.top - block.bottom, index + 1) for index, block in column if block.bottom < middle), default=None)
    return min(filter(None, (above, below)), default=(0, len(blocks)))[1]
