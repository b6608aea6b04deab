# cython: nonecheck=True
"""Writes each block of a page as text and as Markdown, and says where it stands."""

import numpy as np

cimport cython
from libc.stdint cimport int32_t

from pdfq._fast.layout.boxes cimport Rectangle, to_page
from pdfq._fast.layout.frames cimport Frame
from pdfq._fast.layout.handles cimport BlockHandle, block_in
from pdfq._fast.layout.memory cimport Memory, array_of, new_memory
from pdfq._fast.layout.output.buffer cimport TextBuffer, put_string, reserve, string_in
from pdfq._fast.layout.output.hyphens cimport Hyphens
from pdfq._fast.layout.output.inline cimport InlineWriter
from pdfq._fast.layout.output.markdown cimport MarkdownWriter, put_inline
from pdfq._fast.layout.output.pipe_tables cimport PackedTable, put_pipe_table, unpack
from pdfq._fast.layout.output.plain_text cimport has_marks, put_block
from pdfq._fast.layout.output.written cimport WrittenBlock
from pdfq._fast.layout.parts cimport (
    CODE, FIGURE, HEADING, ITEM, LINE_NUMBERS, PARAGRAPH, RUNNING_HEAD, TABLE, WATERMARK, Entry, Line, LineBlock, Lines,
    line_at, new_block, some_of
)
from pdfq._fast.layout.steps cimport Step
from pdfq._fast.layout.words cimport Word

cdef object INDEX = np.dtype(np.int32)

# Where a block's text and then its Markdown are in the output.
cdef struct BlockText:
    LineBlock block
    Py_ssize_t start, middle, stop
    PackedTable* table
    bint changes_column

cdef struct SpanOrder:
    int32_t* spans
    char* seen
    Py_ssize_t count, most
    bint changed  # whether the text differs from what was claimed


cdef inline void add_span(SpanOrder* order, int span) noexcept nogil:
    if 0 <= span < order.most and not order.seen[span]:
        order.spans[order.count], order.seen[span] = span, True
        order.count += 1


cdef void add_lines(SpanOrder* order, Lines lines) noexcept nogil:
    cdef Line line
    cdef Word* word
    cdef Py_ssize_t i, span
    for i in range(lines.count):
        line = line_at(lines, i)
        order.changed = order.changed or has_marks(line)
        if line.verbatim:
            for span in range(line.first.span, line.last.span + 1):
                add_span(order, span)
            continue
        for word in line.words[:line.word_count]:
            order.changed |= word.claimed != NULL
            add_span(order, word.span)


cdef void add_block(SpanOrder* order, LineBlock block) noexcept nogil:
    cdef Entry* entry
    cdef Line line
    order.changed |= block.formula != NULL
    for entry in block.entries[:block.entry_count]:
        add_lines(order, entry.lines)
        for line in entry.lines.items[:entry.lines.count - 1]:
            order.changed |= line.ends_in_hyphen
    add_lines(order, block.lines)


cdef inline bint starts_column(Lines lines, Py_ssize_t index) noexcept nogil:
    return line_at(lines, index).baseline < line_at(lines, index - 1).top


cdef list boxes_by_column(LineBlock block, Frame frame):
    """A box for each column that a paragraph runs through."""
    cdef list boxes = []
    cdef LineBlock part
    cdef Py_ssize_t i, start = 0
    for i in range(1, block.lines.count + 1):
        if i == block.lines.count or starts_column(block.lines, i):
            part, start = new_block(block.kind, some_of(block.lines, start, i), frame.memory), i
            boxes.append(frame.outside(part.x0, part.top, part.x1, part.bottom))
    return boxes


cdef inline bint has_inline_markdown(LineBlock block) noexcept nogil:
    return block.formula == NULL and block.kind not in (TABLE, CODE, FIGURE)


cdef int prepare_joints(Hyphens hyphens, Lines lines, bint wrapping_only) except -1:
    cdef Py_ssize_t i
    for i in range(lines.count - 1):
        if lines.items[i].ends_in_hyphen and (lines.items[i].wraps or not wrapping_only):
            hyphens.prepare(lines.items[i], lines.items[i + 1])
    return 0


cdef int put_claims(TextBuffer out, const BlockText* blocks, Py_ssize_t count) except -1 nogil:
    cdef Py_ssize_t i, start, first = out.length
    for i in range(count):
        start = out.length
        put_block(out, blocks[i].block, True)
        if out.length > start:
            put_string(out, "\n\n")
    out.length = max(first, out.length - 2)
    return 0


cdef BlockText* blocks_in(list flows, Py_ssize_t* count, Memory memory) except NULL:
    cdef list handles = [handle for _, blocks in flows for handle in <list?> blocks]
    cdef BlockText* texts = <BlockText*> memory.zeros(len(handles), sizeof(BlockText))
    cdef Py_ssize_t i
    for i in range(len(handles)):
        texts[i].block = block_in(handles[i])
    count[0] = len(<list> memory.keep(handles))
    return texts


def claimed_text_of(list flows not None):
    """The text of a page's blocks, with every character as the fonts claim it."""
    cdef Memory memory = new_memory()
    cdef TextBuffer out = TextBuffer()
    cdef Py_ssize_t count
    cdef BlockText* blocks = blocks_in(flows, &count, memory)
    put_claims(out, blocks, count)
    return string_in(out, 0, out.length)


@cython.final
cdef class BlockWriter(Step):
    """Only `styles` are marked up. The flows must not change while it is in use."""

    cdef list flows
    cdef InlineWriter runs
    cdef TextBuffer cells  # the text of the tables' cells
    cdef BlockText* blocks
    cdef Py_ssize_t count, length, claims_start
    cdef SpanOrder order
    cdef int styles

    def __init__(self, list flows not None, int styles, Hyphens hyphens not None, grouped):
        cdef Memory memory = new_memory()
        cdef BlockText* text
        cdef Entry* entry
        self.flows, self.styles, self.runs, self.cells = flows, styles, InlineWriter(memory), TextBuffer()
        self.length, self.order.most = len(grouped.text), len(grouped.spans)
        self.blocks = blocks_in(flows, &self.count, memory)
        for text in self.blocks[:self.count]:
            for entry in text.block.entries[:text.block.entry_count]:
                prepare_joints(hyphens, entry.lines, False)
            if has_inline_markdown(text.block):
                prepare_joints(hyphens, text.block.lines, text.block.kind != HEADING)

    cdef int run(self) except -1 nogil:
        cdef BlockText* text
        self.order.spans = <int32_t*> self.runs.memory.take(self.order.most, sizeof(int32_t))
        self.order.seen = <char*> self.runs.memory.zeros(self.order.most, 1)
        reserve(self.runs.out, self.length * 9 // 4)
        for text in self.blocks[:self.count]:
            self.put(text)
            add_block(&self.order, text.block)
        self.claims_start = self.runs.out.length
        return put_claims(self.runs.out, self.blocks, self.count if self.order.changed else 0)

    cdef int put(self, BlockText* text) except -1 nogil:
        cdef LineBlock block = text.block
        cdef Py_ssize_t i
        text.start = self.runs.out.length
        if block.formula == NULL:
            put_block(self.runs.out, block, False)
        text.middle = self.runs.out.length
        if block.kind == TABLE:
            text.table = put_pipe_table(self.runs, self.cells, block, self.styles)
        elif has_inline_markdown(block):
            put_inline(self.runs, block, self.styles)
        text.stop = self.runs.out.length
        for i in range(1, block.lines.count if block.kind in (PARAGRAPH, ITEM) else 0):
            text.changes_column |= starts_column(block.lines, i)
        return 0

    def span_order(self):
        """The spans of the blocks' words, each once and in order."""
        return array_of(self.order.spans, self.order.count, INDEX)

    def claimed_text(self):
        """None if it is the same as the blocks' text."""
        return string_in(self.runs.out, self.claims_start, self.runs.out.length) if self.order.changed else None

    def written(self, Py_ssize_t page, make_table, keeps):
        """`keeps` says whether a running head or the like goes into the Markdown."""
        cdef MarkdownWriter writer = MarkdownWriter()
        cdef TextBuffer out = self.runs.out
        cdef list result = []
        cdef WrittenBlock written
        cdef BlockHandle handle
        cdef BlockText* text
        cdef LineBlock block
        cdef Frame frame
        for frame, handles in self.flows:
            for handle in <list> handles:
                if len(result) == self.count:
                    raise ValueError("the flows have changed")
                text, written = &self.blocks[len(result)], WrittenBlock.__new__(WrittenBlock)
                block, markdown = text.block, string_in(out, text.middle, text.stop)
                written.page, written.separator, written.markdown = page, "", ""
                written.text = string_in(out, text.start, text.middle)
                if block.formula != NULL:
                    written.formula = <object> block.formula
                    written.text = written.formula.numbered_text
                    writer.write_verbatim(written.formula.markdown, written)
                elif text.table != NULL:
                    cells = unpack(text.table, block.entry_count, self.cells, markdown)
                    written.table, markdown = make_table(cells, handle, frame, page)
                    writer.write_verbatim(markdown, written)
                elif block.kind not in (RUNNING_HEAD, LINE_NUMBERS, WATERMARK) or keeps(block.kind, written.text):
                    writer.write(block, markdown, written)
                written.kind, handle.place = block.kind, len(result)
                written.edges = to_page(frame.turn, Rectangle(block.x0, block.top, block.x1, block.bottom))
                written.columns = boxes_by_column(block, frame) if text.changes_column else None
                result.append(written)
        return result
