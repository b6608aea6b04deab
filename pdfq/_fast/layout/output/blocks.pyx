# cython: boundscheck=True, nonecheck=True
"""Writes each block of a page as text and as Markdown, and says where it stands."""

import numpy as np

from libc.stdint cimport int32_t

from pdfq._fast.layout.frames cimport Frame, Rectangle
from pdfq._fast.layout.memory cimport Memory, array_of, new_memory
from pdfq._fast.layout.output.buffer cimport TextBuffer, take
from pdfq._fast.layout.output.hyphens cimport Hyphens
from pdfq._fast.layout.output.markdown cimport MarkdownWriter
from pdfq._fast.layout.output.pipe_tables cimport write_table
from pdfq._fast.layout.output.plain_text cimport ends_in_hyphen, has_marks, put_block
from pdfq._fast.layout.output.written cimport WrittenBlock
from pdfq._fast.layout.parts cimport (
    ITEM, LINE_NUMBERS, PARAGRAPH, RUNNING_HEAD, TABLE, WATERMARK, Entry, Line, LineBlock, Lines, line_at, new_block,
    some_of, view_of
)
from pdfq._fast.layout.words cimport Word

cdef object INDEX = np.dtype(np.int32)


cdef list boxes_by_column(LineBlock block, Frame frame):
    """A box for each column that a paragraph runs through, or None if it stays in one."""
    cdef Lines lines = view_of(block.lines)
    cdef list boxes = None
    cdef LineBlock part
    cdef Py_ssize_t i, start = 0
    for i in range(1, lines.count + 1):
        if line_at(lines, i).baseline < line_at(lines, i - 1).top if i < lines.count else start:
            part, start, boxes = new_block(block.kind, some_of(lines, start, i)), i, boxes or []
            boxes.append(frame.outside(part.x0, part.top, part.x1, part.bottom))
    return boxes


def write_blocks(list flows not None, Py_ssize_t page, int styles, Hyphens hyphens not None, make_table, keeps):
    """Only `styles` are marked up. `keeps` says whether a running head or the like goes into the Markdown."""
    cdef MarkdownWriter writer = MarkdownWriter(styles, hyphens)
    cdef TextBuffer buffer = writer.runs.out
    cdef list result = []
    cdef WrittenBlock written
    cdef LineBlock block
    cdef Frame frame
    for frame, blocks in flows:
        for block in <list?> blocks:
            written = WrittenBlock.__new__(WrittenBlock)
            written.page, written.separator, written.markdown, written.formula = page, "", "", block.formula
            if block.formula is not None:
                written.text = block.formula.numbered_text
                writer.write_verbatim(block.formula.markdown, written)
            else:
                put_block(buffer, block, hyphens)
                written.text = take(buffer, 0)
                if block.kind == TABLE:
                    written.table, markdown = make_table(write_table(writer.runs, block, styles), block, frame, page)
                    writer.write_verbatim(markdown, written)
                elif block.kind not in (RUNNING_HEAD, LINE_NUMBERS, WATERMARK) or keeps(block.kind, written.text):
                    writer.write(block, written)
            written.kind, block.place = block.kind, len(result)
            written.edges = frame.to_page(Rectangle(block.x0, block.top, block.x1, block.bottom))
            written.columns = boxes_by_column(block, frame) if block.kind in (PARAGRAPH, ITEM) else None
            result.append(written)
    return result


cdef struct SpanOrder:
    int32_t* spans
    char* seen
    Py_ssize_t count, most
    bint changed  # whether the text differs from what was claimed


cdef inline void add_span(SpanOrder* order, int span) noexcept:
    if 0 <= span < order.most and not order.seen[span]:
        order.spans[order.count], order.seen[span] = span, True
        order.count += 1


cdef void add_lines(SpanOrder* order, Lines lines) noexcept:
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


def spans_of(list flows not None, Py_ssize_t span_count):
    """The spans of the blocks' words, each once and in order, and whether their text differs from what was claimed."""
    cdef Memory memory = new_memory()
    cdef int32_t* spans = <int32_t*> memory.take(span_count, sizeof(int32_t))
    cdef SpanOrder order = SpanOrder(spans, <char*> memory.zeros(span_count, 1), 0, span_count, False)
    cdef LineBlock block
    cdef Entry* entry
    cdef Py_ssize_t i
    for _, blocks in flows:
        for block in <list?> blocks:
            order.changed |= block.formula is not None
            for entry in block.entries[:block.entry_count]:
                add_lines(&order, entry.lines)
                for i in range(entry.lines.count - 1):
                    order.changed |= ends_in_hyphen(line_at(entry.lines, i))
            add_lines(&order, view_of(block.lines))
    return array_of(spans, order.count, INDEX), order.changed
