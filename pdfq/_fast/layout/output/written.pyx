# cython: nonecheck=True
"""What is kept of a block once its page is laid out."""

from functools import reduce

cimport cython

from pdfq.model import Box


@cython.final
@cython.no_gc
cdef class WrittenBlock:
    """A block as it is stored, which is cheaper to make than a `Block`. It never changes."""

    def __init__(self, kind, level, text, separator, markdown, page, boxes, table=None, formula=None, continues=False):
        self.kind, self.level, self.text, self.separator, self.markdown = kind, level, text, separator, markdown
        self.page, self.columns, self.table, self.formula, self.continues = page, boxes, table, formula, continues

    def __reduce__(self):
        return WrittenBlock, (
            self.kind, self.level, self.text, self.separator, self.markdown, self.page, all_edges(self), self.table,
            self.formula, self.continues
        )

    @property
    def box(self):
        return reduce(Box.union, self.boxes)

    @property
    def boxes(self):
        """Its box, or one for each column that it runs through."""
        return [tuple.__new__(Box, edges) for edges in all_edges(self)]

    def replaced(self, markdown=None, separator=None, boxes=None, continues=None):
        cdef WrittenBlock copy = WrittenBlock(
            self.kind, self.level, self.text, self.separator if separator is None else separator,
            self.markdown if markdown is None else markdown, self.page, self.columns if boxes is None else boxes,
            self.table, self.formula, self.continues if continues is None else continues
        )
        copy.edges = self.edges
        return copy


cdef list all_edges(WrittenBlock block):
    return block.columns or [(block.edges.x0, block.edges.top, block.edges.x1, block.edges.bottom)]


def markdown_of_blocks(list blocks not None):
    """It starts with the first block's separator."""
    cdef WrittenBlock block
    cdef list parts = []
    for block in blocks:
        if block.markdown:
            parts.append(block.separator)
            parts.append(block.markdown)
    return "".join(parts)
