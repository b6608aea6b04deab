# cython: boundscheck=True, nonecheck=True
"""Where a block stands on its page."""

from pdfq._fast.layout.frames cimport Frame, Rectangle
from pdfq._fast.layout.parts cimport ITEM, PARAGRAPH, Line, LineBlock, block_of


cdef tuple edges_of(LineBlock block, Frame frame):
    cdef Rectangle box = frame.to_page(Rectangle(block.x0, block.top, block.x1, block.bottom))
    return box.x0, box.top, box.x1, box.bottom


def boxes_of(LineBlock block not None, Frame frame not None):
    """Its box, or one for each column that a paragraph runs through."""
    cdef list lines = block.lines, boxes = []
    cdef Py_ssize_t i, start = 0
    for i in range(1, len(lines) if block.kind in (PARAGRAPH, ITEM) else 0):
        if (<Line> lines[i]).baseline < (<Line> lines[i - 1]).top:
            boxes.append(edges_of(block_of(block.kind, lines[start:i]), frame))
            start = i
    boxes.append(edges_of(block_of(block.kind, lines[start:]) if start else block, frame))
    return boxes
